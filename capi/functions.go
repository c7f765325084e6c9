package main

// #include "bridge.h"
import "C"

import (
	"slices"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"

	"fuseline/detour"
	"fuseline/engine/arrowio"
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

const functionFlags = C.FUSELINE_ANY_THREAD | C.FUSELINE_NONDETERMINISTIC | C.FUSELINE_EVERY_ROW

// function is a fuseline_function as a detour.Function.
type function struct {
	holders
	c           *C.fuseline_function
	declaration *plan.HostFunction
	returns     arrow.DataType

	mu         sync.Mutex
	signatures []signature
}

// signature is a list of argument types that a function has been called with.
type signature struct {
	schema   *arrow.Schema
	exported *C.struct_ArrowSchema
}

// importFunction takes charge of the user data even if it fails, provided that the struct can be read.
func importFunction(c *C.fuseline_function) (*function, error) {
	if err := checkSize(c, "fuseline_function"); err != nil {
		return nil, err
	}

	f := &function{c: keepCopy(c)}
	f.end = f.release

	var err error
	if f.declaration, err = declarationOf(c); err != nil {
		f.drop()
		return nil, err
	}
	f.returns = arrowio.DataType(f.declaration.Returns)
	return f, nil
}

func declarationOf(c *C.fuseline_function) (*plan.HostFunction, error) {
	name, err := textOf(c.name, "name of a function")
	if err != nil {
		return nil, err
	}
	if c.call == nil {
		return nil, errs.InvalidCall.New("The callback of the function %s is NULL.", types.QuoteName(name))
	}
	if unknown := c.flags &^ functionFlags; unknown != 0 {
		return nil, errs.InvalidCall.New("The function %s has the unknown flags %#x.", types.QuoteName(name), unknown)
	}

	declared := &plan.HostFunction{
		Name:          name,
		Deterministic: c.flags&C.FUSELINE_NONDETERMINISTIC == 0,
		EveryRow:      c.flags&C.FUSELINE_EVERY_ROW != 0,
	}
	if declared.Returns, err = parseType(c.returns, "return type of a function"); err != nil {
		return nil, err
	}
	if c.parameters != nil {
		declared.Params, err = parameterTypes(c)
	}
	return declared, err
}

func parameterTypes(c *C.fuseline_function) ([]*types.Type, error) {
	texts, err := listOf(c.parameters, c.parameter_count, "parameters")
	if err != nil {
		return nil, err
	}

	params := make([]*types.Type, len(texts))
	for i, text := range texts {
		if text == nil {
			continue
		}
		if params[i], err = parseType(text, "type"); err != nil {
			return nil, err
		}
	}
	return params, nil
}

func (f *function) release() {
	for _, s := range f.signatures {
		C.release_schema(s.exported)
		free(s.exported)
	}
	releaseCopy(f.c, f.c.release, &f.c.user_data)
}

// AnyThread implements detour.AnyThread.
func (f *function) AnyThread() bool { return f.c.flags&C.FUSELINE_ANY_THREAD != 0 }

// Call implements detour.Function.
func (f *function) Call(site detour.Site, args arrow.RecordBatch) (arrow.Array, error) {
	crossing := allocate[C.crossing]()
	defer C.end_crossing(crossing)

	number, schema := f.signatureOf(args.Schema())
	call := &crossing.call
	call.site, call.partition, call.signature = C.int32_t(site.ID), C.int32_t(site.Partition), C.int32_t(number)
	if site.Fresh {
		call.fresh = 1
	}
	exportBatch(args, &crossing.arguments)

	C.call_function(f.c, crossing, schema)

	answer, malformed := f.answerIn(crossing)
	name := f.declaration.Name
	if err := errorOf(&crossing.outcome); err != nil {
		return answer, errs.HostFunctionFailed.New("The host function %s failed: %w", types.QuoteName(name), err)
	}
	if malformed != nil {
		return nil, errs.DetourAnswer.New("The host function %s returned a malformed array: %s",
			types.QuoteName(name), errs.From(malformed).Message)
	}
	return answer, nil
}

// answerIn returns the callback's result, or nil if it left none.
func (f *function) answerIn(crossing *C.crossing) (answer arrow.Array, err error) {
	if crossing.result.release == nil {
		return nil, nil
	}

	dataType := f.returns
	if crossing.result_schema.release != nil {
		if dataType, err = importType(&crossing.result_schema); err != nil {
			return nil, err
		}

		// It would be imported as all NULL, which passes for any type.
		if _, err := supportedType(dataType); err != nil {
			return nil, err
		}
	}
	return importArray(&crossing.result, dataType, f.AnyThread())
}

func (f *function) signatureOf(schema *arrow.Schema) (int, *C.struct_ArrowSchema) {
	f.mu.Lock()
	defer f.mu.Unlock()

	number := slices.IndexFunc(f.signatures, func(s signature) bool { return s.schema.Equal(schema) })
	if number < 0 {
		exported := allocate[C.struct_ArrowSchema]()
		exportSchema(schema, exported)
		number, f.signatures = len(f.signatures), append(f.signatures, signature{schema, exported})
	}
	return number, f.signatures[number].exported
}
