package function

import (
	"fuseline/engine/cancel"
	"fuseline/engine/limit"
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

	// Cancel is that of the run, or nil. A kernel whose rows may take long asks Stops after each, or within it.
	Cancel *cancel.Flag

	// Row is the row that Null, Fail and Reject speak of. The executors keep it; a kernel with its own loop sets it.
	Row int

	// Err is why Row failed. A kernel stops there, with the rows before it computed and Out as long as ever.
	Err error
}

// Stops reports whether the kernel is to stop at the current row: that has failed, or else fails now, for a cancel or
// because the strings so far are more than a tile may have.
func (b *Batch) Stops() bool {
	if err := b.Cancel.Err(); err != nil {
		b.Err = err
	} else if b.Out.TextSize() > limit.TileBytes.Most {
		b.Err = errTileBytes
	}
	return b.Err != nil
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
	// If a row fails, the result holds for the rows before it, and its index comes with the error.
	Apply(params *vector.Tile, parents []int32) (result *vector.Vector, failed int, err error)
}
