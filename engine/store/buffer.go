package store

import (
	"slices"
	"sync"

	"fuseline/engine/memory"
	"fuseline/engine/operator"
	"fuseline/engine/source"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Buffer is an operator.Breaker that just keeps its rows, in order if there is one writer. Once it has finished it may
// be scanned any number of times, also at once.
type Buffer struct {
	account *memory.Account
	columns []*types.Type

	mu     sync.Mutex
	tables []*Table // one for each writer, and after Finish one in all
}

// NewBuffer returns a buffer for rows of the given types.
func NewBuffer(rt operator.Runtime, columns []*types.Type) *Buffer {
	return NewBufferIn(rt.Budget().Open("row buffer"), columns)
}

// NewBufferIn returns a buffer that shares an operator's account. Closing either closes both.
func NewBufferIn(account *memory.Account, columns []*types.Type) *Buffer {
	return &Buffer{account: account, columns: columns}
}

// NewWriter implements operator.Sink.
func (b *Buffer) NewWriter() operator.Writer { return writer{b.NewShare()} }

// NewShare returns a table for one worker to fill, which Finish merges with the others.
func (b *Buffer) NewShare() *Table {
	table := NewTable(b.account, b.columns)

	b.mu.Lock()
	defer b.mu.Unlock()
	b.tables = append(b.tables, table)
	return table
}

type writer struct {
	table *Table
}

func (w writer) Write(in *vector.Tile) error { return w.table.Append(in) }

// Finish implements operator.Sink.
func (b *Buffer) Finish() error {
	b.tables = slices.DeleteFunc(b.tables, func(t *Table) bool { return t.Len() == 0 })
	if len(b.tables) == 0 {
		b.tables = append(b.tables, NewTable(b.account, b.columns))
	}

	for _, other := range b.tables[1:] {
		if err := b.tables[0].Merge(other); err != nil {
			return err
		}
	}
	b.tables = b.tables[:1]
	return nil
}

// Table returns the rows, after Finish.
func (b *Buffer) Table() *Table { return b.tables[0] }

// Scan implements operator.Breaker.
func (b *Buffer) Scan() source.Scan { return b.ScanColumns(FirstColumns(len(b.columns))) }

// ScanColumns is Scan for only some columns, which readers number in the given order.
func (b *Buffer) ScanColumns(columns []int) source.Scan { return b.Table().Scan(columns) }

// Close implements operator.Sink.
func (b *Buffer) Close() { b.account.Close() }
