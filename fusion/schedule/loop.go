package schedule

import (
	"cmp"

	"fuseline/engine/errs"
	"fuseline/engine/operator"
	"fuseline/engine/source"
	"fuseline/engine/vector"
	"fuseline/fusion/stage"
)

// maxRecursionRows is Spark's guard against a recursion that grows without end.
const maxRecursionRows = 1_000_000

// recur runs the rounds of a recursion, and writes the rows of each.
func (r *Run) recur(loop *stage.Loop, out operator.Writer) error {
	var total int64
	for level := 1; ; level++ {
		before := total
		latest := r.sinks[loop.Round.ID].(operator.Breaker)
		err := source.Drain(latest.Scan(), source.Direct{}, loop.Columns, r.config.TileRows, func(tile *vector.Tile) error {
			total += int64(tile.Len)
			return cmp.Or(out.Write(tile), r.Err())
		})

		switch {
		case err != nil || total == before:
			return err
		case level > loop.MaxLevel:
			return errs.RecursionLevelExceeded.New("The recursive query %s did not end within %d rounds.", loop.Name, loop.MaxLevel)
		case loop.Wanted > 0 && total >= loop.Wanted:
			return nil
		case loop.Wanted == 0 && total > maxRecursionRows:
			return errs.RecursionRowsExceeded.New("The recursive query %s gave more than %d rows. A LIMIT on it lifts that cap.",
				loop.Name, maxRecursionRows)
		}

		if err := r.nextRound(loop, level-1); err != nil {
			return err
		}
	}
}

func (r *Run) nextRound(loop *stage.Loop, round int) error {
	defer func(outer int) { r.round = outer }(r.round)
	r.round = round

	r.resetLimits(loop.Steps)
	for _, s := range loop.Body {
		if err := r.fill(s); err != nil {
			return err
		}
	}

	r.swap(loop.Round, loop.Body[len(loop.Body)-1])
	return nil
}
