package eval

import (
	"fuseline/engine/cancel"
	"fuseline/engine/function"
	"fuseline/engine/kernel"
	"fuseline/engine/plan"
	"fuseline/engine/vector"
)

// Host supplies what a program cannot know before it runs.
type Host interface {
	// Constant returns the boxed value of a parameter or a scalar subquery.
	Constant(e plan.Expr) any

	// Round returns how often the step of a recursion has run before, or 0 outside one.
	Round() int

	// Detour returns a kernel that asks the host. It sees NULL arguments.
	Detour(site *Site, partition int) function.Kernel

	// Sieve returns the sieve with the given token, or nil if there is none to be had.
	Sieve(token any) Sieve
}

// Sieve removes from live some of the rows whose key a join would drop.
type Sieve func(live vector.Bits, key *vector.Vector)

// Input is the columns of one tile. A program asks for each as late as it can, and only once unless that fails.
type Input interface {
	Column(i int, live vector.Bits) (*vector.Vector, error)
}

// Machine is one worker's registers for a program.
type Machine struct {
	// Between, if set, is called between instructions, for a worker that has other duties while a wide tile runs.
	Between func()

	// Room may be changed before the first Bind.
	Room Room

	program   *Program
	code      *Code
	partition int
	cancel    *cancel.Flag

	registers []*vector.Vector
	masks     []vector.Bits
	calls     []*call // by instruction
	sieves    map[int]Sieve
	scratch   vector.Bits
	settled   vector.Bits

	input Input
	next  int // instruction
	exit  int
	tile  vector.Tile

	failed int // the first row that failed, if err is set
	err    error

	givesUp bool   // it fails a row that finds no room with ErrFull, so that its caller will start that anew
	rests   []rest // or else comes back to it; the earliest rows are last
	loaded  []bool // by instruction, the columns that were asked for ahead of their turn; nil if none were
}

// NewMachine returns a machine for a program. Bind it before it runs. Once the flag is raised, every row fails.
func NewMachine(p *Program, flag *cancel.Flag) *Machine {
	m := &Machine{
		Room:      usualRoom,
		program:   p,
		cancel:    flag,
		registers: make([]*vector.Vector, len(p.registers)),
		masks:     make([]vector.Bits, p.masks),
		calls:     make([]*call, len(p.code)),
		sieves:    map[int]Sieve{},
	}
	for i, t := range p.registers {
		if t != nil {
			m.registers[i] = vector.New(t)
		}
	}
	for i := range p.code {
		if c := p.code[i].callee; c != nil {
			m.calls[i] = newCall(c, flag)
		}
	}
	return m
}

// Clear lets go of all that the machine has made. Bind it before it runs again.
func (m *Machine) Clear() {
	fresh := NewMachine(m.program, m.cancel)
	fresh.Between, fresh.Room = m.Between, m.Room
	*m = *fresh
}

// Bind sets the machine to one use of its program, in one partition. If either has changed, volatile functions start
// afresh. The host may be nil if the code needs nothing of it.
func (m *Machine) Bind(code *Code, partition int, host Host) {
	if code == m.code && partition == m.partition {
		return
	}

	if code != m.code {
		for _, c := range code.constants {
			m.registers[c.register].ResetConst(valueOf(c.expr, host))
		}
	}
	for _, o := range code.origins {
		if o.sieve != nil {
			m.sieves[o.instruction] = host.Sieve(o.sieve)
		} else {
			m.calls[o.instruction].bind(o, partition, host, m.Room)
		}
	}
	m.code, m.partition = code, partition
}

func valueOf(e plan.Expr, host Host) any {
	if literal, ok := e.(*plan.Literal); ok {
		return literal.Value
	}
	return host.Constant(e)
}

// Start begins a tile of n rows. live is nil if they all are.
func (m *Machine) Start(input Input, n int, live vector.Bits) {
	if n != m.tile.Len {
		for i := range m.masks {
			m.masks[i] = m.masks[i].Sized(n)
		}
		m.scratch = m.scratch.Sized(n)
	}

	if live == nil {
		m.masks[rootMask].All(n)
	} else {
		copy(m.masks[rootMask], live)
	}
	m.input, m.tile.Len, m.next, m.exit, m.err = input, n, 0, 0, nil
	m.rests, m.loaded = nil, nil
}

