package decimal

import "math/bits"

// Each operation takes two decimals with their scales, and gives the exact result rounded half up to the wanted scale.
// The scales are from 0 to MaxDigits, and a divisor is never zero.

// Add returns x + y.
func Add(x Int128, xScale int, y Int128, yScale, scale int) (Int128, bool) {
	if xScale == scale && yScale == scale {
		sum, ok := x.AddChecked(y)
		return sum, ok && sum.Fits(MaxDigits)
	}

	a, b, common := aligned(x, xScale, y, yScale)
	negative := x.Hi < 0

	switch {
	case negative == (y.Hi < 0):
		a.add(&b)
	case a.less(&b):
		b.sub(&a)
		a, negative = b, !negative
	default:
		a.sub(&b)
	}
	return a.rescaled(negative, scale-common, HalfUp)
}

// Subtract returns x - y.
func Subtract(x Int128, xScale int, y Int128, yScale, scale int) (Int128, bool) {
	return Add(x, xScale, y.Neg(), yScale, scale)
}

// Multiply returns x * y.
func Multiply(x Int128, xScale int, y Int128, yScale, scale int) (Int128, bool) {
	if a, b, small := bothSmall(x, y); small {
		return Rescale(Mul64(a, b), xScale+yScale, scale, HalfUp)
	}

	size := product(x, y)
	return size.rescaled(x.Hi^y.Hi < 0, scale-xScale-yScale, HalfUp)
}

// Divide returns x / y.
func Divide(x Int128, xScale int, y Int128, yScale, scale int) (Int128, bool) {
	shift := scale - xScale + yScale
	if a, b, small := bothSmall(x, y); small && 0 <= shift && shift <= wordDigits {
		return divideSmall(a, b, shift), true
	}

	size, divisor := magnitude(x), magnitude(y)
	divisor.addZeros(-shift)
	if !size.addZeros(shift) {
		// No divisor of 38 digits brings 256 bits down to 38 digits.
		return Int128{}, false
	}

	rest := size.div(&divisor)
	if divisor.sub(&rest); !rest.less(&divisor) {
		size.add(&uint256{1})
	}
	return size.signed(x.Hi^y.Hi < 0)
}

// divideSmall returns x times ten to the power shift, divided by y. That is under 2^63 * 10^19, and so has room.
func divideSmall(x, y int64, shift int) Int128 {
	hi, lo := bits.Mul64(uint64(max(x, -x)), powers[shift].Lo)
	divisor := uint64(max(y, -y))

	var quotient Int128
	if hi >= divisor {
		quotient.Hi, hi = int64(hi/divisor), hi%divisor
	}
	lo, rest := bits.Div64(hi, lo, divisor)
	quotient.Lo = lo

	if rest >= divisor-rest {
		quotient = quotient.Add(From64(1))
	}
	if x^y < 0 {
		return quotient.Neg()
	}
	return quotient
}

// Quotient returns the whole part of x / y, at scale 0.
func Quotient(x Int128, xScale int, y Int128, yScale int) (Int128, bool) {
	if a, b, small := alignedSmall(x, xScale, y, yScale); small && b != -1 {
		return From64(a / b), true
	}

	a, b, _ := aligned(x, xScale, y, yScale)
	a.div(&b)
	return a.signed(x.Hi^y.Hi < 0)
}

// Remainder returns what is left of x after taking Quotient times y. It has the sign of x.
func Remainder(x Int128, xScale int, y Int128, yScale, scale int) (Int128, bool) {
	if a, b, small := alignedSmall(x, xScale, y, yScale); small {
		return Rescale(From64(a%b), max(xScale, yScale), scale, HalfUp)
	}

	a, b, common := aligned(x, xScale, y, yScale)
	rest := a.div(&b)
	return rest.rescaled(x.Hi < 0, scale-common, HalfUp)
}

// Compare returns -1, 0 or 1 as x is less than, equal to or greater than y.
func Compare(x Int128, xScale int, y Int128, yScale int) int {
	if xScale == yScale || x.Sign() != y.Sign() {
		return x.Cmp(y)
	}

	switch a, b, _ := aligned(x, xScale, y, yScale); {
	case a.less(&b):
		return -x.Sign()
	case b.less(&a):
		return x.Sign()
	default:
		return 0
	}
}

func bothSmall(x, y Int128) (a, b int64, small bool) {
	a, xFits := x.Int64()
	b, yFits := y.Int64()
	return a, b, xFits && yFits
}

// alignedSmall returns two decimals at the larger of their scales, if both fit in 64 bits there.
func alignedSmall(x Int128, xScale int, y Int128, yScale int) (a, b int64, small bool) {
	zeros := max(xScale-yScale, yScale-xScale)
	if a, b, small = bothSmall(x, y); !small || zeros > MaxDigits64 {
		return 0, 0, false
	}
	if xScale < yScale {
		return bothSmall(Mul64(a, Pow10Int64(zeros)), y)
	}
	return bothSmall(x, Mul64(b, Pow10Int64(zeros)))
}

// aligned returns the magnitudes of two decimals at the larger of their scales.
func aligned(x Int128, xScale int, y Int128, yScale int) (a, b uint256, scale int) {
	a, b, scale = magnitude(x), magnitude(y), max(xScale, yScale)
	a.addZeros(scale - xScale)
	b.addZeros(scale - yScale)
	return a, b, scale
}
