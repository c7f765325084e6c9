package json

import (
	"strings"

	"fuseline/engine/memory"
	"fuseline/engine/vector"
)

// kind is what a value is. The kinds are bits, so that a kind can also be a set of them.
type kind uint8

const (
	nullKind kind = 1 << iota
	booleanKind
	integerKind
	floatKind
	stringKind
	escapedKind // a string that has escapes
	arrayKind
	objectKind

	numberKinds = integerKind | floatKind
	stringKinds = stringKind | escapedKind
	allKinds    = ^kind(0)
)

// value is where a value is in a block, with its quotes or brackets.
type value struct {
	start, end int32
	owner      int32 // the object or array that has it, among the values of the slot above
	kind       kind
}

// slot collects the values at one path. A nil slot collects nothing.
type slot struct {
	values []value
	wanted kind // the values that it keeps

	atStart, atEnd guess // of its objects, and of itself as a member

	parent   *slot
	key      string
	members  map[string]*slot // nil if objects are not taken apart by name
	elements *slot            // of arrays, or nil
	keys     *slot            // of objects that are maps, or nil
	others   *slot            // the values of those

	shape *shape // in a survey

	// In a scan:
	column  *column
	fields  []*slot // of a struct
	out     *vector.Vector
	rows    []int32 // of out, by value
	isDense bool    // each row has a value, which has its number
}

const (
	maxFields   = 1000    // of a nested object, beyond which detection takes it for a map
	maxColumns  = 10_000  // of a row, or of any object in Spark's reader
	maxSlots    = 100_000 // of a survey, at all depths together
	maxUnwanted = 1000    // members of an object that have a slot only so that they can be guessed
)

func (p *parser) newSlot(parent *slot) *slot {
	s := &slot{parent: parent, wanted: allKinds}
	if p.slots = append(p.slots, s); p.isSurvey {
		s.members, s.shape = map[string]*slot{}, newShape()
	}
	return s
}

// member returns the slot for the value of a key that is at a place, or nil.
func (p *parser) member(s *slot, key string, at int) *slot {
	if found, ok := s.members[key]; ok {
		return found
	}

	var added *slot
	switch {
	case p.isSurvey && (len(s.members) > p.mostMembers(s) || len(p.slots) > maxSlots):
		if s.others == nil {
			s.others = p.newSlot(s)
		}
		return s.others
	case p.isSurvey:
		added = p.newSlot(s)
	case p.IsSampled && p.Detects && (s.parent != nil || p.wantsAll):
		p.strangers = append(p.strangers, stranger{at, strings.Clone(key)})
		return nil
	case len(s.members) > len(s.column.children)+maxUnwanted:
		return nil
	default:
		added = &slot{}
	}

	added.key = strings.Clone(key)
	s.members[added.key] = added
	return added
}

func (t *table) mostMembers(s *slot) int {
	if s.parent != nil && t.Detects {
		return maxFields
	}
	return maxColumns
}

// stranger is a key that the survey has not seen.
type stranger struct {
	at  int
	key string
}

// elementsOf returns the slot for the elements of an array, or nil.
func (p *parser) elementsOf(s *slot) *slot {
	if s != nil && s.elements == nil && p.isSurvey && len(p.slots) <= maxSlots {
		s.elements = p.newSlot(s)
	}
	if s == nil {
		return nil
	}
	return s.elements
}

// grow makes room for another value, and reports whether the budget has allowed it.
func (p *parser) grow(s *slot) bool {
	had := len(s.values)
	if p.err != nil {
		return false // or the record for which there was no room would pass for a malformed one
	}
	if s.values, p.err = memory.Grow(p.account, s.values, had+16); p.err != nil {
		return false
	}
	s.values = s.values[:had]
	return true
}

// forget drops the values from a place on.
func (p *parser) forget(at int) {
	for _, s := range p.slots {
		for len(s.values) > 0 && int(s.values[len(s.values)-1].start) >= at {
			s.values = s.values[:len(s.values)-1]
		}
	}
	for len(p.strangers) > 0 && p.strangers[len(p.strangers)-1].at >= at {
		p.strangers = p.strangers[:len(p.strangers)-1]
	}
}
