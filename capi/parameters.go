package main

// #include "bridge.h"
import "C"

import (
	"github.com/apache/arrow-go/v18/arrow"

	"fuseline/engine/arrowio"
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// parameterBatch is the host's batch of one row, with a column for each parameter. Either part may be NULL.
type parameterBatch struct {
	schema *C.struct_ArrowSchema
	values *C.struct_ArrowArray
}

func (b parameterBatch) release() {
	C.release_schema(b.schema)
	C.release_array(b.values)
}

// expressions consumes the batch. It returns a literal for each parameter, or an open one if there are no values.
func (b parameterBatch) expressions() (map[string]plan.Expr, error) {
	defer b.release()
	if b.schema == nil && b.values == nil {
		return nil, nil
	}

	columns, err := importSchema(b.schema)
	if err != nil {
		return nil, err
	}

	parameters := map[string]plan.Expr{}
	for _, field := range columns.Fields() {
		t, err := supportedType(field.Type)
		if err != nil {
			return nil, err
		}
		if parameters[field.Name] != nil {
			return nil, errs.InvalidCall.New("The parameter %s is given twice.", types.QuoteName(field.Name))
		}
		parameters[field.Name] = &plan.Param{Name: field.Name, T: t}
	}

	if b.values == nil {
		return parameters, nil
	}
	return parameters, b.bind(columns, parameters)
}

func (b parameterBatch) bind(columns *arrow.StructType, parameters map[string]plan.Expr) error {
	row, err := importBatch(b.values, columns)
	if err != nil {
		return err
	}
	defer row.Release()

	if row.NumRows() != 1 && row.NumCols() > 0 {
		return errs.InvalidCall.New("The batch of parameters has %d rows; it must have one.", row.NumRows())
	}
	for i, field := range columns.Fields() {
		value, err := arrowio.NewReader(field.Type).Read(row.Column(i), 0, 1)
		if err != nil {
			return err
		}
		parameters[field.Name] = plan.NewLiteral(value.Get(0), value.Type)
	}
	return nil
}

// literals is expressions for a run, whose parameters cannot stay open.
func (b parameterBatch) literals() (map[string]*plan.Literal, error) {
	parameters, err := b.expressions()
	if err != nil {
		return nil, err
	}

	literals := map[string]*plan.Literal{}
	for name, parameter := range parameters {
		literal, ok := parameter.(*plan.Literal)
		if !ok {
			return nil, errs.InvalidCall.New("The bindings have a schema of parameters, but no values.")
		}
		literals[name] = literal
	}
	return literals, nil
}
