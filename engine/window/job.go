package window

import (
	"fuseline/engine/aggregate"
	"fuseline/engine/store"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// place is where a row is.
type place struct {
	position         int32
	partition, peers run
}

// evaluator sets out to a measure's results for a tile of rows. It is given all those of a section, in order.
type evaluator func(out *vector.Vector, places []place) error

// job is the computing of one measure for one section.
type job struct {
	*window
	*measure
	section run
	states  *aggregate.States // of a measure that is an aggregate
}

func (w *window) compute(m *measure, section run) (*store.Table, error) {
	j, bind := &job{window: w, measure: m, section: section}, bindAggregate
	if f := Lookup(m.Call.Name); f != nil {
		bind = f.bind
	} else {
		j.states = aggregate.NewStates(w.rt.Budget(), &m.Measure)
		defer j.states.Close()
	}

	evaluate, err := bind(j)
	if err != nil {
		return nil, err
	}
	return j.run(evaluate)
}

func (j *job) run(evaluate evaluator) (*store.Table, error) {
	results := store.NewTable(j.account, []*types.Type{j.Call.T})
	tile := vector.Tile{Columns: []*vector.Vector{vector.New(j.Call.T)}}
	places := make([]place, min(j.section.len(), vector.TileRows))

	next := place{position: j.section.start}
	for next.position < j.section.end {
		places = places[:min(len(places), int(j.section.end-next.position))]
		next = j.locate(places, next)

		if err := evaluate(tile.Columns[0], places); err != nil {
			return nil, err
		}
		tile.Fill(len(places))
		if err := results.Append(&tile); err != nil {
			return nil, err
		}
		if err := j.rt.Err(); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// locate fills places from the position of next on, which has the runs of the row before, and returns the new next.
func (j *job) locate(places []place, next place) place {
	for i := range places {
		if next.position >= next.peers.end {
			next.peers = runFrom(next.position, j.peerStarts)
			if next.position >= next.partition.end {
				next.partition = runFrom(next.position, j.partitionStarts)
			}
		}
		places[i] = next
		next.position++
	}
	return next
}

func (j *job) rowsAt(places []place) []int32 { return j.order[places[0].position:][:len(places)] }

// gather sets out to an operand's values in the given rows.
func (j *job) gather(out *vector.Vector, o operand, rows []int32) {
	if o.constant != nil {
		out.ResetConst(o.constant.Value)
	} else {
		j.rows.Gather(out, o.column, rows)
	}
}

func (j *job) isNull(o operand, row int32) bool {
	return o.isNull() || o.constant == nil && j.rows.IsNull(o.column, int(row))
}
