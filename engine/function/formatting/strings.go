package formatting

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/function/cast"
	"fuseline/engine/function/text"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var stringFormats = []function.Function{{
	Name: "format_string", Aliases: []string{"printf"},
	Doc:     "The other arguments, written by the % specifiers of the first, as Java's Formatter does.",
	Example: function.Example{SQL: "format_string('%s has %03d', 'line', 7)", Result: "line has 007"},
	Resolve: resolveString, Bind: bindString, Fails: stringFails, SeesNulls: true,
}}

func resolveString(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 1, function.Many); err != nil {
		return nil, err
	}
	if err := r.Expect(call, 0, types.String); err != nil {
		return nil, err
	}
	if literal, ok := call.Args[0].(*plan.Literal); ok && literal.Value != nil && strings.Contains(literal.Value.(string), "%0$") {
		return nil, errs.InvalidParameter.Sub("ZERO_INDEX").New("The arguments of a format count from %%1$, not from %%0$.")
	}

	call.T = types.String
	return call, function.Refusal(r, call.Args[0], func(format string) ([]specifier, error) {
		return parseFormat(format, plan.Types(call.Args))
	})
}

func stringFails(call *plan.Call) bool {
	return function.UnlessConstant(0, func(format string) bool {
		specifiers, err := parseFormat(format, plan.Types(call.Args))
		return err == nil && !slices.ContainsFunc(specifiers, func(s specifier) bool {
			t := call.Args[s.argument].Type()
			return s.conversion == 'c' || !s.takes(t) || s.isRefused(t)
		})
	})(call)
}

func bindString(signature function.Signature) function.Kernel {
	var formats function.Memo[[]specifier]
	parse := func(format string) ([]specifier, error) { return parseFormat(text.Decoded(format), signature.Args) }

	w := writer{upper: cases.Upper(language.Und), digits: make([]byte, 0, 32)}
	for _, t := range signature.Args {
		w.plain = append(w.plain, cast.NewFormatter(t, plan.Env{Mode: plan.Legacy, Zone: signature.Zone}))
	}

	return func(b *function.Batch) {
		function.Fill(b, func(row int) string {
			if b.Args[0].IsNull(row) {
				b.Null()
				return ""
			}

			specifiers, err := formats.Get(vector.At[string](b.Args[0], row), parse)
			out := b.Out.Scratch(0)
			for i := 0; i < len(specifiers) && err == nil; i++ {
				s := &specifiers[i]
				err = w.convert(s, b.Args[s.argument], row)
				if out = s.appendJustified(append(out, s.before...), w.field); !b.Allows(len(out)) {
					return ""
				}
			}
			b.Fail(err)
			return b.Out.Keep(out)
		})
	}
}

// writer makes the text of one specifier at a time.
type writer struct {
	plain         []cast.Formatter // for each argument
	upper         cases.Caser
	field, digits []byte
}

func (w *writer) convert(s *specifier, v *vector.Vector, row int) error {
	w.field = w.field[:0]

	switch c := s.conversion; {
	case c == 0:
	case c == '%':
		w.field = append(w.field, '%')
	case c == 'n':
		w.field = append(w.field, '\n')
	case c == 'b':
		isTrue := !v.IsNull(row) && (v.Type.ID != types.BooleanID || vector.At[bool](v, row))
		w.field = truncated(strconv.AppendBool(w.field, isTrue), s.precision)
	case v.IsNull(row):
		w.field = truncated(append(w.field, "null"...), s.precision)
	case !s.takes(v.Type):
		return invalidFormat("%%%c does not take a value of type %s.", c, v.Type.SQL())
	case s.isRefused(v.Type):
		return errs.UnsupportedFeature.New("`format_string` cannot write a value of type %s: cast it to STRING.", v.Type.SQL())
	case c == 's':
		w.field = truncated(w.appendPlain(s, v, row), s.precision)
	case c == 'c':
		code := rune(integer(v, row))
		if code < 0 || code > unicode.MaxRune {
			return invalidFormat("%d is not a code point, which %%c needs.", code)
		} else if utf16.IsSurrogate(code) {
			code = '?'
		}
		w.field = utf8.AppendRune(w.field, code)
	case v.Kind == vector.Float32:
		w.floating(s, float64(vector.At[float32](v, row)))
	case v.Kind == vector.Float64:
		w.floating(s, vector.At[float64](v, row))
	default:
		w.integer(s, integer(v, row), v.Kind.Width())
	}

	if s.isUpper {
		w.field = w.upper.Bytes(w.field)
	}
	return nil
}

