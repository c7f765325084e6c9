package memory

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"fuseline/engine/checked"
	"fuseline/engine/errs"
)

// mapThreshold is the size from which a buffer is mapped. Below it a system call costs more than the Go heap does.
const mapThreshold = 256 << 10

// Account is one operator's share of a budget. It remembers its buffers, so closing it frees whatever an error or a
// cancel left behind. It is safe for concurrent use.
type Account struct {
	budget *Budget
	owner  string
	used   atomic.Int64

	mu     sync.Mutex
	blocks map[unsafe.Pointer][]byte
}

// Open returns a new account. The owner, such as "hash join", is named when memory runs out.
func (b *Budget) Open(owner string) *Account {
	return &Account{budget: b, owner: owner, blocks: map[unsafe.Pointer][]byte{}}
}

// Used returns the bytes that the account holds.
func (a *Account) Used() int64 { return a.used.Load() }

// Make returns n zeroed values, which must hold no Go pointers. They last until Free, or until the account closes.
func Make[T any](a *Account, n int) ([]T, error) {
	size := n * int(unsafe.Sizeof(*new(T)))
	if size == 0 {
		return make([]T, n), nil
	}

	block, err := a.allocate(size)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&block[0])), len(block)/(size/n))[:n], nil
}

// Grow returns s with length n, moved to a buffer twice as large if need be. Values that s never had are zero.
// s is nil or came from this account.
func Grow[T any](a *Account, s []T, n int) ([]T, error) {
	if n <= cap(s) {
		return s[:n], nil
	}

	larger, err := Make[T](a, max(n, 2*cap(s)))
	if err != nil {
		return s, err
	}
	copy(larger, s)
	Free(a, s)
	return larger[:n], nil
}

// Touch has the system provide the huge pages of a scratch buffer or a zeroed one, in order, until stopped returns an
// error. Each takes up to a millisecond, so a few hundred writes all over a new buffer would keep a cancel waiting.
func Touch[T any](s []T, stopped func() error) error {
	for step, i := hugePage/int(unsafe.Sizeof(*new(T))), 0; i < len(s); i += step {
		if err := stopped(); err != nil {
			return err
		}
		clear(s[i : i+1])
	}
	return nil
}

// Copy is copy for what may be hundreds of megabytes. It gives up as soon as stopped returns an error.
func Copy(dst, src []byte, stopped func() error) error {
	for len(src) > hugePage {
		if err := stopped(); err != nil {
			return err
		}
		n := copy(dst, src[:hugePage])
		dst, src = dst[n:], src[hugePage:]
	}
	copy(dst, src)
	return nil
}

// Free gives back what Make or Grow returned. Nothing may touch it afterwards: it may be unmapped.
func Free[T any](a *Account, s []T) {
	start := unsafe.Pointer(unsafe.SliceData(s))

	a.mu.Lock()
	block, ok := a.blocks[start]
	delete(a.blocks, start)
	a.mu.Unlock()

	if ok {
		a.dispose(block)
	}
}

// Close frees everything that the account holds.
func (a *Account) Close() {
	a.mu.Lock()
	defer a.mu.Unlock()

	for _, block := range a.blocks {
		a.dispose(block)
	}
	clear(a.blocks)
}

func (a *Account) allocate(size int) (block []byte, err error) {
	if size >= mapThreshold {
		size = mappedSize(size)
	}
	if err := a.budget.reserve(int64(size), a.owner); err != nil {
		return nil, err
	}

	if size < mapThreshold {
		words := make([]uint64, (size+7)/8)
		block = unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), size)
	} else if block, err = obtain(size); err != nil {
		a.budget.release(int64(size))
		return nil, errs.OutOfMemory.New("The system refused the %s %d bytes: %w.", a.owner, size, err)
	}

	a.used.Add(int64(size))
	a.mu.Lock()
	defer a.mu.Unlock()
	a.blocks[unsafe.Pointer(&block[0])] = block
	return block, nil
}

func (a *Account) dispose(block []byte) {
	a.used.Add(-int64(len(block)))
	a.budget.release(int64(len(block)))
	if len(block) >= mapThreshold {
		relinquish(block, a.budget.room())
	} else if checked.On {
		checked.Scribble(block)
	}
}
