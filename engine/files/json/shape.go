package json

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"fuseline/engine/files/cell"
)

// shape is what has been seen at one path.
type shape struct {
	kinds kind
	first int64 // where it was first seen, in the order of the files and their text; zero if nowhere

	// Detection goes by evidence, and Spark by the length of integers.
	numbers, strings cell.Evidence
	hasBigInt        bool
	longestInteger   int // of those that no bigint holds

	members  map[string]*shape
	elements *shape
	others   *shape // of members for which there was no room
}

func newShape() *shape {
	s := &shape{members: map[string]*shape{}}
	s.numbers.OnlyPoints()
	s.strings.OnlyDates()
	return s
}

// surveyor adds batches to the shapes of its slots.
type surveyor struct {
	*parser

	cells     *cell.Parser
	scratch   []string
	hasBroken bool
}

// observe adds a slot's values to its shape.
func (sv *surveyor) observe(s *slot) {
	shape := s.shape
	shape.first = cmp.Or(shape.first, sv.block.Order()+int64(s.values[0].start)+1)

	if !sv.Detects {
		sv.observeAsSpark(s)
		return
	}

	cells := slices.Grow(sv.scratch[:0], len(s.values))[:len(s.values)]
	sv.scratch, shape.kinds = cells, shape.kinds|sv.cellsOf(s, cells)

	// A mixture is kept as text, and more strings say nothing of what is text already.
	switch kinds := shape.kinds &^ nullKind; {
	case kinds&^numberKinds == 0:
		sv.cells.Observe(&shape.numbers, cells)
	case kinds&^stringKinds == 0:
		if sv.cells.Observe(&shape.strings, cells); shape.strings.IsText() && s.parent != nil {
			s.wanted &^= stringKinds
		}
	}
}

// observeAsSpark takes the empty string for NULL.
func (sv *surveyor) observeAsSpark(s *slot) {
	const surelyBigInt = 18

	shape := s.shape
	for _, v := range s.values {
		length := v.end - v.start
		if v.kind != stringKind || length > int32(len(`""`)) {
			shape.kinds |= v.kind
		}
		if v.kind != integerKind {
			continue
		}

		if length <= surelyBigInt {
			shape.hasBigInt = true
		} else if _, err := strconv.ParseInt(sv.cell(v), 10, 64); err == nil {
			shape.hasBigInt = true
		} else {
			shape.longestInteger = max(shape.longestInteger, len(strings.TrimPrefix(sv.cell(v), "-")))
		}
	}
}

// gather returns the shape of a slot with those of the slots below it, or nil if it has seen nothing.
func (s *slot) gather() *shape {
	if s == nil || s.shape.first == 0 {
		return nil
	}

	s.shape.elements, s.shape.others = s.elements.gather(), s.others.gather()
	for key, member := range s.members {
		if shape := member.gather(); shape != nil {
			s.shape.members[key] = shape
		}
	}
	return s.shape
}

// merge returns what two shapes have seen, and spoils both. Either may be nil.
func merge(a, b *shape) *shape {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}

	a.kinds, a.first = a.kinds|b.kinds, min(a.first, b.first)
	a.hasBigInt, a.longestInteger = a.hasBigInt || b.hasBigInt, max(a.longestInteger, b.longestInteger)
	a.numbers.Add(&b.numbers)
	a.strings.Add(&b.strings)

	a.elements, a.others = merge(a.elements, b.elements), merge(a.others, b.others)
	for key, member := range b.members {
		a.members[key] = merge(a.members[key], member)
	}
	return a
}
