package decimal

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

var (
	scales    = rapid.IntRange(0, MaxDigits)
	roundings = rapid.SampledFrom([]Rounding{HalfUp, HalfEven, Floor, Ceiling, Truncate})

	// values leans to runs of nines, to halves, and to the edges of words, where carries and ties are.
	values = rapid.Custom(func(t *rapid.T) Int128 {
		digits := rapid.OneOf(
			rapid.StringMatching(`[0-9]{1,38}`),
			rapid.StringMatching(`[0-9]{0,2}9{1,36}`),
			rapid.StringMatching(`[0-9]{0,8}50{0,28}[01]`),
			rapid.Custom(func(t *rapid.T) string {
				bit := rapid.SampledFrom([]uint{32, 63, 64, 65, 96, 126}).Draw(t, "bit")
				edge := new(big.Int).Lsh(big.NewInt(1), bit)
				return edge.Add(edge, big.NewInt(rapid.Int64Range(-2, 2).Draw(t, "offset"))).String()
			}),
		).Draw(t, "digits")

		var x Int128
		for _, digit := range digits {
			x = x.Mul(From64(10)).Add(From64(int64(digit - '0')))
		}
		if rapid.Bool().Draw(t, "negative") {
			return x.Neg()
		}
		return x
	})
)

func tenTo(n int) *big.Rat {
	power, _ := new(big.Rat).SetString("1e" + strconv.Itoa(n))
	return power
}

func rational(x Int128, scale int) *big.Rat {
	return new(big.Rat).Mul(new(big.Rat).SetInt(x.Big()), tenTo(-scale))
}

// rounded is the model: it picks between the two integers around the exact value.
func rounded(exact *big.Rat, scale int, rounding Rounding) *big.Int {
	scaled := new(big.Rat).Mul(exact, tenTo(scale))
	floor := new(big.Int).Div(scaled.Num(), scaled.Denom())
	half := new(big.Rat).Sub(scaled, new(big.Rat).SetInt(floor)).Cmp(big.NewRat(1, 2))

	up := map[Rounding]bool{
		HalfUp:   half > 0 || half == 0 && exact.Sign() > 0,
		HalfEven: half > 0 || half == 0 && floor.Bit(0) == 1,
		Ceiling:  true,
		Truncate: exact.Sign() < 0,
	}[rounding]
	if up && !scaled.IsInt() {
		floor.Add(floor, big.NewInt(1))
	}
	return floor
}

// is returns a check of an operation's two results.
func is(t require.TestingT, want *big.Int) func(got Int128, ok bool) {
	return func(got Int128, ok bool) {
		require.Equal(t, want.CmpAbs(tenTo(MaxDigits).Num()) < 0, ok, "whether %v fits", want)
		if ok {
			require.Equal(t, want.String(), got.Big().String())
		}
	}
}

func TestArithmeticIsExactThenRounded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			x, xScale := values.Draw(t, "x"), scales.Draw(t, "xScale")
			y, yScale := values.Draw(t, "y"), scales.Draw(t, "yScale")
			a, b, scale := rational(x, xScale), rational(y, yScale), scales.Draw(t, "scale")

			is(t, rounded(new(big.Rat).Add(a, b), scale, HalfUp))(Add(x, xScale, y, yScale, scale))
			is(t, new(big.Int).Add(x.Big(), y.Big()))(Add(x, scale, y, scale, scale))
			is(t, rounded(new(big.Rat).Sub(a, b), scale, HalfUp))(Subtract(x, xScale, y, yScale, scale))
			is(t, rounded(new(big.Rat).Mul(a, b), scale, HalfUp))(Multiply(x, xScale, y, yScale, scale))
			require.Equal(t, a.Cmp(b), Compare(x, xScale, y, yScale))
			if y.IsZero() {
				continue
			}

			ratio := new(big.Rat).Quo(a, b)
			whole := rounded(ratio, 0, Truncate)
			rest := new(big.Rat).Sub(a, new(big.Rat).Mul(b, new(big.Rat).SetInt(whole)))
			is(t, rounded(ratio, scale, HalfUp))(Divide(x, xScale, y, yScale, scale))
			is(t, whole)(Quotient(x, xScale, y, yScale))
			is(t, rounded(rest, scale, HalfUp))(Remainder(x, xScale, y, yScale, scale))
		}
	})
}

func TestRescale(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, from, rounding := values.Draw(t, "x"), scales.Draw(t, "from"), roundings.Draw(t, "rounding")
		for to := -45; to <= 45; to++ {
			is(t, rounded(rational(x, from), to, rounding))(Rescale(x, from, to, rounding))
		}
	})
}

func TestConversionsAgreeWithBigNumbers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, scale, other := values.Draw(t, "x"), scales.Draw(t, "scale"), scales.Draw(t, "other")
		exact := rational(x, scale)
		require.Equal(t, len(x.Abs().Big().String()), x.Digits())
		require.Equal(t, exact.FloatString(scale), Format(x, scale))

		for _, text := range []string{Format(x, scale), string(AppendScientific(nil, x, scale))} {
			parsed, err := Parse(text, other)
			is(t, rounded(exact, other, HalfUp))(parsed, err == nil)
		}
		is(t, x.Big())(FromBigEndian(x.AppendBigEndian(nil)))

		double, _ := exact.Float64()
		single, _ := exact.Float32()
		require.Equal(t, double, ToFloat64(x, scale))
		require.Equal(t, single, ToFloat32(x, scale))

		shortest, _ := new(big.Rat).SetString(strconv.FormatFloat(double, 'e', -1, 64))
		is(t, rounded(shortest, other, HalfUp))(FromFloat64(double, other))
	})
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"+1.": "1.00", "-.5": "-0.50", "1e2": "100.00", "1.5E-2": "0.02", "0.004999": "0.00", "1e-2147483647": "0.00",
		strings.Repeat("0", 99) + "1": "1.00", "0." + strings.Repeat("9", 99): "1.00",
	} {
		x, err := Parse(text, 2)
		require.NoError(t, err, text)
		assert.Equal(t, want, Format(x, 2), text)
	}

	for want, texts := range map[error][]string{
		ErrSyntax:   {"", ".", "-", "+-1", " 1", "1 ", "1e", "1e+", "e1", "1e1.0", "1..", "NaN", "1e2147483648"},
		ErrTooLong:  {"1e38", "0e50", strings.Repeat("1", 39)},
		ErrOverflow: {"1e36", strings.Repeat("9", 36) + ".995"},
	} {
		for _, text := range texts {
			_, err := Parse(text, 2)
			assert.ErrorIs(t, err, want, text)
		}
	}
}

func TestWhatHasNoDecimal(t *testing.T) {
	for _, f := range []float64{math.NaN(), math.Inf(-1), 1e38} {
		_, ok := FromFloat64(f, 0)
		assert.False(t, ok, f)
	}

	_, fits := FromBigEndian(append([]byte{0, 0x80}, make([]byte, 15)...))
	assert.False(t, fits)
	assert.False(t, Int128{Hi: math.MinInt64}.Fits(MaxDigits))
}

func TestNothingAllocates(t *testing.T) {
	x, buffer := Pow10(30).Add(From64(7)), make([]byte, 0, 64)
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		Divide(x, 10, x, 5, 20)
		Multiply(x, 30, x, 30, 6)
		FromFloat64(ToFloat64(x, 10), 4)
		Append(buffer, x, 3)
		_, _ = Parse("12345678901234567890.5e1", 3)
	}))
}
