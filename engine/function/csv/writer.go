package csv

import (
	"bytes"
	"cmp"
	"fmt"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/function/cast"
	"fuseline/engine/function/record"
	"fuseline/engine/limit"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var writers = []function.Function{{
	Name:    "to_csv",
	Doc:     "A struct as a line of CSV. Options may follow.",
	Example: function.Example{SQL: "to_csv(named_struct('a', 1, 'b', 'x,y'))", Result: `1,"x,y"`},
	Resolve: resolveWriter, Bind: bindWriter, Fails: record.WithOptions(1),
}}

func resolveWriter(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 1, 2); err != nil {
		return nil, err
	}
	o, err := record.ResolveOptions(r, call, 1, record.CalendarOptions+dialectOptions+"quoteAll")
	if err != nil {
		return nil, err
	}

	switch t := call.Args[0].Type(); t.ID {
	case types.VoidID:
		return plan.Null(types.String), nil
	case types.StructID:
		call.T = types.String
		_, err = newWriter(o, call.Zone)
		return call, err
	default:
		return nil, errs.TypeMismatch.Sub("UNSUPPORTED_INPUT_TYPE").New("`to_csv` is for a struct, not %s.", t.SQL())
	}
}

// writer writes structs as records.
type writer struct {
	dialect
	record.Calendar
	quotesAll  bool
	nestedNull string // what stands for NULL inside a cell

	err error // of the last row
}

func newWriter(o record.Options, zone string) (*writer, error) {
	s := &settings{Options: o}
	calendar, err := o.WritingCalendar(zone)

	w := &writer{dialect: s.dialect(`""`, true), Calendar: calendar, quotesAll: s.flag("quoteAll", false)}
	if null, ok := o["nullvalue"]; ok {
		w.nestedNull = " " + null
	}
	return w, cmp.Or(err, s.err)
}

func bindWriter(signature function.Signature) function.Kernel {
	return record.Configured(1, func(o record.Options) function.Kernel {
		w, _ := newWriter(o, signature.Zone)
		format := w.recordFormatter(signature.Args[0])

		return func(b *function.Batch) {
			function.Fill(b, func(row int) string {
				w.err = nil
				out := format(b.Out.Scratch(0), b.Args[0], row)
				if b.Fail(w.err); !b.Allows(len(out)) {
					return ""
				}
				if len(out) == 0 {
					b.Null()
				}
				return b.Out.Keep(out)
			})
		}
	})
}

func (w *writer) recordFormatter(t *types.Type) cast.Formatter {
	var fields []cast.Formatter
	for _, field := range t.Fields {
		fields = append(fields, w.formatter(field.Type))
	}
	var cell []byte

	return func(out []byte, v *vector.Vector, row int) []byte {
		v, row = v.Locate(row)
		for i, field := range v.Children {
			if i > 0 {
				out = append(out, w.separator...)
			}
			if field.IsNull(row) {
				out = w.appendCell(out, vector.AsBytes(w.null), i == 0)
			} else {
				cell = fields[i](cell[:0], field, row)
				if len(out)+len(cell) > limit.StringBytes.Most {
					w.err = limit.StringBytes.Check(len(out) + len(cell))
					break
				}
				out = w.appendValue(out, cell, i == 0)
			}
		}
		return out
	}
}

func (w *writer) appendValue(out, cell []byte, isFirst bool) []byte {
	if w.trimsLeft {
		cell = bytes.TrimLeftFunc(cell, isSpace)
	}

	switch {
	case len(cell) > 0 && (!w.trimsRight || len(bytes.TrimRightFunc(cell, isSpace)) > 0):
		return w.appendCell(out, cell, isFirst)
	case w.empty == `""`:
		return append(out, w.empty...)
	default:
		return w.appendCell(out, vector.AsBytes(w.empty), isFirst)
	}
}

// appendCell chooses quotes before it trims the right, so a line break there counts.
func (w *writer) appendCell(out, cell []byte, isFirst bool) []byte {
	needsQuotes := w.quotesAll || isFirst && bytes.HasPrefix(cell, []byte("#")) || bytes.ContainsAny(cell, "\r\n") ||
		bytes.IndexByte(cell, w.quote) >= 0 || bytes.Contains(cell, vector.AsBytes(w.separator))
	if w.trimsRight {
		cell = bytes.TrimRightFunc(cell, isSpace)
	}
	if !needsQuotes {
		return append(out, cell...)
	}

	out = append(out, w.quote)
	for _, c := range cell {
		if c == w.quote || c == w.escape {
			out = append(out, w.escape)
		}
		out = append(out, c)
	}
	return append(out, w.quote)
}

func (w *writer) formatter(t *types.Type) cast.Formatter {
	switch {
	case t.IsNested():
		return cast.NestedFormatter(t, w.nestedNull, w.nestedNull, w.formatter)
	case t.IsDatetime():
		return w.Formatter(t, &w.err)
	case t.ID == types.BinaryID:
		return func(out []byte, v *vector.Vector, row int) []byte {
			return fmt.Appendf(out, "[% X]", vector.At[string](v, row))
		}
	default:
		return cast.NewFormatter(t, plan.Env{Mode: plan.Legacy})
	}
}
