package group

import (
	"fuseline/engine/decimal"
	"fuseline/engine/kernel"
	"fuseline/engine/vector"
)

// repeatShare says when repeats are worth leaving out: when they are one row in so many.
const repeatShare = 8

// repeats finds the rows whose key is that of the row before, as in a table that is sorted by it or after a join. Those
// need no search of their own.
type repeats struct {
	present, same, equal vector.Bits
}

// without returns the live rows of a tile of n but for some repeats, good until the next call.
func (r *repeats) without(columns []*vector.Vector, n int, live vector.Bits) vector.Bits {
	if n < 2 {
		return live
	}

	// A bit of same and of equal stands for a row and the next.
	r.present = append(r.present[:0], live...)
	r.same, r.equal = r.same.All(n), r.equal.None(n)
	for _, v := range columns {
		if v.Form == vector.Const {
			continue
		}
		if !compareNeighbours(r.equal[:vector.Words(n-1)], v, n) {
			return live
		}
		if r.same.And(r.same, r.equal); r.same.Count()*repeatShare < n {
			return live
		}
		v.Present(r.present, r.present)
	}

	var carry uint64
	for w, same := range r.same {
		same &= r.present[w]
		r.same[w] = live[w] &^ ((same<<1 | carry) & r.present[w])
		carry = same >> 63
	}
	return r.same
}

// compareNeighbours sets out to the rows that have the bits of the next, and reports whether that proves them equal.
func compareNeighbours(out vector.Bits, v *vector.Vector, n int) bool {
	switch {
	case v.Form == vector.Coded:
		compareWithNext(out, v.Codes[:n])
	case v.Kind == vector.Int64 || v.Kind == vector.Float64:
		compareWithNext(out, vector.Values[int64](v)[:n])
	case v.Kind == vector.Int32 || v.Kind == vector.Float32:
		compareWithNext(out, vector.Values[int32](v)[:n])
	case v.Kind == vector.Int16:
		compareWithNext(out, vector.Values[int16](v)[:n])
	case v.Kind == vector.Int8 || v.Kind == vector.Bool:
		compareWithNext(out, vector.Values[int8](v)[:n])
	case v.Kind == vector.String || v.Kind == vector.Int128:
		// Two views of the same bytes are equal. A join gives such views for rows that matched the same one.
		return comparePairs(out, vector.Values[decimal.Int128](v)[:n])
	default:
		return false
	}
	return true
}

// comparePairs is compareWithNext for values of two words. It is slower, so it gives up if the first rows are no use.
func comparePairs(out vector.Bits, values []decimal.Int128) bool {
	for w := range out {
		block := values[w<<6 : min((w+1)<<6+1, len(values))]

		var word uint64
		for row := len(block) - 1; row > 0; row-- {
			difference := block[row].Lo ^ block[row-1].Lo | uint64(block[row].Hi^block[row-1].Hi)
			word = word<<1 | (difference-1)&^difference>>63
		}

		if out[w] = word; w == 0 && word == 0 {
			return false
		}
	}
	return true
}

func compareWithNext[T kernel.Integer](out vector.Bits, values []T) {
	kernel.Compare(kernel.Equal, out, values[:len(values)-1], values[1:])
}

// spread gives each row the group that was found for it, or else that of the last row before it that was sought.
func spread(groups, found []int32, sought vector.Bits) {
	first := sought.First()

	last := 0
	for w, word := range sought {
		if w == first>>6 {
			word &= word - 1 // the first is counted already
		}

		block := groups[w<<6 : min((w+1)<<6, len(groups))]
		for row := range block {
			last += int(word & 1)
			block[row], word = found[last], word>>1
		}
	}
}
