// Package strictmath has the elementary functions in which Go's standard package is too far from Java's.
//
// There, Exp and Log differ between processors, Log is wrong for subnormal numbers on amd64, Pow is many places out,
// and the common logarithm of 1000 is under 3. Here Exp, Log and Log10 follow the methods that specify Java's
// StrictMath, and give its bits. Pow, Hypot and Cbrt nearly always round correctly, and so are within one last place
// of Java's.
//
// Every product is converted before it is added, so that no compiler fuses the two.
package strictmath

import "math"

// ln2High has 32 significant bits, so that its product with an exponent is exact.
const (
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High
)

// Past these, the exponential is not a finite double, or is zero.
const maxExponent, minExponent = 710, -746

// Exp returns e to the power x.
func Exp(x float64) float64 {
	if !(minExponent < x && x < maxExponent) {
		return math.Exp(x)
	}

	twos := math.Round(x * math.Log2E)
	high, low := x-float64(twos*ln2High), float64(twos*ln2Low)
	rest := high - low

	square := rest * rest
	correction := rest - float64(square*polynomial(square, 0x1.555555555553ep-3,
		-0x1.6c16c16bebd93p-9, 0x1.1566aaf25de2cp-14, -0x1.bbd41c5d26bf1p-20, 0x1.6376972bea4d0p-25))
	return math.Ldexp(1-((low-rest*correction/(2-correction))-high), int(twos))
}

// polynomial takes its coefficients from the constant term up.
func polynomial(x float64, coefficients ...float64) (sum float64) {
	for i := len(coefficients) - 1; i >= 0; i-- {
		sum = coefficients[i] + float64(x*sum)
	}
	return sum
}

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	if !isPositive(x) {
		return math.Log(x)
	}

	// The method tells its cases apart by the first twenty bits of the fraction.
	fraction, exponent := math.Frexp(x)
	leading := math.Float64bits(fraction) >> 32 & (1<<20 - 1)
	if leading < 0x6A09C {
		fraction, exponent = 2*fraction, exponent-1
	}
	f, high, low := fraction-1, float64(float64(exponent)*ln2High), float64(float64(exponent)*ln2Low)
	if math.Abs(f) < 0x1p-20 {
		return high - ((float64(f*f*(0.5-float64(f*(1.0/3)))) - low) - f)
	}

	s := f / (2 + f)
	square := s * s
	fourth := square * square
	odd := polynomial(fourth, 0x1.5555555555593p-1, 0x1.2492494229359p-2, 0x1.7466496cb03dep-3, 0x1.2f112df3e5244p-3)
	even := polynomial(fourth, 0x1.999999997fa04p-2, 0x1.c71c51d8e78afp-3, 0x1.39a09d078c69fp-3)
	series := float64(square*odd) + float64(fourth*even)

	if halfSquare := float64(0.5 * f * f); 0x6147A <= leading && leading <= 0x6B851 {
		return high - ((halfSquare - (float64(s*(halfSquare+series)) + low)) - f)
	}
	return high - ((float64(s*(f-series)) - low) - f)
}

// Log10 returns the common logarithm of x.
func Log10(x float64) float64 {
	const log2High = 0x1.34413509f6p-2
	if !isPositive(x) {
		return math.Log(x)
	}

	// With the fraction on the same side of 1 as x, the two parts have the same sign, and nothing cancels.
	fraction, twos := math.Frexp(x)
	if twos > 0 {
		fraction, twos = 2*fraction, twos-1
	}
	small := float64(float64(twos)*(math.Ln2/math.Ln10-log2High)) + float64(math.Log10E*Log(fraction))
	return small + float64(float64(twos)*log2High)
}

func isPositive(x float64) bool { return 0 < x && x <= math.MaxFloat64 }

// Pow returns x to the power y, with Java's special cases.
func Pow(x, y float64) float64 {
	size := math.Abs(x)
	switch {
	case y == 2:
		return x * x
	case math.IsNaN(y) || size == 1 && math.IsInf(y, 0):
		return math.NaN()
	case !isPositive(size) || !isPositive(math.Abs(y)) || x < 0 && y != math.Trunc(y):
		return math.Pow(x, y)
	case x < 0 && math.Mod(y, 2) != 0:
		return -Pow(size, y)
	}

	log := preciseLogarithm(size)
	if rough := log.high * y; rough <= minExponent || rough >= maxExponent {
		return math.Exp(rough)
	}
	return log.times(pair{high: y}).exponential()
}

// Hypot returns the square root of x² + y².
func Hypot(x, y float64) float64 {
	rough := math.Hypot(x, y)
	if !(0x1p-400 < rough && rough < 0x1p400) {
		return rough
	}
	excess := product(x, x).plus(product(y, y)).plus(product(rough, -rough))
	return rough + excess.high/(2*rough)
}

// Cbrt returns the cube root of x.
func Cbrt(x float64) float64 {
	rough := math.Cbrt(x)
	if size := math.Abs(rough); !(0x1p-300 < size && size < 0x1p300) {
		return rough
	}
	excess := product(rough, rough).times(pair{high: -rough}).plus(pair{high: x})
	return rough + excess.high/(3*rough*rough)
}
