// Package ipc reads files in Arrow's two formats, the file (also called Feather) and the stream, as a table.
//
// Both are a sequence of messages: a schema, and then dictionaries and batches. A message is metadata, which is a
// flatbuffer, and a body. The library makes arrays of them, but it believes the sizes that they claim, so this package
// finds the messages itself and checks them first. That also lets each worker read and decompress its own batches.
package ipc

import (
	"errors"

	"github.com/apache/arrow-go/v18/arrow"

	"fuseline/engine/arrowio"
	"fuseline/engine/errs"
	"fuseline/engine/files"
	"fuseline/engine/source"
	"fuseline/engine/types"
)

// file is what has been found of one file.
type file struct {
	files.Entry

	schemaMessage []byte
	schema        *arrow.Schema
	fields        []types.Field
	messages      []message // after the schema
}

// Open returns the table in the files of a listing. Its columns are those of all the files, widened where they differ.
func Open(l *files.Listing) (source.Table, error) {
	l.Options.Ignore("mergeSchema", "detect")
	if err := l.Options.Finish("Arrow"); err != nil {
		return nil, err
	}

	found := make([]*file, len(l.Files))
	err := l.Each(len(found), func(i int) (err error) {
		found[i], err = describe(l.System, l.Files[i].Entry)
		return err
	})
	if err != nil {
		return nil, err
	}

	contents := files.Contents{Format: "arrow", Fields: l.Declared}
	merged := types.Struct()
	for i, f := range found {
		if next := types.Struct(f.fields...); i == 0 {
			merged = next
		} else {
			merged = files.MergeTypes(merged, next, f.Path)
		}
		for _, m := range f.messages {
			contents.Rows += m.rows
		}
	}
	if contents.Fields == nil {
		contents.Fields = merged.Fields
	}

	contents.Begin = func(request source.Request) files.Pass {
		return &pass{Request: request, listing: l, files: found, fields: contents.Fields}
	}
	return l.Table(contents), nil
}

func describe(system files.System, entry files.Entry) (*file, error) {
	handle, err := files.Open(system, source.Direct{}, entry)
	if err != nil {
		return nil, err
	}
	defer handle.Close()

	f := &file{Entry: handle.Entry}
	if err := f.findMessages(handle); err != nil {
		return nil, f.explain(err)
	}

	batches, err := (&feed{file: f}).newReader()
	if err != nil {
		return nil, f.explain(err)
	}
	defer batches.Release()

	f.schema = batches.Schema()
	f.fields = arrowio.FieldsOf(f.schema.Fields())
	return f, nil
}

func (f *file) explain(err error) error {
	if ours, ok := errors.AsType[*errs.Error](err); ok {
		return ours
	}
	return errs.UnreadableFile.New("The file %s is not in a format of Arrow's, or is damaged: %w.", f.Path, err)
}
