package nested

import (
	"math/bits"
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/function/cast"
	"fuseline/engine/keys"
	"fuseline/engine/plan"
	"fuseline/engine/vector"
)

// find returns the first row in a span of values that equals one row of wanted, which is not NULL, or else missing.
func find(values *vector.Vector, span vector.Span, wanted *vector.Vector, row int) int32 {
	if values.Kind == wanted.Kind {
		switch values.Kind {
		case vector.Int32:
			return findValue(values, span, vector.At[int32](wanted, row))
		case vector.Int64:
			return findValue(values, span, vector.At[int64](wanted, row))
		case vector.String:
			return findValue(values, span, vector.At[string](wanted, row))
		}
	}

	for i := span.Start; i < span.End(); i++ {
		if vector.Compare(values, int(i), wanted, row) == 0 {
			return i
		}
	}
	return missing
}

func findValue[T int32 | int64 | string](values *vector.Vector, span vector.Span, wanted T) int32 {
	all := vector.Values[T](values)
	for i := span.Start; i < span.End(); i++ {
		if !values.IsNull(int(i)) && all[i] == wanted {
			return i
		}
	}
	return missing
}

func hasNull(values *vector.Vector, span vector.Span) bool {
	for i := span.Start; values.Nulls != nil && i < span.End(); i++ {
		if values.Nulls.Has(int(i)) {
			return true
		}
	}
	return false
}

// set is a hash table of the distinct values in one row's lists. NULL is a value like any other.
type set struct {
	hasher  keys.Hasher
	slots   []int32 // a member's number plus one, or zero
	members []member
}

type member struct {
	hash   uint64
	values *vector.Vector
	row    int32
}

// reset empties the set, and makes room for so many members.
func (s *set) reset(capacity int32) {
	size := 2 << bits.Len32(uint32(capacity))
	s.slots, s.members = slices.Grow(s.slots[:0], size)[:size], s.members[:0]
	clear(s.slots)
}

// slot returns the place that a value has or would have, and its hash.
func (s *set) slot(values *vector.Vector, row int32) (*int32, uint64) {
	hash := s.hasher.HashValue(values, int(row))
	for probe := hash; ; probe++ {
		slot := &s.slots[probe&uint64(len(s.slots)-1)]
		if *slot == 0 {
			return slot, hash
		}
		if m := s.members[*slot-1]; m.hash == hash && vector.Compare(m.values, int(m.row), values, int(row)) == 0 {
			return slot, hash
		}
	}
}

// add reports whether a value was new.
func (s *set) add(values *vector.Vector, row int32) bool {
	slot, hash := s.slot(values, row)
	if *slot != 0 {
		return false
	}
	s.members = append(s.members, member{hash, values, row})
	*slot = int32(len(s.members))
	return true
}

func (s *set) addSpan(values *vector.Vector, span vector.Span) {
	for i := span.Start; i < span.End(); i++ {
		s.add(values, i)
	}
}

// fill makes the set that of the values in a span.
func (s *set) fill(values *vector.Vector, span vector.Span) {
	s.reset(span.Len)
	s.addSpan(values, span)
}

// find returns the row of the member that equals a value, or missing.
func (s *set) find(values *vector.Vector, row int32) int32 {
	if slot, _ := s.slot(values, row); *slot != 0 {
		return s.members[*slot-1].row
	}
	return missing
}

// keyCheck finds the keys that a map cannot have.
type keyCheck struct {
	env  plan.Env
	seen set
}

// checkingKeys is the Binder of a kernel that makes maps. It fails the first row whose map has a bad key.
func checkingKeys(bind function.Binder) function.Binder {
	return func(s function.Signature) function.Kernel {
		kernel, check := bind(s), keyCheck{env: s.Env}
		return func(b *function.Batch) {
			kernel(b)
			check.result(b)
		}
	}
}

func (c *keyCheck) result(b *function.Batch) {
	for row := range b.Live.Rows() {
		if b.Err != nil && row >= b.Row {
			return
		}
		if b.Out.IsNull(row) {
			continue
		}

		if err := c.keys(b.Out.Children[0], spanAt(b.Out, row)); err != nil {
			b.Row, b.Err = row, err
		}
	}
}

func (c *keyCheck) keys(keys *vector.Vector, span vector.Span) error {
	c.seen.reset(span.Len)
	for i := span.Start; i < span.End(); i++ {
		switch {
		case keys.IsNull(int(i)):
			return errs.NullMapKey.New("The key of a map cannot be NULL.")
		case !c.seen.add(keys, i):
			return errs.DuplicatedMapKey.New("The key %s is in the map twice.", cast.Text(keys, int(i), c.env))
		}
	}
	return nil
}
