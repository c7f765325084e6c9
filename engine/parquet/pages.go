package parquet

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/parquet-go/parquet-go/format"
)

// headerGuess is room for nearly any page header. Only statistics of long strings make one larger.
const headerGuess = 2 << 10

// page is a page that has been found, but maybe not read.
type page struct {
	pageHeader

	offset int64 // of what follows the header
}

func (p *page) isData() bool {
	return p.Type == format.DataPage && p.V1.Valid || p.Type == format.DataPageV2 && p.V2.Valid
}

// entries returns the number of levels in a data page, which is the number of values if NULLs are counted.
func (p *page) entries() int {
	if p.Type == format.DataPageV2 {
		return int(p.V2.V.Entries)
	}
	return int(p.V1.V.Entries)
}

func (p *page) encoding() format.Encoding {
	if p.Type == format.DataPageV2 {
		return p.V2.V.Encoding
	}
	return p.V1.V.Encoding
}

func isCoded(encoding format.Encoding) bool {
	return encoding == plainDictionary || encoding == format.RLEDictionary
}

// pageReader walks the pages of one chunk. Walking reads only their headers.
type pageReader struct {
	in    *input
	chunk *chunkMetadata

	position int64 // of the next header
	unread   int64 // entries in the pages from there on

	current    page
	dictionary page // its offset is 0 until it has been passed

	window window
	spent  *lease // takes the windows that have been left, since the tile may still view them
}

// next moves to the next data page that has entries.
func (r *pageReader) next() error {
	if r.unread == 0 {
		return errors.New("it has fewer rows than its row group")
	}

	for p := &r.current; ; {
		if err := r.readHeader(); err != nil {
			return err
		}

		switch {
		case p.Type == format.IndexPage:
		case p.Type == format.DictionaryPage && p.Dictionary.Valid && r.dictionary.offset == 0:
			r.dictionary = *p
		case !p.isData():
			return errors.New("a page is not of a kind that belongs there")
		case p.entries() < 0 || int64(p.entries()) > r.unread:
			return fmt.Errorf("a page claims %d values where %d are left", p.entries(), r.unread)
		case p.entries() > 0:
			r.unread -= int64(p.entries())
			return nil
		}
	}
}

// findDictionary looks at the first page, before any other, and returns the size of the dictionary, or 0 if the page
// is not one.
func (r *pageReader) findDictionary() (int64, error) {
	start := r.position
	if err := r.readHeader(); err != nil {
		return 0, err
	}

	if p := r.current; p.Type == format.DictionaryPage && p.Dictionary.Valid {
		r.dictionary = p
	} else {
		r.position = start
	}
	return int64(r.dictionary.Dictionary.V.Values), nil
}

func (r *pageReader) readHeader() error {
	p := &r.current
	for atLeast := 1; ; {
		data, err := r.view(r.position, atLeast, max(4*atLeast, headerGuess))
		if err != nil {
			return err
		}

		*p = page{}
		size, err := r.in.thrift.decode(data, &p.pageHeader)
		isShort := errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF)
		switch {
		case isShort && r.position+int64(len(data)) < r.in.end:
			atLeast = len(data) + 1
			continue
		case err != nil:
			return fmt.Errorf("the header of a page is damaged: %w", err)
		case p.Size < 0 || p.StoredSize < 0:
			return errors.New("a page has a negative size")
		}

		p.offset = r.position + int64(size)
		r.position = p.offset + int64(p.StoredSize)
		return nil
	}
}

// view returns at least n bytes from an offset on. If it has to read, it reads as many as wanted while it is at it.
func (r *pageReader) view(offset int64, n, wanted int) ([]byte, error) {
	if data := r.window.from(offset, n); data != nil {
		return data, nil
	}
	for _, w := range r.in.prefetched {
		if data := w.from(offset, n); data != nil {
			return data, nil
		}
	}

	// Early writers left the dictionary's header out of a chunk's size, so that size limits only the reading ahead.
	end := min(r.chunk.start()+r.chunk.Size+headerGuess, r.in.end)
	data, err := r.in.read(offset, max(n, int(min(int64(wanted), end-offset))))
	if err != nil {
		return nil, err
	}

	r.spent.adopt(r.window.data)
	r.window = window{offset, data}
	return data, nil
}

// stored returns a page as the file has it, good until the reader moves on and the spent lease is released.
func (r *pageReader) stored(p *page) ([]byte, error) {
	size := int(p.StoredSize)
	data, err := r.view(p.offset, size, max(size+headerGuess, r.in.windowSize()))
	if err != nil {
		return nil, err
	}

	if p.Checksum.Valid && crc32.ChecksumIEEE(data[:size]) != uint32(p.Checksum.V) {
		return nil, fmt.Errorf("the page at byte %d does not match its CRC checksum", p.offset)
	}
	return data[:size], nil
}

// inflate decompresses part of a page into a buffer of the pool.
func (r *pageReader) inflate(stored []byte, size int, encoding format.Encoding) ([]byte, error) {
	if size == 0 {
		return bytePool.get(0), nil
	}

	physical := r.chunk.Physical
	words := encoding == format.Plain &&
		(physical == format.Int64 || physical == format.Double || physical == format.FixedLenByteArray)
	data, err := decompress(r.chunk.Codec, stored, size, words, r.in.meter)
	if err != nil {
		return nil, fmt.Errorf("a page cannot be decompressed as %v: %w", r.chunk.Codec, err)
	}
	return data, nil
}
