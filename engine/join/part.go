package join

import (
	"slices"

	"fuseline/engine/memory"
	"fuseline/engine/operator"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/store"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

const (
	// maxDepth is how often a partition may be cut again.
	maxDepth = 3

	// fewSlices is how many passes over the probe rows cost less than cutting both sides again.
	fewSlices = 3

	// leastSliceBytes ends a slice of long rows before it has a tile of them, if there is no room for more.
	leastSliceBytes = 1 << 20
)

// Part is one partition of a join that has spilled. One worker joins it, with a Deferrer.
//
// Its build rows become a table of their own, and its probe rows stream past that. If they do not fit, both sides are
// cut again. That is of no use where one key has most of the rows, so there the build rows are taken a slice at a time,
// and all the probe rows pass each slice. A slice cannot tell whether a probe row has no match at all, so it gives only
// matches, and notes whose they were. The other probe rows then pass an empty table, which gives what they are owed.
type Part struct {
	table     *Table
	condition operator.Predicate
	pending   []partitionPair // the last is being joined
	cuts      []*partitions   // to close
	account   *memory.Account
	buildRows *store.Fetcher
	probeRows *store.Fetcher

	// The partition that is being joined.
	nextBuild int // a block, or -1 after the last slice
	isSliced  bool
	matched   vector.Bits // by probe row, if it is sliced and that matters

	// The slice that is in memory.
	slice     *Table
	step      operator.Step
	isPushed  bool
	nextProbe int
	remainder source.Reader

	in, out vector.Tile
	numbers *vector.Vector // of the probe rows of in
}

// next returns the part's next tile, or nil after the last.
func (p *Part) next() (tile *vector.Tile, err error) {
	for err == nil && tile == nil && len(p.pending) > 0 {
		switch err = p.table.rt.Err(); {
		case err != nil:
		case p.slice == nil:
			err = p.nextSlice()
		case p.isPushed:
			tile, err = p.nextPairs()
		case p.nextProbe < p.current().probeRows().Blocks():
			err = p.push()
		default:
			tile, err = p.nextRemaining()
		}
	}
	return tile, err
}

func (p *Part) current() partitionPair { return p.pending[len(p.pending)-1] }

// nextSlice makes the next table of the current partition, or moves on from that.
func (p *Part) nextSlice() error {
	t := p.table
	if p.account == nil {
		p.account = t.rt.Budget().Open(owner)
		p.buildRows, p.probeRows = store.NewFetcher(t.spec.typesOf(BuildSide)), store.NewFetcher(t.spec.typesOf(ProbeSide))
	}
	if p.nextBuild < 0 {
		p.leavePartition()
		return nil
	}

	p.slice, p.nextProbe = NewTable(operator.OneThread(t.rt), t.spec), 0
	p.slice.right, p.slice.tileRows, p.slice.isResident = t.right, t.tileRows, true
	first, shelf := p.nextBuild, p.current().buildRows()
	rows, err := p.load(shelf)
	if err != nil {
		return err
	}

	if first == 0 {
		if p.isSliced = p.nextBuild < shelf.Blocks(); p.isSliced && p.isWorthCutting(rows.Len()) {
			return p.cut()
		}
	}
	if err := p.specify(rows.Len() > 0); err != nil {
		return err
	}
	if p.nextBuild == shelf.Blocks() && (!p.notesMatches() || !t.spec.keepsUnmatched(ProbeSide)) {
		p.nextBuild = -1
	}

	if err := p.slice.Finish(); err != nil {
		return err
	}
	p.step = p.slice.NewProbe(p.condition)
	return nil
}

// load fills the slice with the next blocks, as many as fit.
func (p *Part) load(shelf *store.Shelf) (*store.Table, error) {
	rows := p.slice.shares.New()
	for p.nextBuild < shelf.Blocks() {
		isEnough := rows.Len() >= p.table.tileRows || rows.Bytes() >= leastSliceBytes
		if isEnough && rows.Crowds(mostIndexBytes, 1) {
			break
		}

		tile, err := p.buildRows.Fetch(shelf, p.nextBuild)
		if err == nil {
			err = rows.Append(tile)
		}
		if p.nextBuild++; err != nil {
			return nil, err
		}
	}
	p.slice.count.Store(int64(rows.Len()))
	return rows, p.table.rt.Err()
}

// isWorthCutting reports whether other bits of the hash are likely to part the rows, of which only some have fitted.
func (p *Part) isWorthCutting(fitted int) bool {
	pair := p.current()
	rows := pair.buildRows().Len()
	return pair.build.depth < maxDepth && rows > fewSlices*fitted && rows <= pair.build.rows()/2
}

// cut puts smaller partitions in the place of the current one.
func (p *Part) cut() error {
	pair := p.current()
	p.closeSlice()
	p.leavePartition()

	for _, side := range []*partitions{pair.build, pair.probe} {
		smaller, err := side.cut(pair.index, p.account)
		if p.cuts = append(p.cuts, smaller); err != nil {
			return err
		}
	}
	p.pending = append(p.pending, p.table.pairUp(p.cuts[len(p.cuts)-2], p.cuts[len(p.cuts)-1])...)
	return nil
}

func (p *Part) leavePartition() {
	memory.Free(p.account, p.matched)
	p.pending, p.nextBuild, p.matched = p.pending[:len(p.pending)-1], 0, nil
}

// specify makes a slice that has some of the build rows give only matches, if a probe row's fate depends on them all.
func (p *Part) specify(hasRows bool) (err error) {
	spec := &p.slice.spec
	if !p.isSliced || !hasRows || !spec.keepsUnmatched(ProbeSide) && (spec.givesPairs() || spec.BuildLeft) {
		return nil
	}

	switch {
	case !spec.givesPairs():
		spec.Kind = plan.Semi
	case spec.Kind != plan.FullOuter:
		spec.Kind = plan.Inner
	case spec.BuildLeft:
		spec.Kind = plan.LeftOuter
	default:
		spec.Kind = plan.RightOuter
	}
	spec.Output = append(slices.Clone(spec.Output), Column{ProbeSide, len(spec.Keys) + len(spec.Probe)})
	spec.Probe = append(slices.Clone(spec.Probe), types.BigInt)

	if p.matched == nil {
		p.matched, err = memory.Make[uint64](p.account, vector.Words(p.current().probeRows().Len()+1))
	}
	return err
}

// notesMatches reports whether the slice's tiles end in the numbers of their probe rows.
func (p *Part) notesMatches() bool { return len(p.slice.spec.Probe) > len(p.table.spec.Probe) }

// push hands the step the next block of probe rows.
func (p *Part) push() error {
	shelf := p.current().probeRows()
	tile, err := p.probeRows.Fetch(shelf, p.nextProbe)
	if err != nil {
		return err
	}
	first := shelf.Start(p.nextProbe)
	p.nextProbe++

	if p.matched != nil && (!p.notesMatches() || !p.table.spec.givesPairs()) {
		for row := range tile.Len {
			if p.matched.Has(first + row) {
				tile.Live.Clear(row)
			}
		}
	}
	if p.notesMatches() {
		tile = p.number(tile, first)
	}
	if p.isPushed = tile.Live.Any(); p.isPushed {
		p.step.Push(tile)
	}
	return nil
}

func (p *Part) number(tile *vector.Tile, first int) *vector.Tile {
	if p.numbers == nil {
		p.numbers = vector.New(types.BigInt)
	}
	p.numbers.Reset(tile.Len)
	for row, values := 0, vector.Values[int64](p.numbers); row < tile.Len; row++ {
		values[row] = int64(first + row)
	}

	p.in.Len, p.in.Live = tile.Len, tile.Live
	p.in.Columns = append(append(p.in.Columns[:0], tile.Columns...), p.numbers)
	return &p.in
}

// nextPairs returns the step's next tile, or nil if there is none to give yet.
func (p *Part) nextPairs() (*vector.Tile, error) {
	tile, err := p.step.Next()
	if p.isPushed = tile != nil; tile == nil || !p.notesMatches() {
		return tile, err
	}

	spec := &p.table.spec
	numbers := tile.Columns[len(spec.Output)]
	for pair := range tile.Live.Rows() {
		row := int(vector.At[int64](numbers, pair))
		if spec.Kind == plan.Single && p.matched.Has(row) {
			return nil, errSecondMatch()
		}
		p.matched.Set(row)
	}
	if spec.Kind == plan.Anti {
		return nil, nil
	}

	p.out.Len, p.out.Live = tile.Len, append(p.out.Live[:0], tile.Live...)
	p.out.Columns = append(p.out.Columns[:0], tile.Columns[:len(spec.Output)]...)
	for i, column := range spec.Output {
		if column.Side == MarkSide {
			p.out.Columns[i] = vector.NewConst(types.Boolean, true)
		}
	}
	return &p.out, nil
}

// nextRemaining returns the next tile of the slice's remainder. After the last it lets go of the slice.
func (p *Part) nextRemaining() (_ *vector.Tile, err error) {
	n := 0
	if p.slice.spec.HasRemainder() {
		if p.remainder == nil {
			p.remainder = p.slice.readRemainder(0, p.slice.Rows())
		}
		n, err = p.remainder.Next(p.table.tileRows)
	}
	if n == 0 {
		p.closeSlice()
		return nil, err
	}

	p.out.Fill(n)
	p.out.Columns = sized(p.out.Columns, len(p.table.spec.Output))
	for i := range p.out.Columns {
		if p.out.Columns[i], err = p.remainder.Column(i, p.out.Live); err != nil {
			return nil, err
		}
	}
	return &p.out, nil
}

func (p *Part) closeSlice() {
	if p.slice != nil {
		p.slice.Close()
	}
	p.slice, p.step, p.remainder = nil, nil, nil
}

// Close frees what the part holds, whether or not it has been joined to its end.
func (p *Part) Close() {
	p.closeSlice()
	if p.account != nil {
		p.account.Close()
	}
	for _, smaller := range p.cuts {
		smaller.close()
	}
	*p = Part{}
}
