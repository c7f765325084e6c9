package cast

import (
	"errors"
	"math"
	"strings"
	"unicode"

	"fuseline/engine/datetime"
	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/kernel"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

func (c conversion) toDecimal() function.Kernel {
	switch {
	case c.from.ID == types.StringID:
		return function.Unary(c.stringToDecimal)
	case c.from.IsFloating():
		return widened(c.doubleToDecimal)
	case c.from.ID == types.TimestampID:
		return function.Unary(func(b *function.Batch, instant int64) decimal.Int128 {
			return c.rescale(b, decimal.From64(instant), 6)
		})
	case c.from.IsInterval():
		unit, scale := datetime.UnitSize(c.from.To), 0
		if c.from.To == types.Second {
			unit, scale = 1, 6
		}
		return widened(func(b *function.Batch, x int64) decimal.Int128 {
			return c.rescale(b, decimal.From64(x/unit), scale)
		})
	default:
		return c.rescaleAll()
	}
}

// rescaleAll returns the kernel for decimals, and for integers and booleans, which are decimals of scale 0. It stays in
// 64 bits, where nearly all values are, if the whole tile does.
func (c conversion) rescaleAll() function.Kernel {
	var w widener[int64]
	wide := function.Unary(func(b *function.Batch, x decimal.Int128) decimal.Int128 {
		return c.rescale(b, x, c.from.Scale)
	})
	alwaysFits := c.decimalAlwaysFits()

	return func(b *function.Batch) {
		if b.Args[0].Kind == vector.Int128 {
			wide(b)
			return
		}

		xs := w.read(b)
		b.Out.ResetAs(vector.Int64, b.Len)
		out := vector.Values[int64](b.Out)
		exact := shift(out, xs, c.to.Scale-c.from.Scale)

		switch {
		case c.to.Precision > vector.NarrowPrecision:
		case alwaysFits:
			exact = true // only a row of garbage can have overflowed
		default:
			limit := decimal.Pow10Int64(c.to.Precision) - 1
			exact = exact && kernel.Within(out, -limit, limit)
		}
		if !exact {
			function.Fill(b, func(row int) decimal.Int128 {
				return c.rescale(b, decimal.From64(xs[row]), c.from.Scale)
			})
		}
	}
}

// shift sets out to xs with some digits more, or fewer, and reports whether 64 bits were enough.
func shift(out, xs []int64, digits int) bool {
	switch {
	case digits > decimal.MaxDigits64 || -digits > decimal.MaxDigits64:
		return false
	case digits >= 0:
		return !kernel.AddZeros(out, xs, digits)
	}

	for i, x := range xs {
		out[i] = decimal.DropDigits64(x, -digits, decimal.HalfUp)
	}
	return true
}

func (c conversion) rescale(b *function.Batch, x decimal.Int128, scale int) decimal.Int128 {
	x, ok := decimal.Rescale(x, scale, c.to.Scale, decimal.HalfUp)
	if !ok || !x.Fits(c.to.Precision) {
		c.rejectOverflow(b)
	}
	return x
}

// doubleToDecimal goes by the digits that Java prints, as Spark does.
func (c conversion) doubleToDecimal(b *function.Batch, x float64) decimal.Int128 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		b.Null()
		return decimal.Int128{}
	}

	digits, scale := javaDecimal(math.Abs(x), 64)
	if x < 0 {
		digits = -digits
	}
	return c.rescale(b, decimal.From64(digits), scale)
}

func (c conversion) stringToDecimal(b *function.Batch, text string) decimal.Int128 {
	text = trimAsJava(text)
	x, err := decimal.Parse(text, c.to.Scale)
	if err != nil {
		x, err = decimal.Parse(strings.Map(asciiDigit, text), c.to.Scale)
	}

	switch {
	case err == nil && x.Fits(c.to.Precision):
	case errors.Is(err, decimal.ErrSyntax):
		c.rejectMalformed(b)
	case errors.Is(err, decimal.ErrTooLong):
		c.reject(b, errs.NumberTooLong, "has too many digits for")
	default:
		c.rejectOverflow(b)
	}
	return x
}

// asciiDigit translates the digits of other scripts, which Java's BigDecimal reads.
func asciiDigit(char rune) rune {
	for _, digits := range unicode.Nd.R16 {
		if rune(digits.Lo) <= char && char <= rune(digits.Hi) {
			return '0' + (char-rune(digits.Lo))%10
		}
	}
	return char
}