func (w *writer) appendPlain(s *specifier, v *vector.Vector, row int) []byte {
	switch {
	case v.Type.IsDatetime() || v.Type.IsInterval():
		return strconv.AppendInt(w.field, integer(v, row), 10)
	case v.Kind == vector.String:
		return append(w.field, text.Decoded(vector.At[string](v, row))...)
	default:
		return w.plain[s.argument](w.field, v, row)
	}
}

func integer(v *vector.Vector, row int) int64 {
	switch v.Kind {
	case vector.Int8:
		return int64(vector.At[int8](v, row))
	case vector.Int16:
		return int64(vector.At[int16](v, row))
	case vector.Int32:
		return int64(vector.At[int32](v, row))
	default:
		return vector.At[int64](v, row)
	}
}

// integer writes one that is so many bytes wide.
func (w *writer) integer(s *specifier, x int64, width int) {
	if s.conversion == 'd' {
		d := parseDigits(strconv.AppendInt(w.digits, x, 10))
		w.signed(s, x < 0, true, func(out []byte) []byte { return d.appendWhole(out, 1, s.groupSize()) })
		return
	}

	base, prefix := 16, "0x"
	if s.conversion == 'o' {
		base, prefix = 8, "0"
	}
	if s.has('#') {
		w.field = append(w.field, prefix...)
	}

	start := len(w.field)
	w.field = strconv.AppendUint(w.field, uint64(x)&(math.MaxUint64>>(64-8*width)), base)
	w.padWithZeros(s, start)
}

func (w *writer) floating(s *specifier, x float64) {
	switch {
	case math.IsNaN(x):
		w.field = append(w.field, "NaN"...)
	case math.IsInf(x, 0):
		w.signed(s, x < 0, false, func(out []byte) []byte { return append(out, "Infinity"...) })
	default:
		w.signed(s, math.Signbit(x), true, func(out []byte) []byte { return s.appendFinite(out, digitsOf(w.digits, x)) })
	}
}

func (s *specifier) appendFinite(out []byte, d digits) []byte {
	decimals, isScientific := s.precision, s.conversion == 'e'
	if decimals < 0 {
		decimals = 6
	}

	if s.conversion == 'g' {
		significant := max(decimals, 1)
		d = d.halfUp(significant)
		if isScientific, decimals = d.point < -3 || d.point > significant, significant-1; !isScientific && len(d.text) > 0 {
			decimals = significant - d.point
		}
	}

	if !isScientific {
		d = d.halfUp(d.point + decimals)
		return d.appendFraction(d.appendWhole(out, 1, s.groupSize()), decimals, s.has('#'))
	}

	d = d.halfUp(decimals + 1)
	exponent, sign := d.point-min(len(d.text), 1), byte('+')
	if exponent < 0 {
		exponent, sign = -exponent, '-'
	}

	d.point = 1
	out = append(d.appendFraction(d.appendWhole(out, 1, 0), decimals, s.has('#')), 'e', sign)
	if exponent < 10 {
		out = append(out, '0')
	}
	return strconv.AppendInt(out, int64(exponent), 10)
}

func (s *specifier) groupSize() int {
	if s.has(',') {
		return 3
	}
	return 0
}

// signed writes a magnitude with the sign that the flags ask for.
func (w *writer) signed(s *specifier, isNegative, takesZeros bool, appendMagnitude func([]byte) []byte) {
	before, after := "", ""
	switch {
	case isNegative && s.has('('):
		before, after = "(", ")"
	case isNegative:
		before = "-"
	case s.has('+'):
		before = "+"
	case s.has(' '):
		before = " "
	}

	w.field = append(appendMagnitude(append(w.field, before...)), after...)
	if takesZeros {
		w.padWithZeros(s, len(before))
	}
}

func (w *writer) padWithZeros(s *specifier, at int) {
	if missing := s.width - len(w.field); s.has('0') && missing > 0 {
		w.field = slices.Insert(w.field, at, bytes.Repeat([]byte("0"), missing)...)
	}
}

// truncated cuts a field to so many UTF-16 units, unless that is -1. Half a character is a question mark.
func truncated(field []byte, units int) []byte {
	for i, r := range vector.AsString(field) {
		switch {
		case units < 0:
			return field
		case units == 0:
			return field[:i]
		case units < utf16.RuneLen(r):
			return append(field[:i], '?')
		}
		units -= utf16.RuneLen(r)
	}
	return field
}

func (s *specifier) appendJustified(out, field []byte) []byte {
	if s.has('-') {
		out = append(out, field...)
	}
	if s.width > 0 {
		for range s.width - text.UTF16Length(vector.AsString(field)) {
			out = append(out, ' ')
		}
	}
	if !s.has('-') {
		out = append(out, field...)
	}
	return out
}
