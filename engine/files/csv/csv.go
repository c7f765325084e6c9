// Package csv reads files of delimited text as a table.
//
// The words, beside those of package text:
//
//	field    the text between two separators, with its quotes; without them it is a cell
//	dialect  the characters that separate, quote and escape
//	index    where the fields and records of a block end
//	layout   how one file is written: its dialect, where its records start, and which field is which column
//
// A table either takes Spark's options with Spark's defaults, or detects what they leave open. The reader is written
// here because the libraries' are several times slower, and have neither Spark's modes nor its way with stray quotes.
package csv

import (
	"math"
	"strings"
	"unicode/utf8"

	"fuseline/engine/errs"
	"fuseline/engine/files"
	"fuseline/engine/files/text"
	"fuseline/engine/memory"
	"fuseline/engine/source"
	"fuseline/engine/types"
)

// unset is the value of a count that is to be detected.
const unset = -1

// table is the options of a table, and then what has been found of it.
type table struct {
	*text.Settings

	given                             dialect
	headerRows, skipRows, footerRows  int
	infers, prefersDate, trustsSchema bool
	skipsEmptyRows                    bool
	nullValue, emptyValue             string

	fields   []types.Field
	layouts  []*layout // by file
	rowCount int64
}

// Open returns the table in the files of a listing. docs/files.md lists the options.
func Open(l *files.Listing) (source.Table, error) {
	t := &table{Settings: text.ReadSettings(l), layouts: make([]*layout, len(l.Files))}
	if err := t.readOptions(l.Options); err != nil {
		return nil, err
	}

	describe := t.describeAsSpark
	if t.rowCount = t.GuessRows(); t.Detects {
		describe = t.detect
	}
	if err := describe(); err != nil {
		return nil, err
	}

	for _, field := range t.fields {
		if field.Type.IsNested() || field.Type.ID == types.VoidID {
			return nil, errs.UnwritableType.New("CSV cannot hold the column %s, of type %s.",
				types.QuoteName(field.Name), field.Type.SQL())
		}
	}
	return t.Table(text.Format{
		Name: "csv", Fields: t.fields, Rows: t.rowCount, Framing: t.framing,
		NewDecoder: func(fields []int, account *memory.Account) text.Decoder { return t.newDecoder(fields, account) },
	}), nil
}

func (t *table) framing(file int) text.Framing {
	return text.Framing{Start: t.layouts[file].start, Cut: t.layouts[file].cut}
}

func (t *table) readOptions(o *files.Options) error {
	t.readDialect(o)

	if t.headerRows, t.skipRows, t.footerRows = unset, unset, unset; o.Bool("header", false) {
		t.headerRows = 1
	} else if o.Has("header") || !t.Detects {
		t.headerRows = 0
	}
	if t.Detects {
		t.headerRows = o.Count("headerRows", t.headerRows)
		t.skipRows, t.footerRows = o.Count("skipRows", unset), o.Count("skipFooter", unset)
		t.skipsEmptyRows = o.Bool("skipEmptyRows", false)
	}

	t.infers, t.prefersDate = o.Bool("inferSchema", t.Detects), o.Bool("preferDate", true)
	t.trustsSchema = o.Bool("enforceSchema", true)
	t.nullValue, t.emptyValue = o.Text("nullValue", ""), o.Text("emptyValue", "")
	t.Cells.AddWord(o.Text("nanValue", "NaN"), math.NaN())
	t.Cells.AddWord(o.Text("positiveInf", "Inf"), math.Inf(1))
	t.Cells.AddWord(o.Text("negativeInf", "-Inf"), math.Inf(-1))

	o.Refuse([]string{"unescapedQuoteHandling"}, "STOP_AT_DELIMITER")
	o.Refuse([]string{"charToEscapeQuoteEscaping"}, string(t.given.escape))
	o.Refuse([]string{"columnPruning"}, "true")
	o.Ignore("maxColumns", "maxCharsPerColumn", "maxMalformedLogPerPartition", "inputBufferSize")
	o.Ignore("quoteAll", "escapeQuotes")
	return o.Finish("CSV")
}

var separatorEscapes = strings.NewReplacer(
	`\t`, "\t", `\b`, "\b", `\f`, "\f", `\"`, `"`, `\'`, `'`, `\\`, `\`, `\u0000`, "\x00")

func (t *table) readDialect(o *files.Options) {
	d := &t.given
	d.isLenient, d.quote, d.comment = t.Detects, character(o, "quote", '"'), character(o, "comment", 0)
	if d.escape = '\\'; t.Detects {
		d.escape = d.quote
	}
	d.escape = character(o, "escape", d.escape)

	d.isMultiLine = o.Bool("multiLine", t.Detects)
	d.trimsStart, d.trimsEnd = o.Bool("ignoreLeadingWhiteSpace", false), o.Bool("ignoreTrailingWhiteSpace", false)

	separator, isGiven := o.Lookup("sep", "delimiter")
	if d.separator = separatorEscapes.Replace(separator); !isGiven && !t.Detects {
		d.separator = ","
	}
	isQuote := d.quote != 0 && d.firstByte() == d.quote
	if isGiven && (separator == "" || strings.ContainsAny(d.separator, "\r\n") || isQuote) {
		o.Fail(errs.InvalidOption.New("The separator cannot be %q.", separator))
	}
}

// character returns an option that is one character, or 0 if it is empty.
func character(o *files.Options, name string, otherwise byte) byte {
	switch s, ok := o.Lookup(name); {
	case !ok:
		return otherwise
	case s == "" || s == `\u0000`:
		return 0
	case len(s) > 1 || s[0] >= utf8.RuneSelf || text.IsLineEnd(s[0]):
		o.Reject(name, "one ASCII character")
		return otherwise
	default:
		return s[0]
	}
}
