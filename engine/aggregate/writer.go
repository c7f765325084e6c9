package aggregate

import (
	"slices"

	"fuseline/engine/aggregate/group"
	"fuseline/engine/kernel"
	"fuseline/engine/operator"
	"fuseline/engine/vector"
)

// sparseShare says when the live rows of a tile are moved together first: when they are under one in so many.
const sparseShare = 6

// writer is one worker's way into an aggregate.
type writer struct {
	aggregate *aggregate
	compactor vector.Compactor
	feeder    *feeder

	finders []*group.Finder // by entry of distincts
	columns []*vector.Vector
	passing vector.Bits
}

// NewWriter implements operator.Sink.
func (a *aggregate) NewWriter() operator.Writer {
	w := &writer{aggregate: a}

	// A DISTINCT measure without a filter brings every group with it.
	bringsGroups := slices.ContainsFunc(a.distincts, func(d *distinct) bool { return d.filter == noFilter })
	if len(a.plain) > 0 || !bringsGroups {
		w.feeder = a.newFeeder()
	}

	for _, u := range a.uniques {
		w.finders = append(w.finders, u.NewFinder())
	}
	return w
}

// Write implements operator.Writer.
func (w *writer) Write(in *vector.Tile) error {
	// One group is updated straight from the mask, however few rows it has.
	oneGroup := len(w.finders) == 0 && allConstant(in.Columns[:len(w.aggregate.keyTypes)])
	if !oneGroup && in.Live.Count()*sparseShare < in.Len {
		in = w.compactor.Compact(in)
	}

	for i, d := range w.aggregate.distincts {
		if err := w.gather(in, d, w.finders[i]); err != nil {
			return err
		}
	}
	if w.feeder == nil {
		return nil
	}
	return w.feeder.feed(in, w.aggregate.plain)
}

// Spill implements operator.Spiller.
func (w *writer) Spill() error {
	for _, finder := range w.finders {
		if err := finder.Spill(); err != nil {
			return err
		}
	}
	if w.feeder == nil {
		return nil
	}
	return w.feeder.finder.Spill()
}

// gather notes the values that some DISTINCT measures have in a tile.
func (w *writer) gather(in *vector.Tile, d *distinct, finder *group.Finder) (err error) {
	live := in.Live
	if d.filter != noFilter {
		w.passing = passing(w.passing, in.Columns[d.filter], in.Len, live)
		if live = w.passing; !live.Any() {
			return nil
		}
	}

	w.columns = append(w.columns[:0], in.Columns[:len(w.aggregate.keyTypes)]...)
	for _, c := range d.columns {
		w.columns = append(w.columns, in.Columns[c])
	}

	if allConstant(w.columns) {
		_, err = finder.FindConstant(w.columns)
	} else {
		_, err = finder.Find(w.columns, in.Len, live)
	}
	return err
}

// passing returns the live rows of a tile of n in which a filter is true, in the memory of out.
func passing(out vector.Bits, filter *vector.Vector, n int, live vector.Bits) vector.Bits {
	out, filter = out.Sized(n), filter.Flat(n)
	kernel.BoolsToBits(out, vector.Values[bool](filter)[:n])
	out.And(out, live)
	filter.Present(out, out)
	return out
}

func allConstant(columns []*vector.Vector) bool {
	return !slices.ContainsFunc(columns, func(v *vector.Vector) bool { return v.Form != vector.Const })
}

// feeder adds tiles to the states of their groups. A worker has its own.
type feeder struct {
	keys   int
	finder *group.Finder
	rows   rows
	tally  tally
	zeros  []int32
}

func (a *aggregate) newFeeder() *feeder {
	finder := a.groups.NewFinder()
	return &feeder{keys: len(a.keyTypes), finder: finder, rows: rows{workspace: a.newWorkspace(finder.Buffers())}}
}

// feed adds a tile, whose first columns are the keys, to some folds.
func (f *feeder) feed(in *vector.Tile, folds []*fold) error {
	all, err := f.findGroups(in)
	if err != nil {
		return err
	}
	if !f.rows.oneGroup {
		folds = f.tally.take(folds, in, f.rows.groups, f.finder.Len(), all)
	}

	for _, fold := range folds {
		if !f.rows.prepare(fold, in.Columns, in.Live) {
			continue
		}
		if err := fold.accumulator.update(fold.in(all), &f.rows); err != nil {
			return err
		}
	}
	return nil
}

// findGroups sets f.rows to the groups of a tile's rows, and returns the states that they count from.
func (f *feeder) findGroups(in *vector.Tile) (all states, err error) {
	first, keys := 0, in.Columns[:f.keys]
	if f.rows.oneGroup = allConstant(keys); f.rows.oneGroup {
		if len(f.zeros) < in.Len {
			f.zeros = make([]int32, in.Len)
		}
		f.rows.groups = f.zeros[:in.Len]
		first, err = f.finder.FindConstant(keys)
	} else {
		f.rows.groups, err = f.finder.Find(keys, in.Len, in.Live)
	}
	if err != nil {
		return all, err
	}

	all.words, all.stride = f.finder.States()
	return all.from(first), nil
}

// feedMorsel adds keys of another set to some folds, as rows.
func (f *feeder) feedMorsel(keys group.Morsel, unpacker *group.Unpacker, folds []*fold) error {
	cursor := keys.Open()
	defer cursor.Close()

	for tile := (vector.Tile{}); ; {
		records, err := cursor.Next(vector.TileRows)
		if records.Len() == 0 {
			return err
		}
		tile.Fill(records.Len())
		tile.Columns = unpacker.Unpack(&records)
		if err := f.feed(&tile, folds); err != nil {
			return err
		}
	}
}
