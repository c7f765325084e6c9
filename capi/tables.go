package main

// #include "bridge.h"
import "C"

import (
	"github.com/apache/arrow-go/v18/arrow"

	"fuseline/engine/arrowio"
	"fuseline/engine/errs"
	"fuseline/engine/source"
	"fuseline/fusion/schedule"
)

// table is what a fuseline_table stands for.
type table struct {
	holders
	rows source.Table
}

func (*table) kind() string { return "table" }

func newTable(rows source.Table, end func()) *table {
	return &table{holders: holders{end: end}, rows: rows}
}

//export goTableFromStream
func goTableFromStream(c *C.struct_ArrowArrayStream, rows C.int64_t, out *C.uintptr_t) *C.failure {
	return serve(func() error {
		stream, err := importStream(c)
		if err != nil {
			return err
		}

		once := arrowio.NewStreamTable(stream.schema(), stream, int64(rows))
		return issueTo(out, newTable(once, once.Close))
	})
}

//export goTableFromBatches
func goTableFromBatches(c *C.struct_ArrowArrayStream, out *C.uintptr_t) *C.failure {
	return serve(func() error {
		stream, err := importStream(c)
		if err != nil {
			return err
		}
		defer stream.Close()

		collected, err := arrowio.Collect(stream.schema(), stream)
		if err != nil {
			return err
		}

		keeper := schedule.NewKeeper(collected)
		return issueTo(out, newTable(keeper, func() {
			keeper.Close()
			collected.Close()
		}))
	})
}

//export goTableFromSource
func goTableFromSource(c *C.fuseline_source, out *C.uintptr_t) *C.failure {
	return serve(func() error {
		if err := checkSize(c, "fuseline_source"); err != nil {
			return err
		}

		s := &hostSource{c: keepCopy(c)}
		t := newTable(nil, func() { releaseCopy(s.c, s.c.release, &s.c.user_data) })
		defer t.drop()

		var err error
		if s.columns, err = importSchema(c.schema); err != nil {
			return err
		}
		if c.open == nil {
			return errs.InvalidCall.New("The open callback of a fuseline_source is NULL.")
		}

		rows := int64(c.rows)
		if rows == 0 {
			rows = -1
		}
		t.rows = arrowio.NewReplayTable(arrow.NewSchema(s.columns.Fields(), nil), s.open, rows)
		t.hold()
		return issueTo(out, t)
	})
}

//export goTableClose
func goTableClose(h C.uintptr_t) *C.failure { return closeHandle[*table](h) }

// hostSource is a fuseline_source.
type hostSource struct {
	c       *C.fuseline_source
	columns *arrow.StructType
}

func (s *hostSource) open() (arrowio.Stream, error) {
	c, outcome := allocate[C.struct_ArrowArrayStream](), allocate[C.fuseline_outcome]()
	defer free(c)
	defer free(outcome)
	defer C.release_stream(c)

	C.open_source(s.c, c, outcome)
	if err := errorOf(outcome); err != nil {
		return nil, errs.InputFailed.New("An input could not be opened: %w", err)
	}

	stream, err := importStream(c)
	if err != nil {
		return nil, err
	}
	if !arrowio.SameLayout(stream.columns, s.columns) {
		stream.Close()
		return nil, errs.InvalidArrow.New("An input was declared as %s, but its stream is of %s.", s.columns, stream.columns)
	}
	return stream, nil
}
