package json

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/function/cast"
	"fuseline/engine/function/record"
	"fuseline/engine/function/text"
	"fuseline/engine/limit"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var writers = []function.Function{{
	Name:    "to_json",
	Doc:     "A struct, an array or a map as JSON, without the fields that are NULL. Options may follow.",
	Example: function.Example{SQL: "to_json(named_struct('a', 1, 'b', array('x')))", Result: `{"a":1,"b":["x"]}`},
	Resolve: resolveWriter, Bind: bindWriter, Fails: record.WithOptions(1),
}}

func resolveWriter(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 1, 2); err != nil {
		return nil, err
	}
	o, err := record.ResolveOptions(r, call, 1, record.CalendarOptions+"pretty ignoreNullFields")
	if err != nil {
		return nil, err
	}

	switch t := call.Args[0].Type(); {
	case !t.IsNested():
		return nil, notNested(call, t)
	case hasKey(t, isUnwritableKey):
		return nil, errs.UnsupportedFeature.New("`to_json` cannot write keys that are nested or binary, as in %s.", t.SQL())
	}

	call.T = types.String
	_, err = newWriter(o, call.Zone)
	return call, err
}

func isUnwritableKey(key *types.Type) bool { return key.IsNested() || key.ID == types.BinaryID }

// writer makes the formatters that write JSON.
type writer struct {
	record.Calendar
	keepsNulls bool
	err        error // of the last row
}

func newWriter(o record.Options, zone string) (w *writer, err error) {
	w = &writer{keepsNulls: strings.EqualFold(o["ignorenullfields"], "false")}
	w.Calendar, err = o.WritingCalendar(zone)
	return w, err
}

func bindWriter(signature function.Signature) function.Kernel {
	return record.Configured(1, func(o record.Options) function.Kernel {
		w, _ := newWriter(o, signature.Zone)
		format := w.formatter(signature.Args[0])
		if strings.EqualFold(o["pretty"], "true") {
			format = indented(format)
		}

		return func(b *function.Batch) {
			function.Fill(b, func(row int) string {
				w.err = nil
				out := format(b.Out.Scratch(0), b.Args[0], row)
				if b.Fail(w.err); !b.Allows(len(out)) {
					return ""
				}
				return b.Out.Keep(out)
			})
		}
	})
}

func appendQuoted(out []byte, s string) []byte {
	out = append(out, '"')

	plain := 0
	for plain < len(s) && ' ' <= s[plain] && s[plain] < utf8.RuneSelf && s[plain] != '"' && s[plain] != '\\' {
		plain++
	}
	out = append(out, s[:plain]...)

	for _, r := range text.Decoded(s[plain:]) {
		out = appendCharacter(out, r, false)
	}
	return append(out, '"')
}

// inQuotes makes a JSON string of what a formatter writes.
func inQuotes(format cast.Formatter) cast.Formatter {
	var plain []byte
	return func(out []byte, v *vector.Vector, row int) []byte {
		plain = format(plain[:0], v, row)
		return appendQuoted(out, vector.AsString(plain))
	}
}

// indented gives each member of an object a line of its own, and leaves an array on one.
func indented(format cast.Formatter) cast.Formatter {
	var plain []byte
	return func(out []byte, v *vector.Vector, row int) []byte {
		plain = format(plain[:0], v, row)

		gaps, inString := []string{"\n"}, false // what comes before a member, in each open container
		for i := 0; i < len(plain); i++ {
			switch c, gap := plain[i], gaps[len(gaps)-1]; {
			case inString && c == '\\':
				out, i = append(out, c, plain[i+1]), i+1
			case inString || c == '"':
				out, inString = append(out, c), inString != (c == '"')
			case (c == '{' || c == '[') && plain[i+1] == c+2:
				out, i = append(out, c, ' ', c+2), i+1
			case c == '{':
				gaps = append(gaps, lastLineBreak(gaps)+"  ")
				out = append(append(out, c), gaps[len(gaps)-1]...)
			case c == '[':
				out, gaps = append(out, "[ "...), append(gaps, " ")
			case c == '}' || c == ']':
				out, gaps = append(append(out, strings.TrimSuffix(gap, "  ")...), c), gaps[:len(gaps)-1]
			case c == ',':
				out = append(append(out, c), gap...)
			case c == ':':
				out = append(out, " : "...)
			default:
				out = append(out, c)
			}
		}
		return out
	}
}

