package strictmath

import "math"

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
