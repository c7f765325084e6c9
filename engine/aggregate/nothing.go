package aggregate

import (
	"fuseline/engine/memory"
	"fuseline/engine/operator"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/vector"
)

// OfNothing returns the boxed value of a measure over no rows: 0 for a count, NULL for most others.
func OfNothing(measure plan.Measure) (any, error) {
	sink := New(operator.Serial(memory.NewBudget(0)), &plan.Aggregate{Measures: []plan.Measure{measure}})
	defer sink.Close()
	if err := sink.Finish(); err != nil {
		return nil, err
	}

	var value any
	err := source.Drain(sink.Scan(), source.Direct{}, 1, 1, func(row *vector.Tile) error {
		value = row.Columns[0].Get(0)
		return nil
	})
	return value, err
}
