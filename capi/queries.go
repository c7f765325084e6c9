package main

// #include "bridge.h"
import "C"

import (
	"bytes"
	"unsafe"

	"fuseline/engine/arrowio"
	"fuseline/engine/cancel"
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/fusion"
)

// maxText is the longest SQL or plan. The parsers have the same limit, but a wild length must not be copied first.
const maxText = 64 << 20

// query is what a fuseline_query stands for.
type query struct {
	holders
	engine   *fusion.Query
	snapshot *snapshot
}

func (*query) kind() string { return "query" }

// preparer is one of the two ways to prepare a query.
type preparer func(c *fusion.Connection, text []byte, parameters map[string]plan.Expr) (*fusion.Query, error)

func prepareSQL(c *fusion.Connection, text []byte, parameters map[string]plan.Expr) (*fusion.Query, error) {
	return c.PrepareSQL(string(text), parameters)
}

//export goPrepareSQL
func goPrepareSQL(
	h C.uintptr_t, text *C.char, length C.size_t, schema *C.struct_ArrowSchema, values *C.struct_ArrowArray,
	out *C.uintptr_t,
) *C.failure {
	return serve(func() error { return prepare(prepareSQL, h, text, length, parameterBatch{schema, values}, out) })
}

//export goPreparePlan
func goPreparePlan(
	h C.uintptr_t, text *C.char, length C.size_t, schema *C.struct_ArrowSchema, values *C.struct_ArrowArray,
	out *C.uintptr_t,
) *C.failure {
	return serve(func() error {
		return prepare((*fusion.Connection).PreparePlan, h, text, length, parameterBatch{schema, values}, out)
	})
}

func prepare(how preparer, h handle, text *C.char, length C.size_t, batch parameterBatch, out *handle) error {
	beginWork()
	defer endWork()

	parameters, err := batch.expressions()
	switch {
	case err != nil:
		return err
	case text == nil:
		return need(text, "text of the query")
	case out == nil:
		return need(out, "output") // before a statement can take effect
	case length > maxText:
		return errs.LimitExceeded.New("The text of the query is %d bytes long; the limit is %d.", length, maxText)
	}
	copied := bytes.Clone(unsafe.Slice((*byte)(unsafe.Pointer(text)), length))

	return using(h, func(c *connection) error {
		q := &query{}
		q.snapshot, err = c.preparation(func() error {
			return untilCanceled(func(flag *cancel.Flag) (err error) {
				q.engine, err = how(c.engine.Until(flag), copied, parameters)
				return err
			})
		})
		if err != nil {
			return err
		}

		c.hold()
		q.end = holdings{q.snapshot, c}.drop
		return issueTo(out, q)
	})
}

//export goQuerySchema
func goQuerySchema(h C.uintptr_t, out *C.struct_ArrowSchema) *C.failure {
	return serveWith(h, func(q *query) error { return q.exportSchema(out) })
}

func (q *query) exportSchema(out *C.struct_ArrowSchema) error {
	if out != nil {
		exportSchema(arrowio.Schema(q.engine.Schema()), out)
	}
	return need(out, "output")
}

//export goQueryType
func goQueryType(h C.uintptr_t, out **C.char) *C.failure {
	return serveWith(h, func(q *query) error { return giveText(out, types.Struct(q.engine.Schema()...).String()) })
}

//export goQueryWrites
func goQueryWrites(h C.uintptr_t, out *C.int32_t) *C.failure {
	return serveWith(h, func(q *query) error {
		if out != nil && q.engine.Writes() {
			*out = 1
		}
		return need(out, "output")
	})
}

//export goQueryExplain
func goQueryExplain(h C.uintptr_t, out **C.char) *C.failure {
	return serveWith(h, func(q *query) error { return giveText(out, q.engine.Explain()) })
}

//export goQueryClose
func goQueryClose(h C.uintptr_t) *C.failure { return closeHandle[*query](h) }
