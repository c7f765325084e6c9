package eval

import (
	"slices"

	"fuseline/engine/function"
	"fuseline/engine/limit"
	"fuseline/engine/vector"
)

// hugeBytes is more than a call makes at a time, unless one row is larger than the room.
const hugeBytes = 2 * vector.TileBytes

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

// checkHuge follows a kernel that has made far more than its room. Without it, calls that each double a string would go
// on until the host had no memory.
func (c *call) checkHuge() {
	b := &c.batch
	for row := range b.Live.Rows() {
		if b.Out.Kind != vector.String || b.Err != nil && row >= b.Row {
			break
		}
		if b.Out.IsNull(row) {
			continue
		}
		if err := limit.StringBytes.Check(len(vector.At[string](b.Out, row))); err != nil {
			b.Row, b.Err = row, err
		}
	}

	if c.room.Huge != nil && (b.Err == nil || function.IsFull(b.Err)) {
		if err := c.room.Huge(); err != nil {
			b.Row, b.Err = b.Live.First(), err
		}
	}
}

// soleResult boxes the result of a call on one row. A huge string that the call has made is not copied: it is good until
// the next call.
func (c *call) soleResult() any {
	out := c.batch.Out
	if out.Kind == vector.String && !out.IsNull(0) {
		if s := vector.At[string](out, 0); hugeBytes < len(s) && len(s) <= c.batch.Made() {
			return s
		}
	}
	return out.Get(0)
}

// pace holds back rows from work that would be lost on those that find no room. It offers twice as many as got through
// the last time, so at most half is lost.
type pace struct {
	rows    int // 0 until some have found no room
	offered vector.Bits
}

// run has work done on the live rows or on the first few. It returns the row at which that stopped, and why.
func (p *pace) run(live vector.Bits, work func(vector.Bits) (int, error)) (int, error) {
	held := 0
	if p.rows > 0 && live.Count() > p.rows {
		held = nth(live, p.rows)
		live = p.before(live, held)
	}

	row, err := work(live)
	switch {
	case function.IsFull(err):
		p.rows = 2 * p.before(live, row).Count()
	case err == nil && held > 0:
		p.rows *= 2
		return held, function.ErrFull
	}
	return row, err
}

func (p *pace) before(live vector.Bits, row int) vector.Bits {
	p.offered = append(p.offered[:0], live...)
	p.offered.ClearFrom(row)
	return p.offered
}

// nth returns the row that has n others before it.
func nth(rows vector.Bits, n int) int {
	row := rows.First()
	for range n {
		row = rows.After(row)
	}
	return row
}
