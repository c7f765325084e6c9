package writing

import (
	"bytes"
	"io"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"fuseline/engine/errs"
	"fuseline/engine/vector"
)

// The patterns of timestamps that lose nothing. Spark's own stop at milliseconds, and at the minutes of an offset.
const (
	wallPattern    = "yyyy-MM-dd'T'HH:mm:ss.SSSSSS"
	instantPattern = wallPattern + "XXXXX"
)

// lineWriter appends a line for each of the given rows of a tile. It serves one goroutine at a time.
type lineWriter func(out []byte, tile *vector.Tile, rows []int32) ([]byte, error)

// textFormat is a format with a line for each row. Its blocks are compressed each by itself, because the members of
// gzip and the frames of zstd read as one stream when they follow each other.
type textFormat struct {
	extension     string
	header        []byte
	newLines      func() lineWriter
	newCompressor func() compressor // nil for none

	// A file whose rows end in doubtfulEnd, if there is one, gets a blank line after them.
	doubtfulEnd, lineEnd string
}

type compressor interface {
	io.WriteCloser
	Reset(io.Writer)
}

func compressionByName(file string) string {
	return map[string]string{".gz": "gzip", ".zst": "zstd", ".bz2": "bzip2", ".xz": "xz"}[strings.ToLower(path.Ext(file))]
}

func newText(name, compression string, header []byte, newLines func() lineWriter) (f *textFormat, err error) {
	f = &textFormat{extension: "." + name, newLines: newLines}

	switch compression {
	case "", "none", "uncompressed":
	case "gzip":
		f.extension, f.newCompressor = f.extension+".gz", func() compressor { return gzip.NewWriter(nil) }
	case "zstd":
		f.extension, f.newCompressor = f.extension+".zst", newZstd
	default:
		return nil, errs.UnknownCodec.New("%s cannot be compressed with %q. Use gzip, zstd or none.",
			strings.ToUpper(name), compression)
	}

	// Compressing even an empty header makes a file without rows a valid stream.
	f.header, _, err = f.newEncoder(nil).Encode(nil, [][]byte{header}, 0)
	return f, err
}

func newZstd() compressor {
	// With a concurrency of one the encoder starts no goroutine. The options are valid.
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20), zstd.WithZeroFrames(true))
	return encoder
}

func (f *textFormat) Extension() string          { return f.extension }
func (f *textFormat) Header() []byte             { return f.header }
func (*textFormat) blockSize() (rows, bytes int) { return math.MaxInt, 1 << 20 }

// Footer is given the end of each block as its note.
func (f *textFormat) Footer(notes []any) ([]byte, error) {
	ends := [][]byte{[]byte(f.lineEnd)}
	for _, note := range notes {
		ends = append(ends, note.([]byte))
	}
	if f.doubtfulEnd == "" || string(lastBytes(ends, len(f.doubtfulEnd))) != f.doubtfulEnd {
		return nil, nil
	}

	blank, _, err := f.newEncoder(nil).Encode(nil, ends[:1], 0)
	return blank, err
}

// lastBytes returns a copy of the last count bytes of some pieces, or of all if they have fewer.
func lastBytes(pieces [][]byte, count int) (last []byte) {
	for i := len(pieces) - 1; i >= 0 && len(last) < count; i-- {
		last = slices.Concat(pieces[i][max(len(pieces[i])-count+len(last), 0):], last)
	}
	return last
}

// newEncoder has no use for a way to stop, since a block of text is small.
func (f *textFormat) newEncoder(func() error) encoder {
	return &textEncoder{format: f, lines: f.newLines()}
}

type textEncoder struct {
	format     *textFormat
	lines      lineWriter
	compressor compressor
}

func (e *textEncoder) Pack(out []byte, tile *vector.Tile, rows []int32) ([]byte, error) {
	return e.lines(out, tile, rows)
}

func (e *textEncoder) Encode(out []byte, pieces [][]byte, _ int) (block []byte, note any, err error) {
	note = lastBytes(pieces, len(e.format.doubtfulEnd))
	if out = out[:0]; e.format.newCompressor == nil {
		for _, piece := range pieces {
			out = append(out, piece...)
		}
		return out, note, nil
	}

	if e.compressor == nil {
		e.compressor = e.format.newCompressor()
	}
	buffer := bytes.NewBuffer(out)
	e.compressor.Reset(buffer)
	for _, piece := range pieces {
		if _, err := e.compressor.Write(piece); err != nil {
			return nil, nil, err
		}
	}
	err = e.compressor.Close()
	return buffer.Bytes(), note, err
}
