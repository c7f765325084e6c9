// Package operator is the contract between stages and the operators that hold or multiply rows.
//
// An operator computes no expressions. The program before it does, and hands it plain columns in an agreed order.
// Those columns come in any form, and a wide decimal in either kind, differently from one tile to the next.
package operator

import (
	"fuseline/engine/memory"
	"fuseline/engine/source"
	"fuseline/engine/spill"
	"fuseline/engine/vector"
)

// Step turns each tile into any number of tiles, and can be left waiting between any two. A worker has its own.
type Step interface {
	// Push hands over a tile with at least one live row. It stays good until Next returns nil. A Push before then
	// abandons the old tile.
	Push(in *vector.Tile)

	// Next returns the next tile made from the input, good until the next call, or nil when there is no more.
	// An error belongs to a row: the rows before it are returned first.
	Next() (*vector.Tile, error)
}

// Sink is where the rows of a stage wait until all have arrived. There is one for each run of the stage.
type Sink interface {
	// NewWriter returns one worker's way in. It is safe for concurrent use.
	NewWriter() Writer

	// Finish is called once, after the last Write.
	Finish() error

	// Close frees what the sink holds, whether or not it finished. Nothing reads from it afterwards.
	Close()
}

// Writer takes one worker's tiles.
type Writer interface {
	// Write copies what it needs from a tile with at least one live row.
	Write(in *vector.Tile) error
}

// Breaker is a sink whose result is the source of a later stage, as an aggregate's and a sort's are.
type Breaker interface {
	Sink

	// Scan starts a pass over the result, after Finish. The result is one partition.
	Scan() source.Scan
}

// Spiller is a Writer, or a Sink that has finished, that can be told to move what it holds to disk. A writer also does
// so by itself when it is crowded. Nothing else uses the writer meanwhile, and nothing is reading the sink.
type Spiller interface {
	Spill() error
}

// Predicate is a compiled condition, for an operator that must test rows of its own making. A worker has its own.
type Predicate interface {
	// Test returns the live rows for which the condition is true, good until the next call. If a row fails, it
	// returns those before that row, and the error.
	Test(in *vector.Tile) (vector.Bits, error)
}

// Runtime is what a run lends to its operators.
type Runtime interface {
	Budget() *memory.Budget

	// Folder returns where to spill.
	Folder() *spill.Folder

	// Threads returns how many workers there may be.
	Threads() int

	// Parallel runs task(0) to task(n-1) on the run's threads, and returns the first error. Only Finish may call it.
	// No task starts after an error or a cancel.
	Parallel(n int, task func(i int) error) error

	// Err returns an error once the run is canceled. A loop that may take more than a few milliseconds asks.
	Err() error
}
