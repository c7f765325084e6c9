package text

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/files/cell"
	"fuseline/engine/source"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Batch is some decoded rows. What could not be read in them is NULL.
type Batch struct {
	Rows    int
	Columns []*vector.Vector
	Faults  []Fault // in any order
}

// Fault is something wrong with a row.
type Fault struct {
	Row        int
	Start, End int // of its record in the block
	At         int // where in the block it shows

	// Why completes a sentence that starts with the line or, if there is a column, with the cell.
	Why    error
	Column string
	Type   *types.Type
	Cell   string
}

// isAmbiguous reports whether the text is sound but could mean two things, which no mode lets pass.
func (f *Fault) isAmbiguous() bool {
	return errors.Is(f.Why, cell.ErrWhichMark) || errors.Is(f.Why, cell.ErrWhichDay)
}

// Explain returns the error for a fault in the block.
func (b *Block) Explain(f *Fault) error {
	const modes = "mode to PERMISSIVE or DROPMALFORMED"
	place, where := b.Place(f.At), fmt.Sprintf("%.100q in the column %s", f.Cell, types.QuoteName(f.Column))

	switch s := b.settings; {
	case f.Column == "":
		return errs.UnreadableFile.New("%s %v. To read on regardless, set the option %s.", place, f.Why, modes)
	case f.isAmbiguous():
		return errs.AmbiguousText.New("%s has %s, which %v.", place, where, f.Why)
	case s.IsSampled:
		return errs.UnreadableFile.New("%s has %s, which does not fit %s, the type that the start of the file has "+
			"there. Set the option samplingRatio to 1 to find the types from all of it, or columnTypes.",
			place, where, f.Type.SQL())
	default:
		return errs.UnreadableFile.New(
			"%s has %s, which does not fit %s. Give the column another type, or set the option %s.",
			place, where, f.Type.SQL(), modes)
	}
}

// reader is a piece of a file, and once it is open its own source.Reader. It deals with faults as the mode says.
type reader struct {
	*scan

	wholeFile int // the file that it cuts by itself, or -1 if it was given a block
	cutter    *cutter
	host      source.Host

	block   Block
	decoder Decoder
	batch   Batch
	records *vector.Vector // the corrupt ones of the batch

	rows     []int32 // of the batch, that are still to come
	pending  error   // what follows them
	tile     []int32 // nil if it is the whole batch
	gathered []*vector.Vector
	numbers  []int32
}

func (r *reader) Open(host source.Host) (_ source.Reader, err error) {
	if r.decoder == nil {
		r.decoder, r.records = r.format.NewDecoder(r.decoded, r.account), vector.New(types.String)
		r.gathered = make([]*vector.Vector, len(r.places))
	}

	if r.host = host; r.wholeFile >= 0 {
		r.cutter, err = r.newCutter(host, r.wholeFile)
	}
	if err == nil {
		err = r.startBlock()
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *reader) startBlock() error {
	if r.cutter != nil {
		if err := r.cutter.next(r.host, &r.block); err != nil {
			return err
		}
	}
	if err := r.block.repair(r.host); err != nil {
		return err
	}
	return r.decoder.Start(&r.block)
}

func (r *reader) Close() {
	if r.cutter != nil {
		r.cutter.close()
	}
	r.wholeFile, r.cutter, r.rows, r.pending = -1, nil, nil, nil
	r.giveBack(r)
}

func (r *reader) Next(limit int) (int, error) {
	for len(r.rows) == 0 {
		if err := cmp.Or(r.pending, r.stopped()); err != nil {
			return 0, err
		}

		r.batch.Faults = r.batch.Faults[:0]
		switch err := r.decoder.Decode(&r.batch, limit); {
		case err != nil:
			return 0, err
		case r.batch.Rows > 0:
			r.judge()
		case r.cutter == nil || !r.cutter.hasMore():
			return 0, nil
		default:
			r.pending = r.startBlock()
		}
	}

	n := min(limit, len(r.rows))
	if r.tile, r.rows = r.rows[:n], r.rows[n:]; n == r.batch.Rows {
		r.tile = nil
	}
	return n, nil
}

// judge chooses the rows of a new batch that go on.
func (r *reader) judge() {
	faults := r.batch.Faults
	slices.SortStableFunc(faults, func(a, b Fault) int { return a.Row - b.Row })

	end := r.batch.Rows
	for i := range faults {
		if f := &faults[i]; r.settings.Mode == FailFast || f.isAmbiguous() {
			faults, end, r.pending = faults[:i], f.Row, r.block.Explain(f)
			break
		}
	}

	for len(r.numbers) < end {
		r.numbers = append(r.numbers, int32(len(r.numbers)))
	}
	if r.rows = r.numbers[:end]; r.settings.Mode == DropMalformed && len(faults) > 0 {
		r.rows = slices.DeleteFunc(slices.Clone(r.rows), func(row int32) bool {
			_, isFaulty := slices.BinarySearchFunc(faults, int(row), func(f Fault, row int) int { return f.Row - row })
			return isFaulty
		})
	}

	if slices.Contains(r.places, corrupt) {
		r.records.Reset(r.batch.Rows)
		nulls := r.records.OwnNulls().All(r.batch.Rows)
		for _, f := range faults {
			vector.Values[string](r.records)[f.Row] = vector.AsString(r.block.Text[f.Start:f.End])
			nulls.Clear(f.Row)
		}
	}
}

func (r *reader) Column(i int, _ vector.Bits) (*vector.Vector, error) {
	column := r.records
	if r.places[i] != corrupt {
		column = r.batch.Columns[r.places[i]]
	}
	if r.tile == nil {
		return column, nil
	}

	if r.gathered[i] == nil {
		r.gathered[i] = vector.New(column.Type)
	}
	r.gathered[i].Gather(column, r.tile)
	return r.gathered[i], nil
}
