package parquet

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// A page ends with the section that takes it to either of these. It is the least that a reader can skip.
const (
	pageEntries = 20_000
	pageBytes   = 1 << 20
)

// Encoder packs pieces and encodes row groups. It serves one goroutine at a time.
type Encoder struct {
	*Format
	stopped    func() error
	compress   compressor
	shredder   shredder
	dictionary dictionary

	out   []byte                 // the row group so far
	chunk *format.ColumnMetaData // the one that is being added to it

	sections                      []section
	page, levels, runs, compacted []byte
}

// NewEncoder returns an encoder, which gives up a row group once stopped returns an error.
func (f *Format) NewEncoder(stopped func() error) *Encoder {
	return &Encoder{Format: f, stopped: stopped, compress: f.codec.open()}
}

// Encode returns the row group of some pieces, in the memory of out where it fits, and a note of it for Footer.
func (e *Encoder) Encode(out []byte, pieces [][]byte, rows int) (block []byte, note any, err error) {
	group := &format.RowGroup{NumRows: int64(rows), Columns: make([]format.ColumnChunk, len(e.leaves))}
	e.out, pieces = out[:0], slices.Clone(pieces)

	for i, l := range e.leaves {
		e.sections = e.sections[:0]
		for p := range pieces {
			e.sections = append(e.sections, nextSection(&pieces[p], l))
		}

		e.chunk = &group.Columns[i].MetaData
		if err := e.addChunk(l); err != nil {
			return nil, nil, err
		}
		group.TotalByteSize += e.chunk.TotalUncompressedSize
	}

	// These are views of the pieces, which are about to be freed.
	clear(e.sections)
	clear(e.dictionary.values[:cap(e.dictionary.values)])

	group.TotalCompressedSize = int64(len(e.out))
	return e.out, group, nil
}

func (e *Encoder) addChunk(l *leaf) error {
	chunk, encoding := e.chunk, format.Plain
	*chunk = format.ColumnMetaData{
		Type: l.physical, PathInSchema: l.names, Codec: e.codec.id, Encoding: []format.Encoding{format.RLE, format.Plain},
	}

	var values [][]byte
	for _, s := range e.sections {
		chunk.NumValues += int64(s.entries)
		chunk.Statistics.NullCount += int64(s.entries - s.count)
		values = append(values, s.values)
	}

	if l.physical != format.Boolean && e.dictionary.build(e.sections, l.width) {
		encoding, values = format.RLEDictionary, [][]byte{e.dictionary.plain}
		chunk.Encoding, chunk.DictionaryPageOffset = append(chunk.Encoding, encoding), int64(len(e.out))

		header := dictionaryHeader{Values: int32(len(e.dictionary.values))}
		if err := e.addPage(pageHeader{Type: format.DictionaryPage, Dictionary: some(header)}, e.dictionary.plain); err != nil {
			return err
		}
		chunk.EncodingStats = []format.PageEncodingStats{{PageType: format.DictionaryPage, Count: 1}}
	}
	chunk.Statistics.MinValue, chunk.Statistics.MaxValue = bounds(l, values)

	chunk.DataPageOffset = int64(len(e.out))
	return e.addDataPages(l, encoding)
}

func (e *Encoder) addDataPages(l *leaf, encoding format.Encoding) (err error) {
	pages := format.PageEncodingStats{PageType: format.DataPage, Encoding: encoding}

	for rest, codes := e.sections, e.dictionary.codes; len(rest) > 0; pages.Count++ {
		var taken, entries, count, size int
		for ; taken < len(rest) && entries < pageEntries && size < pageBytes; taken++ {
			entries, count, size = entries+rest[taken].entries, count+rest[taken].count, size+len(rest[taken].values)
		}
		sections := rest[:taken]
		rest = rest[taken:]

		if err := e.startPage(l, sections); err != nil {
			return err
		}
		if encoding == format.Plain {
			e.appendPlain(l, sections)
		} else {
			if e.runs, err = new(rle.DictionaryEncoding).EncodeInt32(e.runs, codes[:count]); err != nil {
				return err
			}
			e.page, codes = append(e.page, e.runs...), codes[count:]
		}

		header := dataHeader{int32(entries), encoding, format.RLE, format.RLE}
		if err := e.addPage(pageHeader{Type: format.DataPage, Data: some(header)}, e.page); err != nil {
			return err
		}
	}

	e.chunk.EncodingStats = append(e.chunk.EncodingStats, pages)
	return nil
}

// startPage begins a page with the levels of some sections.
func (e *Encoder) startPage(l *leaf, sections []section) error {
	e.page = e.page[:0]

	if l.maxRepetition > 0 {
		for _, s := range sections {
			e.levels = append(e.levels, s.repetitions...)
		}
		if err := e.flushLevels(l.maxRepetition); err != nil {
			return err
		}
	}

	for _, s := range sections {
		e.levels = append(e.levels, s.definitions...)
		for range s.entries - len(s.definitions) {
			e.levels = append(e.levels, byte(l.maxDefinition))
		}
	}
	return e.flushLevels(l.maxDefinition)
}

func (e *Encoder) flushLevels(highest int) (err error) {
	encoding := rle.Encoding{BitWidth: bits.Len(uint(highest))}
	e.runs, err = encoding.EncodeLevels(e.runs, e.levels)

	e.page, e.levels = append(binary.LittleEndian.AppendUint32(e.page, uint32(len(e.runs))), e.runs...), e.levels[:0]
	return err
}

func (e *Encoder) appendPlain(l *leaf, sections []section) {
	bit := 0
	for _, s := range sections {
		if l.physical != format.Boolean {
			e.page = append(e.page, s.values...)
			continue
		}

		for _, value := range s.values {
			if bit == 0 {
				e.page = append(e.page, 0)
			}
			e.page[len(e.page)-1] |= min(value, 1) << bit
			bit = (bit + 1) % 8
		}
	}
}

// The library's own header of a data page always claims that the page has no NULLs.
type (
	pageHeader struct {
		Type       format.PageType               `thrift:"1,required"`
		Size       int32                         `thrift:"2,required"`
		StoredSize int32                         `thrift:"3,required"`
		Data       thrift.Null[dataHeader]       `thrift:"5,optional"`
		Dictionary thrift.Null[dictionaryHeader] `thrift:"7,optional"`
	}

	dataHeader struct {
		Entries            int32           `thrift:"1,required"`
		Encoding           format.Encoding `thrift:"2,required"`
		DefinitionEncoding format.Encoding `thrift:"3,required"`
		RepetitionEncoding format.Encoding `thrift:"4,required"`
	}

	dictionaryHeader struct {
		Values   int32           `thrift:"1,required"`
		Encoding format.Encoding `thrift:"2,required"`
	}
)

func (e *Encoder) addPage(header pageHeader, page []byte) (err error) {
	if err := e.stopped(); err != nil {
		return err
	}
	if e.compacted, err = e.compress(e.compacted, page); err != nil {
		return err
	}

	header.Size, header.StoredSize = int32(len(page)), int32(len(e.compacted))
	encoded, err := thrift.Marshal(&compact, &header)
	e.out = append(append(e.out, encoded...), e.compacted...)

	e.chunk.TotalUncompressedSize += int64(len(encoded) + len(page))
	e.chunk.TotalCompressedSize += int64(len(encoded) + len(e.compacted))
	return err
}
