package parquet

import (
	"errors"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

// maxThriftDepth is several times the nesting of Parquet's metadata.
const maxThriftDepth = 32

var (
	compact        thrift.CompactProtocol
	errThriftShape = errors.New("it has a shape that Parquet's metadata never has")
)

// thriftReader decodes metadata. It stands between the library's decoder and the bytes, because the decoder allocates
// whatever a list claims and recurses as deep as the input nests.
type thriftReader struct {
	thrift.BytesReader

	decoder *thrift.Decoder
	size    int
	open    []int32 // for each level of nesting, how many structs have yet to end
}

// decode fills a zero struct from the start of data, and returns the bytes that it took. Strings and byte slices in
// the struct are views of data.
func (r *thriftReader) decode(data []byte, into any) (int, error) {
	if r.decoder == nil {
		r.BytesReader = compact.NewReaderFromBytes(nil)
		r.decoder = thrift.NewDecoder(r)
	}

	r.ResetBytes(data)
	r.size, r.open = len(data), append(r.open[:0], 1)
	err := r.decoder.Decode(into)
	return r.BytesRead(), err
}

func (r *thriftReader) ReadField() (thrift.Field, error) {
	field, err := r.BytesReader.ReadField()
	switch {
	case err != nil:
	case field.Type == thrift.STRUCT:
		err = r.enter(1)
	case field.Type == thrift.MAP, field.Type == thrift.SET, len(r.open) == 0:
		err = errThriftShape
	case field.Type == thrift.STOP:
		last := len(r.open) - 1
		if r.open[last]--; r.open[last] == 0 {
			r.open = r.open[:last]
		}
	}
	return field, err
}

func (r *thriftReader) ReadList() (thrift.List, error) {
	const smallestStruct = 3

	list, err := r.BytesReader.ReadList()
	left := r.size - r.BytesRead()
	switch {
	case err != nil, list.Size == 0:
	case list.Type == thrift.LIST, list.Type == thrift.SET, list.Type == thrift.MAP:
		err = errThriftShape
	case int(list.Size) > left, list.Type == thrift.STRUCT && int(list.Size) > left/smallestStruct+1:
		err = io.ErrUnexpectedEOF
	case list.Type == thrift.STRUCT:
		err = r.enter(list.Size)
	}
	return list, err
}

// Discard lets the decoder pass over a string without a copy.
func (r *thriftReader) Discard(n int) (int, error) {
	return r.BytesReader.(interface{ Discard(int) (int, error) }).Discard(n)
}

func (r *thriftReader) enter(structs int32) error {
	if r.open = append(r.open, structs); len(r.open) > maxThriftDepth {
		return errThriftShape
	}
	return nil
}
