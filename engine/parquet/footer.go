package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"fuseline/engine/errs"
	"fuseline/engine/files"
	"fuseline/engine/source"
)

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
	trailerSize    = 8 // the footer's length, then the magic

	// One read of this much from the end gets most footers whole.
	localTail, remoteTail = 16 << 10, 256 << 10
)

var errEncrypted = errors.New("it is encrypted, which is not supported")

// footer is what a file says about itself. It is immutable.
type footer struct {
	fileMetadata

	file    files.Entry
	root    *node
	encoded []byte // which the strings of the metadata view
	dataEnd int64  // where the footer starts
}

func readFooter(system files.System, host source.Host, file files.Entry) (*footer, error) {
	handle, err := files.Open(system, host, file)
	if err != nil {
		return nil, err
	}
	defer handle.Close()

	f := &footer{file: handle.Entry}
	if f.encoded, err = f.read(handle); err == nil {
		err = f.parse()
	}

	if err == nil {
		recentFooters.add(f)
		return f, nil
	}
	if _, explained := errors.AsType[*errs.Error](err); explained {
		return nil, err
	}
	return nil, errs.UnreadableFooter.New("Cannot read %s as Parquet: %w.", file.Path, err)
}

func (f *footer) read(handle *files.Handle) ([]byte, error) {
	size := handle.Size
	switch {
	case size == 0:
		return nil, errors.New("the file is empty")
	case size < int64(len(magic)+trailerSize):
		return nil, fmt.Errorf("its %d bytes are too few for a Parquet file", size)
	}

	guess := int64(localTail)
	if handle.IsRemote() {
		guess = remoteTail
	}
	tail := bytePool.get(int(min(guess, size)))
	defer bytePool.put(tail)
	if err := handle.ReadAt(tail, size-int64(len(tail))); err != nil {
		return nil, err
	}

	tail, trailer := tail[:len(tail)-trailerSize], tail[len(tail)-trailerSize:]
	if err := checkMagic(handle, string(trailer[4:])); err != nil {
		return nil, err
	}

	length := int64(binary.LittleEndian.Uint32(trailer))
	if f.dataEnd = size - trailerSize - length; f.dataEnd < int64(len(magic)) {
		return nil, fmt.Errorf("it is damaged: its footer claims %d bytes of the file's %d", length, size)
	}
	if length <= int64(len(tail)) {
		return bytes.Clone(tail[len(tail)-int(length):]), nil
	}

	data := make([]byte, length)
	missing := len(data) - len(tail)
	copy(data[missing:], tail)
	return data, handle.ReadAt(data[:missing], f.dataEnd)
}

func checkMagic(handle *files.Handle, last string) error {
	switch last {
	case magic:
		return nil
	case encryptedMagic:
		return errEncrypted
	}

	first := make([]byte, len(magic))
	if err := handle.ReadAt(first, 0); err != nil {
		return err
	}
	if string(first) == magic {
		return errors.New("it has no footer, so it is truncated or still being written")
	}
	return fmt.Errorf("it is not a Parquet file, for it starts with %q and not %q", first, magic)
}

func (f *footer) parse() (err error) {
	if same := recentFooters.find(f.encoded, f.dataEnd); same != nil {
		f.fileMetadata, f.root, f.encoded = same.fileMetadata, same.root, same.encoded
		return nil
	}

	if _, err := new(thriftReader).decode(f.encoded, &f.fileMetadata); err != nil {
		return fmt.Errorf("its footer is damaged: %w", err)
	}
	if f.Encryption.Valid {
		return errEncrypted
	}

	var leaves []*leaf
	if f.root, leaves, err = parseSchema(f.Schema); err != nil {
		return fmt.Errorf("its schema is damaged: %w", err)
	}
	f.Schema = nil

	for i := range f.RowGroups {
		if err := f.checkGroup(&f.RowGroups[i], leaves); err != nil {
			return fmt.Errorf("its footer is damaged in row group %d: %w", i, err)
		}
	}
	return nil
}

// checkGroup holds the footer's claims against each other, so that even a count of rows can be trusted.
func (f *footer) checkGroup(group *rowGroup, leaves []*leaf) error {
	switch {
	case group.Rows < 0:
		return fmt.Errorf("it claims %d rows", group.Rows)
	case len(group.Chunks) != len(leaves):
		return fmt.Errorf("it has %d columns, but the schema has %d", len(group.Chunks), len(leaves))
	case group.Rows == 0:
		return nil
	}

	for i, leaf := range leaves {
		chunk := &group.Chunks[i].Meta
		switch start := chunk.start(); {
		case group.Chunks[i].OtherFile != "":
			return errs.UnsupportedFeature.New(
				"Cannot read %s: it only summarizes other files, such as %s.", f.file.Path, group.Chunks[i].OtherFile)
		case chunk.Physical != leaf.physical:
			return fmt.Errorf("column %s is %v, but the schema says %v", leaf.path, chunk.Physical, leaf.physical)
		case chunk.Entries < group.Rows, leaf.maxRepetition == 0 && chunk.Entries != group.Rows:
			return fmt.Errorf("column %s has %d values for %d rows", leaf.path, chunk.Entries, group.Rows)
		case start < int64(len(magic)) || chunk.Size <= 0 || chunk.Size > f.dataEnd-start:
			return fmt.Errorf("column %s lies outside the file, which may have lost bytes", leaf.path)
		}
	}
	return nil
}

// property returns a value from the file's key-value metadata.
func (f *footer) property(key string) (string, bool) {
	for _, p := range f.Properties {
		if p.Key == key {
			return p.Value, true
		}
	}
	return "", false
}

// midpoint returns the offset that decides which split a row group belongs to.
func (g *rowGroup) midpoint() int64 {
	if len(g.Chunks) == 0 {
		return 0
	}

	var size int64
	for i := range g.Chunks {
		size += g.Chunks[i].Meta.Size
	}
	return g.Chunks[0].Meta.start() + size/2
}
