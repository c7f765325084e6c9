// Package sorting puts rows in order.
//
// The rows stay where they are stored; what is sorted is their numbers. First the keys of each row are normalised: they
// become a string of bits whose order is the order wanted, and which is as short as the values at hand allow. An entry
// is one word that holds the next few of those bits above the row's number. Entries are sorted by radix, and each run
// of ties takes its next bits and is sorted again. The number decides what the keys do not, so the sort is stable.
//
// A long string and a nested value do not fit in the bits. The rows that tie up to there are sorted as a problem of
// their own, in which the start that their strings share takes no bits, or else by comparing values.
//
// Where only the first rows are wanted, each worker keeps few more than that, and tests new rows against its last.
// A scan can make the same test, before it reads their other columns.
//
// A worker that is crowded sorts what it has and writes it to disk, as one of the Runs.
package sorting

import (
	"slices"
	"sync/atomic"

	"fuseline/engine/memory"
	"fuseline/engine/operator"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/store"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Key is a column to sort by.
type Key struct {
	Column                 int
	Descending, NullsFirst bool
}

// sorter is the operator.Breaker of a sort.
type sorter struct {
	rt      operator.Runtime
	account *memory.Account
	shares  *store.Shares
	runs    *Runs

	payload []int // the columns before the keys
	keys    []Key
	limit   int
	cutoff  atomic.Pointer[vector.Vector]

	scan func() source.Scan // set by Finish
}

// New returns a sort whose tiles hold columns of the given types and then one for each key. Its result is the former,
// of the first limit rows or with plan.NoLimit of all. It is stable if there is one writer.
func New(rt operator.Runtime, columns []*types.Type, keys []plan.SortKey, limit int64) operator.Breaker {
	s := &sorter{rt: rt, account: rt.Budget().Open("sort"), payload: store.FirstColumns(len(columns))}
	s.limit = store.MaxRows
	if limit != plan.NoLimit {
		s.limit = int(min(limit, store.MaxRows))
	}

	stored := slices.Clone(columns)
	for _, key := range keys {
		s.keys = append(s.keys, Key{len(stored), key.Descending, key.NullsFirst})
		stored = append(stored, key.Expr.Type())
	}
	s.shares, s.runs = &store.Shares{Account: s.account, Types: stored}, NewRuns(rt, "sort", stored, s.keys)
	return s
}

func (s *sorter) NewWriter() operator.Writer {
	w := writer{s, s.shares.New()}
	if s.limit == store.MaxRows {
		return w
	}
	return &topWriter{writer: w}
}

type writer struct {
	*sorter
	rows *store.Table
}

func (w writer) Write(in *vector.Tile) error {
	if err := w.rows.Append(in); err != nil || !w.runs.Crowds(w.rows) {
		return err
	}
	return w.Spill()
}

// Spill implements operator.Spiller.
func (w writer) Spill() error { return w.runs.Add(w.rows, w.limit) }

func (s *sorter) Finish() error {
	switch err := s.runs.AddAll(s.shares, s.limit); {
	case err != nil:
		return err
	case s.runs.Len() == 0:
		return s.finishInMemory()
	case s.runs.Len() == 1 || s.limit < store.MaxRows:
		first, err := s.runs.First(s.limit)
		s.scan = func() source.Scan { return store.ScanOf(first.Morsels(s.shares.Types, s.payload), nil) }
		return err
	}

	stretches, err := s.runs.Stretches()
	morsels := make([]source.Morsel, len(stretches))
	for i, stretch := range stretches {
		morsels[i] = stretchMorsel{s, stretch}
	}
	s.scan = func() source.Scan { return store.ScanOf(morsels, nil) }
	return err
}

func (s *sorter) finishInMemory() error {
	table, err := s.shares.Merge()
	if err != nil {
		return err
	}

	rows, err := order(s.rt, s.account, table, s.keys, tasksFor(s.rt, table))
	s.scan = func() source.Scan { return table.ScanRows(s.payload, rows[:min(len(rows), s.limit)]) }
	return err
}

func (s *sorter) Scan() source.Scan { return s.scan() }

func (s *sorter) Close() {
	s.account.Close()
	s.runs.Close()
}

// stretchMorsel is a stretch of the result, which the worker that opens it sorts.
type stretchMorsel struct {
	sorter  *sorter
	stretch Stretch
}

func (stretchMorsel) Partition() int { return 0 }

func (m stretchMorsel) Open(source.Host) (source.Reader, error) {
	s, account := m.sorter, m.sorter.rt.Budget().Open("sort")

	var rows []int32
	table, err := m.stretch.Load(account)
	if err == nil {
		rows, err = order(s.rt, account, table, s.keys, 1)
	}
	if err != nil {
		account.Close()
		return nil, err
	}
	return stretchReader{table.ReadRows(s.payload, rows), account}, nil
}

type stretchReader struct {
	source.Reader
	account *memory.Account
}

func (r stretchReader) Close() { r.account.Close() }
