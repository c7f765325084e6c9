package join

import (
	"fuseline/engine/operator"
	"fuseline/engine/vector"
)

// sparseness says when the live rows of a tile are moved together: when fewer than one in so many are live.
const sparseness = 3

// manyCandidates is how many candidates earn a probe row tiles of its own, in which its columns are constants.
const manyCandidates = 256

func isSparse(live vector.Bits, n int) bool { return live.Count()*sparseness < n }

// NewProbe returns one worker's step, after Finish. condition is the residual condition, or nil.
//
// Unless the table has spilled, the step keeps the order of the probe rows. A tile that it gives has at most
// vector.TileRows rows, or as many as the tile that it was made from.
func (t *Table) NewProbe(condition operator.Predicate) operator.Step {
	if t.IsSpilled() {
		return &Deferrer{table: t, condition: condition}
	}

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
	rows        []int32       // the probe rows to visit
	candidates  []vector.Span // for each of them, the positions that it has yet to be paired with
	next        int           // the first of them that is not done
	isWithinRow bool          // whether that one has been in a pair
}

func (c *cursor) isDone() bool { return c.next == len(c.rows) }

// start points a cursor at some rows of the tile.
func (p *probe) start(c *cursor, rows vector.Bits) {
	c.rows, c.next, c.isWithinRow = rows.Select(c.rows), 0, false
	groups := &p.table.groups
	if groups.areUnique() {
		return
	}

	// In a loop of their own, which has no branch to mispredict, these loads overlap.
	c.candidates = sized(c.candidates, len(c.rows))
	for i, row := range c.rows {
		start, end := groups.positions(p.numbers[row])
		c.candidates[i] = vector.Span{Start: start, Len: (end - start) & -int32(oneIf(p.found.Has(int(row))))}
	}
}

// advance makes the next candidates the current pairs. A probe row that has none is paired with noRow.
func (p *probe) advance(c *cursor) {
	groups := &p.table.groups
	if groups.areUnique() {
		p.pairUnique(c)
		return
	}
	p.reservePairs(p.capacity)

	probeRows, buildRows, n := p.probeRows, p.buildRows, 0
	for ; c.next < len(c.rows) && n < len(probeRows); c.next++ {
		row, candidates := c.rows[c.next], &c.candidates[c.next]
		if candidates.Len >= manyCandidates || n+int(candidates.Len) > len(probeRows) {
			if n == 0 {
				n = p.pairMany(c)
			}
			break
		}

		probeRows[n], buildRows[n] = row, noRow
		for i, buildRow := range groups.rows[candidates.Start:candidates.End()] {
			probeRows[n+i], buildRows[n+i] = row, buildRow
		}
		n, c.isWithinRow = n+max(int(candidates.Len), 1), false
	}
	p.takePairs(n)
}

// pairMany pairs just the cursor's next row, with as many of its candidates as fit, and returns how many that is.
func (p *probe) pairMany(c *cursor) int {
	candidates := &c.candidates[c.next]
	n := copy(p.buildRows, p.table.groups.rows[candidates.Start:candidates.End()])
	fill(p.probeRows[:n], c.rows[c.next])

	candidates.Start, candidates.Len = candidates.Start+int32(n), candidates.Len-int32(n)
	if c.isWithinRow = candidates.Len > 0; !c.isWithinRow {
		c.next++
	}
	return n
}

// pairUnique is advance where no row has two candidates, so that all fit in one tile.
func (p *probe) pairUnique(c *cursor) {
	p.reservePairs(len(c.rows))
	copy(p.probeRows, c.rows)

	for i, row := range c.rows {
		p.buildRows[i] = p.table.groups.row(p.numbers[row]) | noRow*int32(oneIf(!p.found.Has(int(row))))
	}
	c.next = len(c.rows)
	p.takePairs(len(c.rows))
}
