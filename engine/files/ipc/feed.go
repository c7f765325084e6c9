package ipc

import (
	"errors"
	"io"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	arrowmemory "github.com/apache/arrow-go/v18/arrow/memory"

	"fuseline/engine/files"
	"fuseline/engine/memory"
)

// maxRatio is the most that either of Arrow's codecs can compress by.
const maxRatio = 1 << 15

// feed gives the library the schema of a file and some of its messages. It is also the library's allocator, so that
// all that they take is counted, and is freed with the account.
type feed struct {
	file     *file
	messages []message
	handle   *files.Handle
	account  *memory.Account

	last    *ipc.Message
	longest int64 // of the bodies so far
	err     error // of the allocator, which can only panic
}

func (f *feed) newReader() (*ipc.Reader, error) {
	return ipc.NewReaderFromMessageReader(f, ipc.WithAllocator(f), ipc.WithEnsureNativeEndian(true))
}

func (f *feed) Retain()  {}
func (f *feed) Release() {}

// Message implements ipc.MessageReader.
func (f *feed) Message() (*ipc.Message, error) {
	metadata, body := f.file.schemaMessage, arrowmemory.NewResizableBuffer(f)
	defer body.Release()

	if f.last != nil {
		if len(f.messages) == 0 {
			return nil, io.EOF
		}
		m := f.messages[0]
		f.messages, f.longest, metadata = f.messages[1:], max(f.longest, m.bodySize), m.metadata

		body.Resize(int(m.bodySize))
		if f.err = f.handle.ReadAt(body.Bytes(), m.bodyAt); f.err != nil {
			return nil, f.err
		}
		f.last.Release()
	}

	if metadata == nil {
		return nil, errShort
	}
	f.last = ipc.NewMessage(arrowmemory.NewBufferBytes(metadata), body)
	return f.last, nil
}

var errClaim = errors.New("a buffer claims to be larger than it can be")

// Allocate implements memory.Allocator.
func (f *feed) Allocate(size int) (buffer []byte) {
	if f.err = errClaim; size >= 0 && int64(size) <= maxRatio*f.longest {
		buffer, f.err = memory.Make[byte](f.account, size)
	}
	if f.err != nil {
		panic(f.err)
	}
	return buffer
}

// Reallocate implements memory.Allocator.
func (f *feed) Reallocate(size int, old []byte) []byte {
	buffer := f.Allocate(size)
	copy(buffer, old)
	f.Free(old)
	return buffer
}

// Free implements memory.Allocator.
func (f *feed) Free(buffer []byte) {
	if len(buffer) > 0 {
		memory.Free(f.account, buffer)
	}
}
