package parquet

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"fuseline/engine/files"
	"fuseline/engine/snappy"
)

// A page may claim any size. Up to trustedSize, or trustedRatio times what it stores, the claim is allocated at once.
// Snappy and LZ4 cannot shrink data further; the other codecs can, and get a buffer that grows as they deliver.
const (
	trustedSize  = 4 << 20
	trustedRatio = 256
)

var errPageSize = errors.New("it does not have the size that its header gives")

// decompress returns the size bytes that stored holds, in a buffer of the pool. words hints that they are mostly
// numbers of about eight bytes.
func decompress(codec format.CompressionCodec, stored []byte, size int, words bool, m *meter) ([]byte, error) {
	trusted := max(trustedSize, trustedRatio*len(stored))
	if err := m.admit(min(size, trusted)); err != nil {
		return nil, err
	}

	switch codec {
	case format.Uncompressed:
		return inflateBlock(stored, size, trusted, copyBlock)
	case format.Snappy:
		return inflateBlock(stored, size, trusted, func(out, stored []byte) (int, error) {
			return size, snappy.Decode(out, stored, words)
		})
	case format.Lz4Raw:
		return inflateBlock(stored, size, trusted, lz4Block)
	case format.Lz4:
		return inflateBlock(stored, size, trusted, hadoopLZ4Block)
	case format.Zstd:
		if size > trusted {
			return inflateZstdStream(stored, size, trusted, m)
		}
		decoder := zstdDecoders.Get().(*zstdDecoder)
		defer zstdDecoders.Put(decoder)
		return inflateBlock(stored, size, trusted, decoder.block)
	case format.Gzip:
		decoder := gzipDecoders.Get().(*gzip.Reader)
		defer gzipDecoders.Put(decoder)
		if err := decoder.Reset(bytes.NewReader(stored)); err != nil {
			return nil, err
		}
		return inflateStream(decoder, size, trusted, m.admit)
	case format.Brotli:
		return inflateStream(brotli.NewReader(bytes.NewReader(stored)), size, trusted, m.admit)
	default:
		return nil, errors.New("that codec is not supported")
	}
}

func inflateBlock(stored []byte, size, trusted int, inflate func(out, stored []byte) (int, error)) ([]byte, error) {
	if size > trusted {
		return nil, errPageSize
	}

	out := bytePool.get(size)
	n, err := inflate(out, stored)
	if err == nil && n != size {
		err = errPageSize
	}
	return out, err
}

// inflateZstdStream has a decoder of its own, since one in the pool would keep the window.
func inflateZstdStream(stored []byte, size, trusted int, m *meter) ([]byte, error) {
	window := 0
	decoder, err := files.NewZstdReader(bufio.NewReader(bytes.NewReader(stored)), func(needed int64) error {
		window = int(needed)
		return m.admit(window + trusted)
	})
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	return inflateStream(decoder, size, trusted, func(buffers int) error { return m.admit(window + buffers) })
}

// inflateStream asks admit each time that it outgrows its buffer.
func inflateStream(decoder io.Reader, size, trusted int, admit func(bytes int) error) ([]byte, error) {
	var out []byte
	for len(out) < size {
		room := min(size, max(trusted, 4*len(out)))
		if len(out) > 0 {
			if err := admit(len(out) + room); err != nil {
				return nil, err
			}
		}

		larger := bytePool.get(room)
		filled := copy(larger, out)
		bytePool.put(out)

		out = larger
		if _, err := io.ReadFull(decoder, out[filled:]); err != nil {
			return nil, err
		}
	}

	// Reading on to the end makes the decoder look at the stream's own checksum.
	switch _, err := io.ReadFull(decoder, make([]byte, 1)); {
	case err == nil:
		return nil, errPageSize
	case !errors.Is(err, io.EOF):
		return nil, err
	}
	return out, nil
}

func copyBlock(out, stored []byte) (int, error) {
	copy(out, stored)
	return len(stored), nil
}

func lz4Block(out, stored []byte) (int, error) { return lz4.UncompressBlock(stored, out) }

// hadoopLZ4Block reads the codec that the format once called LZ4. Hadoop put sizes before each block, other writers put
// none, and only trying tells which it is.
func hadoopLZ4Block(out, stored []byte) (int, error) {
	if n, err := hadoopFrames(out, stored); err == nil && n == len(out) {
		return n, nil
	}
	return lz4Block(out, stored)
}

// hadoopFrames reads frames, each of which gives its size and then as many sized blocks as it takes to fill that.
func hadoopFrames(out, stored []byte) (filled int, err error) {
	for frameEnd := 0; len(stored) >= 4; {
		size := int(binary.BigEndian.Uint32(stored))
		stored = stored[4:]
		if filled == frameEnd {
			frameEnd += size
			continue
		}

		if frameEnd > len(out) || size > len(stored) {
			return 0, io.ErrUnexpectedEOF
		}
		n, err := lz4Block(out[filled:frameEnd], stored[:size])
		if err != nil {
			return 0, fmt.Errorf("in a Hadoop frame: %w", err)
		}
		filled, stored = filled+n, stored[size:]
	}
	return filled, nil
}

var (
	gzipDecoders = sync.Pool{New: func() any { return new(gzip.Reader) }}
	zstdDecoders = sync.Pool{New: func() any {
		// With a concurrency of one the decoder starts no goroutine, and so needs no closing. The options are valid.
		decoder, _ := zstd.NewReader(nil,
			zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderMaxWindow(1<<27))
		return &zstdDecoder{decoder}
	}}
)

type zstdDecoder struct{ *zstd.Decoder }

func (d *zstdDecoder) block(out, stored []byte) (int, error) {
	decoded, err := d.DecodeAll(stored, out[:0])
	if len(decoded) > 0 && len(out) > 0 && &decoded[0] != &out[0] {
		copy(out, decoded)
	}
	return len(decoded), err
}
