package comparison

import (
	"math"
	"slices"

	"fuseline/engine/decimal"
	"fuseline/engine/kernel"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// set holds the constants of an IN.
type set interface {
	// fill replaces the members by the rows of a flat vector: at least one, and none NULL. It may go on reading them.
	fill(members *vector.Vector)
	// find adds to out those of the given rows of x that are members.
	find(out vector.Bits, x *vector.Vector, rows vector.Bits)
}

func newSet(t *types.Type) set {
	switch vector.KindOf(t) {
	case vector.Int8:
		return &integerSet[int8]{}
	case vector.Int16:
		return &integerSet[int16]{}
	case vector.Int32:
		return &integerSet[int32]{}
	case vector.Int64:
		return &integerSet[int64]{}
	case vector.Int128:
		return &hashSet[decimal.Int128]{key: (*vector.Vector).Decimal}
	case vector.Float32:
		return &hashSet[uint64]{key: floatKey[float32]}
	case vector.Float64:
		return &hashSet[uint64]{key: floatKey[float64]}
	case vector.String:
		return &hashSet[string]{key: vector.At[string]}
	default:
		return &sortedSet{}
	}
}

// hashSet is a set of values that are equal just when their keys are.
type hashSet[K comparable] struct {
	key     func(v *vector.Vector, row int) K
	members map[K]struct{}
}

func (s *hashSet[K]) fill(members *vector.Vector) {
	s.members = make(map[K]struct{}, members.Len)
	for row := range members.Len {
		s.members[s.key(members, row)] = struct{}{}
	}
}

func (s *hashSet[K]) find(out vector.Bits, x *vector.Vector, rows vector.Bits) {
	for row := range rows.Rows() {
		if _, found := s.members[s.key(x, row)]; found {
			out.Set(row)
		}
	}
}

// floatKey returns the same bits for both zeros, and for every NaN.
func floatKey[T kernel.Float](v *vector.Vector, row int) uint64 {
	switch x := float64(vector.At[T](v, row)); {
	case x == 0:
		return 0
	case math.IsNaN(x):
		return math.MaxUint64
	default:
		return math.Float64bits(x)
	}
}

// maxSpan is the widest range of integers that is kept as a bitmap, which then takes 128 KiB.
const maxSpan = 1 << 20

// integerSet is a bitmap of its members' distances from the least, or a hashSet if they are too far apart for that.
type integerSet[T kernel.Integer] struct {
	least  int64
	span   uint64 // the first distance past the members, whose bit is clear
	bitmap vector.Bits
	spread *hashSet[T]
}

func (s *integerSet[T]) fill(members *vector.Vector) {
	values := vector.Values[T](members)
	least, most := int64(slices.Min(values)), int64(slices.Max(values))

	if s.spread = nil; uint64(most-least) >= maxSpan {
		s.spread = &hashSet[T]{key: vector.At[T]}
		s.spread.fill(members)
		return
	}

	s.least, s.span = least, uint64(most-least)+1
	s.bitmap = s.bitmap.None(int(s.span) + 1)
	for _, value := range values {
		s.bitmap.Set(int(int64(value) - least))
	}
}

func (s *integerSet[T]) find(out vector.Bits, x *vector.Vector, rows vector.Bits) {
	if s.spread != nil {
		s.spread.find(out, x, rows)
		return
	}

	xs, stride := vector.Values[T](x), x.Stride()
	for row := range rows.Rows() {
		distance := min(uint64(int64(xs[row&stride])-s.least), s.span)
		out[row>>6] |= s.bitmap[distance>>6] >> (distance & 63) & 1 << (row & 63)
	}
}

// sortedSet is a set of values of any type, searched by halves.
type sortedSet struct {
	members *vector.Vector
	order   []int32
}

func (s *sortedSet) fill(members *vector.Vector) {
	s.members, s.order = members, vector.Bits{}.All(members.Len).Select(s.order)
	slices.SortFunc(s.order, func(i, j int32) int { return vector.Compare(members, int(i), members, int(j)) })
}

func (s *sortedSet) find(out vector.Bits, x *vector.Vector, rows vector.Bits) {
	compare := func(member int32, row int) int { return vector.Compare(s.members, int(member), x, row) }
	for row := range rows.Rows() {
		if _, found := slices.BinarySearchFunc(s.order, row, compare); found {
			out.Set(row)
		}
	}
}
