package join

import (
	"math"
	"math/bits"

	"fuseline/engine/decimal"
	"fuseline/engine/kernel"
	"fuseline/engine/vector"
)

// interval is the integers from least to most. It is empty if least is the greater.
type interval struct {
	least, most int64
}

var emptyInterval = interval{math.MaxInt64, math.MinInt64}

func (i interval) isEmpty() bool { return i.least > i.most }

// span returns the distance from the first integer to the last.
func (i interval) span() uint64 {
	if i.isEmpty() {
		return 0
	}
	return uint64(i.most - i.least)
}

func (i interval) union(other interval) interval {
	return interval{min(i.least, other.least), max(i.most, other.most)}
}

// keyRange is what the build side holds in one key.
type keyRange struct {
	isInteger bool // whether it is stored as integers of at most 64 bits; only then is the interval known
	interval
	matchesNull bool
}

func (t *Table) measureKeys() error {
	t.ranges = make([]keyRange, len(t.spec.Keys))
	for key, column := range t.newKeyVectors() {
		t.rows.Read(column, key, 0, 0)
		t.ranges[key] = keyRange{column.Kind <= vector.Int64, emptyInterval, t.matchesNull(key)}
	}

	tasks := t.tasks()
	found := make([][]interval, tasks)
	err := t.parallel(tasks, func(task int) error {
		found[task] = t.measureShare(task, tasks)
		return t.rt.Err()
	})

	for _, intervals := range found {
		for key, share := range intervals {
			t.ranges[key].interval = t.ranges[key].union(share)
		}
	}
	return err
}

func (t *Table) measureShare(task, tasks int) []interval {
	intervals := make([]interval, len(t.ranges))
	for key := range intervals {
		intervals[key] = emptyInterval
	}

	var values integers
	var present vector.Bits
	for _, tile := range t.keyTiles(task, tasks) {
		present = present.Sized(tile.Len)
		for key, column := range tile.Columns {
			if !t.ranges[key].isInteger {
				continue
			}
			column.Present(present, tile.Live)
			if least, most, ok := kernel.MinMax(values.of(column, tile.Len, present), present); ok {
				intervals[key] = intervals[key].union(interval{least, most})
			}
		}
	}
	return intervals
}

// integers is a buffer for reading an integer key of any form and kind.
type integers []int64

// of returns the n values of v. It clears the rows of live that hold a decimal too large for that.
func (s *integers) of(v *vector.Vector, n int, live vector.Bits) []int64 {
	if v = v.Flat(n); v.Kind == vector.Int64 {
		return vector.Values[int64](v)[:n]
	}

	*s = sized(*s, n)
	switch v.Kind {
	case vector.Int32:
		kernel.Convert(*s, vector.Values[int32](v)[:n])
	case vector.Int16:
		kernel.Convert(*s, vector.Values[int16](v)[:n])
	case vector.Int128:
		for row, wide := range vector.Values[decimal.Int128](v)[:n] {
			value, fits := wide.Int64()
			if (*s)[row] = value; !fits && !v.IsNull(row) {
				live.Clear(row)
			}
		}
	default:
		kernel.Convert(*s, vector.Values[int8](v)[:n])
	}
	return *s
}

// packing makes one word of integer keys, as digits make a number. A key's digit is its distance from the least value
// on the build side, and for a NULL that can match, one more than the greatest distance.
//
// A lone key that never matches NULL is its own word.
type packing struct {
	keys  []keyRange
	words interval // encloses the words of the build side
}

// newPacking returns nil if the keys do not fit in a word.
func newPacking(keys []keyRange) *packing {
	p := &packing{keys: keys}
	if p.isIdentity() {
		p.words = keys[0].interval
		return p
	}

	count := uint64(1)
	for _, key := range keys {
		var excess uint64
		excess, count = bits.Mul64(count, key.digits())
		if !key.isInteger || key.span() >= math.MaxInt64 || excess != 0 || count > math.MaxInt64 {
			return nil
		}
	}
	p.words = interval{0, int64(count - 1)}
	return p
}

func (p *packing) isIdentity() bool {
	return len(p.keys) == 1 && p.keys[0].isInteger && !p.keys[0].matchesNull
}

func (k keyRange) digits() uint64 { return k.span() + 1 + uint64(oneIf(k.matchesNull)) }

// packer is one worker's buffers for packing.
type packer struct {
	values  integers
	words   []int64
	inRange vector.Bits
	beyond  vector.Bits
}

// pack returns the words of n rows, and clears the rows of live that have a key outside the range of the build side.
func (p *packing) pack(keys []*vector.Vector, n int, live vector.Bits, s *packer) []int64 {
	if p.isIdentity() {
		return s.values.of(keys[0], n, live)
	}

	s.words, s.inRange, s.beyond = sized(s.words, n), s.inRange.Sized(n), s.beyond.Sized(n)
	clear(s.words)

	for i, key := range p.keys {
		column := keys[i].Flat(n)
		values, words, digits := s.values.of(column, n, live), s.words[:n], int64(key.digits())

		kernel.CompareTo(kernel.GreaterOrEqual, s.inRange, values, key.least)
		kernel.CompareTo(kernel.Greater, s.beyond, values, key.most)
		s.inRange.AndNot(s.inRange, s.beyond)
		for row, value := range values {
			words[row] = words[row]*digits + (value - key.least)
		}

		if key.matchesNull {
			for row := range column.Nulls.Rows() {
				words[row] += digits - 1 - (values[row] - key.least)
				s.inRange.Set(row)
			}
		}
		live.And(live, s.inRange)
	}
	return s.words
}
