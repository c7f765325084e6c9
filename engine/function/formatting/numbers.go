package formatting

import (
	"math"
	"math/big"
	"regexp"
	"strings"

	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var numberFormats = []function.Function{{
	Name:    "format_number",
	Doc:     "A number with commas between thousands and so many decimals, or by a pattern such as '#,##0.00'. Halves round to even.",
	Example: function.Example{SQL: "format_number(1234.567, 2)", Result: "1,234.57"},
	Resolve: resolveNumber, Bind: bindNumber, Fails: numberFails,
}}

const (
	// maxWidth is the most that a format may ask for in a width or a number of decimals.
	maxWidth = 1 << 20

	// maxBinaryDecimals is the most decimals that Java writes for anything but a decimal.
	maxBinaryDecimals = 340
)

func resolveNumber(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 2, 2); err != nil {
		return nil, err
	}

	switch t := call.Args[0].Type(); {
	case t.IsInteger():
		call.Args[0] = r.Cast(call.Args[0], types.BigInt)
	case t.IsFloating() || t.ID == types.VoidID:
		call.Args[0] = r.Cast(call.Args[0], types.Double)
	case t.ID != types.DecimalID:
		return nil, function.WrongType(call, 0, "a number")
	}

	call.T = types.String
	if call.Args[1].Type().ID != types.StringID {
		return call, r.Require(call, 1, types.Int)
	}

	return call, function.Refusal(r, call.Args[1], parseLayout)
}

func numberFails(call *plan.Call) bool {
	return function.UnlessConstant(1, func(format any) bool {
		if pattern, ok := format.(string); ok {
			_, err := parseLayout(pattern)
			return err == nil
		}
		return format.(int32) <= maxWidth
	})(call)
}

// layout is what a DecimalFormat pattern says.
type layout struct {
	prefix, suffix              string
	leastWhole, groupSize       int
	leastDecimals, mostDecimals int
	alwaysPoint, isPercent      bool
}

func withDecimals(count int) layout {
	return layout{leastWhole: 1, groupSize: 3, leastDecimals: count, mostDecimals: count}
}

var layoutSyntax = regexp.MustCompile(`^([^#0,.;'‰¤]*)([#,]*[0,]*)(\.0*#*)?((?:[^#0,.;'‰¤E][^#0,.;'‰¤]*)?)$`)

func parseLayout(pattern string) (layout, error) {
	if pattern == "" {
		return withDecimals(0), nil
	}

	parts := layoutSyntax.FindStringSubmatch(pattern)
	if parts == nil || !strings.ContainsAny(pattern, "#0") || strings.Count(pattern, "%") > 1 ||
		strings.HasSuffix(parts[2], ",") {
		return layout{}, errs.UnsupportedFeature.New("`format_number` takes a pattern of #, 0, commas and a point, with "+
			"plain text or %% around it, but no exponent, quotes, currency or negative part: not %q.", pattern)
	}

	whole, fraction := parts[2], parts[3]
	l := layout{
		prefix: parts[1], suffix: parts[4], isPercent: strings.Contains(pattern, "%"),
		leastWhole: strings.Count(whole, "0"), leastDecimals: strings.Count(fraction, "0"),
		mostDecimals: max(len(fraction)-1, 0), alwaysPoint: fraction == "." || whole == "",
	}
	if comma := strings.LastIndexByte(whole, ','); comma >= 0 {
		l.groupSize = len(whole) - comma - 1
	}

	// With a point and no zero, the # nearest before the point is one, or else the one after it.
	switch hasZero := strings.Contains(pattern, "0"); {
	case !hasZero && fraction != "" && whole != "":
		l.leastWhole = 1
	case !hasZero && fraction != "":
		l.leastDecimals = 1
	}
	return l, nil
}

func bindNumber(signature function.Signature) function.Kernel {
	var layouts function.Memo[layout]
	buffer := make([]byte, 0, 64)
	t := signature.Args[0]

	return func(b *function.Batch) {
		function.Fill(b, func(row int) string {
			var l layout
			if b.Args[1].Kind == vector.String {
				l, b.Err = layouts.Get(vector.At[string](b.Args[1], row), parseLayout)
			} else {
				l = withDecimals(int(vector.At[int32](b.Args[1], row)))
			}
			if t.ID != types.DecimalID {
				l.leastDecimals, l.mostDecimals = min(l.leastDecimals, maxBinaryDecimals), min(l.mostDecimals, maxBinaryDecimals)
			}

			switch out := b.Out.Scratch(cap(buffer)); {
			case l.mostDecimals < 0:
				b.Null()
			case l.mostDecimals > maxWidth:
				b.Fail(errs.LimitExceeded.New("`format_number` writes at most %d decimals.", maxWidth))
			case t.ID == types.DoubleID:
				return b.Out.Keep(l.appendDouble(out, buffer, vector.At[float64](b.Args[0], row)))
			default:
				return b.Out.Keep(l.appendExact(out, decimal.Append(buffer, b.Args[0].Decimal(row), t.Scale)))
			}
			return ""
		})
	}
}

func (l layout) appendExact(out, number []byte) []byte {
	isNegative := number[0] == '-'
	d := parseDigits(number)
	if l.isPercent && len(d.text) > 0 {
		d.point += 2
	}
	return l.appendDigits(out, isNegative, d, 0)
}

func (l layout) appendDouble(out, buffer []byte, x float64) []byte {
	if l.isPercent {
		x *= 100
	}

	switch {
	case math.IsNaN(x):
		return append(out, "NaN"...)
	case math.IsInf(x, 1):
		return append(out, l.prefix+"∞"+l.suffix...)
	case math.IsInf(x, -1):
		return append(out, "-"+l.prefix+"∞"+l.suffix...)
	}

	// What only prints as a half goes the way of the exact value. Java overlooks a lone 5 in scientific notation.
	d, excess := digitsOf(buffer, x), 0
	if count := d.point + l.mostDecimals; d.isTie(count) && (count > 0 || math.Abs(x) >= 1e-3) {
		printed, _ := new(big.Rat).SetString(string(d.appendFraction(d.appendWhole(nil, 1, 0), l.mostDecimals+1, true)))
		excess = new(big.Rat).SetFloat64(math.Abs(x)).Cmp(printed)
	}
	return l.appendDigits(out, math.Signbit(x), d, excess)
}

// appendDigits rounds and writes a number. excess is the sign of what its digits leave out of it.
func (l layout) appendDigits(out []byte, isNegative bool, d digits, excess int) []byte {
	if count := d.point + l.mostDecimals; d.isTie(count) {
		d = d.rounded(count, excess > 0 || excess == 0 && d.at(count-1)%2 == 1)
	} else {
		d = d.halfUp(count)
	}

	if isNegative {
		out = append(out, '-')
	}

	decimals, leastWhole := max(len(d.text)-d.point, l.leastDecimals), l.leastWhole
	if decimals == 0 {
		leastWhole = max(leastWhole, 1)
	}
	out = d.appendWhole(append(out, l.prefix...), leastWhole, l.groupSize)
	return append(d.appendFraction(out, decimals, l.alwaysPoint), l.suffix...)
}
