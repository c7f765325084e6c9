package files

import (
	"io"

	"fuseline/engine/source"
)

// Stream reads a file from its start to its end. Successive reads may come from different workers.
type Stream struct {
	*Handle

	offset int64
}

// OpenStream is Open for a reader that goes only forwards.
func OpenStream(system System, host source.Host, entry Entry) (*Stream, error) {
	handle, err := Open(system, host, entry)
	if err != nil {
		return nil, err
	}
	return &Stream{Handle: handle}, nil
}

// Serve says which worker is going to read.
func (s *Stream) Serve(host source.Host) { s.host = host }

// Left returns the number of bytes that have not been read.
func (s *Stream) Left() int64 { return s.Size - s.offset }

// Skip passes over at most count bytes.
func (s *Stream) Skip(count int64) { s.offset += min(count, s.Left()) }

// Read implements io.Reader.
func (s *Stream) Read(buffer []byte) (int, error) {
	if s.Left() == 0 {
		return 0, io.EOF
	}

	buffer = buffer[:min(int64(len(buffer)), s.Left())]
	if err := s.ReadAt(buffer, s.offset); err != nil {
		return 0, err
	}
	s.offset += int64(len(buffer))
	return len(buffer), nil
}
