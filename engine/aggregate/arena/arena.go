// Package arena keeps the state of aggregates that has no fixed size, such as a longest string or a list of values.
//
// A Buffer is a run of bytes in an Arena. It holds no Go pointer, so it can sit in a hash table outside the Go heap,
// and its bytes are counted against the budget.
//
// A buffer names its chunk by a number that is never used again. So a chunk can go to disk and be restored later, and
// the buffers in it are as good as they were, wherever they have been kept.
package arena

import (
	"iter"
	"math"
	"sync"
	"sync/atomic"

	"fuseline/engine/errs"
	"fuseline/engine/memory"
)

const (
	firstChunk   = 1 << 10
	largestChunk = 2 << 20

	// ownChunk is the size from which a buffer has a chunk to itself, which it gives back when it outgrows it.
	ownChunk = 32 << 10
)

// Buffer is a run of bytes that can grow. The zero Buffer is empty. It has one owner: a copy is good only for reading.
type Buffer struct {
	chunk, offset uint32
	size, room    uint32
}

// IsEmpty reports whether b has no bytes.
func (b Buffer) IsEmpty() bool { return b.size == 0 }

// Arena is the memory of one operator's buffers. It is safe for concurrent use.
type Arena struct {
	account *memory.Account
	stopped func() error

	mu     sync.Mutex               // held to change the list
	chunks atomic.Pointer[[][]byte] // read without the lock: a chunk that is in use does not change
}

// New returns an arena that lasts until its account closes. A change to a large buffer fails once stopped does.
func New(account *memory.Account, stopped func() error) *Arena {
	return &Arena{account: account, stopped: stopped}
}

// Bytes returns the contents of a buffer, good until it next changes.
func (a *Arena) Bytes(b Buffer) []byte {
	if b.room == 0 {
		return nil
	}
	return (*a.chunks.Load())[b.chunk][b.offset:][:b.size:b.room]
}

func (a *Arena) addChunk(size int) (Buffer, error) {
	chunk, err := memory.Make[byte](a.account, size)
	if err != nil {
		return Buffer{}, err
	}

	a.mu.Lock()
	defer a.mu.Unlock()

	var chunks [][]byte
	if old := a.chunks.Load(); old != nil {
		chunks = *old
	}
	chunks = append(chunks, chunk)
	a.chunks.Store(&chunks)
	return Buffer{chunk: uint32(len(chunks) - 1), room: uint32(size)}, nil
}

// setChunk puts a chunk, or nil, in the place of the one with some number, which it frees.
func (a *Arena) setChunk(number uint32, chunk []byte) {
	a.mu.Lock()
	defer a.mu.Unlock()

	place := &(*a.chunks.Load())[number]
	memory.Free(a.account, *place)
	*place = chunk
}

// Writer changes the buffers of an arena. A worker has its own.
type Writer struct {
	*Arena

	free      Buffer // what is left of the last chunk
	chunkSize int

	owned []uint32 // the chunks that it has made or restored, some of which may be gone
	size  int
}

// Size returns about how many bytes the writer's chunks take.
func (w *Writer) Size() int { return w.size }

// Chunks yields the number of each of the writer's chunks, and the part of it that is in use.
func (w *Writer) Chunks() iter.Seq2[uint32, []byte] {
	return func(yield func(uint32, []byte) bool) {
		for _, number := range w.owned {
			chunk := (*w.chunks.Load())[number]
			if w.chunkSize > 0 && number == w.free.chunk {
				chunk = chunk[:w.free.offset]
			}
			if len(chunk) > 0 && !yield(number, chunk) {
				return
			}
		}
	}
}

// Free frees the writer's chunks. The buffers in them are of no use until they have been restored.
func (w *Writer) Free() {
	for _, number := range w.owned {
		w.setChunk(number, nil)
	}
	w.free, w.chunkSize, w.owned, w.size = Buffer{}, 0, w.owned[:0], 0
}

// Restore makes room for a chunk that was freed, for the caller to fill with what Chunks gave. Its buffers can then be
// read, but not changed.
func (w *Writer) Restore(number uint32, size int) ([]byte, error) {
	chunk, err := memory.Make[byte](w.account, size)
	if err == nil {
		w.setChunk(number, chunk)
		w.owned, w.size = append(w.owned, number), w.size+size
	}
	return chunk, err
}

func (w *Writer) addOwnChunk(size int) (Buffer, error) {
	b, err := w.addChunk(size)
	if err == nil {
		w.owned, w.size = append(w.owned, b.chunk), w.size+size
	}
	return b, err
}

// Set replaces the contents of a buffer.
func (w *Writer) Set(b *Buffer, data []byte) error {
	b.size = 0
	return w.Append(b, data)
}

// Append adds bytes to the end of a buffer.
func (w *Writer) Append(b *Buffer, data []byte) error {
	size := int(b.size) + len(data)
	if size > int(b.room) {
		if err := w.move(b, size); err != nil {
			return err
		}
	}

	if err := memory.Copy(w.Bytes(*b)[b.size:size], data, w.stopped); err != nil {
		return err
	}
	b.size = uint32(size)
	return nil
}

// move gives a buffer room for at least size bytes.
func (w *Writer) move(b *Buffer, size int) error {
	if size > math.MaxInt32 {
		return errs.LimitExceeded.New("An aggregate holds more than %d bytes for one group.", math.MaxInt32)
	}

	larger, err := w.allocate(max(size, 2*int(b.room)))
	if err != nil {
		return err
	}
	larger.size = b.size
	if err := memory.Copy(w.Bytes(larger), w.Bytes(*b), w.stopped); err != nil {
		return err
	}

	if b.room >= ownChunk {
		w.setChunk(b.chunk, nil)
		w.size = max(w.size-int(b.room), 0)
	}
	*b = larger
	return nil
}

func (w *Writer) allocate(room int) (b Buffer, err error) {
	if room >= ownChunk {
		return w.addOwnChunk(room)
	}

	if room > int(w.free.room) {
		w.chunkSize = min(max(2*w.chunkSize, firstChunk, room), largestChunk)
		if w.free, err = w.addOwnChunk(w.chunkSize); err != nil {
			return b, err
		}
	}

	b = Buffer{chunk: w.free.chunk, offset: w.free.offset, room: uint32(room)}
	w.free.offset += b.room
	w.free.room -= b.room
	return b, nil
}
