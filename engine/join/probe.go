package join

import (
	"fuseline/engine/operator"
	"fuseline/engine/vector"
)

// sparseness says when the live rows of a tile are moved together: when fewer than one in so many are live.
const sparseness = 3

func isSparse(live vector.Bits, n int) bool { return live.Count()*sparseness < n }

// NewProbe returns one worker's step, after Finish. condition is the residual condition, or nil.
//
// The step keeps the order of the probe rows. A tile that it gives has at most vector.TileRows rows, or as many as the
// tile that it was made from.
func (t *Table) NewProbe(condition operator.Predicate) operator.Step {
	p := probe{
		table: t, finder: finder{table: t}, condition: condition,
		tested: t.newAssembler(t.spec.Condition), output: t.newAssembler(t.spec.Output),
	}

	switch {
	case t.spec.givesPairs():
		return newPairing(p)
	case t.spec.BuildLeft:
		return &marking{probe: p}
	default:
		return &sifting{probe: p}
	}
}

// probe is what the steps of all kinds of join have in common.
type probe struct {
	table          *Table
	finder         finder
	condition      operator.Predicate
	tested, output assembler

	compactor vector.Compactor
	in        *vector.Tile
	capacity  int         // of a tile of pairs
	found     vector.Bits // the rows of in that have candidates
	numbers   []int32     // the numbers of their keys

	pairs                pairs
	probeRows, buildRows []int32 // the memory of pairs that are not aligned

	done bool
	err  error // waits until the rows before it have been given
}

// lookUp starts on a tile.
func (p *probe) lookUp(in *vector.Tile, wantNumbers bool) {
	p.capacity = max(in.Len, p.table.tileRows)
	if isSparse(in.Live, in.Len) {
		in = p.compactor.Compact(in)
	}
	p.in, p.done, p.err = in, false, nil

	p.found, p.numbers = append(p.found[:0], in.Live...), sized(p.numbers, in.Len)
	p.finder.find(in.Columns[:len(p.table.spec.Keys)], p.found, p.numbers, wantNumbers)
}

// reservePairs makes room for n pairs in probeRows and buildRows.
func (p *probe) reservePairs(n int) {
	p.probeRows, p.buildRows = sized(p.probeRows, n), sized(p.buildRows, n)
}

// takePairs makes the first n of probeRows and buildRows the current pairs, all live.
func (p *probe) takePairs(n int) {
	p.pairs = pairs{n, p.pairs.live.All(n), p.probeRows[:n], p.buildRows[:n]}
}

// test applies the condition to the current pairs. If one fails, only matches before it stay live.
func (p *probe) test() error {
	if p.condition == nil || !p.pairs.live.Any() {
		return nil
	}

	passed, err := p.condition.Test(p.tested.assemble(p.in, &p.pairs, nil))
	clear(p.pairs.live[copy(p.pairs.live, passed):])
	return err
}

// cursor walks through the candidates of a tile, in order.
type cursor struct {
	rows []int32 // the probe rows to visit
	next int     // the first of them that has candidates left
	used int32   // how many of that one's it has given
}

func (c *cursor) start(rows vector.Bits) { *c = cursor{rows: rows.Select(c.rows)} }
func (c *cursor) isDone() bool           { return c.next == len(c.rows) }

// advance makes the next candidates the current pairs. A probe row that has none is paired with noRow.
func (p *probe) advance(c *cursor) {
	groups := &p.table.groups
	if groups.areUnique() {
		p.reservePairs(len(c.rows))
	} else {
		p.reservePairs(p.capacity)
	}

	probeRows, buildRows, n := p.probeRows, p.buildRows, 0
	for ; c.next < len(c.rows) && n < len(probeRows); c.next++ {
		row := c.rows[c.next]
		if !p.found.Has(int(row)) {
			probeRows[n], buildRows[n] = row, noRow
			n++
			continue
		}

		start, end := groups.positions(p.numbers[row])
		position := start + c.used
		for ; position < end && n < len(probeRows); position++ {
			probeRows[n], buildRows[n] = row, groups.row(position)
			n++
		}

		if position < end {
			c.used = position - start
			break
		}
		c.used = 0
	}
	p.takePairs(n)
}
