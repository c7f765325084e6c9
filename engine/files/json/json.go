// Package json reads files of JSON as a table: a value on each line, one array of them, or documents of many lines.
//
// The words, beside those of package text:
//
//	slot    a path into the records, such as a.b[], with the places of the values that a batch has there
//	guess   the text that led to an object's next value last time; if it comes again, the key need not be read
//	shape   what a survey has seen in a slot, from which its type follows
//	column  a type, with the keys that its fields have in the file
//
// The parser deals the values of a batch to their slots in one pass, and each slot then becomes a vector, as a column of
// CSV does. That is several times faster than a tree for each record, which the libraries and from_json make.
package json

import (
	"math"

	"fuseline/engine/errs"
	"fuseline/engine/files"
	"fuseline/engine/files/cell"
	"fuseline/engine/files/text"
	"fuseline/engine/memory"
	"fuseline/engine/source"
	"fuseline/engine/types"
)

// table is the options of a table, and then what has been found of it.
type table struct {
	*text.Settings

	grammar
	isMultiLine, keepsText, dropsNulls bool

	layouts  []layout // by file
	row      *column  // a struct
	isBare   bool     // the records are not objects, and each is the one field of the row
	rowCount int64
}

// grammar is what a parser takes beyond the standard.
type grammar struct {
	comments, singleQuotes, bareKeys, nonNumbers, controls, trailingCommas bool
}

// Open returns the table in the files of a listing. docs/files.md lists the options.
func Open(l *files.Listing) (source.Table, error) {
	t := &table{Settings: text.ReadSettings(l), layouts: make([]layout, len(l.Files))}
	if err := t.readOptions(l.Options); err != nil {
		return nil, err
	}
	if err := l.Each(len(l.Files), t.findLayout); err != nil {
		return nil, err
	}

	if t.rowCount = t.GuessRows(); t.Declared != nil {
		t.row = t.columnOf("", types.Struct(t.Declared...))
	} else if err := t.infer(); err != nil {
		return nil, err
	}

	fields, err := t.override()
	if err != nil {
		return nil, err
	}
	return t.Table(text.Format{
		Name: "json", Fields: fields, Rows: t.rowCount, Framing: t.framing,
		NewDecoder: func(fields []int, account *memory.Account) text.Decoder { return t.newDecoder(fields, account) },
	}), nil
}

func (t *table) readOptions(o *files.Options) error {
	t.grammar = grammar{
		comments: o.Bool("allowComments", t.Detects), singleQuotes: o.Bool("allowSingleQuotes", true),
		bareKeys: o.Bool("allowUnquotedFieldNames", false), nonNumbers: o.Bool("allowNonNumericNumbers", true),
		controls: o.Bool("allowUnquotedControlChars", false), trailingCommas: t.Detects,
	}
	t.isMultiLine = o.Bool("multiLine", false)
	t.keepsText, t.dropsNulls = o.Bool("primitivesAsString", false), o.Bool("dropFieldIfAllNull", false)

	t.Cells.Allowed.Mark = cell.Point
	t.Cells.AddWord("+INF", math.Inf(1))
	t.Cells.AddWord("-INF", math.Inf(-1))

	o.Refuse([]string{
		"prefersDecimal", "inferTimestamp", "allowNumericLeadingZeros", "allowBackslashEscapingAnyCharacter",
	}, "false")
	o.Ignore("header", "inferSchema", "ignoreNullFields")
	return o.Finish("JSON")
}

// column is a type as the files have it.
type column struct {
	key      string // in the object around it
	typ      *types.Type
	style    cell.Style
	children []*column // as the type has them
}

func (t *table) columnOf(key string, typ *types.Type) *column {
	c := &column{key: key, typ: typ, style: t.Cells.Allowed}
	for i, child := range typ.Children() {
		name := ""
		if typ.ID == types.StructID {
			name = typ.Fields[i].Name
		}
		c.children = append(c.children, t.columnOf(name, child))
	}
	return c
}

// override returns the fields of the table, and makes the row agree with them.
func (t *table) override() ([]types.Field, error) {
	fields, err := t.Override(t.row.typ.Fields)
	if err != nil {
		return nil, err
	}

	for i, field := range fields {
		if hasOtherKeys(field.Type) {
			return nil, errs.TypeMismatch.Sub("INVALID_JSON_MAP_KEY_TYPE").New(
				"The keys of JSON are strings, unlike those in the column %s.", types.QuoteName(field.Name))
		}

		if i == len(t.row.children) {
			t.row.children = append(t.row.children, t.columnOf(field.Name, field.Type))
		} else if old := t.row.children[i]; old.typ != field.Type {
			t.row.children[i] = t.columnOf(old.key, field.Type)
			t.row.children[i].style = old.style
		}
	}
	t.row.typ = types.Struct(fields...)
	return fields, nil
}

func hasOtherKeys(t *types.Type) bool {
	for _, child := range t.Children() {
		if hasOtherKeys(child) {
			return true
		}
	}
	return t.ID == types.MapID && t.Key.ID != types.StringID
}
