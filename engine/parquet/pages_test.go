package parquet

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/stretchr/testify/require"
)

// pageSeeds has a column of one leaf for each decoder and conversion, and the encodings to write it in.
var pageSeeds = []struct {
	column    string
	encodings []format.Encoding
}{
	{"boolean", []format.Encoding{format.RLE}},
	{"tinyint", nil},
	{"int", []format.Encoding{format.DeltaBinaryPacked, format.ByteStreamSplit}},
	{"bigint", []format.Encoding{format.DeltaBinaryPacked, format.ByteStreamSplit}},
	{"float", []format.Encoding{format.ByteStreamSplit}},
	{"date", nil},
	{"timestamp", nil},
	{"decimal(9,2)", nil},
	{"decimal(38,10)", []format.Encoding{format.ByteStreamSplit}},
	{"string", []format.Encoding{format.DeltaByteArray, format.DeltaLengthByteArray}},
	{"array<array<string>>", []format.Encoding{format.DeltaByteArray}},
	{"array<struct<x:boolean>>", nil},
	{"struct<x:struct<y:int>>", []format.Encoding{format.DeltaBinaryPacked}},
}

// loosePage is a data page and its dictionary, with only what their headers cannot work out.
type loosePage struct {
	encoding, levels uint8 // levels is their encoding, or 0 for a page of version 2
	rows             uint16
	entries          int32
	repetitionSize   uint8
	definitionSize   uint8
	data             []byte
	values           uint16
	dictionary       []byte
}

// FuzzPage puts a page in a file that is otherwise sound and not compressed, so that every change reaches a decoder.
func FuzzPage(f *testing.F) {
	const rows = 150

	r := rand.New(rand.NewPCG(1, 2))
	schemas := make([]thrift.Slice[schemaElement], len(pageSeeds))
	for i, seed := range pageSeeds {
		fields, err := parseFields("c " + seed.column)
		require.NoError(f, err)

		for _, encoding := range append(seed.encodings, format.Plain, format.RLEDictionary) {
			for _, version := range []pq.DataPageVersion{pq.DataPageV1, pq.DataPageV2} {
				g := generator{r, pick(r, 0, 0.2), pick(r, 3, 9)}
				s := sample{schema: "c " + seed.column, settings: []pq.WriterProperty{pq.WithDataPageVersion(version)}}
				s.columns = [][]any{generate(rows, func(int) any { return g.value(fields[0].Type) })}
				if encoding != format.RLEDictionary {
					s.settings = append(s.settings, pq.WithDictionaryDefault(false), pq.WithEncoding(pq.Encoding(encoding)))
				}

				var p loosePage
				schemas[i], p = takeApart(f, s.bytes(f))
				table, err := openIn(&memorySystem{files: map[string][]byte{"m://f": p.file(f, schemas[i])}}, []string{"m://f"}, nil)
				require.NoError(f, err)
				require.Equal(f, slices.Repeat(s.columns[0], 2), mustRead(f, table)[0])

				f.Add(uint8(i), p.encoding, p.levels, p.rows, uint16(p.entries), p.repetitionSize, p.definitionSize, p.data, p.values, p.dictionary)
			}
		}
	}

	f.Fuzz(func(t *testing.T, column, encoding, levels uint8, rows, entries uint16, repetitionSize, definitionSize uint8,
		data []byte, values uint16, dictionary []byte,
	) {
		p := loosePage{encoding % 11, levels % 5, rows, int32(entries), repetitionSize, definitionSize, data, values, dictionary}
		checkSurvives(t, p.file(t, schemas[int(column)%len(schemas)]))
	})
}

// takeApart returns the schema and the page of a file that has one.
func takeApart(t testing.TB, contents []byte) (thrift.Slice[schemaElement], loosePage) {
	var metadata fileMetadata
	end := len(contents) - trailerSize
	_, err := new(thriftReader).decode(contents[end-int(binary.LittleEndian.Uint32(contents[end:])):], &metadata)
	require.NoError(t, err)

	p := loosePage{rows: uint16(metadata.RowGroups[0].Rows)}
	for rest := contents[len(magic):]; ; {
		var next page
		size, err := new(thriftReader).decode(rest, &next.pageHeader)
		require.NoError(t, err)
		p.data, rest = rest[size:][:next.StoredSize], rest[size+int(next.StoredSize):]

		if next.isData() {
			p.encoding, p.levels, p.entries = uint8(next.encoding()), uint8(next.V1.V.DefinitionEncoding), int32(next.entries())
			p.repetitionSize, p.definitionSize = uint8(next.V2.V.RepetitionSize), uint8(next.V2.V.DefinitionSize)
			return metadata.Schema, p
		}
		p.values, p.dictionary = uint16(next.Dictionary.V.Values), p.data
	}
}

// file returns a file that has the page twice.
func (p loosePage) file(t testing.TB, schema thrift.Slice[schemaElement]) []byte {
	marshal := func(value any) []byte {
		encoded, err := thrift.Marshal(&compact, value)
		require.NoError(t, err)
		return encoded
	}
	withHeader := func(header pageHeader, data []byte) []byte {
		header.Size, header.StoredSize = int32(len(data)), int32(len(data))
		return append(marshal(&header), data...)
	}

	entries, encoding, levels := p.entries, format.Encoding(p.encoding), format.Encoding(p.levels)
	header := pageHeader{Type: format.DataPage, V1: thrift.New(dataHeaderV1{entries, encoding, levels, levels})}
	if p.levels == 0 {
		header = pageHeader{Type: format.DataPageV2, V2: thrift.New(dataHeaderV2{
			Entries: entries, Encoding: encoding, DefinitionSize: int32(p.definitionSize), RepetitionSize: int32(p.repetitionSize),
		})}
	}
	dictionary := pageHeader{Type: format.DictionaryPage, Dictionary: thrift.New(dictionaryHeader{Values: int32(p.values)})}
	pages := slices.Concat(withHeader(dictionary, p.dictionary), slices.Repeat(withHeader(header, p.data), 2))

	chunk := columnChunk{Meta: chunkMetadata{
		Physical: schema[len(schema)-1].Physical.V, Entries: 2 * int64(entries), Size: int64(len(pages)), DataOffset: int64(len(magic)),
	}}
	footer := marshal(&fileMetadata{Schema: schema, RowGroups: []rowGroup{{[]columnChunk{chunk}, 2 * int64(p.rows)}}})
	return slices.Insert(withFooter(footer), len(magic), pages...)
}
