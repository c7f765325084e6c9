package ipc

import (
	"encoding/binary"
	"errors"
	"slices"

	"fuseline/engine/files"
)

const (
	magic        = "ARROW1"
	continuation = 0xffff_ffff

	maxMetadata = 64 << 20
)

var errShort = errors.New("it has been cut short")

// message is a dictionary or a batch.
type message struct {
	metadata         []byte
	bodyAt, bodySize int64

	isBatch bool
	rows    int64
}

func (f *file) read(handle *files.Handle, at, size int64) ([]byte, error) {
	if at < 0 || size < 0 || size > f.Size-at || size > maxMetadata {
		return nil, errShort
	}
	buffer := make([]byte, size)
	return buffer, handle.ReadAt(buffer, at)
}

func (f *file) findMessages(handle *files.Handle) (err error) {
	defer recoverDamage(&err)

	start, err := f.read(handle, 0, int64(len(magic)))
	if err != nil {
		return err
	}
	if string(start) == magic {
		return f.followFooter(handle)
	}

	// A stream may end with a mark, or just end.
	for at := int64(0); at < f.Size; {
		m, err := f.messageAt(handle, at)
		if err != nil || m.metadata == nil {
			return err
		}

		if at == 0 {
			f.schemaMessage = m.metadata
		} else {
			f.messages = append(f.messages, m)
		}
		at = m.bodyAt + m.bodySize
	}
	return nil
}

// messageAt returns a message without metadata for the mark at the end of a stream.
func (f *file) messageAt(handle *files.Handle, at int64) (m message, err error) {
	length := uint32(continuation)
	for tries := 0; length == continuation && tries < 2; tries, at = tries+1, at+4 {
		word, err := f.read(handle, at, 4)
		if err != nil {
			return m, err
		}
		length = binary.LittleEndian.Uint32(word)
	}
	if length == 0 {
		return m, nil
	}

	if m.metadata, err = f.read(handle, at, int64(length)); err != nil {
		return m, err
	}
	m.bodyAt = at + int64(length)
	if m.check(); m.bodySize < 0 || m.bodySize > f.Size-m.bodyAt {
		return m, errShort
	}
	return m, nil
}

// followFooter finds the messages of the file format, whose dictionaries may be anywhere.
func (f *file) followFooter(handle *files.Handle) error {
	const tailSize = int64(4 + len(magic))
	const versionField, schemaField, dictionariesField, batchesField, blockSize = 0, 1, 2, 3, 24

	tail, err := f.read(handle, f.Size-tailSize, tailSize)
	if err != nil {
		return err
	}
	if string(tail[4:]) != magic {
		return errShort
	}
	size := int64(binary.LittleEndian.Uint32(tail))
	bytes, err := f.read(handle, f.Size-tailSize-size, size)
	if err != nil {
		return err
	}

	footer := rootOf(bytes)
	schema := message{metadata: schemaMessage(footer.GetInt16Slot(slotOf(versionField), 0), footer.child(schemaField))}
	schema.check()
	f.schemaMessage = schema.metadata

	room := 2 * f.Size // checking a message may double it
	for _, at := range slices.Concat(footer.items(dictionariesField, blockSize), footer.items(batchesField, blockSize)) {
		m, err := f.messageAt(handle, footer.GetInt64(at))
		if err != nil {
			return err
		}
		if room -= int64(len(m.metadata)); m.metadata == nil || room < 0 {
			return errShort
		}
		f.messages = append(f.messages, m)
	}
	return nil
}

// schemaMessage puts the start of a message before the buffer that has a schema. Not every writer leaves a sound one at
// the start of a file, since readers go by the footer.
func schemaMessage(version int16, schema table) []byte {
	const tableAt, headerAt, size = 16, 20, 32

	start, _ := binary.Append(nil, binary.LittleEndian, struct { // fails only on a type of no fixed size
		Root         uint32
		FieldTable   [6]uint16 // its size, the table's, and the places of the version, the kind and the header
		BackToFields int32
		Header       uint32
		Version      int16
		Kind         uint8
		_            [5]byte
	}{
		Root: tableAt, FieldTable: [6]uint16{10, 12, 8, 10, 4}, BackToFields: tableAt - 4,
		Header: size - headerAt + uint32(schema.Pos), Version: version, Kind: schemaKind,
	})
	return append(start, schema.Bytes...)
}
