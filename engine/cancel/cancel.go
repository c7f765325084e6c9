// Package cancel is how long work learns that nobody wants it any more.
//
// A run has a Flag, and so has a preparation. Whoever cancels raises it, and every loop that can last for more than a
// few milliseconds looks at it. Two kinds of work have no loop of ours to look from: a sort, for which there is Sort, and
// a call of code that knows of no flag, for which there is Aside.
package cancel

import (
	"slices"
	"sync/atomic"
	"time"

	"fuseline/engine/errs"
)

// Flag says whether some work is to end early, and why. It is safe for concurrent use. A nil Flag is never raised.
type Flag struct {
	reason atomic.Pointer[error]
}

// Cancel raises the flag because the host has asked for that.
func (f *Flag) Cancel() { f.Raise(errs.Canceled.New("The query was canceled.")) }

// Raise raises the flag for good. The first reason is the one that stays.
func (f *Flag) Raise(reason error) { f.reason.CompareAndSwap(nil, &reason) }

// IsRaised costs a load and two branches, so a loop may ask for each row.
func (f *Flag) IsRaised() bool { return f != nil && f.reason.Load() != nil }

// Err returns why the flag was raised, or nil if it has not been.
func (f *Flag) Err() error {
	if !f.IsRaised() {
		return nil
	}
	return *f.reason.Load()
}

// patience is how long a wait lasts before it looks at the flag again.
const patience = 10 * time.Millisecond

// Aside does some work on a goroutine of its own, and stops waiting for it once stopped returns an error. The work then
// goes on unheeded, so it must end by itself, and must use nothing that is freed by hand, nothing of the host's, and nothing
// that the caller goes on using.
func Aside[T any](stopped func() error, work func() (T, error)) (none T, _ error) {
	var result T
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer errs.Recover(&err)
		result, err = work()
	}()

	ticks := time.NewTicker(patience)
	defer ticks.Stop()
	for stopped() == nil {
		select {
		case <-done:
			return result, err
		case <-ticks.C:
		}
	}
	return none, stopped()
}

// Sort is slices.SortFunc, until stopped returns an error. The values are then in no order.
func Sort[E any](stopped func() error, values []E, compare func(a, b E) int) error {
	return watch(stopped, slices.SortFunc, values, compare)
}

// SortStable is the same for slices.SortStableFunc.
func SortStable[E any](stopped func() error, values []E, compare func(a, b E) int) error {
	return watch(stopped, slices.SortStableFunc, values, compare)
}

// A sort of so few values is over before it matters, and a longer one looks after so many comparisons.
const fewValues, comparisonsPerLook = 256, 1024

// escape is the panic that leaves a sort, whose comparison has no other way out. It never leaves this package.
type escape struct{ reason error }

func watch[E any](
	stopped func() error, sort func([]E, func(a, b E) int), values []E, compare func(a, b E) int,
) (err error) {
	if len(values) <= fewValues {
		sort(values, compare)
		return nil
	}

	defer func() {
		switch cause := recover().(type) {
		case nil:
		case escape:
			err = cause.reason
		default:
			panic(cause)
		}
	}()

	comparisons := 0
	sort(values, func(a, b E) int {
		if comparisons++; comparisons%comparisonsPerLook == 0 {
			if reason := stopped(); reason != nil {
				panic(escape{reason})
			}
		}
		return compare(a, b)
	})
	return nil
}
