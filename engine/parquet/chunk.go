package parquet

import (
	"errors"
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"fuseline/engine/kernel"
	"fuseline/engine/snappy"
	"fuseline/engine/vector"
)

// chunkReader decodes one column chunk a page at a time. Its user reads the levels, and tells it how many values
// to take.
type chunkReader struct {
	leaf       *leaf
	conversion *conversion // nil if only the levels are wanted
	pages      pageReader

	tile lease // what the current tile views
	kept lease // what the dictionary views

	// The current page.
	left                     int // entries
	inflated                 []byte
	repetitions, definitions hybrid
	codes                    hybrid
	values                   decoder // nil if the page has codes

	// The dictionary, in the kind of its type and as tiles get it. Both are nil until a page needs them.
	dict, narrowDict *vector.Vector

	// The values taken for the current tile are those in out and then those that pending has the codes of.
	out     *vector.Vector
	pending []int32

	mostEntries int // in any tile of a nested column
}

func newChunkReader(in *input, chunk *chunkMetadata, l *leaf, c *conversion) *chunkReader {
	r := &chunkReader{leaf: l, conversion: c, tile: lease{meter: in.meter}}
	r.pages = pageReader{in: in, chunk: chunk, position: chunk.start(), unread: chunk.Entries, spent: &r.tile}
	if c != nil {
		r.out = vector.New(c.typ)
	}
	return r
}

// startTile drops the values that have been taken.
func (r *chunkReader) startTile() {
	r.tile.release()
	r.pending = r.pending[:0]
	if r.out != nil {
		r.out.Reset(0)
	}
}

// available returns how many of n entries the current page has, after moving to the next if it has none.
func (r *chunkReader) available(n int) (int, error) {
	if r.left == 0 {
		if err := r.pages.next(); err != nil {
			return 0, err
		}
		if err := r.openPage(); err != nil {
			return 0, err
		}
	}
	return min(n, r.left), nil
}

// skipPages passes over as many of n entries as it can without decoding, and returns how many more of them the page
// that it stops in starts with.
func (r *chunkReader) skipPages(n int64) (int, error) {
	for n >= int64(r.left) {
		if n, r.left = n-int64(r.left), 0; n == 0 {
			return 0, nil
		}

		r.startTile()
		if err := r.pages.next(); err != nil {
			return 0, err
		}
		if r.left = r.pages.current.entries(); n < int64(r.left) {
			return int(n), r.openPage()
		}
	}
	return int(n), nil
}

func (r *chunkReader) openPage() error {
	p := &r.pages.current
	r.tile.adopt(r.inflated)
	r.inflated, r.values, r.left = nil, nil, p.entries()

	coded := isCoded(p.encoding())
	if coded && r.conversion != nil {
		if err := r.loadDictionary(); err != nil {
			return err
		}
	}

	data, err := r.pages.stored(p)
	switch {
	case err != nil:
		return err
	case p.Type == format.DataPageV2:
		data, err = r.openLevelsV2(p, data)
	default:
		data, err = r.openLevelsV1(p, data)
	}

	switch {
	case err != nil, r.conversion == nil:
	case !coded:
		r.values, err = newDecoder(r.leaf, p.encoding(), data)
	case len(data) == 0:
		r.codes = hybrid{}
	case data[0] > 32:
		err = fmt.Errorf("a page has dictionary codes of %d bits", data[0])
	default:
		r.codes = hybrid{data: data[1:], width: int(data[0])}
	}
	return err
}

// openLevelsV1 returns the values of a page in which everything is compressed.
func (r *chunkReader) openLevelsV1(p *page, stored []byte) ([]byte, error) {
	data, err := r.inflate(stored, int(p.Size))
	if err != nil {
		return nil, err
	}

	header := &p.V1.V
	if r.repetitions, data, err = cutLevels(data, header.RepetitionEncoding, r.leaf.maxRepetition, r.left); err != nil {
		return nil, err
	}
	r.definitions, data, err = cutLevels(data, header.DefinitionEncoding, r.leaf.maxDefinition, r.left)
	return data, err
}

// openLevelsV2 returns the values of a page whose levels are not compressed.
func (r *chunkReader) openLevelsV2(p *page, stored []byte) ([]byte, error) {
	header := &p.V2.V
	middle, end := int(header.RepetitionSize), int(header.RepetitionSize)+int(header.DefinitionSize)
	if middle < 0 || end < middle || end > len(stored) || end > int(p.Size) {
		return nil, errShortPage
	}

	r.repetitions = hybrid{data: stored[:middle], width: levelWidth(r.leaf.maxRepetition)}
	r.definitions = hybrid{data: stored[middle:end], width: levelWidth(r.leaf.maxDefinition)}
	if header.IsCompressed.Valid && !header.IsCompressed.V || r.conversion == nil {
		return stored[end:], nil
	}
	return r.inflate(stored[end:], int(p.Size)-end)
}

// inflate returns the contents of the current page, which are a view of the file's bytes if they can be.
func (r *chunkReader) inflate(stored []byte, size int) (_ []byte, err error) {
	switch r.pages.chunk.Codec {
	case format.Uncompressed:
		return stored, nil
	case format.Snappy:
		if data := snappy.Literal(stored); data != nil && len(data) == size {
			return data, nil
		}
	}

	r.inflated, err = r.pages.inflate(stored, size, r.pages.current.encoding())
	return r.inflated, err
}

// take adds the next n values of the page to those of the tile.
func (r *chunkReader) take(n int) error {
	switch {
	case n == 0 || r.conversion == nil:
		return nil
	case r.values == nil:
		start := len(r.pending)
		r.pending = slices.Grow(r.pending, n)[:start+n]
		return r.readCodes(r.pending[start:])
	}

	values, err := r.values.next(n, &r.tile)
	if err != nil {
		return err
	}
	r.lookUpPending()
	return r.conversion.append(r.out, values)
}

var errCode = errors.New("a code is not in the dictionary")

func (r *chunkReader) readCodes(codes []int32) error {
	if err := r.codes.read(codes); err != nil {
		return err
	}
	if r.dict.Len < 1<<r.codes.width && !kernel.Within(codes, 0, int32(r.dict.Len-1)) {
		return errCode
	}
	return nil
}

func (r *chunkReader) lookUpPending() {
	if len(r.pending) > 0 {
		layouts[r.out.Kind].lookUp(r.out, r.dict, r.pending)
		r.pending = r.pending[:0]
	}
}

// drop passes over the next n values of the page, which are at most a tile's worth.
func (r *chunkReader) drop(n int) (err error) {
	switch {
	case n == 0 || r.conversion == nil:
	case r.values == nil:
		err = r.codes.skip(n)
	default:
		_, err = r.values.next(n, &r.tile)
	}
	return err
}

// size returns the memory of the buffers that the reader has from the pools, and of the elements of its lists.
func (r *chunkReader) size() int {
	return r.tile.size() + r.kept.size() + cap(r.inflated) + cap(r.pages.window.data) + r.mostEntries*entryBytes
}

func (r *chunkReader) close() {
	r.tile.adopt(r.inflated)
	r.tile.adopt(r.pages.window.data)
	r.inflated, r.pages.window = nil, window{}
	r.tile.release()
	r.kept.release()
}
