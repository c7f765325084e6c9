package parquet

import (
	"bytes"
	"io"
	"slices"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"fuseline/engine/errs"
)

// compressor returns a page compressed, in the memory of out where it fits. It serves one goroutine at a time.
type compressor func(out, page []byte) ([]byte, error)

type codec struct {
	id        format.CompressionCodec
	extension string
	open      func() compressor
}

func findCodec(name string) (codec, error) {
	const brotliLevel = 4 // the higher ones take many times as long

	switch name {
	case "", "snappy":
		return codec{format.Snappy, ".snappy", func() compressor { return compressSnappy }}, nil
	case "none", "uncompressed":
		return codec{format.Uncompressed, "", func() compressor { return copyPage }}, nil
	case "zstd":
		return codec{format.Zstd, ".zstd", openZstd}, nil
	case "lz4", "lz4_raw":
		return codec{format.Lz4Raw, ".lz4raw", openLZ4}, nil
	case "gzip":
		return codec{format.Gzip, ".gz", func() compressor { return streamed(gzip.NewWriter(nil)) }}, nil
	case "brotli":
		return codec{format.Brotli, ".br", func() compressor { return streamed(brotli.NewWriterLevel(nil, brotliLevel)) }}, nil
	default:
		return codec{}, errs.UnknownCodec.New(
			"Parquet cannot be compressed with %q. Use snappy, zstd, gzip, lz4, brotli or none.", name)
	}
}

func copyPage(out, page []byte) ([]byte, error) { return append(out[:0], page...), nil }

func compressSnappy(out, page []byte) ([]byte, error) {
	return s2.EncodeSnappy(out[:cap(out)], page), nil
}

func openZstd() compressor {
	// With a concurrency of one the encoder starts no goroutine, and so needs no closing. The options are valid.
	encoder, _ := zstd.NewWriter(nil,
		zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false), zstd.WithWindowSize(1<<20), zstd.WithZeroFrames(true))
	return func(out, page []byte) ([]byte, error) { return encoder.EncodeAll(page, out[:0]), nil }
}

func openLZ4() compressor {
	var encoder lz4.Compressor
	return func(out, page []byte) ([]byte, error) {
		room := lz4.CompressBlockBound(len(page))
		out = slices.Grow(out[:0], room)[:room]
		n, err := encoder.CompressBlock(page, out)
		return out[:n], err
	}
}

type streamEncoder interface {
	io.WriteCloser
	Reset(io.Writer)
}

func streamed(encoder streamEncoder) compressor {
	return func(out, page []byte) ([]byte, error) {
		buffer := bytes.NewBuffer(out[:0])
		encoder.Reset(buffer)
		if _, err := encoder.Write(page); err != nil {
			return nil, err
		}
		err := encoder.Close()
		return buffer.Bytes(), err
	}
}
