package aggregate

import (
	"fuseline/engine/aggregate/group"
	"fuseline/engine/source"
	"fuseline/engine/vector"
)

const morselGroups = 32 << 10

func cutIntoMorsels(all []group.Records) []group.Records {
	var morsels []group.Records
	for _, records := range all {
		for from := 0; from < records.Len(); from += morselGroups {
			morsels = append(morsels, records.Slice(from, min(from+morselGroups, records.Len())))
		}
	}
	return morsels
}

// scan is a pass over the result of an aggregate.
type scan struct {
	aggregate *aggregate
	morsels   []group.Records
}

func (s *scan) Next(source.Host) (source.Morsel, error) {
	if len(s.morsels) == 0 {
		return nil, nil //nolint:nilnil // a nil morsel is how a scan ends
	}

	next := &reader{aggregate: s.aggregate, rest: s.morsels[0]}
	s.morsels = s.morsels[1:]
	return next, nil
}

func (*scan) Close() {}

// reader is a morsel of the result, and its reader. It finishes a measure only when it is asked for.
type reader struct {
	aggregate  *aggregate
	tile, rest group.Records

	unpacker  *group.Unpacker
	keys      []*vector.Vector // of this tile, or nil if none has been asked for
	measures  []*vector.Vector
	workspace *workspace
}

func (*reader) Partition() int { return 0 }

func (r *reader) Open(source.Host) (source.Reader, error) {
	r.unpacker, r.workspace = r.aggregate.groups.NewUnpacker(), r.aggregate.newWorkspace()
	for _, out := range r.aggregate.outputs {
		r.measures = append(r.measures, vector.New(out.t))
	}
	return r, nil
}

func (r *reader) Next(limit int) (int, error) {
	n := min(limit, r.rest.Len())
	r.tile, r.rest, r.keys = r.rest.Slice(0, n), r.rest.Slice(n, r.rest.Len()), nil
	return n, nil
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

func (*reader) Close() {}
