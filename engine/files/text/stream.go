package text

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"io"
	"regexp"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/transform"

	"fuseline/engine/errs"
	"fuseline/engine/files"
	"fuseline/engine/memory"
	"fuseline/engine/source"
)

const (
	startSize = 512 // enough to tell the compression and the encoding by
	readSize  = 256 << 10
)

// foreignFormats are the starts of files that are sometimes taken for text.
var foreignFormats = map[string]string{
	"PK\x03\x04": "a ZIP archive or an Excel workbook", "\xd0\xcf\x11\xe0": "an Excel workbook",
	"PAR1\x15": "a Parquet file", "ARROW1\x00": "an Arrow file", "Obj\x01": "an Avro file",
	"\xfd7zXZ\x00": "compressed with xz", "\x04\x22\x4d\x18": "compressed with LZ4", "SQLite format 3\x00": "a database",
}

var bzip2Start = regexp.MustCompile(`^BZh[1-9](1AY&SY|\x17rE8P)`)

// stream is the text of a file, decompressed, without its byte-order mark, and decoded unless it may be UTF-8.
type stream struct {
	io.Reader

	file         *files.Stream
	isCompressed bool
	zstd         *zstd.Decoder
	window       memory.Charge // of zstd; the other codecs need a few megabytes at most
}

func (s *Settings) open(host source.Host, file int, account *memory.Account) (*stream, error) {
	raw, err := files.OpenStream(s.System, host, s.Files[file].Entry)
	if err != nil {
		return nil, err
	}

	in := &stream{Reader: raw, file: raw, window: account.NewCharge()}
	if err := in.unwrap(s); err != nil {
		in.close()
		return nil, in.explain(err)
	}
	return in, nil
}

func (in *stream) unwrap(s *Settings) error {
	start := make([]byte, min(startSize, in.file.Size))
	if len(start) == 0 {
		return nil
	}
	if err := in.file.ReadAt(start, 0); err != nil {
		return err
	}

	if err := in.decompress(start); err != nil {
		return err
	}
	if in.isCompressed {
		buffered := bufio.NewReader(in.Reader)
		peeked, err := buffered.Peek(startSize)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		in.Reader, start = buffered, peeked
	}

	for magic, format := range foreignFormats {
		if bytes.HasPrefix(start, []byte(magic)) {
			return errs.UnreadableFile.New("The file %s is not text: it is %s.", in.file.Path, format)
		}
	}
	if encoding := s.encodingOf(start); encoding != nil {
		in.Reader = transform.NewReader(bufio.NewReaderSize(in.Reader, readSize), encoding.NewDecoder())
	} else if bytes.HasPrefix(start, []byte(utf8Mark)) {
		return in.skip(int64(len(utf8Mark)))
	}
	return nil
}

// decompress goes by the file's first bytes, whatever its name.
func (in *stream) decompress(start []byte) (err error) {
	buffered := func() *bufio.Reader { return bufio.NewReaderSize(in.file, int(min(readSize, startSize+in.file.Size))) }
	isSkippableFrame := start[0]>>4 == 5 && bytes.HasPrefix(start[1:], []byte("\x2a\x4d\x18"))

	switch {
	case bytes.HasPrefix(start, []byte("\x1f\x8b")):
		in.Reader, err = gzip.NewReader(buffered())
	case bytes.HasPrefix(start, []byte("\x28\xb5\x2f\xfd")), isSkippableFrame:
		in.zstd, err = files.NewZstdReader(buffered(), in.window.Set)
		in.Reader = in.zstd
	case bzip2Start.Match(start):
		in.Reader = bzip2.NewReader(buffered())
	default:
		return nil
	}
	in.isCompressed = true
	return err
}

func (in *stream) isPlain() bool { return in.Reader == io.Reader(in.file) }

func (in *stream) skip(count int64) error {
	if in.isPlain() {
		in.file.Skip(count)
		return nil
	}

	if _, err := io.CopyN(io.Discard, in, count); !errors.Is(err, io.EOF) {
		return in.explain(err)
	}
	return nil
}

// fill reads until the buffer is full or the text has ended. Unlike io.ReadFull, it tells that from a stream that has
// been cut short.
func (in *stream) fill(buffer []byte) (n int, hasEnded bool, err error) {
	for n < len(buffer) && err == nil {
		var more int
		more, err = in.Read(buffer[n:])
		n += more
	}

	if errors.Is(err, io.EOF) {
		return n, true, nil
	}
	return n, false, in.explain(err)
}

func (in *stream) explain(err error) error {
	if _, ours := errors.AsType[*errs.Error](err); ours || err == nil {
		return err
	}
	return errs.UnreadableFile.New("The file %s is damaged or cut short: %w.", in.file.Path, err)
}

func (in *stream) close() {
	if in.zstd != nil {
		in.zstd.Close()
		in.window.Close()
	}
	in.file.Close()
}

// Head returns the start of a file's text, and whether that is all of it. It has several whole lines, unless they are
// megabytes long. It is not repaired, so that places in it are places in the file's text.
func (s *Settings) Head(file int) (head []byte, isWhole bool, err error) {
	const firstSize, lastSize, enoughLines = 32 << 10, 8 << 20, 16

	in, err := s.open(source.Direct{}, file, s.OpenAccount())
	if err != nil {
		return nil, false, err
	}
	defer in.close()

	for size := firstSize; size <= lastSize; size *= 4 {
		had := len(head)
		head = append(head, make([]byte, size-had)...)

		n, hasEnded, err := in.fill(head[had:])
		if head = head[:had+n]; hasEnded || err != nil {
			return s.terminated(head), hasEnded, err
		}
		if CountLines(head) >= enoughLines {
			break
		}
	}
	return head, false, nil
}

// terminated makes the end of a file's text the end of a line. It may append a byte.
func (s *Settings) terminated(text []byte) []byte {
	if s.Detects {
		text = bytes.TrimRight(text, "\x1a\x00") // how some old programs end a file
	}
	if len(text) > 0 && !IsLineEnd(text[len(text)-1]) {
		return append(text, '\n')
	}
	return text
}
