package main

// #include "bridge.h"
import "C"

import (
	"fmt"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/cdata"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"fuseline/engine/arrowio"
	"fuseline/engine/errs"
	"fuseline/engine/types"
)

const (
	maxTypeDepth = 1000    // which also ends a schema that contains itself
	maxLength    = 1 << 40 // so that no size overflows
)

// importType consumes a schema.
func importType(schema *C.struct_ArrowSchema) (arrow.DataType, error) {
	if schema == nil {
		return nil, need(schema, "ArrowSchema")
	}
	defer C.release_schema(schema)

	if err := checkSchema(schema, 0); err != nil {
		return nil, err
	}
	field, err := cdata.ImportCArrowField((*cdata.CArrowSchema)(unsafe.Pointer(schema)))
	if err != nil {
		return nil, errs.InvalidArrow.New("An ArrowSchema cannot be read: %w.", err)
	}
	return field.Type, nil
}

func checkSchema(schema *C.struct_ArrowSchema, depth int) error {
	switch {
	case schema == nil:
		return errs.InvalidArrow.New("A child of an ArrowSchema is NULL.")
	case schema.release == nil:
		return errs.InvalidCall.New("An ArrowSchema has been released already, or was never filled.")
	case depth > maxTypeDepth:
		return errs.LimitExceeded.New("An ArrowSchema is nested more than %d levels deep.", maxTypeDepth)
	case schema.n_children < 0 || schema.n_children > maxLength || schema.n_children > 0 && schema.children == nil:
		return errs.InvalidArrow.New("An ArrowSchema claims %d children that it does not have.", schema.n_children)
	}

	for i := range int(schema.n_children) {
		if err := checkSchema(unsafe.Slice(schema.children, i+1)[i], depth+1); err != nil {
			return err
		}
	}
	if schema.dictionary != nil {
		return checkSchema(schema.dictionary, depth+1)
	}
	return nil
}

// importSchema consumes the schema of a batch.
func importSchema(schema *C.struct_ArrowSchema) (*arrow.StructType, error) {
	dataType, err := importType(schema)
	if err != nil {
		return nil, err
	}

	columns, ok := dataType.(*arrow.StructType)
	if !ok {
		return nil, errs.InvalidArrow.New("The schema of a batch must be a struct, but this one is %s.", dataType)
	}
	return columns, nil
}

// importArray consumes an array. anyThread says whether it may be released on one of Go's threads.
//
// This is not arrow-go's importer, which rejects arrays that are legal (an unknown count of NULLs without a bitmap, an
// empty array without offsets) and trusts some that are not. Mending those in place would corrupt the host's structs.
// What takes time in proportion to the rows is left to arrowio, which checks only the columns that are read.
func importArray(c *C.struct_ArrowArray, dataType arrow.DataType, anyThread bool) (imported arrow.Array, err error) {
	if c == nil {
		return nil, need(c, "ArrowArray")
	}
	if c.release == nil {
		return nil, errs.InvalidCall.New("An ArrowArray has been released already, or was never filled.")
	}

	c = C.move_array(c)
	loan := &arrayLoan{}
	loan.end = func() {
		giveBack(anyThread, func() {
			C.release_array(c)
			free(c)
		})
	}
	defer loan.drop()
	defer loan.dropParts()

	// arrow-go panics at what it finds wrong, and so does reading a bad address.
	defer func() {
		if cause := recover(); cause != nil {
			loan.abandon()
			err = errs.InvalidArrow.New("An ArrowArray of %s cannot be read: %v.", dataType, cause)
		}
	}()

	data, err := loan.data(c, dataType)
	if err != nil {
		return nil, err
	}
	return array.MakeFromData(data), nil
}

// importBatch consumes a batch.
func importBatch(c *C.struct_ArrowArray, columns *arrow.StructType) (arrow.RecordBatch, error) {
	imported, err := importArray(c, columns, false)
	if err != nil {
		return nil, err
	}
	defer imported.Release()

	rows := imported.(*array.Struct)
	if rows.NullN() > 0 {
		return nil, errs.InvalidArrow.New("A batch has rows that are NULL as a whole; only its columns may have NULLs.")
	}

	fields, arrays := columns.Fields(), make([]arrow.Array, columns.NumFields())
	for i := range arrays {
		arrays[i] = rows.Field(i)
		fields[i].Type = arrays[i].DataType()
	}
	return array.NewRecordBatch(arrow.NewSchema(fields, nil), arrays, int64(rows.Len())), nil
}

