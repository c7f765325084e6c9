package main

// #include "bridge.h"
import "C"

import (
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/cdata"

	"fuseline/engine/arrowio"
	"fuseline/engine/errs"
	"fuseline/engine/sql"
	"fuseline/engine/types"
)

// exportBatch fills a zeroed struct with a batch from an arrowio.Writer. Its buffers are in C's memory, so they need no
// pinning, and start at offset 0, the only offset at which arrow-go exports a struct correctly.
func exportBatch(batch arrow.RecordBatch, out *C.struct_ArrowArray) {
	cdata.ExportArrowRecordBatch(batch, (*cdata.CArrowArray)(unsafe.Pointer(out)), nil)
	C.guard_array(out)
}

// exportSchema fills a zeroed struct.
func exportSchema(schema *arrow.Schema, out *C.struct_ArrowSchema) {
	cdata.ExportArrowSchema(schema, (*cdata.CArrowSchema)(unsafe.Pointer(out)))
	C.guard_schema(out)
}

// exportType fills a zeroed struct. arrow-go exports only whole schemas, so the type is moved out of one.
func exportType(t *types.Type, out *C.struct_ArrowSchema) {
	parent := allocate[C.struct_ArrowSchema]()
	defer free(parent)
	defer C.release_schema(parent)

	exportSchema(arrowio.Schema([]types.Field{{Type: t}}), parent)
	child := *parent.children
	*out, child.release = *child, nil
}

//export goTypeToArrow
func goTypeToArrow(text *C.char, out *C.struct_ArrowSchema) *C.failure {
	return serve(func() error {
		t, err := parseType(text, "type")
		if err != nil {
			return err
		}
		if out != nil {
			exportType(t, out)
		}
		return need(out, "output")
	})
}

//export goTypeFromArrow
func goTypeFromArrow(schema *C.struct_ArrowSchema, out **C.char) *C.failure {
	return serve(func() error {
		dataType, err := importType(schema)
		if err != nil {
			return err
		}
		t, err := supportedType(dataType)
		if err != nil {
			return err
		}
		return giveText(out, t.String())
	})
}

func parseType(argument *C.char, name string) (*types.Type, error) {
	text, err := textOf(argument, name)
	if err != nil {
		return nil, err
	}
	return sql.ParseType(text)
}

func supportedType(dataType arrow.DataType) (*types.Type, error) {
	t := arrowio.TypeOf(dataType)
	if unsupported := t.Find(types.UnsupportedID); unsupported != nil {
		return nil, errs.UnsupportedType.New("The type %s has no counterpart in Spark SQL.", unsupported.Origin)
	}
	return t, nil
}
