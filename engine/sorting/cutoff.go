package sorting

import (
	"strings"

	"fuseline/engine/kernel"
	"fuseline/engine/vector"
)

// Top is a sort with a limit. It soon knows a cutoff: a value of its first key after which no row can be in the result.
type Top interface {
	// NewSieve returns a function, for one worker, that clears the live rows whose first key comes after the cutoff.
	NewSieve() func(live vector.Bits, key *vector.Vector)
}

// NewSieve implements Top.
func (s *sorter) NewSieve() func(vector.Bits, *vector.Vector) {
	var c standing
	return func(live vector.Bits, key *vector.Vector) {
		if cutoff := s.cutoff.Load(); cutoff != nil && key.Form != vector.Const {
			c.start(key.Len, live)
			c.compare(s.keys[0], key.Flat(key.Len), cutoff)
			c.before.Or(c.before, c.equal)
			live.And(live, c.before)
		}
	}
}

// offerCutoff takes the first key of the last row that some worker keeps.
func (s *sorter) offerCutoff(last *vector.Vector) {
	offered := vector.NewConst(last.Type, last.Get(0))
	for {
		known := s.cutoff.Load()
		if known != nil && s.keys[0].Compare(offered, 0, known, 0) >= 0 || s.cutoff.CompareAndSwap(known, offered) {
			return
		}
	}
}

// standing is how the rows of a tile stand to one row.
type standing struct {
	tied, before, equal vector.Bits
}

func (c *standing) start(n int, live vector.Bits) {
	c.tied, c.before, c.equal = append(c.tied[:0], live...), c.before.Sized(n), c.equal.Sized(n)
}

// compare sets before and equal to how the tied rows of a column stand to the threshold. Other rows are undefined.
func (c *standing) compare(key Key, column, threshold *vector.Vector) {
	if column.Kind != threshold.Kind || threshold.IsNull(0) {
		c.compareRows(key, column, threshold)
		return
	}

	switch column.Kind {
	case vector.Int32:
		compareNumbers[int32](c, key, column, threshold)
	case vector.Int64:
		compareNumbers[int64](c, key, column, threshold)
	case vector.Float32:
		compareNumbers[float32](c, key, column, threshold)
	case vector.Float64:
		compareNumbers[float64](c, key, column, threshold)
	case vector.String:
		c.compareStrings(key, column, vector.Values[string](threshold)[0])
	default:
		c.compareRows(key, column, threshold)
	}

	if column.Nulls != nil {
		c.equal.AndNot(c.equal, column.Nulls)
		if c.before.AndNot(c.before, column.Nulls); key.NullsFirst {
			c.before.Or(c.before, column.Nulls)
		}
	}
}

func compareNumbers[T int32 | int64 | float32 | float64](c *standing, key Key, column, threshold *vector.Vector) {
	relation := kernel.Less
	if key.Descending {
		relation = kernel.Greater
	}

	values, last := vector.Values[T](column), vector.Values[T](threshold)[0]
	kernel.CompareTo(relation, c.before, values, last)
	kernel.CompareTo(kernel.Equal, c.equal, values, last)
}

func (c *standing) compareStrings(key Key, column *vector.Vector, last string) {
	clear(c.before)
	clear(c.equal)

	values := vector.Values[string](column)
	for row := range c.tied.Rows() {
		if column.IsNull(row) {
			continue
		}
		if order := strings.Compare(values[row], last); order == 0 {
			c.equal.Set(row)
		} else if order > 0 == key.Descending {
			c.before.Set(row)
		}
	}
}

func (c *standing) compareRows(key Key, column, threshold *vector.Vector) {
	clear(c.before)
	clear(c.equal)

	for row := range c.tied.Rows() {
		if order := key.Compare(column, row, threshold, 0); order == 0 {
			c.equal.Set(row)
		} else if order < 0 {
			c.before.Set(row)
		}
	}
}
