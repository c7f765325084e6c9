// Package csv holds the functions of a line of CSV.
//
// They do not share the file reader's parser, which indexes whole blocks and ends a record at a line break. Here a
// text is one record, whatever it holds.
package csv

import (
	"cmp"
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/function/record"
)

// Functions is the family.
var Functions = slices.Concat(readers, writers, inferences)

// dialectOptions are those that make a dialect, and some of files, which Spark takes here too, to no effect.
const dialectOptions = "sep delimiter quote escape nullValue emptyValue ignoreLeadingWhiteSpace " +
	"ignoreTrailingWhiteSpace header inferSchema multiLine "

// dialect is how the cells of a record are set apart.
type dialect struct {
	separator             string
	quote, escape         byte // 0 for none
	null, empty           string
	trimsLeft, trimsRight bool
}

// settings reads options, and keeps the first error.
type settings struct {
	record.Options
	err error
}

func (s *settings) refuse(name, want string) {
	s.err = cmp.Or[error](s.err, errs.InvalidOption.New("The option %s must be %s.", name, want))
}

func (s *settings) flag(name string, otherwise bool) bool {
	switch strings.ToLower(s.Text(name, "")) {
	case "true":
		return true
	case "false":
		return false
	}
	if _, given := s.Options[strings.ToLower(name)]; given {
		s.refuse(name, "true or false")
	}
	return otherwise
}

func (s *settings) character(name, otherwise string) byte {
	text := s.Text(name, otherwise)
	if len(text) > 1 {
		s.refuse(name, "one character of ASCII, or empty")
	}
	return (text + "\x00")[0]
}

var separatorEscapes = strings.NewReplacer(`\t`, "\t", `\r`, "\r", `\b`, "\b", `\f`, "\f", `\"`, `"`, `\'`, "'", `\\`, `\`)

// dialect takes the defaults that differ between reading and writing.
func (s *settings) dialect(empty string, trims bool) dialect {
	d := dialect{
		separator: separatorEscapes.Replace(s.Text("sep", s.Text("delimiter", ","))),
		quote:     s.character("quote", `"`), escape: s.character("escape", `\`),
		null: s.Text("nullValue", ""), empty: s.Text("emptyValue", empty),
		trimsLeft: s.flag("ignoreLeadingWhiteSpace", trims), trimsRight: s.flag("ignoreTrailingWhiteSpace", trims),
	}
	if d.separator == "" {
		s.refuse("sep", "some text")
	}
	return d
}

func isSpace(r rune) bool { return r <= ' ' }
