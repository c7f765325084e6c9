// Package text is what the readers of CSV, JSON and plain lines share: everything but their grammars.
//
// The words:
//
//	record  the text of one row
//	block   about a megabyte of whole records, in UTF-8; it is a morsel
//	cut     the end of a block's last record, which only the format can find
//	head    the start of a file, from which a format tells how the file is written
//	survey  a pass over the blocks when the table is opened, which finds types without making values
//	fault   something wrong with a record; the option mode says what becomes of it
//
// One worker at a time reads a block, decompresses it, and finds its cut, which takes a small part of the time that
// decoding it does. So every kind of file is decoded in parallel, and no worker has to guess where a record starts.
package text

import (
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"

	"fuseline/engine/errs"
	"fuseline/engine/files"
	"fuseline/engine/files/cell"
	"fuseline/engine/memory"
	"fuseline/engine/types"
)

// Mode is what becomes of a record that has a fault.
type Mode string

// The modes.
const (
	Permissive    Mode = "PERMISSIVE"    // what could not be read is NULL
	DropMalformed Mode = "DROPMALFORMED" // the row is left out
	FailFast      Mode = "FAILFAST"      // the query fails
)

// Settings are the files of a table, and the options that every format of text has.
type Settings struct {
	*files.Listing

	Detects bool // find how the files are written, where Spark's readers would assume it
	Mode    Mode
	Cells   *cell.Settings

	// CorruptName is that of the column, if there is one, that gets the text of a record with a fault.
	CorruptName string

	// Overrides are types that take the place of those that are found.
	Overrides []types.Field

	// IsSampled reports whether types were found from only a part of the files.
	IsSampled bool

	encoding     encoding.Encoding // nil for UTF-8
	encodingName string            // empty if none was given
	share        float64           // of each file, to survey; zero if none was given
}

// ReadSettings reads the options of a listing. What is wrong with them is left there.
func ReadSettings(l *files.Listing) *Settings {
	o := l.Options
	s := &Settings{Listing: l, Detects: o.Bool("detect", l.Detects), Mode: Permissive}
	if s.Detects {
		s.Mode, s.Overrides = FailFast, o.Fields("columnTypes")
	}

	s.Mode = Mode(o.Choice("mode", string(s.Mode), string(Permissive), string(DropMalformed), string(FailFast)))
	s.Cells = cell.ReadSettings(l, s.Detects)
	s.CorruptName = o.Text("columnNameOfCorruptRecord", "_corrupt_record")
	if i := s.corruptField(l.Declared); i >= 0 && l.Declared[i].Type.ID != types.StringID {
		o.Fail(errs.InvalidCorruptRecord.New(
			"The column %s is for malformed records, so it must be STRING.", s.CorruptName))
	}

	if name, ok := o.Lookup("encoding", "charset"); ok {
		var err error
		s.encoding, err = encodingNamed(name)
		s.encodingName = name
		o.Fail(err)
	}
	if ratio, ok := o.Lookup("samplingRatio"); ok {
		if s.share, _ = strconv.ParseFloat(ratio, 64); !(s.share > 0) {
			o.Reject("samplingRatio", "a number above 0")
		}
	}

	o.Refuse([]string{"lineSep"}, "\n", "\r\n", "\r")
	o.Ignore("compression", "mergeSchema")
	return s
}

// OpenAccount returns an account for the buffers of opening the table.
func (s *Settings) OpenAccount() *memory.Account { return s.Budget.Open("reader of " + s.Name) }

// Place names the line of a file that follows some others, to start a message.
func (s *Settings) Place(file, linesBefore int) string {
	return fmt.Sprintf("Line %d of %s", linesBefore+1, s.Files[file].Path)
}

func (s *Settings) corruptField(fields []types.Field) int {
	for i, field := range fields {
		if field.Name == s.CorruptName {
			return i
		}
	}
	return -1
}

// Override gives fields the types that the option columnTypes has for them, and adds the column for corrupt records if
// an option has named one.
func (s *Settings) Override(fields []types.Field) ([]types.Field, error) {
	for _, override := range s.Overrides {
		i := files.IndexOf(fields, override.Name)
		if i < 0 {
			return nil, errs.InvalidOption.New("The option columnTypes names %s, but the columns of %s are %.500s.",
				types.QuoteName(override.Name), s.Name, names(fields))
		}
		fields[i].Type = override.Type
	}

	if s.Detects && s.Options.Has("columnNameOfCorruptRecord") && s.corruptField(fields) < 0 {
		fields = append(fields, types.Field{Name: s.CorruptName, Type: types.String})
	}
	return fields, nil
}

func names(fields []types.Field) string {
	var names []string
	for _, field := range fields {
		names = append(names, types.QuoteName(field.Name))
	}
	return strings.Join(names, ", ")
}

// Distinct renames each field whose name, in any case, an earlier one has: the second "a" becomes "a_1".
func Distinct(names []string) []string {
	taken, repeats := map[string]bool{}, map[string]int{}
	for _, name := range names {
		taken[strings.ToLower(name)] = true
	}

	distinct := make([]string, len(names))
	for i, name := range names {
		folded := strings.ToLower(name)
		distinct[i] = name
		for repeats[folded] > 0 && taken[strings.ToLower(distinct[i])] {
			distinct[i] = name + "_" + strconv.Itoa(repeats[folded])
			repeats[folded]++
		}
		taken[strings.ToLower(distinct[i])], repeats[folded] = true, max(repeats[folded], 1)
	}
	return distinct
}
