package ipc

import (
	"errors"
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"
)

// The kinds of message.
const schemaKind, dictionaryKind, batchKind = 1, 2, 3

const (
	maxDepth = 64 // as in the library

	// maxSharing is how many times its size a flatbuffer may be when all that its parts share is copied.
	maxSharing = 16
)

var errMetadata = errors.New("its metadata is not sound")

// recoverDamage turns a panic into an error. The flatbuffers library has no other way to refuse an offset.
func recoverDamage(err *error) {
	if recover() != nil {
		*err = errMetadata
	}
}

// table is an object in a flatbuffer. Its fields are numbered as in Arrow's specification.
type table struct {
	flatbuffers.Table
}

func rootOf(buffer []byte) table {
	return table{flatbuffers.Table{Bytes: buffer, Pos: flatbuffers.GetUOffsetT(buffer)}}
}

func slotOf(field int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*field) }

func (t table) offset(field int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(t.Offset(slotOf(field)))
}

func (t table) at(place flatbuffers.UOffsetT) table {
	return table{flatbuffers.Table{Bytes: t.Bytes, Pos: t.Indirect(place)}}
}

func (t table) child(field int) table {
	insist(t.offset(field) != 0)
	return t.at(t.Pos + t.offset(field))
}

// length returns that of a field that is a vector or a string, whose items have a size.
func (t table) length(field, size int) int {
	if t.offset(field) == 0 {
		return 0
	}
	length := t.VectorLen(t.offset(field))
	insist(length <= len(t.Bytes)/size)
	return length
}

// items returns the places of the items of a vector.
func (t table) items(field, size int) []flatbuffers.UOffsetT {
	places := make([]flatbuffers.UOffsetT, t.length(field, size))
	for i := range places {
		places[i] = t.Vector(t.offset(field)) + flatbuffers.UOffsetT(i*size)
	}
	return places
}

func insist(condition bool) {
	if !condition {
		panic(errMetadata)
	}
}

// checker walks what the library allocates for, and counts it.
type checker struct {
	room int
}

func (c *checker) spend(size int) {
	c.room -= size
	insist(c.room >= 0)
}

// The fields of a message, and of a batch.
const (
	kindField, headerField, bodySizeField = 1, 2, 3
	rowsField, buffersField, countsField  = 0, 2, 4
)

// check reads the message's size and rows. It panics if the metadata claims more than it can hold.
func (m *message) check() {
	const propertiesField = 4

	m.moveCounts()
	root, c := rootOf(m.metadata), checker{maxSharing * len(m.metadata)}
	m.bodySize = root.GetInt64Slot(slotOf(bodySizeField), 0)
	c.properties(root, propertiesField)

	if batch, ok := batchOf(root); ok {
		if rows := checkBatch(batch); kindOf(root) == batchKind {
			m.isBatch, m.rows = true, rows
		}
		return
	}

	const fieldsField, schemaPropertiesField = 1, 2
	insist(kindOf(root) == schemaKind)
	c.fields(root.child(headerField), fieldsField, 0)
	c.properties(root.child(headerField), schemaPropertiesField)
}

func kindOf(root table) uint8 { return root.GetUint8Slot(slotOf(kindField), 0) }

// batchOf returns the batch that a message is, or that holds its dictionary.
func batchOf(root table) (_ table, ok bool) {
	const batchField = 1

	switch kindOf(root) {
	case batchKind:
		return root.child(headerField), true
	case dictionaryKind:
		return root.child(headerField).child(batchField), true
	default:
		return table{}, false
	}
}

// moveCounts puts last in the metadata the vector that says how many buffers each column of views has. The library
// reads a count for each such column and allocates by it, even past the end of the vector, which is then an error.
func (m *message) moveCounts() {
	batch, ok := batchOf(rootOf(m.metadata))
	if !ok || batch.offset(countsField) == 0 {
		return
	}

	place, end := batch.Pos+batch.offset(countsField), len(m.metadata)
	counts := m.metadata[batch.Indirect(place):end:end][:4+8*batch.length(countsField, 8)]
	m.metadata = slices.Concat(m.metadata, counts)
	flatbuffers.WriteUOffsetT(m.metadata[place:], flatbuffers.UOffsetT(end)-place)
}

func (c *checker) properties(t table, field int) {
	const keyField, valueField = 0, 1

	for _, place := range t.items(field, 4) {
		c.spend(8 + t.at(place).length(keyField, 1) + t.at(place).length(valueField, 1))
	}
}

func (c *checker) fields(t table, field, depth int) {
	const nameField, childrenField, propertiesField = 0, 5, 6

	for _, place := range t.items(field, 4) {
		insist(depth < maxDepth)
		c.spend(32 + t.at(place).length(nameField, 1))
		c.fields(t.at(place), childrenField, depth+1)
		c.properties(t.at(place), propertiesField)
	}
}

func checkBatch(batch table) (rows int64) {
	const bufferSize, maxRows = 16, 1 << 40

	if field := batch.offset(countsField); field != 0 {
		insist(int(batch.Vector(field))+8*batch.VectorLen(field) == len(batch.Bytes))
	}

	buffers := int64(batch.length(buffersField, bufferSize))
	for _, place := range batch.items(countsField, 8) {
		count := batch.GetInt64(place)
		insist(0 <= count && count <= buffers)
	}

	rows = batch.GetInt64Slot(slotOf(rowsField), 0)
	insist(0 <= rows && rows <= maxRows)
	return rows
}
