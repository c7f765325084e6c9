package operator

import (
	"sync"

	"fuseline/engine/errs"
	"fuseline/engine/vector"
)

// Scalar is the sink of a scalar subquery: it takes one column, and at most one row.
type Scalar struct {
	mu    sync.Mutex
	rows  int
	value any
}

// Value returns the boxed value of the row, or nil if there was none.
func (s *Scalar) Value() any { return s.value }

func (s *Scalar) NewWriter() Writer { return s }
func (s *Scalar) Finish() error     { return nil }
func (s *Scalar) Close()            {}

func (s *Scalar) Write(in *vector.Tile) error {
	s.mu.Lock()
	defer s.mu.Unlock()

	if s.rows += in.Live.Count(); s.rows > 1 {
		return errs.TooManyRows.New("A subquery used as a value returned more than one row.")
	}
	s.value = in.Columns[0].Get(in.Live.First())
	return nil
}
