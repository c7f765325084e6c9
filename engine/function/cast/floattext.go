package cast

import (
	"bytes"
	"math"
	"math/big"
	"math/bits"
	"strconv"

	"fuseline/engine/decimal"
)

// AppendDouble appends a double as Java 17's Double.toString writes it.
func AppendDouble(text []byte, x float64) []byte { return appendFloating(text, x, 64) }

// AppendFloat appends a float as Java 17's Float.toString writes it.
func AppendFloat(text []byte, x float32) []byte { return appendFloating(text, float64(x), 32) }

func appendFloating(text []byte, x float64, bitSize int) []byte {
	if math.IsNaN(x) {
		return append(text, "NaN"...)
	}
	if math.Signbit(x) {
		text, x = append(text, '-'), -x
	}
	if math.IsInf(x, 0) {
		return append(text, "Infinity"...)
	}

	var buffer [20]byte
	unscaled, scale := javaDecimal(x, bitSize)
	digits := strconv.AppendInt(buffer[:0], unscaled, 10)
	exponent := len(digits) - scale - 1

	switch {
	case exponent < -3 || exponent >= 7:
		text = appendFraction(append(text, digits[0]), digits[1:])
		return strconv.AppendInt(append(text, 'E'), int64(exponent), 10)
	case exponent < 0:
		return append(append(text, "0.00"[:1-exponent]...), bytes.TrimRight(digits, "0")...)
	default:
		for len(digits) <= exponent {
			digits = append(digits, '0')
		}
		return appendFraction(append(text, digits[:exponent+1]...), digits[exponent+1:])
	}
}

func appendFraction(text, digits []byte) []byte {
	if digits = bytes.TrimRight(digits, "0"); len(digits) == 0 {
		return append(text, ".0"...)
	}
	return append(append(text, '.'), digits...)
}

// javaDecimal returns the digits that Java prints for a finite number that is not negative. Before version 19 they are
// not always the fewest that read back as the number, nor the nearest: 2e23 is 1.9999999999999998E23.
//
// Java uses the free-format method of Steele and White ("How to print floating-point numbers accurately", 1990). It
// emits digits until what is left of the number is within a margin, half the gap to the next float, of nothing or of a
// whole unit.
func javaDecimal(x float64, bitSize int) (unscaled int64, scale int) {
	if x == 0 {
		return 0, 0
	}

	fraction, exponent := math.Frexp(x)
	odd := uint64(fraction * (1 << 53))
	zeros := bits.TrailingZeros64(odd)
	odd >>= zeros
	twos := exponent - 53 + zeros // x is odd * 2^twos

	margin, normal := max(exponent-53, -1074)-1, x >= 0x1p-1022 // as a power of two
	if bitSize == 32 {
		margin, normal = max(exponent-24, -149)-1, x >= 0x1p-126
	}
	if twos >= 0 && exponent <= 63 {
		return wholeDigits(int64(x), margin-1)
	}
	if odd == 1 {
		margin-- // the gap below a power of two is half as wide, and Java takes it for both sides
	}

	// A tangent to the logarithm gives the place of the first digit, or one too many.
	logOfFraction := float64((2*fraction-1.5)*0.289529654) + 0.176091259
	place := int(math.Floor(logOfFraction + float64(float64(exponent-1)*0.301029995663981)))

	// Make whole numbers of x, its margin and a unit in that place.
	lowest := min(twos, margin, place)
	g := generator{
		odd:    odd,
		rest:   factors{twos - lowest, max(-place, 0)},
		margin: factors{margin - lowest, max(-place, 0)},
		unit:   factors{place - lowest, max(place, 0)},
		place:  place,
	}

	switch width := max(bits.Len64(odd)+g.rest.bitLength(), factors{g.unit.twos + 1, g.unit.fives + 1}.bitLength()); {
	case width < 32:
		return generateIn[int32](g)
	case width < 64:
		return generateIn[int64](g)
	case bitSize == 64 && normal && odd != 1 && twos < 0:
		return decimal.Shortest(x) // no quirk applies
	default:
		return g.generateExactly()
	}
}

// wholeDigits rounds off the digits of an integer that are below a power of two.
func wholeDigits(n int64, noiseBits int) (unscaled int64, scale int) {
	dropped := 0
	for noiseBits > 1 && decimal.Pow10Int64(dropped+1) <= 1<<noiseBits {
		dropped++
	}
	return decimal.DropDigits64(n, dropped, decimal.HalfUp), -dropped
}

// factors is a power of two times a power of five.
type factors struct{ twos, fives int }

func (f factors) bitLength() int {
	if f.fives == 0 {
		return f.twos
	}
	return f.twos + int(float64(f.fives)*math.Ln10/math.Ln2) - f.fives + 1
}

func (f factors) small() int64 {
	product := int64(1)
	for range f.fives {
		product *= 5
	}
	return product << f.twos
}

func (f factors) big() *big.Int {
	product := new(big.Int).Exp(big.NewInt(5), big.NewInt(int64(f.fives)), nil)
	return product.Lsh(product, uint(f.twos))
}

// generator collects the digits of odd*rest/unit.
type generator struct {
	odd                uint64
	rest, margin, unit factors

	place  int // of the first digit
	digits int64
	count  int
}

// emit adds a digit. It is told whether the digits so far are near enough as they are, and whether they would be if
// raised by one, and reports whether they are the last.
func (g *generator) emit(digit int64, near, nearIfRaised bool) bool {
	g.digits, g.count = g.digits*10+digit, g.count+1
	if g.count == 1 {
		first := g.place
		if digit == 0 && !nearIfRaised {
			first--
		}
		if first < -3 || first >= 8 {
			return false // with an exponent, there is a digit after the point
		}
	}
	return near || nearIfRaised
}

// finish returns the digits, raised if that is nearer. beyondHalf compares what is left with half a unit.
func (g *generator) finish(near, nearIfRaised bool, beyondHalf int) (unscaled int64, scale int) {
	if nearIfRaised && (!near || beyondHalf > 0 || beyondHalf == 0 && g.digits&1 == 1) {
		g.digits++
	}
	return g.digits, g.count - 1 - g.place
}

// generateIn works in machine integers, as Java does where it expects them to do. They overflow where Java's do.
func generateIn[T int32 | int64](g generator) (unscaled int64, scale int) {
	rest, margin, unit := T(int64(g.odd)*g.rest.small()), T(g.margin.small()), T(g.unit.small())
	for {
		digit := rest / unit
		rest, margin = rest%unit*10, margin*10

		near, nearIfRaised := rest < margin, rest+margin > 10*unit
		if margin <= 0 && g.count > 0 {
			near, nearIfRaised = true, true
		}
		if g.emit(int64(digit), near, nearIfRaised) {
			return g.finish(near, nearIfRaised, int(rest<<1-10*unit))
		}
	}
}

func (g generator) generateExactly() (unscaled int64, scale int) {
	ten := big.NewInt(10)
	rest, margin, unit := g.rest.big(), g.margin.big(), g.unit.big()
	rest.Mul(rest, new(big.Int).SetUint64(g.odd))
	tenUnits := new(big.Int).Mul(unit, ten)

	var digit, sum big.Int
	for {
		digit.QuoRem(rest, unit, rest)
		rest.Mul(rest, ten)
		margin.Mul(margin, ten)

		near, nearIfRaised := rest.Cmp(margin) < 0, sum.Add(rest, margin).Cmp(tenUnits) >= 0
		if g.emit(digit.Int64(), near, nearIfRaised) {
			return g.finish(near, nearIfRaised, sum.Add(rest, rest).Cmp(tenUnits))
		}
	}
}
