package function

import (
	"errors"

	"fuseline/engine/cancel"
	"fuseline/engine/plan"
	"fuseline/engine/vector"
)

// Kernel computes a call for the live rows of a batch.
//
// It resets Out to Len rows and fills the live ones. It may compute the other rows too, if they are fixed-width, but
// never fails on them. A string or nested result may share memory with the arguments; a fixed-width one never does.
type Kernel func(b *Batch)

// Batch is one tile's worth of a call.
type Batch struct {
	// Args are flat or constant. At least one is flat, unless Len is 1 or the function is Volatile. A lambda's place
	// here is nil.
	Args    []*vector.Vector
	Lambdas []Lambda

	Len  int
	Live vector.Bits // never empty; without the rows that have a NULL argument, unless the function SeesNulls
	Out  *vector.Vector
	Mode plan.Mode

	// Cancel is that of the run, or nil. A kernel whose rows may take long asks Stops within each.
	Cancel *cancel.Flag

	// Row is the row that Null, Fail and Reject speak of. The executors keep it; a kernel with its own loop sets it.
	Row int

	// Err is why Row failed. A kernel stops there, with the rows before it computed and Out as long as ever.
	Err error

	room int // 0 if the caller cannot come back for more rows
	full int // what Out has made when the room is used up
}

// ErrFull is no failure, though it travels as one. A kernel has used up its room, and has not begun Row, which is never
// its first. The evaluator takes the rows before it further, and then calls again for the rest.
var ErrFull = errors.New("the batch is full")

// IsFull reports whether an error is ErrFull.
func IsFull(err error) bool { return err == ErrFull } //nolint:errorlint // never wrapped

// SetRoom lets the kernel stop short once it has made more than so many bytes.
func (b *Batch) SetRoom(bytes int) { b.room, b.full = bytes, b.Out.Made()+bytes }

// Made returns about how many bytes the kernel has made.
func (b *Batch) Made() int { return b.room + b.Out.Made() - b.full }

// HasRoom reports whether some of the room is left.
func (b *Batch) HasRoom() bool { return b.Out.Made() <= b.full || b.room == 0 }

// Overflow returns the first live row of an argument whose copy would find no room, or 0.
func (b *Batch) Overflow(arg *vector.Vector) int {
	if b.room == 0 {
		return 0
	}
	return arg.Overflow(b.Live, b.room)
}

// Spend counts bytes against the room that are not made in Out, or not yet.
func (b *Batch) Spend(bytes int) { b.full -= bytes }

// Stops reports whether the kernel is to stop at the current row: that has failed, or else fails now, for a cancel.
func (b *Batch) Stops() bool {
	if b.Cancel.IsRaised() {
		b.Err = b.Cancel.Err()
	}
	return b.Err != nil
}

// GoesOn reports whether there is surely no reason to stop. It is inlined, so a loop asks it before StopsAfter.
func (b *Batch) GoesOn() bool { return b.Err == nil && b.Out.Made() <= b.full && !b.Cancel.IsRaised() }

// StopsAfter is Stops for a row that is finished. It also stops the kernel before the next, if that would find no room.
func (b *Batch) StopsAfter(row int) bool {
	return b.Stops() || !b.HasRoom() && b.StopBefore(b.Live.After(row))
}

// StopBefore leaves a row, and those after it, for another call. It does nothing for row 0, and reports which it was.
func (b *Batch) StopBefore(row int) bool {
	if row > 0 {
		b.Row, b.Err = row, ErrFull
	}
	return row > 0
}

// Null makes the current row NULL.
func (b *Batch) Null() { b.Out.SetNull(b.Row) }

// Fail fails the current row.
func (b *Batch) Fail(err error) { b.Err = err }

// Reject fails the current row in ANSI mode, and makes it NULL in the others, without the cost of making the error.
func (b *Batch) Reject(err func() error) {
	if b.Mode == plan.ANSI {
		b.Fail(err())
	} else {
		b.Null()
	}
}

// Raise is Reject for an error that Spark raises with ANSI mode off too: only Try makes the row NULL.
func (b *Batch) Raise(err func() error) {
	if b.Mode == plan.Try {
		b.Null()
	} else {
		b.Fail(err())
	}
}

// Lambda is the compiled argument of a higher-order function.
type Lambda interface {
	// Apply evaluates the body on a tile whose columns are the lambda's parameters, and any that it chose not to
	// take. parents gives, for each row of it, the row of the batch whose columns the body may read. The result, of any
	// form, is good until the next call.
	//
	// If a row fails, the result holds for the rows before it, and its index comes with the error. That may be ErrFull,
	// for any row but the first, if the lambda IsRepeatable.
	Apply(params *vector.Tile, parents []int32) (result *vector.Vector, failed int, err error)

	// IsRepeatable reports whether a row that the call's lambdas have seen may be left, to be started anew.
	IsRepeatable() bool
}
