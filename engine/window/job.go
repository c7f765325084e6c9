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

// storage is where a job finds the stored rows: a store.Table, or a pager.
type storage interface {
	Gather(out *vector.Vector, column int, rows []int32)
	IsNull(column, row int) bool
}

// job is the computing of one measure for one section.
type job struct {
	*window
	*measure
	section  run
	storage  storage
	states   *aggregate.States // of a measure that is an aggregate
	evaluate evaluator

	current []int32 // the memory of rowsAt
}

// newJob returns a job, which the caller closes.
func (w *window) newJob(m *measure, section run, storage storage) *job {
	j, bind := &job{window: w, measure: m, section: section, storage: storage}, bindAggregate
	if f := Lookup(m.Call.Name); f != nil {
		bind = f.bind
	} else {
		j.states = aggregate.NewStates(w.rt.Budget().Open("window"), &m.Measure, w.rt.Err)
	}
	j.evaluate = bind(j)
	return j
}

func (j *job) close() {
	if j.states != nil {
		j.states.Close()
	}
}

func (w *window) compute(m *measure, section run) (*store.Table, error) {
	j := w.newJob(m, section, w.rows)
	defer j.close()

	results := store.NewTable(j.account, []*types.Type{j.Call.T})
	tile := vector.Tile{Columns: []*vector.Vector{vector.New(j.Call.T)}}
	places := make([]place, min(section.len(), vector.TileRows))

	next := place{position: section.start}
	for next.position < section.end {
		places = places[:min(len(places), int(section.end-next.position))]
		next = w.locate(places, next)

		if err := j.evaluate(tile.Columns[0], places); err != nil {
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
func (w *window) locate(places []place, next place) place {
	for i := range places {
		if next.position >= next.peers.end {
			next.peers = runFrom(next.position, w.peerStarts)
			if next.position >= next.partition.end {
				next.partition = runFrom(next.position, w.partitionStarts)
			}
		}
		places[i] = next
		next.position++
	}
	return next
}

// rowAt returns the number of the row at a position. On the shelf that is the position itself.
func (w *window) rowAt(position int32) int32 {
	if w.order == nil {
		return position
	}
	return w.order[position]
}

// rowsIn returns the rows at some positions, which it may put in buffer.
func (w *window) rowsIn(positions run, buffer *[]int32) []int32 {
	if w.order != nil {
		return w.order[positions.start:positions.end]
	}

	*buffer = (*buffer)[:0]
	for position := positions.start; position < positions.end; position++ {
		*buffer = append(*buffer, position)
	}
	return *buffer
}

// rowsAt returns the rows of the current tile.
func (j *job) rowsAt(places []place) []int32 {
	return j.rowsIn(run{places[0].position, places[0].position + int32(len(places))}, &j.current)
}

// gather sets out to an operand's values in the given rows.
func (j *job) gather(out *vector.Vector, o operand, rows []int32) {
	if o.constant != nil {
		out.ResetConst(o.constant.Value)
	} else {
		j.storage.Gather(out, o.column, rows)
	}
}

func (j *job) isNull(o operand, row int32) bool {
	return o.isNull() || o.constant == nil && j.storage.IsNull(o.column, int(row))
}
