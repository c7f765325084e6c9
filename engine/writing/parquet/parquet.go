// Package parquet turns rows into the bytes of Parquet files. It has the words of the package that reads them, and
// those of the package above it: a piece is some rows, packed, and a block here is a row group.
//
// A piece holds a section for each leaf: its levels and its plain values. Encoding a row group takes each leaf through
// all the pieces, so the choice of a dictionary is made with the whole chunk in view.
//
// The pages are made here because a library's writer takes rows in order, on one goroutine, in memory that no budget
// counts. Thrift, the run-length encoding and the codecs are the libraries'.
package parquet

import (
	"encoding/binary"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"fuseline/engine/types"
)

const magic = "PAR1"

var compact thrift.CompactProtocol

// Format is how to write files of one schema. It never changes.
type Format struct {
	schema
	codec      codec
	properties []format.KeyValue
}

// New returns the format for the given columns. compression is a codec's name in lower case, or empty for Snappy.
func New(fields []types.Field, compression string) (*Format, error) {
	f := &Format{}

	var err error
	if f.codec, err = findCodec(compression); err != nil {
		return nil, err
	}
	if err := f.schema.build(fields); err != nil {
		return nil, err
	}

	f.properties = []format.KeyValue{
		// Spark takes this as the promise that old dates are in the proleptic calendar.
		{Key: "org.apache.spark.version", Value: "4.1.0"},
		{Key: "org.apache.spark.sql.parquet.row.metadata", Value: sparkSchema(fields)},
	}
	return f, nil
}

// Extension returns how the names of files end.
func (f *Format) Extension() string { return f.codec.extension + ".parquet" }

// Header returns the bytes before a file's first block.
func (f *Format) Header() []byte { return []byte(magic) }

// Footer returns the bytes after a file's last block, given what Encode said of each block. It uses the notes up.
func (f *Format) Footer(notes []any) ([]byte, error) {
	metadata := format.FileMetaData{
		Version: 1, Schema: f.elements, KeyValueMetadata: f.properties, CreatedBy: "fuseline version 0.1.0",
		ColumnOrders: slices.Repeat([]format.ColumnOrder{{Value: &format.TypeDefinedOrder{}}}, len(f.leaves)),
		RowGroups:    []format.RowGroup{},
	}

	offset := int64(len(magic))
	for i, note := range notes {
		group := note.(*format.RowGroup)
		group.Ordinal = int16(i)
		place(group, offset)

		offset += group.TotalCompressedSize
		metadata.NumRows += group.NumRows
		metadata.RowGroups = append(metadata.RowGroups, *group)
	}

	footer, err := thrift.Marshal(&compact, &metadata)
	return append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), magic...), err
}

// place turns offsets in a row group into offsets in the file.
func place(group *format.RowGroup, offset int64) {
	group.FileOffset = offset
	for i := range group.Columns {
		chunk := &group.Columns[i].MetaData
		if slices.Contains(chunk.Encoding, format.RLEDictionary) {
			chunk.DictionaryPageOffset += offset
		}
		chunk.DataPageOffset += offset
	}
}
