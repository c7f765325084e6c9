package parquet

import (
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// These are the parts of parquet.thrift that the library's own structs will not do for: those cannot tell a missing
// null count or checksum from one of zero, and keep much for each column chunk that a reader never looks at.

type fileMetadata struct {
	Schema       thrift.Slice[schemaElement] `thrift:"2,required"`
	RowGroups    thrift.Slice[rowGroup]      `thrift:"4,required"`
	Properties   thrift.Slice[property]      `thrift:"5"`
	CreatedBy    string                      `thrift:"6"`
	ColumnOrders thrift.Slice[columnOrder]   `thrift:"7"`
	Encryption   marker                      `thrift:"8"`
}

// marker is a struct of which only the presence matters.
type marker = thrift.Null[struct{}]

type property struct {
	Key   string `thrift:"1"`
	Value string `thrift:"2"`
}

type columnOrder struct {
	TypeDefined marker `thrift:"1"`
	TotalFloats marker `thrift:"2"`
}

type schemaElement struct {
	Physical   thrift.Null[format.Type]   `thrift:"1"`
	Length     int32                      `thrift:"2"`
	Repetition format.FieldRepetitionType `thrift:"3"`
	Name       string                     `thrift:"4,required"`
	Children   int32                      `thrift:"5"`
	Converted  thrift.Null[int32]         `thrift:"6"`
	Scale      int32                      `thrift:"7"`
	Precision  int32                      `thrift:"8"`
	FieldID    thrift.Null[int32]         `thrift:"9"`
	Logical    format.LogicalType         `thrift:"10"`
}

type rowGroup struct {
	Chunks thrift.Slice[columnChunk] `thrift:"1,required"`
	Rows   int64                     `thrift:"3,required"`
}

type columnChunk struct {
	OtherFile         string        `thrift:"1"`
	Meta              chunkMetadata `thrift:"3"`
	OffsetIndexOffset int64         `thrift:"4"`
	OffsetIndexLength int32         `thrift:"5"`
	ColumnIndexOffset int64         `thrift:"6"`
	ColumnIndexLength int32         `thrift:"7"`
}

type chunkMetadata struct {
	Physical         format.Type                            `thrift:"1,required"`
	Encodings        thrift.Slice[format.Encoding]          `thrift:"2"`
	Codec            format.CompressionCodec                `thrift:"4,required"`
	Entries          int64                                  `thrift:"5,required"`
	InflatedSize     int64                                  `thrift:"6"`
	Size             int64                                  `thrift:"7,required"`
	DataOffset       int64                                  `thrift:"9,required"`
	DictionaryOffset int64                                  `thrift:"11"`
	Statistics       statistics                             `thrift:"12"`
	PageCounts       thrift.Slice[format.PageEncodingStats] `thrift:"13"`
	BloomOffset      int64                                  `thrift:"14"`
}

// start returns the offset of the chunk's first page. Writers give 0 for a page that is not there.
func (m *chunkMetadata) start() int64 {
	if m.DictionaryOffset > 0 && (m.DictionaryOffset < m.DataOffset || m.DataOffset == 0) {
		return m.DictionaryOffset
	}
	return m.DataOffset
}

type statistics struct {
	SignedMax []byte             `thrift:"1"`
	SignedMin []byte             `thrift:"2"`
	Nulls     thrift.Null[int64] `thrift:"3"`
	Distinct  int64              `thrift:"4"`
	Max       []byte             `thrift:"5"`
	Min       []byte             `thrift:"6"`
	NaNs      thrift.Null[int64] `thrift:"9"`
}

type columnIndex struct {
	NullPages thrift.Slice[bool]   `thrift:"1,required"`
	Mins      thrift.Slice[[]byte] `thrift:"2,required"`
	Maxes     thrift.Slice[[]byte] `thrift:"3,required"`
	Nulls     thrift.Slice[int64]  `thrift:"5"`
	NaNs      thrift.Slice[int64]  `thrift:"8"`
}

type pageHeader struct {
	Type       format.PageType               `thrift:"1,required"`
	Size       int32                         `thrift:"2,required"`
	StoredSize int32                         `thrift:"3,required"`
	Checksum   thrift.Null[int32]            `thrift:"4"`
	V1         thrift.Null[dataHeaderV1]     `thrift:"5"`
	Dictionary thrift.Null[dictionaryHeader] `thrift:"7"`
	V2         thrift.Null[dataHeaderV2]     `thrift:"8"`
}

type dataHeaderV1 struct {
	Entries            int32           `thrift:"1,required"`
	Encoding           format.Encoding `thrift:"2,required"`
	DefinitionEncoding format.Encoding `thrift:"3,required"`
	RepetitionEncoding format.Encoding `thrift:"4,required"`
}

type dictionaryHeader struct {
	Values   int32           `thrift:"1,required"`
	Encoding format.Encoding `thrift:"2,required"`
}

type dataHeaderV2 struct {
	Entries        int32             `thrift:"1,required"`
	Encoding       format.Encoding   `thrift:"4,required"`
	DefinitionSize int32             `thrift:"5,required"`
	RepetitionSize int32             `thrift:"6,required"`
	IsCompressed   thrift.Null[bool] `thrift:"7"`
}
