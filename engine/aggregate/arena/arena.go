// Package arena keeps the state of aggregates that has no fixed size, such as a longest string or a list of values.
//
// A Buffer is a run of bytes in an Arena. It holds no Go pointer, so it can sit in a hash table outside the Go heap,
// and its bytes are counted against the budget.
package arena

import (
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

	mu     sync.Mutex               // held to add a chunk
	chunks atomic.Pointer[[][]byte] // only ever appended to, so it is read without the lock
}

// New returns an arena that lasts until its account closes.
func New(account *memory.Account) *Arena { return &Arena{account: account} }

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

// Writer changes the buffers of an arena. A worker has its own.
type Writer struct {
	*Arena

	free      Buffer // what is left of the last chunk
	chunkSize int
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

	copy(w.Bytes(*b)[b.size:size], data)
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
	copy(w.Bytes(larger), w.Bytes(*b))

	if b.room >= ownChunk {
		memory.Free(w.account, w.Bytes(*b))
	}
	*b = larger
	return nil
}

func (w *Writer) allocate(room int) (b Buffer, err error) {
	if room >= ownChunk {
		return w.addChunk(room)
	}

	if room > int(w.free.room) {
		w.chunkSize = min(max(2*w.chunkSize, firstChunk, room), largestChunk)
		if w.free, err = w.addChunk(w.chunkSize); err != nil {
			return b, err
		}
	}

	b = Buffer{chunk: w.free.chunk, offset: w.free.offset, room: uint32(room)}
	w.free.offset += b.room
	w.free.room -= b.room
	return b, nil
}
