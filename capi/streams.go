package main

// #include "bridge.h"
import "C"

import (
	"syscall"

	"github.com/apache/arrow-go/v18/arrow"

	"fuseline/engine/errs"
)

// hostStream is an arrowio.Stream over a host's ArrowArrayStream.
type hostStream struct {
	c       *C.struct_ArrowArrayStream
	columns *arrow.StructType
}

// importStream consumes a stream, and asks it for its schema.
func importStream(c *C.struct_ArrowArrayStream) (*hostStream, error) {
	if c == nil {
		return nil, need(c, "ArrowArrayStream")
	}
	defer C.release_stream(c)

	if c.release == nil {
		return nil, errs.InvalidCall.New("An ArrowArrayStream has been released already, or was never filled.")
	}
	if c.get_schema == nil || c.get_next == nil {
		return nil, errs.InvalidCall.New("An ArrowArrayStream lacks get_schema or get_next.")
	}

	schema := allocate[C.struct_ArrowSchema]()
	defer free(schema)
	if code := C.stream_schema(c, schema); code != 0 {
		return nil, streamError(c, code)
	}

	columns, err := importSchema(schema)
	if err != nil {
		return nil, err
	}
	return &hostStream{C.move_stream(c), columns}, nil
}

func streamError(c *C.struct_ArrowArrayStream, code C.int) error {
	message := C.GoString(C.stream_error(c))
	if message == "" {
		message = syscall.Errno(code).Error() + "."
	}
	return errs.InputFailed.New("An input stream failed: %s", message)
}

func (s *hostStream) schema() *arrow.Schema { return arrow.NewSchema(s.columns.Fields(), nil) }

// Next implements arrowio.Stream.
func (s *hostStream) Next() (arrow.RecordBatch, error) {
	batch := allocate[C.struct_ArrowArray]()
	defer free(batch)

	if code := C.stream_next(s.c, batch); code != 0 {
		return nil, streamError(s.c, code)
	}
	if batch.release == nil {
		return nil, nil
	}
	return importBatch(batch, s.columns)
}

// Close implements arrowio.Stream.
func (s *hostStream) Close() {
	giveBack(false, func() {
		C.release_stream(s.c)
		free(s.c)
	})
}
