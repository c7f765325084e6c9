package files

import (
	"bufio"
	"io"
	"math"

	"github.com/klauspost/compress/zstd"
)

const (
	// maxZstdWindow is the most history that a frame may ask for, as in the zstd program.
	maxZstdWindow = 128 << 20
	// zstdBlocks is what the library needs besides the window.
	zstdBlocks = 2 << 20

	blockHeaderSize, checksumSize = 3, 4
	repeatedByteBlock             = 1
)

// NewZstdReader returns a decoder, which must be closed. The library allocates whatever window the header of a frame
// claims, so each time that the decoder is about to need more memory, admit is told how much in all, and may refuse.
func NewZstdReader(compressed *bufio.Reader, admit func(bytes int64) error) (*zstd.Decoder, error) {
	return zstd.NewReader(&zstdFrames{in: compressed, admit: admit},
		zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxZstdWindow))
}

// zstdFrames passes a stream on unchanged, and follows its blocks so as to see each frame's header first.
type zstdFrames struct {
	in    *bufio.Reader
	admit func(bytes int64) error

	left                   int64 // of the current header or block
	isInFrame, hasChecksum bool
	window                 uint64 // the largest so far
}

func (z *zstdFrames) Read(buffer []byte) (n int, err error) {
	if z.left == 0 {
		if z.left, err = z.nextPart(); err != nil {
			return 0, err
		}
	}

	n, err = z.in.Read(buffer[:min(int64(len(buffer)), z.left)])
	z.left -= int64(n)
	return n, err
}

// nextPart returns the size of the header or block that comes next. What is damaged is left for the library to refuse.
func (z *zstdFrames) nextPart() (int64, error) {
	// The library's HeaderMaxSize leaves out the magic number.
	start, err := z.in.Peek(4 + zstd.HeaderMaxSize)
	if err != nil && err != io.EOF { //nolint:errorlint // a reader does not wrap it
		return 0, err
	}
	if z.isInFrame && len(start) >= blockHeaderSize {
		return z.block(int64(start[0]) | int64(start[1])<<8 | int64(start[2])<<16), nil
	}

	var header zstd.Header
	if isSound := header.Decode(start) == nil; !isSound {
		return math.MaxInt64, nil
	}
	z.isInFrame, z.hasChecksum = !header.Skippable, header.HasCheckSum

	window := header.WindowSize
	if header.SingleSegment {
		window = header.FrameContentSize
	}
	if z.window < window && window <= maxZstdWindow {
		z.window = window
		if err := z.admit(int64(window + min(window, zstdBlocks))); err != nil {
			return 0, err
		}
	}
	return int64(header.HeaderSize) + int64(header.SkippableSize), nil
}

func (z *zstdFrames) block(header int64) int64 {
	isLast, kind, size := header&1 != 0, header>>1&3, header>>3
	if kind == repeatedByteBlock {
		size = 1
	}
	if z.isInFrame = !isLast; isLast && z.hasChecksum {
		size += checksumSize
	}
	return blockHeaderSize + size
}
