package maths

import "math"

// The standard package's Exp, Log10, Pow and Hypot are several places out, or differ between processors. That shows: its
// logarithm of 1000 is under 3. The functions here round as Java's do, but for a rare last bit.
//
// Every product is converted before it is added, so that no compiler fuses the two.

// ln2High has 32 significant bits, so that its product with an exponent is exact.
const (
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High
)

// Past these, the exponential is not a finite double, or is zero.
const maxExponent, minExponent = 710, -746

// exponential uses the rational approximation that Java's StrictMath.exp is specified by, and so gives its very bits.
func exponential(x float64) float64 {
	if !(minExponent < x && x < maxExponent) {
		return math.Exp(x)
	}

	twos := math.Round(x * math.Log2E)
	high, low := x-float64(twos*ln2High), float64(twos*ln2Low)
	rest := high - low

	square := rest * rest
	correction := rest - float64(square*polynomial(square,
		0x1.555555555553ep-3, -0x1.6c16c16bebd93p-9, 0x1.1566aaf25de2cp-14, -0x1.bbd41c5d26bf1p-20, 0x1.6376972bea4d0p-25))
	return math.Ldexp(1-((low-rest*correction/(2-correction))-high), int(twos))
}

// polynomial takes its coefficients from the constant term up.
func polynomial(x float64, coefficients ...float64) (sum float64) {
	for i := len(coefficients) - 1; i >= 0; i-- {
		sum = coefficients[i] + float64(x*sum)
	}
	return sum
}

func commonLogarithm(x float64) float64 {
	const log2High = 0x1.34413509f6p-2
	if !isPositive(x) {
		return math.Log(x)
	}

	// With the fraction on the same side of 1 as x, the two parts have the same sign, and nothing cancels.
	fraction, twos := math.Frexp(x)
	if twos > 0 {
		fraction, twos = 2*fraction, twos-1
	}
	small := float64(float64(twos)*(math.Ln2/math.Ln10-log2High)) + float64(math.Log10E*math.Log(fraction))
	return small + float64(float64(twos)*log2High)
}

func isPositive(x float64) bool { return 0 < x && x <= math.MaxFloat64 }

func power(x, y float64) float64 {
	size := math.Abs(x)
	switch {
	case y == 2:
		return x * x
	case math.IsNaN(y) || size == 1 && math.IsInf(y, 0):
		return math.NaN()
	case !isPositive(size) || !isPositive(math.Abs(y)) || x < 0 && y != math.Trunc(y):
		return math.Pow(x, y)
	case x < 0 && math.Mod(y, 2) != 0:
		return -power(size, y)
	}

	log := preciseLogarithm(size)
	if rough := log.high * y; rough <= minExponent || rough >= maxExponent {
		return math.Exp(rough)
	}
	return log.times(pair{high: y}).exponential()
}

func hypotenuse(x, y float64) float64 {
	rough := math.Hypot(x, y)
	if !(0x1p-400 < rough && rough < 0x1p400) {
		return rough
	}
	excess := product(x, x).plus(product(y, y)).plus(product(rough, -rough))
	return rough + excess.high/(2*rough)
}

// pair is a number with twice the precision of a double: low is what rounding it to high lost.
type pair struct{ high, low float64 }

func sum(x, y float64) pair {
	total := x + y
	yPart := total - x
	return pair{total, (x - (total - yPart)) + (y - yPart)}
}

func product(x, y float64) pair {
	rounded := float64(x * y)
	return pair{rounded, math.FMA(x, y, -rounded)}
}

func (p pair) plus(q pair) pair {
	total := sum(p.high, q.high)
	return sum(total.high, total.low+p.low+q.low)
}

func (p pair) times(q pair) pair {
	result := product(p.high, q.high)
	result.low += float64(p.high*q.low) + float64(p.low*q.high)
	return result
}

// preciseLogarithm sums ln((1+s)/(1-s)) = 2(s + s³/3 + s⁵/5 + …), of which only the first two terms need pairs.
func preciseLogarithm(x float64) pair {
	fraction, twos := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, twos = 2*fraction, twos-1
	}

	above, below := fraction-1, sum(fraction, 1)
	s := pair{high: above / below.high}
	s.low = (math.FMA(-s.high, below.high, above) - float64(s.high*below.low)) / below.high

	const third = 0x1.5555555555555p-2
	square := s.times(s)
	tail := square.high * polynomial(square.high,
		1.0/5, 1.0/7, 1.0/9, 1.0/11, 1.0/13, 1.0/15, 1.0/17, 1.0/19, 1.0/21, 1.0/23, 1.0/25)
	half := s.plus(s.times(square).times(pair{third, 1.0/3 - third}.plus(pair{high: float64(tail)})))

	return ln2Times(float64(twos)).plus(pair{2 * half.high, 2 * half.low})
}

func ln2Times(count float64) pair { return sum(float64(count*ln2High), float64(count*ln2Low)) }

// exponential takes out a power of two, and sums Taylor's series for the rest.
func (p pair) exponential() float64 {
	twos := math.Round(p.high * math.Log2E)
	rest := p.plus(ln2Times(-twos))

	tail := rest.high * polynomial(rest.high, 1.0/6, 1.0/24, 1.0/120, 1.0/720, 1.0/5040, 1.0/40320, 1.0/362880,
		1.0/3628800, 1.0/39916800, 1.0/479001600, 1.0/6227020800, 1.0/87178291200)
	series := pair{high: 1}.plus(rest.plus(rest.times(rest).times(sum(0.5, float64(tail)))))
	return math.Ldexp(series.high, int(twos))
}