// arrayLoan is a host's array. It is held by each buffer that points into it, to which it is the allocator.
type arrayLoan struct {
	holders
	memory.Allocator // never asked for memory

	parts []interface{ Release() } // the importer's own references
}

func (l *arrayLoan) Free([]byte) { l.drop() }

func (l *arrayLoan) dropParts() {
	for _, part := range l.parts {
		part.Release()
	}
	l.parts = nil
}

// abandon leaves the importer as the only holder. A half-made array has references that nobody will release.
func (l *arrayLoan) abandon() {
	l.parts = nil
	l.others.Store(0)
}

// node is one ArrowArray of a tree that is being imported. It keeps the first fault that it meets.
type node struct {
	loan     *arrayLoan
	c        *C.struct_ArrowArray
	dataType arrow.DataType
	end      int // its offset and length together

	buffers  []*memory.Buffer
	children []arrow.ArrayData
	err      error
}

func (l *arrayLoan) data(c *C.struct_ArrowArray, dataType arrow.DataType) (*array.Data, error) {
	n := &node{loan: l, c: c, dataType: dataType}
	switch {
	case c == nil || c.release == nil:
		n.fail("is missing from its parent, or has been released")
	case c.length < 0 || c.offset < 0 || c.length > maxLength || c.offset > maxLength:
		n.fail("has length %d and offset %d", c.length, c.offset)
	case c.null_count < -1 || c.null_count > c.length:
		n.fail("has %d NULLs in %d rows", c.null_count, c.length)
	case c.n_buffers > 0 && c.buffers == nil, c.n_children > 0 && c.children == nil:
		n.fail("lacks its list of buffers or of children")
	}
	if n.err != nil {
		return nil, n.err
	}

	data := n.build()
	if n.err != nil {
		return nil, n.err
	}
	l.parts = append(l.parts, data)
	return data, nil
}

func (n *node) build() *array.Data {
	length, offset, nulls := int(n.c.length), int(n.c.offset), int(n.c.null_count)
	if length == 0 {
		offset = 0 // an empty array need not have buffers to skip anything in
	}
	n.end = offset + length

	if isOpaque(n.dataType) {
		return array.NewData(arrow.Null, length, []*memory.Buffer{nil}, nil, length, 0)
	}

	n.addParts()
	var dictionary *array.Data
	if t, ok := n.dataType.(*arrow.DictionaryType); ok && n.err == nil {
		dictionary, n.err = n.loan.data(n.c.dictionary, t.ValueType)
	}
	if n.err != nil {
		return nil
	}

	if n.buffers[0] == nil {
		nulls = 0
	} else if nulls < 0 {
		nulls = length - bitutil.CountSetBits(n.buffers[0].Bytes(), offset, length)
	}
	if dictionary != nil {
		return array.NewDataWithDictionary(n.dataType, length, n.buffers, nulls, offset, dictionary)
	}
	return array.NewData(n.dataType, length, n.buffers, n.children, nulls, offset)
}

// isOpaque reports whether nothing will read an array's buffers: it is void, or of a type that queries cannot use.
func isOpaque(dataType arrow.DataType) bool {
	switch dataType.(type) {
	case *arrow.NullType:
		return true
	case *arrow.StructType, arrow.ListLikeType, *arrow.DictionaryType, *arrow.RunEndEncodedType:
		return false
	default:
		return arrowio.TypeOf(dataType).ID == types.UnsupportedID
	}
}

func (n *node) addParts() {
	switch t := n.dataType.(type) {
	case *arrow.RunEndEncodedType:
		if n.expect(0, 2) && !t.ValidRunEndsType(t.RunEnds()) {
			n.fail("has run ends that are not integers of 16, 32 or 64 bits")
		}
		n.buffers = []*memory.Buffer{nil}
		n.addChild(t.RunEnds(), 0)
		n.addChild(t.Encoded(), 0)
	case *arrow.StructType:
		n.addBuffers(t.NumFields())
		for i := range t.NumFields() {
			n.addChild(t.Field(i).Type, n.end)
		}
	case *arrow.FixedSizeListType:
		n.addBuffers(1)
		n.addChild(t.Elem(), n.end*int(t.Len()))
	case *arrow.ListViewType, *arrow.LargeListViewType:
		size := n.end * t.Layout().Buffers[1].ByteWidth
		n.addBuffers(1, size, size)
		n.addChild(t.(arrow.ListLikeType).Elem(), 0)
	case arrow.ListLikeType:
		n.addBuffers(1, n.offsetsSize())
		n.addChild(t.Elem(), 0)
	case *arrow.StringViewType, *arrow.BinaryViewType:
		n.addViews()
	case arrow.BinaryDataType:
		n.addStrings()
	case arrow.FixedWidthDataType:
		n.addBuffers(0, (n.end*t.BitWidth()+7)/8)
	}
}

