// Package record holds what the functions of JSON and of CSV have in common: their options, their schemas, their dates,
// and the storing of what they read. A record is one text of either kind.
package record

import (
	"strings"

	"fuseline/engine/datetime"
	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// ReadingOptions are those that make a Reading.
const ReadingOptions = CalendarOptions + "mode columnNameOfCorruptRecord "

// Reading is how records are read.
type Reading struct {
	Calendar
	FailsFast bool
	Corrupt   int // the field that takes a record that did not wholly fit, or -1
}

// Reading returns how records are read as the given type.
func (o Options) Reading(t *types.Type, zone string) (r Reading, err error) {
	name, mode := o.Text("columnNameOfCorruptRecord", "_corrupt_record"), strings.ToUpper(o["mode"])
	r = Reading{FailsFast: mode == "FAILFAST", Corrupt: FieldIndex(t, name)}

	switch {
	case mode == "DROPMALFORMED":
		return r, errs.ParseModeUnsupported.New("A function cannot drop a row: the modes are PERMISSIVE and FAILFAST.")
	case r.Corrupt >= 0 && t.Fields[r.Corrupt].Type.ID != types.StringID:
		return r, errs.InvalidCorruptRecord.New("The field %s is for malformed texts, so it must be STRING.", name)
	}
	r.Calendar, err = o.calendar(zone, datetime.NewParser)
	return r, err
}

// ReadFunc stores a record in a row.
type ReadFunc func(v *vector.Vector, row int, text string) error

// Reader returns the kernel of a function of a record, a schema and perhaps options.
func Reader(configure func(Options) ReadFunc) function.Kernel {
	return Configured(2, func(o Options) function.Kernel {
		read := configure(o)

		return func(b *function.Batch) {
			b.Out.Reset(b.Len)
			texts := function.Arg[string](b, 0)
			function.Each(b, func(row int) { b.Fail(read(b.Out, row, texts.At(row))) })
		}
	})
}

// FieldIndex returns the last field of a name, or -1.
func FieldIndex(t *types.Type, name string) int {
	i := len(t.Fields) - 1
	for i >= 0 && t.Fields[i].Name != name {
		i--
	}
	return i
}

// Blank makes a row NULL, and its fields too.
func Blank(v *vector.Vector, row int) {
	if v.SetNull(row); v.Kind == vector.Struct {
		for _, field := range v.Children {
			Blank(field, row)
		}
	}
}

// Store always succeeds. Like its kin it reports whether the value fits, and if not leaves the row as it was.
func Store[T vector.Value](v *vector.Vector, row int, value T) bool {
	if vector.Values[T](v)[row] = value; v.Nulls != nil {
		v.OwnNulls().Clear(row)
	}
	return true
}

// StoreInteger is Store for an integer, a time or an interval.
func StoreInteger(v *vector.Vector, row int, x int64) bool {
	switch v.Kind {
	case vector.Int8:
		return x == int64(int8(x)) && Store(v, row, int8(x))
	case vector.Int16:
		return x == int64(int16(x)) && Store(v, row, int16(x))
	case vector.Int32:
		return x == int64(int32(x)) && Store(v, row, int32(x))
	default:
		return Store(v, row, x)
	}
}

// StoreFloating is Store for a float or a double.
func StoreFloating(v *vector.Vector, row int, x float64) bool {
	if v.Kind == vector.Float32 {
		return Store(v, row, float32(x))
	}
	return Store(v, row, x)
}

// ReadDecimal is Store for the text of a decimal, which may have commas anywhere.
func ReadDecimal(v *vector.Vector, row int, s string) bool {
	x, err := decimal.Parse(strings.ReplaceAll(s, ",", ""), v.Type.Scale)
	if err != nil || x.Digits() > v.Type.Precision || datetime.Trim(s) != s {
		return false
	}
	v.Put(row, x)
	return true
}
