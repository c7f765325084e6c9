package faults

import (
	"errors"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	arrowmemory "github.com/apache/arrow-go/v18/arrow/memory"

	"fuseline/engine/arrowio"
	"fuseline/engine/errs"
	"fuseline/engine/files"
	"fuseline/engine/memory"
	"fuseline/engine/spill"
)

// site is a kind of call that can fail, and what the error must then be.
type site struct {
	name      string
	condition errs.Condition
	words     string
}

var errInjected = errors.New("an injected fault")

var (
	allocation = &site{"allocation", errs.OutOfMemory, "memory_limit"}
	batchHeap  = &site{"heap of batches", errs.OutOfMemory, errInjected.Error()}
	spillWrite = &site{"spill write", errs.DiskFull, "temp_dir"}
	spillRead  = &site{"spill read", errs.SpillFailed, errInjected.Error()}
	spillBits  = &site{"damaged spill", errs.SpillFailed, "checksum"}
	localRead  = &site{"local read", errs.UnreadableFile, errInjected.Error()}
	hostRead   = &site{"host read", errs.UnreadableFile, errInjected.Error()}
	hostWrite  = &site{"host write", errs.WriteFailed, errInjected.Error()}
	inputBatch = &site{"input batch", errs.InputFailed, errInjected.Error()}
	detourCall = &site{"detour", errs.HostFunctionFailed, errInjected.Error()}

	// cancellation counts the calls of all the others. None of them fails: the query is canceled there.
	cancellation = &site{"cancel", errs.Canceled, "canceled"}

	sites = []*site{
		allocation, batchHeap, spillWrite, spillRead, spillBits, localRead, hostRead, hostWrite, inputBatch, detourCall,
		cancellation,
	}
)

// injector stands at every site. It fails one call, and counts what has been taken and not given back.
type injector struct {
	mu      sync.Mutex
	target  *site
	left    int // calls of the target, with the one that fails
	cancel  func()
	stacks  map[*site][]stack // of every call, while it is surveying
	budgets map[*memory.Budget]bool

	blocks, handles atomic.Int64
}

type stack [12]uintptr

// install takes the seams for the rest of a test.
func install(t *testing.T) *injector {
	in := &injector{budgets: map[*memory.Budget]bool{}}

	refuses, create, open := memory.Refuses, spill.Create, files.OpenLocal
	t.Cleanup(func() {
		memory.Refuses, spill.Create, files.OpenLocal = refuses, create, open
		arrowio.Trim()
		arrowio.UseHeap(arrowmemory.DefaultAllocator)
	})

	arrowio.Trim()
	arrowio.UseHeap(failingHeap{countedHeap{in}})
	memory.Refuses = in.refuses
	spill.Create = func(folder string) (spill.Handle, error) {
		if in.fails(spillWrite) {
			return nil, syscall.ENOSPC
		}
		handle, err := create(folder)
		in.opened(err)
		return spillFile{handle, in}, err
	}
	files.OpenLocal = func(path string) (files.LocalFile, error) {
		if in.fails(localRead) {
			return nil, errInjected
		}
		file, err := open(path)
		in.opened(err)
		return localFile{file, in}, err
	}
	return in
}

// arm has the nth call at a site fail, counting from 1.
func (in *injector) arm(target *site, n int, cancel func()) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.target, in.left, in.cancel = target, n, cancel
}

// disarm reports whether the call was reached.
func (in *injector) disarm() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.target = nil
	return in.left <= 0
}

// fails is told of each call at a site, and reports whether this is the one.
func (in *injector) fails(at *site) bool {
	in.mu.Lock()
	if in.stacks != nil {
		var s stack
		runtime.Callers(2, s[:])
		in.stacks[at], in.stacks[cancellation] = append(in.stacks[at], s), append(in.stacks[cancellation], s)
	}

	isTheOne, target, cancel := false, in.target, in.cancel
	if target == at || target == cancellation {
		in.left--
		isTheOne = in.left == 0
	}
	in.mu.Unlock()

	if isTheOne && target == cancellation {
		cancel()
	}
	return isTheOne && target == at
}

// survey returns where each call came from, during some work in which none fails.
func (in *injector) survey(work func()) map[*site][]stack {
	stacks := map[*site][]stack{}
	in.stacks = stacks
	defer func() { in.stacks = nil }()

	work()
	return stacks
}

func (in *injector) refuses(budget *memory.Budget) bool {
	for budget.Whole() != nil {
		budget = budget.Whole()
	}

	in.mu.Lock()
	in.budgets[budget] = true
	in.mu.Unlock()
	return in.fails(allocation)
}

// reserved returns the bytes that the budgets still count, and forgets the budgets.
func (in *injector) reserved() (bytes int64) {
	in.mu.Lock()
	defer in.mu.Unlock()

	for _, budget := range slices.Collect(maps.Keys(in.budgets)) {
		bytes += budget.Used()
	}
	clear(in.budgets)
	return bytes
}

func (in *injector) opened(err error) {
	if err == nil {
		in.handles.Add(1)
	}
}

// countedHeap provides the buffers of the host's own batches.
type countedHeap struct{ in *injector }

func (h countedHeap) Allocate(size int) []byte {
	h.in.blocks.Add(1)
	return arrowmemory.DefaultAllocator.Allocate(size)
}

func (countedHeap) Reallocate(size int, old []byte) []byte {
	return arrowmemory.DefaultAllocator.Reallocate(size, old)
}

func (h countedHeap) Free([]byte) { h.in.blocks.Add(-1) }

// failingHeap provides those of the engine's.
type failingHeap struct{ countedHeap }

func (h failingHeap) Allocate(size int) []byte {
	if h.in.fails(batchHeap) {
		panic(errs.OutOfMemory.New("%w", errInjected))
	}
	return h.countedHeap.Allocate(size)
}

type spillFile struct {
	spill.Handle
	in *injector
}

func (f spillFile) WriteAt(data []byte, offset int64) (int, error) {
	if f.in.fails(spillWrite) {
		return 0, syscall.ENOSPC
	}
	return f.Handle.WriteAt(data, offset)
}

func (f spillFile) ReadAt(data []byte, offset int64) (int, error) {
	if f.in.fails(spillRead) {
		return 0, errInjected
	}

	n, err := f.Handle.ReadAt(data, offset)
	if f.in.fails(spillBits) {
		data[len(data)/2] ^= 1
	}
	return n, err
}

func (f spillFile) Close() error {
	f.in.handles.Add(-1)
	return f.Handle.Close()
}

type localFile struct {
	files.LocalFile
	in *injector
}

func (f localFile) ReadAt(data []byte, offset int64) (int, error) {
	if f.in.fails(localRead) {
		return 0, errInjected
	}
	return f.LocalFile.ReadAt(data, offset)
}

func (f localFile) Close() error {
	f.in.handles.Add(-1)
	return f.LocalFile.Close()
}
