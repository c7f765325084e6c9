package strictmath

import (
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestValuesAreJavas(t *testing.T) {
	assert.Equal(t, 2.7182818284590455, Exp(1))
	assert.Equal(t, 5e-324, Exp(-745))
	assert.Equal(t, -4.605170185988091, Log(0.01))
	assert.Equal(t, -744.4400719213812, Log(5e-324))
	assert.True(t, math.IsNaN(Pow(1, math.NaN())))
	assert.True(t, math.IsNaN(Pow(-1, math.Inf(1))))
	assert.Equal(t, math.Inf(-1), Pow(-10, 309))
}

func TestExactResultsAreExact(t *testing.T) {
	for n := range 23 {
		assert.Equal(t, float64(n), Log10(math.Pow10(n)))
		assert.Equal(t, math.Pow10(n), Pow(10, float64(n)))
		assert.Equal(t, float64(-n), Cbrt(float64(-n*n*n)))
		assert.Equal(t, float64(13*n), Hypot(float64(5*n), float64(12*n)))
	}
}

func TestPowIsWithinRoundingOfTheExactPower(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, n := rapid.Float64Range(0.1, 10).Draw(t, "x"), rapid.IntRange(1, 300).Draw(t, "n")
		exact := big.NewFloat(1).SetPrec(200)
		for range n {
			exact.Mul(exact, big.NewFloat(x))
		}

		got := Pow(x, float64(n))
		lastPlace := big.NewFloat(math.Nextafter(got, math.Inf(1)) - got)
		miss, _ := exact.Quo(exact.Sub(exact, big.NewFloat(got)), lastPlace).Float64()
		require.Less(t, math.Abs(miss), 0.6, "last places")
	})
}

func TestLogUndoesExp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.Float64Range(-700, 700).Draw(t, "x")
		require.InDelta(t, x, Log(Exp(x)), 3e-16*max(1, math.Abs(x)))
	})
}
