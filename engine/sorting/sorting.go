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
package sorting

import (
	"slices"

	"fuseline/engine/memory"
	"fuseline/engine/operator"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/store"
	"fuseline/engine/types"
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
	buffer  *store.Buffer

	payload int // the number of columns before the keys
	keys    []Key
	limit   int

	order []int32
}

// New returns a sort whose tiles hold columns of the given types and then one for each key. Its result is the former,
// of the first limit rows or with plan.NoLimit of all. It is stable if there is one writer.
func New(rt operator.Runtime, columns []*types.Type, keys []plan.SortKey, limit int64) operator.Breaker {
	s := &sorter{rt: rt, account: rt.Budget().Open("sort"), payload: len(columns), limit: store.MaxRows}
	if limit != plan.NoLimit {
		s.limit = int(min(limit, store.MaxRows))
	}

	stored := slices.Clone(columns)
	for _, key := range keys {
		s.keys = append(s.keys, Key{len(stored), key.Descending, key.NullsFirst})
		stored = append(stored, key.Expr.Type())
	}
	s.buffer = store.NewBufferIn(s.account, stored)
	return s
}

func (s *sorter) NewWriter() operator.Writer {
	if s.limit == store.MaxRows {
		return s.buffer.NewWriter()
	}
	return &topWriter{sorter: s, rows: s.buffer.NewShare()}
}

func (s *sorter) Finish() (err error) {
	if err := s.buffer.Finish(); err != nil {
		return err
	}

	rows := s.buffer.Table()
	s.order, err = order(s.rt, s.account, rows, s.keys, tasksFor(s.rt, rows))
	s.order = s.order[:min(len(s.order), s.limit)]
	return err
}

func (s *sorter) Scan() source.Scan {
	return s.buffer.Table().ScanRows(store.FirstColumns(s.payload), s.order)
}

func (s *sorter) Close() { s.account.Close() }
