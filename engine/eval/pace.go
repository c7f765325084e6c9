package eval

import (
	"fuseline/engine/function"
	"fuseline/engine/vector"
)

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
