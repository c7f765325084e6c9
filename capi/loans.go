package main

// #include "bridge.h"
import "C"

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// held is something that lasts until its last holder drops it. The collector cannot do this job: the host wants its
// memory back at a known time, and on its own thread.
type held interface {
	hold()
	drop()
}

// holders counts them. The zero value has one, the creator.
type holders struct {
	others atomic.Int64
	end    func() // called after the last drop, if not nil
}

func (h *holders) hold() { h.others.Add(1) }

func (h *holders) drop() {
	if h.others.Add(-1) == -1 && h.end != nil {
		h.end()
	}
}

// holdings are the things that one object holds.
type holdings []held

func (h holdings) drop() {
	for _, one := range h {
		one.drop()
	}
}

// overdue are loans that ended on one of Go's threads.
var overdue struct {
	sync.Mutex
	returns []func()
	any     atomic.Bool
}

// giveBack calls a function that returns something to the host: now if this thread may, and otherwise when the next
// call of the library ends.
func giveBack(anyThread bool, call func()) {
	if anyThread || bool(C.on_host_thread()) {
		call()
		return
	}

	overdue.Lock()
	defer overdue.Unlock()
	overdue.returns = append(overdue.returns, call)
	overdue.any.Store(true)
}

func settleLoans() error {
	if !overdue.any.Load() || !bool(C.on_host_thread()) {
		return nil
	}

	overdue.Lock()
	returns := overdue.returns
	overdue.returns = nil
	overdue.any.Store(false)
	overdue.Unlock()

	for _, call := range returns {
		call()
	}
	return nil
}

// keepCopy copies a struct of callbacks into C's memory.
func keepCopy[T any](original *T) *T {
	return (*T)(C.copy_of(unsafe.Pointer(original), C.size_t(unsafe.Sizeof(*original))))
}

// releaseCopy releases the user data of such a copy, given its two fields, and frees it.
func releaseCopy[T any](kept *T, release *[0]byte, userData *unsafe.Pointer) {
	giveBack(false, func() {
		C.release_user_data(release, userData)
		free(kept)
	})
}