func lastLineBreak(gaps []string) string {
	for gaps[len(gaps)-1] == " " {
		gaps = gaps[:len(gaps)-1]
	}
	return gaps[len(gaps)-1]
}

// asJava returns the formatter that writes a scalar as Java's toString does.
func asJava(t *types.Type) cast.Formatter { return cast.NewFormatter(t, plan.Env{Mode: plan.Legacy}) }

// formatter returns one that also takes NULL.
func (w *writer) formatter(t *types.Type) cast.Formatter {
	format := w.valueFormatter(t)
	return func(out []byte, v *vector.Vector, row int) []byte {
		if v.IsNull(row) {
			return append(out, "null"...)
		}
		return format(out, v, row)
	}
}

func (w *writer) valueFormatter(t *types.Type) cast.Formatter {
	switch {
	case t.ID == types.StructID:
		return w.structFormatter(t)
	case t.ID == types.ArrayID:
		return w.listFormatter("[]", w.formatter(t.Elem))
	case t.ID == types.MapID:
		return w.listFormatter("{}", keyFormatter(t.Key), w.formatter(t.Elem))
	case t.IsDatetime():
		return inQuotes(w.Formatter(t, &w.err))
	case t.ID == types.StringID || t.IsInterval():
		return inQuotes(asJava(t))
	case t.ID == types.BinaryID:
		return inQuotes(func(out []byte, v *vector.Vector, row int) []byte {
			return base64.StdEncoding.AppendEncode(out, vector.AsBytes(vector.At[string](v, row)))
		})
	case t.ID == types.FloatID:
		return floatingFormatter(cast.AppendFloat)
	case t.ID == types.DoubleID:
		return floatingFormatter(cast.AppendDouble)
	default:
		return asJava(t)
	}
}

func floatingFormatter[T float32 | float64](appendValue func([]byte, T) []byte) cast.Formatter {
	return func(out []byte, v *vector.Vector, row int) []byte {
		x := vector.At[T](v, row)
		return quotedIfInfinite(appendValue(out, x), len(out), float64(x))
	}
}

// keyFormatter writes a date, a timestamp or an interval as Spark does there: as the integer that stores it.
func keyFormatter(t *types.Type) cast.Formatter {
	switch {
	case t.ID == types.DateID || t.ID == types.YearMonthID:
		t = types.Int
	case t.IsDatetime() || t.IsInterval():
		t = types.BigInt
	}
	return inQuotes(asJava(t))
}

func (w *writer) structFormatter(t *types.Type) cast.Formatter {
	var keys [][]byte
	var fields []cast.Formatter
	for _, field := range t.Fields {
		keys, fields = append(keys, append(appendQuoted(nil, field.Name), ':')), append(fields, w.formatter(field.Type))
	}

	return func(out []byte, v *vector.Vector, row int) []byte {
		v, row = v.Locate(row)
		out = append(out, '{')

		separator := ""
		for i, child := range v.Children {
			if w.keepsNulls || !child.IsNull(row) {
				out, separator = fields[i](append(append(out, separator...), keys[i]...), child, row), ","
			}
		}
		return append(out, '}')
	}
}

func (w *writer) listFormatter(brackets string, children ...cast.Formatter) cast.Formatter {
	return func(out []byte, v *vector.Vector, row int) []byte {
		v, row = v.Locate(row)
		span := vector.Values[vector.Span](v)[row]

		start := len(out)
		out = append(out, brackets[0])
		for member := span.Start; member < span.End(); member++ {
			if len(out)-start > limit.StringBytes.Most {
				w.err = limit.StringBytes.Check(len(out) - start)
				break
			}
			for i, format := range children {
				if i > 0 || member > span.Start {
					out = append(out, ",:"[i])
				}
				out = format(function.Roomy(out), v.Children[i], int(member))
			}
		}
		return append(out, brackets[1])
	}
}
