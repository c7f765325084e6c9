package eval

import (
	"slices"

	"fuseline/engine/function"
	"fuseline/engine/vector"
)

// Room says how much the calls of a machine make at a time.
type Room struct {
	Bytes int // after which a call leaves the remaining rows for later

	// Huge, if set, is asked before the machine goes on from a huge value. It may wait, and it may refuse.
	Huge func() error
}

var usualRoom = Room{Bytes: vector.TileBytes}

// room returns the bytes that the next call may make. It is less while rows wait at earlier calls, which hold theirs.
func (m *Machine) room() int {
	const mostHalvings = 4
	return max(m.Room.Bytes>>min(len(m.rests), mostHalvings), 1)
}

// rest is some rows that have been left at an instruction, and what they need to go on from there.
type rest struct {
	next, exit int
	masks      []vector.Bits
	reused     []*vector.Vector // the other registers keep their values until those rows are done
}

// postpone takes a row and all those after it out of the instruction that is running.
func (m *Machine) postpone(row int) {
	if m.givesUp {
		m.fail(row, function.ErrFull)
		return
	}

	if m.loaded == nil {
		m.loadAhead()
	}
	m.rests = append(m.rests, m.restFrom(row))
	m.dropFrom(row)
}

// loadAhead asks for the columns that are still to come, since the input gives each only once. One that fails is asked
// for again in its turn: the row at fault may be gone by then.
func (m *Machine) loadAhead() {
	m.loaded = make([]bool, len(m.program.code))
	for i := m.next; i < len(m.program.code); i++ {
		if in := &m.program.code[i]; in.op == opLoad {
			column, err := m.input.Column(in.column, m.masks[rootMask])
			m.registers[in.out], m.loaded[i] = column, err == nil
		}
	}
}

func (m *Machine) restFrom(row int) rest {
	r := rest{next: m.next - 1, exit: m.exit}
	for _, mask := range m.masks {
		mask = slices.Clone(mask)
		mask.ClearBefore(row)
		r.masks = append(r.masks, mask)
	}

	for _, register := range m.program.reused {
		v := m.registers[register]
		saved := vector.New(v.Type)
		if v.Form == vector.Const {
			saved.ResetConst(v.Get(0))
		} else {
			saved.CopyOf(v)
		}
		r.reused = append(r.reused, saved)
	}
	return r
}

// resume takes up the earliest of the rows that were left, and reports whether there are any.
func (m *Machine) resume() bool {
	last := len(m.rests) - 1
	if last < 0 {
		return false
	}

	r := m.rests[last]
	m.rests = slices.Delete(m.rests, last, last+1)
	m.next, m.exit, m.masks = r.next, r.exit, r.masks
	for i, register := range m.program.reused {
		m.registers[register] = r.reused[i]
	}
	return true
}
