package store

import (
	"sync"

	"fuseline/engine/operator"
	"fuseline/engine/source"
	"fuseline/engine/spill"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Buffer is an operator.Breaker that just keeps its rows, in order if there is one writer. Once it has finished it may
// be scanned any number of times, also at once.
type Buffer struct {
	rt     operator.Runtime
	shares Shares
	file   *spill.File

	mu    sync.Mutex
	shelf Shelf  // the rows that have been spilled
	rest  *Table // those that come after them, from Finish on
}

// NewBuffer returns a buffer for rows of the given types.
func NewBuffer(rt operator.Runtime, columns []*types.Type) *Buffer {
	const owner = "row buffer"
	return &Buffer{
		rt: rt, shares: Shares{Account: rt.Budget().Open(owner), Types: columns}, file: rt.Folder().NewFile(owner),
	}
}

// NewWriter implements operator.Sink.
func (b *Buffer) NewWriter() operator.Writer { return b.newWriter(b.shares.New()) }

func (b *Buffer) newWriter(table *Table) *writer {
	return &writer{buffer: b, table: table, shelver: Shelver{File: b.file, Err: b.rt.Err}}
}

type writer struct {
	buffer  *Buffer
	table   *Table
	shelver Shelver
}

func (w *writer) Write(in *vector.Tile) error {
	if err := w.table.Append(in); err != nil || !w.table.Crowds(0, w.buffer.rt.Threads()) {
		return err
	}
	return w.Spill()
}

// Spill implements operator.Spiller.
func (w *writer) Spill() error {
	var shelf Shelf
	if err := w.shelver.Put(&shelf, w.table); err != nil {
		return err
	}
	w.table.Clear()

	w.buffer.mu.Lock()
	defer w.buffer.mu.Unlock()
	w.buffer.shelf.Extend(&shelf)
	return nil
}

// Finish implements operator.Sink.
func (b *Buffer) Finish() (err error) {
	b.rest, err = b.shares.Merge()
	return err
}

// Spill implements operator.Spiller.
func (b *Buffer) Spill() error { return b.newWriter(b.rest).Spill() }

// Scan implements operator.Breaker.
func (b *Buffer) Scan() source.Scan { return b.ScanColumns(FirstColumns(len(b.shares.Types))) }

// ScanColumns is Scan for only some columns, which readers number in the given order.
func (b *Buffer) ScanColumns(columns []int) source.Scan {
	return ScanOf(b.shelf.Morsels(b.shares.Types, columns), b.rest.Scan(columns))
}

// Close implements operator.Sink.
func (b *Buffer) Close() {
	b.shares.Account.Close()
	b.file.Close()
}
