package maths

import (
	"math"
	"math/bits"
	"strconv"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

var bases = []function.Function{
	{
		Name:      "bin",
		Doc:       "The binary digits of a bigint, in two's complement.",
		Example:   function.Example{SQL: "bin(13)", Result: "1101"},
		Overloads: []function.Overload{function.Takes(types.BigInt).Gives(types.String, function.Unary(binaryDigits))},
	},
	{
		Name:    "conv",
		Doc:     "A number of 64 bits, from one base to another (2 to 36). Unsigned unless the second is negated.",
		Example: function.Example{SQL: "conv('255', 10, 16)", Result: "FF"},
		Overloads: []function.Overload{
			function.Takes(types.String, types.Int, types.Int).Gives(types.String, function.Ternary(convert)),
		},
		Fails: function.UnderANSI,
	},
}

const (
	minBase, maxBase = 2, 36

	// maxDigits is the length of the longest number: 64 binary digits and a sign.
	maxDigits = 65
)

func binaryDigits(b *function.Batch, x int64) string {
	return b.Out.Keep(strconv.AppendUint(b.Out.Scratch(maxDigits), uint64(x), 2))
}

func convert(b *function.Batch, text string, from, to int32) string {
	text, signed, to := strings.Trim(text, " "), to < 0, max(to, -to)
	if text == "" || min(from, to) < minBase || max(from, to) > maxBase {
		b.Null()
		return ""
	}

	digits, negative := strings.CutPrefix(text, "-")
	value, fits := leadingNumber(digits, uint64(from))
	if !fits && b.Mode == plan.ANSI {
		b.Fail(errs.ArithmeticOverflow.New("`conv` cannot hold '%s' in 64 bits.", text))
	}

	switch topBit := int64(value) < 0; {
	case signed && topBit:
		value, negative = -value, true
	case !signed && negative && topBit:
		value = math.MaxUint64
	case !signed && negative:
		value = -value
	}

	out := b.Out.Scratch(maxDigits)
	if signed && negative {
		out = append(out, '-')
	}
	out = strconv.AppendUint(out, value, int(to))
	for i, digit := range out {
		if digit >= 'a' {
			out[i] -= 'a' - 'A'
		}
	}
	return b.Out.Keep(out)
}

// leadingNumber reads up to the first character that is no digit. One that does not fit gives the largest that does.
func leadingNumber(text string, base uint64) (value uint64, fits bool) {
	for i := range len(text) {
		digit := digitValue(text[i])
		if digit >= base {
			break
		}

		high, low := bits.Mul64(value, base)
		if value = low + digit; high != 0 || value < low {
			return math.MaxUint64, false
		}
	}
	return value, true
}

func digitValue(c byte) uint64 {
	switch lower := c | ('a' - 'A'); {
	case '0' <= c && c <= '9':
		return uint64(c - '0')
	case 'a' <= lower && lower <= 'z':
		return uint64(lower-'a') + 10
	default:
		return maxBase
	}
}
