// Package filestest is for the tests of formats: it keeps files in memory, and reads a table as text.
package filestest

import (
	"fmt"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/files"
	"fuseline/engine/function/cast"
	"fuseline/engine/memory"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Folder is the contents of files, by their paths below it. It is a files.System, in which its own path is "t".
type Folder map[string]string

// List implements files.System.
func (f Folder) List(string) (entries []files.Entry, _ error) {
	for name, contents := range f {
		entries = append(entries, files.Entry{Path: "t/" + name, Size: int64(len(contents))})
	}
	return entries, nil
}

// ReadAt implements files.System.
func (f Folder) ReadAt(path string, buffer []byte, offset int64) error {
	copy(buffer, f[strings.TrimPrefix(path, "t/")][offset:][:len(buffer)])
	return nil
}

// Format opens the table of a listing.
type Format func(*files.Listing) (source.Table, error)

// Open returns the table of a folder. The options are names and values in turn.
func (format Format) Open(folder Folder, options ...string) (source.Table, error) {
	given := map[string]string{}
	for i := 0; i < len(options); i += 2 {
		given[options[i]] = options[i+1]
	}

	listing, err := files.List(files.Description{System: folder, Paths: []string{"t"}, Options: files.NewOptions(given)})
	if err != nil {
		return nil, err
	}
	return format(listing)
}

// Read returns Text of all the columns of one file, which is called t/f.
func (format Format) Read(contents string, options ...string) (string, error) {
	return format.ReadFolder(Folder{"f": contents}, options...)
}

// ReadFolder returns Text of all the columns of a folder.
func (format Format) ReadFolder(folder Folder, options ...string) (string, error) {
	table, err := format.Open(folder, options...)
	if err != nil {
		return "", err
	}

	var request source.Request
	for i, field := range table.Schema() {
		if field.Type.Find(types.UnsupportedID) == nil {
			request.Fields = append(request.Fields, i)
		}
	}
	return Text(table, request)
}

// Text returns a line for the columns and one for each row, as far as the first error, with bars between the values.
// It is also an error if the scan keeps any memory.
func Text(table source.Table, request source.Request) (string, error) {
	const tileRows, maxText = 7, 4 << 20

	var lines, cells []string
	for _, i := range request.Fields {
		cells = append(cells, table.Schema()[i].Name+" "+table.Schema()[i].Type.String())
	}
	lines = append(lines, strings.Join(cells, "|"))

	if request.Budget == nil {
		request.Budget = memory.NewBudget(64 << 20)
	}
	scan, err := table.Scan(request)
	if err != nil {
		return "", err
	}

	size := 0
	err = source.Drain(scan, source.Direct{}, len(request.Fields), tileRows, func(tile *vector.Tile) error {
		for row := range tile.Len {
			for i, column := range tile.Columns {
				if cells[i] = "NULL"; !column.IsNull(row) {
					cells[i] = cast.Text(column, row, plan.Env{})
				}
			}
			lines = append(lines, strings.Clone(strings.Join(cells, "|")))
			if size += len(lines[len(lines)-1]) + 16; size > maxText {
				return ErrTooLong
			}
		}
		return nil
	})
	if used := request.Budget.Used(); used != 0 {
		err = fmt.Errorf("the scan has kept %d bytes", used)
	}
	return strings.Join(lines, "\n"), err
}

// ErrTooLong stops Text on a table of very many rows, which a few bytes can rightly describe.
var ErrTooLong = errs.LimitExceeded.New("That is enough rows.")

// IsSound reports whether an error, if there is one, blames the input and not the engine.
func IsSound(err error) bool { return err == nil || !errs.Internal.Matches(errs.From(err)) }
