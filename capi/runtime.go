package main

// #include "bridge.h"
import "C"

import (
	"runtime"
	"runtime/debug"
	"sync"
	"time"
	"unsafe"

	"fuseline/engine/arrowio"
	"fuseline/engine/errs"
	"fuseline/engine/memory"
)

// idleDelay is how long the library must have had no work before it gives its spare memory back. Go would keep it for
// minutes, and a container counts it.
const idleDelay = 2 * time.Second

// ballast makes the collector wait for this much garbage however small the live heap is, which it nearly always is,
// since large buffers are elsewhere. Without it, preparing a wide union spends half its time collecting. It is never
// touched, so it takes up no memory.
var ballast = make([]byte, 24<<20)

// processors is how many Go would use by itself.
var processors = runtime.GOMAXPROCS(0)

// callers are the host's threads that are at work in the library.
var callers struct {
	sync.Mutex
	count int
	idle  *time.Timer
}

func init() {
	arrowio.UseHeap(cHeap{})

	callers.idle = time.AfterFunc(idleDelay, func() { _ = recovering(returnMemory) }) // nobody is there to tell
	callers.idle.Stop()
}

// beginWork notes that this thread has real work to do, until the matching endWork.
func beginWork() {
	callers.Lock()
	defer callers.Unlock()

	callers.idle.Stop()

	// The host decided how many threads to run, and Go must not make them take turns. One more processor stays idle:
	// without it Go takes theirs away at each read or call to the host, and wakes every 20 µs to look for the next.
	callers.count++
	if wanted := max(callers.count, processors) + 1; wanted > runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(wanted)
	}
}

func endWork() {
	callers.Lock()
	defer callers.Unlock()

	if callers.count--; callers.count == 0 {
		callers.idle.Reset(idleDelay)
	}
}

func returnMemory() error {
	arrowio.Trim()
	memory.Trim()
	C.trim_heap()

	runtime.GC() // what a sync.Pool holds survives one collection
	debug.FreeOSMemory()
	runtime.KeepAlive(ballast)
	return nil
}

// cHeap provides the buffers of batches, which hosts hold on to where Go's collector cannot see them.
type cHeap struct{}

// alignment is what Arrow recommends for buffers.
const alignment = 64

func (cHeap) Allocate(size int) []byte {
	block := C.aligned_alloc(alignment, C.size_t(size+alignment-1)&^(alignment-1))
	if block == nil {
		panic(errs.OutOfMemory.New("The system refused %d bytes for a batch.", size))
	}
	return unsafe.Slice((*byte)(block), size)
}

func (h cHeap) Reallocate(size int, old []byte) []byte {
	block := h.Allocate(size)
	copy(block, old)
	h.Free(old)
	return block
}

func (cHeap) Free(block []byte) { free(unsafe.SliceData(block)) }
