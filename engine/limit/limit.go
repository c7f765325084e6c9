// Package limit holds the sizes past which a query is refused, where more than one package has to know them.
// docs/limits.md lists every limit.
//
// Each is set above what users bring, and low enough that what passes it is refused before it has taken much memory.
package limit

import (
	"fuseline/engine/errs"
	"fuseline/engine/types"
)

// Limit is the most that there may be of something.
type Limit struct {
	Most    int
	refusal string // with a %d for Most
}

// The limits of a query's shape.
var (
	Branches = Limit{250_000, "The set operators of a query may have %d branches in all."}
	Columns  = Limit{100_000, "A table or a select list may have %d columns."}
	Terms    = Limit{1_000_000, "A list may have %d terms, arguments or rows."}

	typeDepth  = Limit{1000, "A type may be nested %d levels deep."}
	typeFields = Limit{Columns.Most, "A type may have %d fields, at all its levels together."}
)

// The limits of what a call makes for one row. The rows of a tile have none together: large values come in fewer rows.
var (
	StringBytes = Limit{256 << 20, "A function may make a string of %d bytes."}
	MappedBytes = Limit{96 << 20, "The strings that a lambda gives for one array or map may have %d bytes."}
	ParsedBytes = Limit{256 << 20, "The arrays and maps that are read from one JSON text may take %d bytes."}

	// CountedValues is for an array whose size is known before any of it is made. It counts as JoinedValues does.
	CountedValues = Limit{1 << 27, "An array that a function makes may hold %d values."}
)

// LambdaBytes is the limit of a lambda's results for many rows, if it cannot leave some because it must not see them twice.
var LambdaBytes = Limit{128 << 20, "A lambda that calls a UDF or a random function may give %d bytes for a tile of rows."}

// JoinedValues is the limit of one array or map that a call puts together from others. It counts the values at every
// depth, and a share for the bytes of strings. A fold that doubles an array holds four times it, at up to 16 bytes each.
var JoinedValues = Limit{12_000_000, "An array or a map that a function joins from others may hold %d values."}

// Check returns the error for a count that is past the limit, or else nil.
func (l Limit) Check(count int) error {
	if count <= l.Most {
		return nil
	}
	return errs.LimitExceeded.New(l.refusal, l.Most)
}

// CheckType refuses a type that is too deep or too wide. Types share their parts, so a struct of two of the one before
// it soon stands for more than could be walked.
func CheckType(t *types.Type) error {
	var fields int
	return checkType(t, 0, &fields)
}

func checkType(t *types.Type, depth int, fields *int) error {
	if err := typeDepth.Check(depth); err != nil {
		return err
	}

	parts := t.Fields
	switch t.ID {
	case types.ArrayID:
		return checkType(t.Elem, depth+1, fields)
	case types.MapID:
		parts = []types.Field{{Type: t.Key}, {Type: t.Elem}}
	}

	*fields += len(parts)
	for _, part := range parts {
		if err := checkType(part.Type, depth+1, fields); err != nil {
			return err
		}
	}
	return typeFields.Check(*fields)
}
