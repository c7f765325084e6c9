package aggregate

import (
	"fuseline/engine/aggregate/arena"
	"fuseline/engine/aggregate/group"
	"fuseline/engine/source"
	"fuseline/engine/vector"
)

// reader is a morsel of the result, and its reader. It finishes a measure only when it is asked for.
type reader struct {
	aggregate *aggregate
	groups    group.Morsel
	cursor    *group.Cursor
	tile      group.Records

	unpacker  *group.Unpacker
	keys      []*vector.Vector // of this tile, or nil if none has been asked for
	measures  []*vector.Vector
	workspace *workspace
}

func (*reader) Partition() int { return 0 }

func (r *reader) Open(source.Host) (source.Reader, error) {
	set := r.aggregate.groups
	r.cursor, r.unpacker = r.groups.Open(), set.NewUnpacker()
	r.workspace = r.aggregate.newWorkspace(&arena.Writer{Arena: set.Arena()})
	for _, out := range r.aggregate.outputs {
		r.measures = append(r.measures, vector.New(out.t))
	}
	return r, nil
}

func (r *reader) Next(limit int) (_ int, err error) {
	r.tile, err = r.cursor.Next(limit)
	r.keys = nil
	return r.tile.Len(), err
}

func (r *reader) Column(i int, live vector.Bits) (*vector.Vector, error) {
	if m := i - len(r.aggregate.keyTypes); m >= 0 {
		out, v := &r.aggregate.outputs[m], r.measures[m]
		return v, out.finish(v, out.fold.in(statesOf(&r.tile)), r.tile.Len(), live, r.workspace)
	}

	if r.keys == nil {
		r.keys = r.unpacker.Unpack(&r.tile)
	}
	return r.keys[i], nil
}

func (r *reader) Close() {
	r.cursor.Close()
	*r = reader{}
}
