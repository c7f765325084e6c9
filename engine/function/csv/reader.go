package csv

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"fuseline/engine/datetime"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/function/cast"
	"fuseline/engine/function/record"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var readers = []function.Function{{
	Name:    "from_csv",
	Doc:     "A line of CSV as the struct that a schema describes. What does not fit is NULL. Options may follow.",
	Example: function.Example{SQL: `from_csv('1,"x,y",z', 'a INT, b STRING, c DOUBLE')`, Result: "{1, x,y, null}"},
	Resolve: resolveReader, Bind: bindReader, Fails: record.WithOptions(2),
}}

const readerOptions = record.ReadingOptions + dialectOptions + "nanValue positiveInf negativeInf"

func resolveReader(r *function.Resolver, call *plan.Call) (_ plan.Expr, err error) {
	if err := function.Count(call, 2, 3); err != nil {
		return nil, err
	}
	if call.T, err = record.ResolveSchema(r, call); err != nil {
		return nil, err
	}
	if call.T.ID != types.StructID {
		return nil, errs.InvalidSchema.Sub("NON_STRUCT_TYPE").New("The schema of `from_csv` must be a struct, not %s.", call.T.SQL())
	}

	o, err := record.ResolveOptions(r, call, 2, readerOptions)
	if err != nil {
		return nil, err
	}
	if err := r.Require(call, 0, types.String); err != nil {
		return nil, err
	}

	for _, field := range call.T.Fields {
		if field.Type.IsNested() || field.Type.ID == types.VoidID {
			return nil, errs.UnsupportedType.New("CSV cannot hold the field %s of type %s.", types.QuoteName(field.Name), field.Type.SQL())
		}
	}
	_, err = newReader(call.T, o, call.Zone)
	return call, err
}

// reader stores records in a vector of structs.
type reader struct {
	dialect
	record.Reading
	words map[string]float64 // for the floats that are no numbers

	cells []string
	err   error
}

func newReader(t *types.Type, o record.Options, zone string) (*reader, error) {
	s := &settings{Options: o}
	reading, err := o.Reading(t, zone)

	r := &reader{dialect: s.dialect("", false), Reading: reading, words: map[string]float64{
		o.Text("nanValue", "NaN"): math.NaN(), o.Text("positiveInf", "Inf"): math.Inf(1), o.Text("negativeInf", "-Inf"): math.Inf(-1),
	}}
	return r, cmp.Or(err, s.err)
}

func bindReader(signature function.Signature) function.Kernel {
	return record.Reader(func(o record.Options) record.ReadFunc {
		r, _ := newReader(signature.Result, o, signature.Zone) // checked when the call was resolved
		return r.read
	})
}

func (r *reader) read(v *vector.Vector, row int, text string) error {
	record.Blank(v, row)
	v.OwnNulls().Clear(row)
	r.cells, r.err = r.split(r.cells[:0], text), nil

	isWhole, position := true, 0
	for i, field := range v.Children {
		if i == r.Corrupt {
			continue
		}
		if position < len(r.cells) && r.cells[position] != r.null && !r.readCell(field, row, r.cells[position]) {
			isWhole = false
		}
		position++
	}

	switch {
	case r.err != nil || isWhole && position == len(r.cells):
	case r.FailsFast:
		return errs.MalformedRecord.New("%.200q is not CSV that fits %s.", text, v.Type.SQL())
	case r.Corrupt >= 0 && text != "":
		record.Store(v.Children[r.Corrupt], row, text)
	}
	return r.err
}

// readCell reports whether the cell fits.
func (r *reader) readCell(v *vector.Vector, row int, cell string) bool {
	switch t := v.Type; {
	case t.ID == types.BooleanID:
		return isBoolean(cell) && record.Store(v, row, strings.EqualFold(cell, "true"))
	case t.IsInteger():
		x, err := strconv.ParseInt(cell, 10, 64)
		return err == nil && record.StoreInteger(v, row, x)
	case t.IsFloating():
		x, ok := r.floating(cell, 8*v.Kind.Width())
		return ok && record.StoreFloating(v, row, x)
	case t.ID == types.DecimalID:
		return record.ReadDecimal(v, row, cell)
	case t.IsInterval():
		interval, err := datetime.ParseInterval(cell, t)
		return err == nil && record.StoreInteger(v, row, interval)
	case t.IsDatetime():
		time, ok, err := r.ParseTime(cell, t)
		r.err = cmp.Or(r.err, err)
		return ok && record.StoreInteger(v, row, time)
	default:
		return record.Store(v, row, cell)
	}
}

func isBoolean(cell string) bool {
	return strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false")
}

func (r *reader) floating(cell string, bits int) (float64, bool) {
	if x, ok := r.words[cell]; ok {
		return x, true
	}
	return cast.ParseJavaFloat(cell, bits)
}
