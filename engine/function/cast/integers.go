package cast

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"fuseline/engine/datetime"
	"fuseline/engine/decimal"
	"fuseline/engine/function"
	"fuseline/engine/kernel"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

func toInteger[R kernel.Integer](c conversion) function.Kernel {
	wraps := c.Mode == plan.Legacy
	switch {
	case c.from.ID == types.StringID:
		return parsed(c, func(text string) (R, bool) {
			x, ok := parseInteger(text, wraps)
			return R(x), ok && int64(R(x)) == x
		})
	case c.from.IsFloating():
		return floatToInteger[R](c)
	case c.from.ID == types.DecimalID:
		return decimalToInteger[R](c)
	case c.from.ID == types.TimestampID:
		return function.Unary(func(b *function.Batch, instant int64) R {
			return narrow[R](&c, b, datetime.FloorDiv(instant, datetime.Second))
		})
	case c.from.IsInterval():
		unit := datetime.UnitSize(c.from.To)
		return widened(func(b *function.Batch, x int64) R { return narrow[R](&c, b, x/unit) })
	case wraps || c.integerAlwaysFits():
		return func(b *function.Batch) { convert(function.Results[R](b), b) }
	default:
		return narrowIntegers[R](c)
	}
}

func narrow[R kernel.Integer](c *conversion, b *function.Batch, x int64) R {
	if int64(R(x)) != x {
		c.rejectOverflow(b)
	}
	return R(x)
}

func narrowIntegers[R kernel.Integer](c conversion) function.Kernel {
	var w widener[int64]
	least, most := integerRange(c.to)
	return func(b *function.Batch) {
		if xs := w.read(b); kernel.Within(xs, least, most) {
			kernel.Convert(function.Results[R](b), xs)
		} else {
			function.Fill(b, func(row int) R { return narrow[R](&c, b, xs[row]) })
		}
	}
}

func integerRange(t *types.Type) (least, most int64) {
	least = -1 << (8*vector.KindOf(t).Width() - 1)
	return least, ^least
}

func decimalToInteger[R kernel.Integer](c conversion) function.Kernel {
	var wholes []int64
	least, most := integerRange(c.to)
	wraps := c.Mode == plan.Legacy

	general := function.Unary(func(b *function.Batch, x decimal.Int128) R {
		whole, _ := decimal.Rescale(x, c.from.Scale, 0, decimal.Truncate)
		if small, fits := whole.Int64(); !wraps && (!fits || small < least || small > most) {
			c.rejectOverflow(b)
		}
		return R(whole.Lo)
	})

	return func(b *function.Batch) {
		if b.Args[0].Kind == vector.Int64 && c.from.Scale <= decimal.MaxDigits64 {
			wholes = slices.Grow(wholes[:0], b.Len)[:b.Len]
			kernel.Quotients(wholes, inputs[int64](b), decimal.Pow10Int64(c.from.Scale))
			if wraps || kernel.Within(wholes, least, most) {
				kernel.Convert(function.Results[R](b), wholes)
				return
			}
		}
		general(b)
	}
}

func floatToInteger[R kernel.Integer](c conversion) function.Kernel {
	var w widener[float64]
	least, most := integerRange(c.to)

	return func(b *function.Batch) {
		xs, out := w.read(b), function.Results[R](b)
		for row := range b.Live.Rows() {
			x := xs[row]
			if math.Abs(x) < float64(most) {
				out[row] = R(x)
				continue
			}

			// As a double the greatest bigint is 2^63, which Spark therefore lets through.
			out[row] = saturateThenWrap[R](x)
			if whole := math.Trunc(x); c.Mode != plan.Legacy && !(float64(least) <= whole && whole <= float64(most)) {
				b.Row = row
				if c.rejectOverflow(b); b.Err != nil {
					return
				}
			}
		}
	}
}

// saturateThenWrap is Java's cast, which reaches the types that are narrower than an int by way of an int.
func saturateThenWrap[R kernel.Integer](x float64) R {
	whole := Saturate(x)
	if most := int64(math.MaxInt64); int64(R(most)) != most {
		whole = min(max(whole, math.MinInt32), math.MaxInt32)
	}
	return R(whole)
}

// Saturate returns the bigint that Java makes of a double: the nearest toward zero, and 0 for NaN.
func Saturate(x float64) int64 {
	switch {
	case math.Abs(x) < 1<<63:
		return int64(x)
	case x > 0:
		return math.MaxInt64
	case x < 0:
		return math.MinInt64
	default:
		return 0
	}
}

// parseInteger reads a sign and digits, and if asked a fraction, which it drops.
func parseInteger(text string, allowFraction bool) (int64, bool) {
	text, negative := cutSign(datetime.Trim(text))

	var size uint64
	for i := range len(text) {
		digit := uint64(text[i] - '0')
		if digit > 9 {
			if !allowFraction || text[i] != '.' || strings.TrimLeft(text[i+1:], "0123456789") != "" {
				return 0, false
			}
			break
		}
		if size > math.MaxInt64/10 {
			return 0, false
		}
		size = size*10 + digit
	}

	if negative {
		return -int64(size), text != "" && size <= 1<<63
	}
	return int64(size), text != "" && size < 1<<63
}

func cutSign(text string) (rest string, negative bool) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:], text[0] == '-'
	}
	return text, false
}

func integerToBinary(b *function.Batch) {
	in := b.Args[0]
	width := in.Kind.Width()
	function.Fill(b, func(row int) string {
		var little, big [8]byte
		copy(little[:], in.Bytes()[row*width:][:width])
		binary.BigEndian.PutUint64(big[:], binary.LittleEndian.Uint64(little[:]))
		return b.Out.Keep(append(b.Out.Scratch(width), big[8-width:]...))
	})
}