// Next runs to the next exit that has live rows, and returns its tile and its number. The tile is good until the next
// call. After the last it returns nil, and the error if a row has failed. Large values may pass an exit in several tiles.
func (m *Machine) Next() (*vector.Tile, int, error) {
	for code := m.program.code; m.next < len(code) || m.resume(); {
		if m.cancel.IsRaised() {
			m.fail(0, m.cancel.Err())
			break
		}

		in := &code[m.next]
		m.next++

		if in.op != opExit {
			if m.execute(in); m.Between != nil {
				m.Between()
			}
			continue
		}

		m.exit++
		if m.masks[in.mask].Any() {
			m.tile.Live, m.tile.Columns = m.masks[in.mask], m.tile.Columns[:0]
			for _, arg := range in.args {
				m.tile.Columns = append(m.tile.Columns, m.registers[arg])
			}
			return &m.tile, m.exit - 1, nil
		}
	}
	return nil, 0, m.err
}

func (m *Machine) execute(in *instruction) {
	mask, other := m.masks[in.mask], m.masks[in.other]

	switch in.op {
	case opCopy:
		copy(other, mask)
	case opClear:
		clear(mask)
	case opConclude:
		m.conclude(in.settling, mask, other, m.registers[in.out])
	default:
		if mask.Any() {
			m.compute(in, mask, other)
		} else {
			m.skip(in, other)
		}
	}
}

func (m *Machine) compute(in *instruction, mask, other vector.Bits) {
	switch in.op {
	case opLoad:
		if m.loaded != nil && m.loaded[m.next-1] {
			return
		}
		var err error
		if m.registers[in.out], err = m.input.Column(in.column, mask); err != nil {
			m.fail(0, err)
		}
	case opCall:
		if row, err := m.calls[m.next-1].run(m, in, mask); function.IsFull(err) {
			m.postpone(row)
		} else if err != nil {
			m.fail(row, err)
		}
	case opMerge:
		m.merge(in)
	case opFilter:
		m.rowsWhere(mask, mask, m.registers[in.args[0]], true)
	case opPresent:
		m.registers[in.args[0]].Present(mask, mask)
	case opSieve:
		if sieve := m.sieves[m.next-1]; sieve != nil {
			sieve(mask, m.registers[in.args[0]])
		}
	case opTakeTrue:
		m.rowsWhere(other, mask, m.registers[in.args[0]], true)
		mask.AndNot(mask, other)
	case opTakeSome:
		m.registers[in.args[0]].Present(other, mask)
		mask.AndNot(mask, other)
	case opDecide:
		m.decide(in.settling, mask, other, m.registers[in.args[0]])
	}
}

// skip passes over an instruction that no row reaches. What it computes may still be handed to a call whose other
// argument is NULL in every row, so its register must hold something.
func (m *Machine) skip(in *instruction, other vector.Bits) {
	switch {
	case in.mask == rootMask:
		m.next = len(m.program.code)
	case in.op == opTakeTrue || in.op == opTakeSome:
		clear(other)
	case in.out != none && in.op != opLoad:
		m.registers[in.out].ResetNull()
	}
}

// fail takes a row and all those after it out of the tile.
func (m *Machine) fail(row int, err error) {
	m.failed, m.err, m.rests = row, err, nil
	m.dropFrom(row)
}

func (m *Machine) dropFrom(row int) {
	for _, mask := range m.masks {
		mask.ClearFrom(row)
	}
}

// rowsWhere sets out, which may be rows, to those of the rows in which a boolean has the wanted value.
func (m *Machine) rowsWhere(out, rows vector.Bits, x *vector.Vector, want bool) {
	x.Present(out, rows)
	values := vector.Values[bool](x.Decoded())

	if x.Form == vector.Const {
		if values[0] != want {
			clear(out)
		}
		return
	}

	if kernel.BoolsToBits(m.scratch, values); want {
		out.And(out, m.scratch)
	} else {
		out.AndNot(out, m.scratch)
	}
}

func (m *Machine) decide(settling bool, undecided, nulls vector.Bits, term *vector.Vector) {
	switch {
	case term.IsConstNull():
		nulls.Or(nulls, undecided)
		return
	case term.Form != vector.Const && term.Nulls != nil:
		nulls.Or(nulls, term.Nulls)
	}

	m.settled = m.settled.Sized(m.tile.Len)
	m.rowsWhere(m.settled, undecided, term, settling)
	undecided.AndNot(undecided, m.settled)
}

// conclude gives an AND or an OR its value: the settling one, except in the rows that no term settled.
func (m *Machine) conclude(settling bool, undecided, nulls vector.Bits, out *vector.Vector) {
	out.Reset(m.tile.Len)
	if nulls.And(nulls, undecided); nulls.Any() {
		out.AddNulls(nulls)
	}

	if settling {
		undecided.AndNot(m.scratch.All(m.tile.Len), undecided)
	}
	kernel.BitsToBools(vector.Values[bool](out), undecided)
}
