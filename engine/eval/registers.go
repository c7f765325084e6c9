package eval

import (
	"slices"

	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// fixedType is a fixed-width type in a form that can key a map.
type fixedType struct {
	id               types.ID
	precision, scale int
	from, to         types.Unit
}

// assignRegisters replaces the values in the program by registers. A fixed-width value hands its register on after its
// last use, which keeps a long program's working set in cache. Strings and nested values may be views of their
// arguments, so they and their arguments keep theirs.
func (b *Builder) assignRegisters() {
	p := b.code.Program

	lastUse := make([]int, len(b.values))
	for i, in := range p.code {
		borrows := in.out != none && in.op != opLoad && !vector.KindOf(b.values[in.out].t).IsFixed()
		if borrows {
			b.values[in.out].pinned = true
		}
		for _, arg := range in.args {
			if arg != none {
				lastUse[arg] = i
				b.values[arg].pinned = b.values[arg].pinned || borrows
			}
		}
	}

	registers := make([]int, len(b.values))
	free := map[fixedType][]int{}
	keyOf := func(t *types.Type) fixedType { return fixedType{t.ID, t.Precision, t.Scale, t.From, t.To} }
	assign := func(v int) int {
		if t := b.values[v].t; !b.values[v].pinned && len(free[keyOf(t)]) > 0 {
			spare := free[keyOf(t)]
			registers[v], free[keyOf(t)] = spare[len(spare)-1], spare[:len(spare)-1]
			p.reused = append(p.reused, registers[v])
		} else {
			registers[v], p.registers = len(p.registers), append(p.registers, t)
		}
		return registers[v]
	}

	for i := range b.code.constants {
		b.code.constants[i].register = assign(b.code.constants[i].register)
	}
	for i := range p.code {
		in := &p.code[i]
		if in.out != none {
			in.out = assign(in.out)
		}

		for j, v := range in.args {
			if v == none {
				continue
			}
			if in.args[j] = registers[v]; lastUse[v] == i && !b.values[v].pinned {
				key := keyOf(b.values[v].t)
				free[key], lastUse[v] = append(free[key], registers[v]), none
			}
		}
	}

	slices.Sort(p.reused)
	p.reused = slices.Compact(p.reused)
}
