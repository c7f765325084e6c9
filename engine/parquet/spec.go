package parquet

import (
	"encoding/json"
	"math"
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/files"
	"fuseline/engine/planjson"
	"fuseline/engine/source"
	"fuseline/engine/sql"
	"fuseline/engine/types"
)

// Spec describes a table whose host has listed and split the files itself, as Spark does for a task. Its columns are
// those of Schema, then RowIndex, and then those of Constants. It has one partition, and no file is touched until a
// scan reaches it.
type Spec struct {
	// Schema is the stored columns as SQL, such as "id bigint, tags array<string>". A column or a field that a file
	// lacks is NULL, and one that it has in a narrower type is widened as Spark does.
	Schema string `json:"schema"`

	// Constants is the columns, as SQL, that have one value in each split: partition values and facts about the file.
	Constants string `json:"constants"`

	// RowIndex, unless empty, names a bigint column that numbers the rows of each file from 0.
	RowIndex string `json:"rowIndex"`

	Splits []Split `json:"splits"`

	CaseSensitive bool `json:"caseSensitive"`

	// FieldIDs lists the fields that are found by id and not by name. A file without any ids is then an error, unless
	// IgnoreMissingFieldIDs makes those fields NULL.
	FieldIDs              []FieldID `json:"fieldIds"`
	IgnoreMissingFieldIDs bool      `json:"ignoreMissingFieldIds"`

	DatetimeRebaseMode RebaseMode `json:"datetimeRebaseMode"`
	Int96RebaseMode    RebaseMode `json:"int96RebaseMode"`

	// TimeZone is that of legacy files that name none, which for Spark is the default zone of its JVM.
	TimeZone string `json:"timeZone"`
}

// Split is the row groups of a file whose midpoints lie in a range of its bytes.
type Split struct {
	Path   string `json:"path"`
	Size   int64  `json:"size"` // of the whole file
	Offset int64  `json:"offset"`
	Length *int64 `json:"length"` // nil for all the rest

	// Values has one for each of the constants, written as the plan format writes the value of a literal.
	Values []json.RawMessage `json:"values"`
}

// FieldID gives the id of a field. Its path is names from the column down, with "element" for what an array holds, and
// "key" or "value" for what a map does.
type FieldID struct {
	Path []string `json:"path"`
	ID   int32    `json:"id"`
}

// FromSpec returns the table that a Spec describes.
func FromSpec(system files.System, spec Spec) (source.Table, error) {
	t := &Table{system: system, onePartition: true}

	var err error
	if t.rules, err = spec.rules(); err != nil {
		return nil, err
	}
	if t.fields, err = parseFields(spec.Schema); err != nil {
		return nil, err
	}
	t.origins = slices.Repeat([]int{stored}, len(t.fields))
	if spec.RowIndex != "" {
		t.fields = append(t.fields, types.Field{Name: spec.RowIndex, Type: types.BigInt})
		t.origins = append(t.origins, rowIndex)
	}

	constants, err := parseFields(spec.Constants)
	if err != nil {
		return nil, err
	}
	for i, field := range constants {
		t.fields, t.origins = append(t.fields, field), append(t.origins, i)
	}

	paths := make([]string, len(spec.Splits))
	t.parts = make([]part, len(spec.Splits))
	for i, split := range spec.Splits {
		if t.parts[i], err = split.part(system, constants); err != nil {
			return nil, err
		}
		paths[i] = split.Path
	}
	t.name = files.Describe(paths)
	return t, nil
}

func parseFields(text string) ([]types.Field, error) {
	if text == "" {
		return nil, nil
	}
	return sql.ParseSchema(text)
}

func (s *Spec) rules() (r rules, err error) {
	r = rules{caseSensitive: s.CaseSensitive, allowNoIDs: s.IgnoreMissingFieldIDs, fieldIDs: map[string]int32{}}
	for _, field := range s.FieldIDs {
		path := ""
		for _, name := range field.Path {
			path = childPath(path, name)
		}
		r.fieldIDs[path] = field.ID
	}

	r.calendar, err = newCalendar(s.DatetimeRebaseMode, s.Int96RebaseMode, s.TimeZone)
	return r, err
}

func (s *Split) part(system files.System, constants []types.Field) (p part, err error) {
	p.bytes = extent{s.Offset, math.MaxInt64}
	if s.Length != nil {
		p.bytes.end = s.Offset + min(*s.Length, math.MaxInt64-s.Offset)
	}

	switch {
	case s.Size < 0 || s.Offset < 0 || p.bytes.end < s.Offset:
		return p, errs.InvalidOption.New("The split of %s has a negative size, offset or length.", s.Path)
	case len(s.Values) != len(constants):
		return p, errs.InvalidOption.New(
			"The split of %s has %d values for %d constants.", s.Path, len(s.Values), len(constants))
	}

	p.constants = make([]any, len(constants))
	for i, field := range constants {
		if p.constants[i], err = planjson.DecodeLiteral(s.Values[i], field.Type); err != nil {
			return p, errs.InvalidOption.New("The split of %s has a wrong value for %s: %w.", s.Path, field.Name, err)
		}
	}

	p.file.Size = s.Size
	p.file.Path, err = files.Resolve(system, s.Path)
	return p, err
}