func (n *node) fail(format string, args ...any) {
	if n.err == nil {
		n.err = errs.InvalidArrow.New("An ArrowArray of %s %s.", n.dataType, fmt.Sprintf(format, args...))
	}
}

func (n *node) expect(buffers, children int) bool {
	if int(n.c.n_buffers) != buffers || int(n.c.n_children) != children {
		n.fail("has %d buffers and %d children, where that type has %d and %d",
			n.c.n_buffers, n.c.n_children, buffers, children)
	}
	return n.err == nil
}

// addBuffers checks the counts of buffers and children, and adds the bitmap and then buffers of the given sizes.
func (n *node) addBuffers(children int, sizes ...int) {
	if !n.expect(1+len(sizes), children) {
		return
	}

	n.addBitmap()
	for _, size := range sizes {
		n.addBuffer(size)
	}
}

func (n *node) addBitmap() {
	if n.c.null_count == 0 || n.c.null_count == -1 && !n.hasBuffer(0) {
		n.buffers = append(n.buffers, nil)
	} else {
		n.addBuffer((n.end + 7) / 8)
	}
}

func (n *node) addBuffer(size int) {
	var buffer *memory.Buffer
	if bytes := n.bytes(len(n.buffers), size); bytes != nil {
		n.loan.hold()
		buffer = memory.NewBufferWithAllocator(bytes, n.loan)
		n.loan.parts = append(n.loan.parts, buffer)
	}
	n.buffers = append(n.buffers, buffer)
}

// hasBuffer reads an address as a number: for an empty buffer Rust gives a small one, which Go must not see.
func (n *node) hasBuffer(i int) bool {
	return unsafe.Slice((*uintptr)(unsafe.Pointer(n.c.buffers)), i+1)[i] != 0
}

// bytes returns the start of one of the array's buffers, or nil if there is none or nothing is wanted of it.
func (n *node) bytes(i, size int) []byte {
	switch {
	case size == 0 || n.err != nil:
	case size < 0 || size > maxLength<<8:
		n.fail("gives buffer %d a size of %d bytes", i, size)
	case !n.hasBuffer(i):
		n.fail("lacks buffer %d", i)
	default:
		return unsafe.Slice((*byte)(unsafe.Slice(n.c.buffers, i+1)[i]), size)
	}
	return nil
}

func (n *node) offsetsSize() int {
	if n.end == 0 {
		return 0
	}
	return (n.end + 1) * n.dataType.Layout().Buffers[1].ByteWidth
}

func (n *node) addStrings() {
	if !n.expect(3, 0) {
		return
	}

	n.addBitmap()
	n.addBuffer(n.offsetsSize())

	// The last offset is all that says how long the text is.
	size := 0
	if offsets := n.buffers[1]; offsets != nil && offsets.Len() == 4*(n.end+1) {
		size = int(arrow.GetData[int32](offsets.Bytes())[n.end])
	} else if offsets != nil {
		size = int(arrow.GetData[int64](offsets.Bytes())[n.end])
	}
	n.addBuffer(size)
}

// addViews adds the views and then the buffers of text, whose sizes are in one more buffer.
func (n *node) addViews() {
	count := int(n.c.n_buffers)
	if !n.expect(max(count, 3), 0) {
		return
	}

	n.addBitmap()
	n.addBuffer(n.end * arrow.ViewHeaderSizeBytes)
	for _, size := range arrow.GetData[int64](n.bytes(count-1, 8*(count-3))) {
		n.addBuffer(int(size))
	}
}

func (n *node) addChild(dataType arrow.DataType, minLength int) {
	if n.err != nil {
		return
	}

	i := len(n.children)
	child, err := n.loan.data(unsafe.Slice(n.c.children, i+1)[i], dataType)
	if n.err = err; err == nil && (minLength < 0 || child.Len() < minLength) {
		n.fail("needs %d rows of child %d, which has %d", minLength, i, child.Len())
	}
	n.children = append(n.children, child)
}
