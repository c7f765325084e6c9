// Package detour is everything that crosses to the host in the middle of a run.
//
// To the evaluator a detour is one more kernel. It has already worked out which rows passed the guards, and asks once
// for each value of a dictionary where that is allowed. This package packs those rows as Arrow, gets the call onto the
// host's thread, checks the answer, and puts each value back in its row.
package detour

import (
	"sync/atomic"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
)

// Function is a host's code for a host function.
type Function interface {
	// Call returns a value for each row of args. To fail, it returns an error, together with the values of the rows
	// before the one that failed, or with nil if that is not known. It keeps args only by retaining them, and gives
	// up its answer.
	Call(site Site, args arrow.RecordBatch) (arrow.Array, error)
}

// AnyThread is implemented by a Function that may say that it can be called from any thread, and from several at once.
// Any other is called only on the thread that is asking for results.
type AnyThread interface {
	AnyThread() bool
}

// Site tells a function where it is being called from, so that a nondeterministic one can keep state for each place.
type Site struct {
	ID        int // one place in the prepared query
	Partition int
	Fresh     bool // the first call here for this partition: state starts anew
}

// Meter counts what has crossed at one site. It is safe for concurrent use.
type Meter struct {
	Calls, Rows atomic.Int64
	nanos       atomic.Int64
}

// Time returns how long the host has spent on the calls.
func (m *Meter) Time() time.Duration { return time.Duration(m.nanos.Load()) }
