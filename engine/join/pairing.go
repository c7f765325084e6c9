package join

import (
	"fuseline/engine/errs"
	"fuseline/engine/kernel"
	"fuseline/engine/plan"
	"fuseline/engine/vector"
)

// pairing is the step of the joins that give a row for each match: inner, outer and single.
type pairing struct {
	probe
	isOuter        bool // whether a probe row without a match is given too
	needsBuildRows bool // whether it matters which build row is in a pair

	cursor      cursor
	isAligned   bool
	lastMatched int32 // the last probe row that has had a match
}

func newPairing(p probe) *pairing {
	spec := &p.table.spec
	return &pairing{
		probe: p, isOuter: spec.keepsUnmatched(ProbeSide),
		needsBuildRows: !p.table.groups.areUnique() || spec.HasRemainder() ||
			reads(spec.Output, BuildSide) || reads(spec.Condition, BuildSide),
	}
}

// Push implements operator.Step.
func (p *pairing) Push(in *vector.Tile) {
	p.lookUp(in, p.needsBuildRows)
	p.lastMatched = noRow

	given := p.found
	if p.isOuter {
		given = p.in.Live
	}

	// With one candidate at most for each row, the probe columns can stay as they are.
	p.done = !given.Any()
	if p.isAligned = p.table.groups.areUnique() && !isSparse(given, p.in.Len); !p.isAligned {
		p.start(&p.cursor, given)
	}
}

// Next implements operator.Step.
func (p *pairing) Next() (*vector.Tile, error) {
	for !p.done {
		if p.isAligned {
			p.matchAligned()
		} else {
			p.matchNext()
		}
		if p.table.spec.HasRemainder() {
			p.markBuildRows()
		}

		if p.err == nil && !p.done {
			p.err = p.table.rt.Err()
		}
		p.done = p.done || p.err != nil
		if !p.isAligned && isSparse(p.pairs.live, p.pairs.len) {
			p.pairs.compact()
		}
		if p.pairs.live.Any() {
			return p.output.assemble(p.in, &p.pairs, nil), nil
		}
	}
	return nil, p.err
}

func (p *pairing) matchAligned() {
	p.pairs = pairs{len: p.in.Len, live: append(p.pairs.live[:0], p.found...), buildRows: p.numbers}
	if rows := p.table.groups.rows; rows != nil && p.needsBuildRows {
		p.buildRows = sized(p.buildRows, p.in.Len)
		kernel.Gather(p.buildRows, rows, p.numbers)
		p.pairs.buildRows = p.buildRows
	}

	p.done, p.err = true, p.test()
	if !p.isOuter {
		return
	}

	live, unmatched, end := p.pairs.live, p.found, p.decided()
	unmatched.AndNot(p.in.Live, live)
	for row := range unmatched.Rows() {
		p.pairs.buildRows[row] = noRow
	}
	live.Or(live, unmatched)
	live.ClearFrom(end)
}

// decided returns how many of the current pairs are known to come before any that failed.
func (p *pairing) decided() int {
	if p.err == nil {
		return p.pairs.len
	}

	end := 0
	for pair := range p.pairs.live.Rows() {
		end = pair + 1
	}
	return end
}

func (p *pairing) matchNext() {
	p.advance(&p.cursor)
	p.done = p.cursor.isDone()

	isSingle := p.table.spec.Kind == plan.Single && p.isOuter
	if p.condition == nil && !isSingle {
		return
	}

	if p.isOuter {
		for pair, row := range p.pairs.buildRows {
			if row == noRow {
				p.pairs.live.Clear(pair)
			}
		}
	}
	if p.err = p.test(); p.isOuter {
		p.addUnmatched(isSingle)
	}
}

// addUnmatched turns the last pair of each probe row that has had no match into its outer row.
func (p *pairing) addUnmatched(isSingle bool) {
	live, probeRows := p.pairs.live, p.pairs.probeRows

	for pair, row := range probeRows[:p.decided()] {
		isLast := !p.cursor.isWithinRow
		if pair+1 < len(probeRows) {
			isLast = probeRows[pair+1] != row
		}

		switch isMatch := live.Has(pair); {
		case isMatch && isSingle && row == p.lastMatched:
			p.failSecondMatch(pair)
			return
		case isMatch:
			p.lastMatched = row
		case isLast && row != p.lastMatched:
			p.pairs.buildRows[pair] = noRow
			live.Set(pair)
		}
	}
}

func (p *pairing) markBuildRows() {
	marks, isSingle := p.table.marks, p.table.spec.Kind == plan.Single

	for pair := range p.pairs.live.Rows() {
		if row := p.pairs.buildRows[pair]; row != noRow && !marks.set(row) && isSingle {
			p.failSecondMatch(pair)
			return
		}
	}
}

// failSecondMatch fails at a pair, and takes back the first match of its probe row if that has not been given.
func (p *pairing) failSecondMatch(pair int) {
	for rows := p.pairs.probeRows; rows != nil && pair > 0 && rows[pair-1] == rows[pair]; {
		pair--
	}
	p.pairs.live.ClearFrom(pair)
	p.err = errSecondMatch()
}

func errSecondMatch() error {
	return errs.TooManyRows.New("A subquery that is used as a value gave more than one row.")
}
