package eval

import (
	"slices"

	"fuseline/engine/kernel"
	"fuseline/engine/vector"
)

const (
	// wholeDictionary is the size up to which a function that cannot fail is computed on all of a dictionary at once,
	// which spares every later tile the search for new codes. A dictionary of numbers always is.
	wholeDictionary = 4096

	// largeDictionary is the size from which looking a number's result up costs a built-in more than computing it.
	largeDictionary = 16 << 10

	// mostRemembered is the bytes of results from which a built-in is computed for each row instead.
	mostRemembered = 4 * vector.TileBytes

	// unknown is the slot of a code that has not been met. It holds a harmless value, so dead rows may point at it.
	unknown = 0
)

// memo keeps a call's results for as long as its arguments are the same constants and at most one same dictionary.
type memo struct {
	stamps  []uint64 // of the arguments, if valid
	valid   bool
	results *vector.Vector // by slot
	dict    *vector.Vector // results, dressed as a dictionary

	slots    []int32 // by code
	nullSlot int32
	known    int // how many codes have a slot

	madeBefore int  // in results, for other arguments
	isTooLarge bool // the results of a built-in have been, so it keeps none for dictionaries any more

	// The values being computed: their codes, the first row that has each, and the kernel's argument and result.
	codes, rows []int32
	arg, out    *vector.Vector
	all         vector.Bits
	lookup      []int32
}

func (m *memo) forget() { m.valid = false }

// holdsFor reports whether the memo is about these arguments, and otherwise starts it afresh for them.
func (c *call) holdsFor(args []*vector.Vector) bool {
	m := &c.memo
	if m.results == nil {
		t := c.signature.Result
		m.stamps, m.results, m.dict, m.out = make([]uint64, len(args)), vector.New(t), vector.New(t), vector.New(t)
	}

	same := m.valid
	for i, arg := range args {
		stamp := arg.Stamp
		if arg.Form == vector.Coded {
			stamp = arg.Dict.Stamp
		}
		same = same && stamp != 0 && stamp == m.stamps[i]
		m.stamps[i] = stamp
	}
	if same {
		return true
	}

	m.valid = true
	m.results.Reset(0)
	m.madeBefore = m.results.Made()
	m.appendBlank()
	m.results.Stamp = vector.NewStamp()
	m.slots, m.nullSlot, m.known = m.slots[:0], unknown, 0
	return false
}

// appendBlank adds a result that is safe to follow, and returns its slot.
func (m *memo) appendBlank() int {
	slot := m.results.Grow(1)
	if m.results.Kind == vector.String {
		m.results.Put(slot, "")
	}
	return slot
}

// onConstants computes a call whose arguments are all constant, once.
func (c *call) onConstants(args []*vector.Vector, out *vector.Vector) error {
	m := &c.memo
	if !c.holdsFor(args) {
		copy(c.batch.Args, args)
		m.all = m.all.All(1)
		if _, err := c.invoke(m.all, 1, m.out); err != nil {
			m.forget()
			out.ResetNull()
			return err
		}
		m.dict.ResetConst(c.soleResult())
	}

	out.Alias(m.dict)
	return nil
}

func (c *call) worthRemembering(arg *vector.Vector) bool {
	if arg.Form != vector.Coded || c.cheap || c.memo.isTooLarge {
		return false
	}
	return c.function == nil || !arg.Kind.IsFixed() || arg.Dict.Len < largeDictionary
}

// onDictionary computes a call whose one varying argument is coded, once for each value that a live row has.
func (c *call) onDictionary(args []*vector.Vector, varying int, live vector.Bits, out *vector.Vector) (int, error) {
	m, coded := &c.memo, args[varying]
	c.holdsFor(args)
	m.slots = append(m.slots, make([]int32, coded.Dict.Len-len(m.slots))...)

	m.codes, m.rows = m.codes[:0], m.rows[:0]
	if !c.guarded && (coded.Dict.Len <= wholeDictionary || coded.Kind.IsFixed()) {
		m.claimAll()
	}
	if m.known < len(m.slots) || !c.strict && coded.Nulls != nil && m.nullSlot == unknown {
		m.claimLive(coded, live)
	}

	failed, err := c.computeClaimed(args, varying)
	m.lookUp(coded, !c.strict, out)
	if err != nil {
		m.forget()
	}
	m.isTooLarge = c.function != nil && m.results.Made()-m.madeBefore > mostRemembered
	return failed, err
}

// claim gives the next slot to a code, or to NULL, which has the code -1.
func (m *memo) claim(code int32, row int) {
	slot := int32(m.results.Len + len(m.codes))
	if code < 0 {
		m.nullSlot = slot
	} else {
		m.slots[code] = slot
		m.known++
	}
	m.codes, m.rows = append(m.codes, code), append(m.rows, int32(row))
}

func (m *memo) claimAll() {
	for code := m.known; code < len(m.slots); code++ {
		m.claim(int32(code), 0)
	}
}

// claimLive claims in row order, so that when one value fails, the rows before its first have all their results.
func (m *memo) claimLive(coded *vector.Vector, live vector.Bits) {
	for row := range live.Rows() {
		switch code := coded.Codes[row]; {
		case coded.Nulls != nil && coded.Nulls.Has(row):
			if m.nullSlot == unknown {
				m.claim(-1, row)
			}
		case m.slots[code] == unknown:
			m.claim(code, row)
		}
	}
}

func (c *call) computeClaimed(args []*vector.Vector, varying int) (int, error) {
	m, n := &c.memo, len(c.memo.codes)
	if n == 0 {
		return 0, nil
	}

	null := slices.Index(m.codes, -1)
	if null >= 0 {
		m.codes[null] = 0
	}
	if m.arg == nil || !m.arg.Type.Equal(args[varying].Type) {
		m.arg = vector.New(args[varying].Type)
	}
	if m.arg.Gather(args[varying].Dict, m.codes); null >= 0 {
		m.arg.SetNull(null)
	}

	copy(c.batch.Args, args)
	c.batch.Args[varying] = m.arg
	m.all = m.all.All(n)
	failed, err := c.invoke(m.all, n, m.out)

	if err == nil && m.out.Form == vector.Flat && m.out.Nulls == nil {
		m.results.AppendSpan(m.out, vector.Span{Len: int32(n)})
		return 0, nil
	}
	for i := range n {
		if err != nil && i >= failed || m.out.IsNull(i) {
			m.results.SetNull(m.appendBlank())
		} else {
			m.results.Append(m.out, i)
		}
	}
	return int(m.rows[failed]), err
}

// lookUp fills out with the result for each row's code. Strings stay coded, so that what follows can remember too.
func (m *memo) lookUp(coded *vector.Vector, seesNulls bool, out *vector.Vector) {
	var slots []int32
	if m.results.Kind == vector.String {
		m.dict.Alias(m.results)
		m.dict.Nulls = nil
		slots = out.ResetCoded(m.dict, coded.Len)
	} else {
		m.lookup = slices.Grow(m.lookup[:0], coded.Len)[:coded.Len]
		slots = m.lookup
	}

	kernel.Gather(slots, m.slots, coded.Codes)
	if seesNulls {
		for row := range coded.Nulls.Rows() {
			slots[row] = m.nullSlot
		}
	}

	switch {
	case m.results.Kind != vector.String:
		out.Gather(m.results, slots)
	case m.results.Nulls != nil:
		for row, slot := range slots {
			if m.results.Nulls.Has(int(slot)) {
				out.SetNull(row)
			}
		}
	}
}
