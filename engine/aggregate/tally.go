package aggregate

import (
	"math"
	"slices"

	"fuseline/engine/decimal"
	"fuseline/engine/kernel"
	"fuseline/engine/vector"
)

// rowsPerGroup is how many rows of a tile there must be for each group for a tally to pay.
const rowsPerGroup = 16

// tally does the sums and counts of a tile that has few groups, several in each pass over the rows. It adds in 64 bits,
// to sums that last for the one tile, and then adds those to the states. A worker has its own.
type tally struct {
	integers lanes[int64]
	floats   lanes[float64]
	counters []*fold
	rest     []*fold

	ones    []int64
	widened [][]int64
	dead    vector.Bits
}

// lanes is the columns of one kind that a tally has taken, and their sums.
type lanes[T int64 | float64] struct {
	folds   []*fold
	columns [][]T
	tallies []kernel.Tallies[T]
	sums    []T // by column, and then by group
}

// take updates those folds that it can, and returns the others. It changes the groups of the rows that are not live.
func (t *tally) take(folds []*fold, in *vector.Tile, groups []int32, groupCount int, all states) []*fold {
	if in.Len < orderlyRows || groupCount*rowsPerGroup > in.Len {
		return folds
	}

	t.choose(folds, in)
	if len(t.rest) == len(folds) {
		return folds
	}

	// The dead rows go to one group more, whose sums nobody reads.
	trash := [1]int32{int32(groupCount)}
	t.dead = t.dead.All(in.Len)
	t.dead.AndNot(t.dead, in.Live)
	kernel.Blend(groups, trash[:], t.dead)

	t.integers.add(groups, groupCount)
	t.floats.add(groups, groupCount)
	t.flush(groupCount, all)
	return t.rest
}

// choose sorts the folds by how they are to be updated. The first column of integers counts the rows.
func (t *tally) choose(folds []*fold, in *vector.Tile) {
	for len(t.ones) < in.Len {
		t.ones = append(t.ones, 1)
	}
	t.integers.folds, t.integers.columns = t.integers.folds[:0], append(t.integers.columns[:0], t.ones)
	t.floats.folds, t.floats.columns = t.floats.folds[:0], t.floats.columns[:0]
	t.counters, t.rest = t.counters[:0], t.rest[:0]

	hasNulls := func(c int) bool { return in.Columns[c].Nulls.Any() }
	for _, f := range folds {
		if f.filter != noFilter || slices.ContainsFunc(f.columns, hasNulls) || !t.accept(f, in) {
			t.rest = append(t.rest, f)
		}
	}
}

func (t *tally) accept(f *fold, in *vector.Tile) bool {
	switch f.accumulator.(type) {
	case counter:
		t.counters = append(t.counters, f)
	case floatAdder:
		t.floats.take(f, vector.Values[float64](in.Columns[f.columns[0]].Flat(in.Len)))
	case exactAdder:
		values := t.smallIntegers(in.Columns[f.columns[0]].Flat(in.Len), in.Len)
		if values == nil {
			return false
		}
		t.integers.take(f, values)
	default:
		return false
	}
	return true
}

// smallIntegers returns the values of a column if no sum of them can overflow 64 bits, and otherwise nil.
func (t *tally) smallIntegers(v *vector.Vector, n int) []int64 {
	switch v.Kind {
	case vector.Int64:
		if values, limit := vector.Values[int64](v)[:n], math.MaxInt64/int64(n); kernel.Within(values, -limit, limit) {
			return values
		}
	case vector.Int32:
		i := len(t.integers.folds)
		for len(t.widened) <= i {
			t.widened = append(t.widened, nil)
		}
		t.widened[i] = slices.Grow(t.widened[i][:0], n)[:n]
		kernel.Convert(t.widened[i], vector.Values[int32](v)[:n])
		return t.widened[i]
	}
	return nil
}

func (t *tally) flush(groupCount int, all states) {
	for group, count := range t.integers.sums[:groupCount] {
		if count == 0 {
			continue
		}
		for _, f := range t.counters {
			*at[int64](f.in(all), group) += count
		}
		for i, f := range t.integers.folds {
			at[exactTotal](f.in(all), group).add(decimal.From64(t.integers.sums[(i+1)*groupCount+group]), count)
		}
		for i, f := range t.floats.folds {
			at[floatTotal](f.in(all), group).add(t.floats.sums[i*groupCount+group], count)
		}
	}
}

func (l *lanes[T]) take(f *fold, values []T) {
	l.folds, l.columns = append(l.folds, f), append(l.columns, values)
}

// add computes the sums.
func (l *lanes[T]) add(groups []int32, groupCount int) {
	l.sums = l.sums[:0]
	for columns := range slices.Chunk(l.columns, kernel.TallyColumns) {
		var pass [kernel.TallyColumns][]T
		for c := range pass {
			pass[c] = columns[min(c, len(columns)-1)]
		}

		l.tallies = slices.Grow(l.tallies[:0], groupCount+1)[:groupCount+1]
		clear(l.tallies)
		kernel.Tally(l.tallies, groups, &pass)

		for c := range columns {
			for group := range groupCount {
				sums := &l.tallies[group]
				l.sums = append(l.sums, sums[0][c]+sums[1][c]+sums[2][c]+sums[3][c])
			}
		}
	}
}
