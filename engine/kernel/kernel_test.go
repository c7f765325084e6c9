package kernel

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"fuseline/engine/decimal"
)

// trial makes the inputs of one case. Only its seed, length and style are drawn: a draw for each lane would be slow.
type trial struct {
	*rapid.T
	*rand.Rand
	n     int
	style int
}

// check runs a property, which compares a kernel with a plain model of it, on the routines and on the twins.
func check(t *testing.T, properties ...func(trial)) {
	for _, property := range properties {
		rapid.Check(t, func(t *rapid.T) {
			seed, n := rapid.Uint64().Draw(t, "seed"), rapid.IntRange(0, 5).Draw(t, "blocks")*block
			n += rapid.SampledFrom([]int{0, 1, 2, 7, 8, 33, 63}).Draw(t, "rest")
			style := rapid.IntRange(0, 4).Draw(t, "style")

			property(trial{t, rand.New(rand.NewPCG(seed, 0)), n, style})
			defer Disable()()
			property(trial{t, rand.New(rand.NewPCG(seed, 0)), n, style})
		})
	}
}

var (
	integerEdges = []int64{
		0, 1, -1, math.MaxInt8, math.MinInt8, math.MaxInt16, math.MinInt16, math.MaxInt32, math.MinInt32,
		math.MaxInt32 + 1, math.MinInt32 - 1, math.MaxUint32, 1<<53 + 1, math.MaxInt64, math.MinInt64,
	}
	floatEdges = []float64{0, math.Copysign(0, -1), 1, -1, 0.1, math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64}
)

func edge[T Number](t trial) T {
	if isFloat[T]() {
		return T(floatEdges[t.IntN(len(floatEdges))])
	}
	return T(integerEdges[t.IntN(len(integerEdges))])
}

// column returns tame values with one edge among them, or all edges, or random bits, or 31 of them, or tame zeros.
func column[T Number](t trial) []T {
	xs := make([]T, t.n)
	for i := range xs {
		xs[i] = []T{T(t.IntN(9) - 4), edge[T](t), T(int64(t.Uint64())), T(t.Int32()), T(t.IntN(2)-1) * 0}[t.style]
	}
	if t.style == 0 && t.n > 0 {
		xs[t.IntN(t.n)] = edge[T](t)
	}
	return xs
}

func operands[T Number](t trial) (xs, ys []T) {
	xs, ys = column[T](t), column[T](t)
	switch shape := t.IntN(3); {
	case t.n > 0 && shape == 0:
		xs = xs[:1]
	case t.n > 0 && shape == 1:
		ys = ys[:1]
	}
	return xs, ys
}

func maskOf(n int, has func(lane int) bool) []uint64 {
	mask := make([]uint64, (n+63)/64)
	for lane := range n {
		mask[lane/64] |= bit(has(lane)) << (lane % 64)
	}
	return mask
}

func someMask(t trial) []uint64 {
	share := []float64{0, 0.03, 0.5, 0.97, 1}[t.IntN(5)]
	return maskOf(t.n, func(int) bool { return t.Float64() < share })
}

func has(mask []uint64, lane int) bool { return mask[lane/64]>>(lane%64)&1 != 0 }

func at[T any](xs []T, lane int) T { return xs[lane%len(xs)] }

func order[T Number](x, y T) int {
	if isFloat[T]() {
		return cmp.Compare(-y, -x)
	}
	return cmp.Compare(x, y)
}

// lanesAre checks each lane. It tells the zeros apart, and no NaN from another.
func lanesAre[T Number](t trial, got []T, want func(lane int) T) {
	for lane, x := range got {
		if y := want(lane); order(x, y) != 0 || x == 0 && math.Signbit(float64(x)) != math.Signbit(float64(y)) {
			t.Fatalf("lane %d of %T is %v, not %v", lane, got, x, y)
		}
	}
}

func TestCompare(t *testing.T) {
	check(t, compares[int8], compares[int16], compares[int32], compares[int64], compares[float32], compares[float64])
}

func compares[T Number](t trial) {
	xs, ys := operands[T](t)
	for relation := range LessOrEqual + 1 {
		got := someMask(t)
		Compare(relation, got, xs, ys)
		require.Equal(t, maskOf(t.n, func(i int) bool { return relation.Holds(order(at(xs, i), at(ys, i))) }), got)
	}
}

func TestWithin(t *testing.T) { check(t, bounds[int32], bounds[int64]) }

func bounds[T int32 | int64](t trial) {
	xs, least, most := column[T](t), min(edge[T](t), -4), max(edge[T](t), 4)
	require.Equal(t, !slices.ContainsFunc(xs, func(x T) bool { return x < least || x > most }), Within(xs, least, most))
}

func TestMasks(t *testing.T) {
	check(t, func(t trial) {
		mask, bools, back := someMask(t), make([]bool, t.n), someMask(t)
		BitsToBools(bools, mask)
		require.Equal(t, mask, maskOf(t.n, func(i int) bool { return bools[i] }))
		BoolsToBits(back, bools)
		require.Equal(t, mask, back)

		want, got := []int32{}, make([]int32, len(mask)*block)
		for lane := range t.n {
			if has(mask, lane) {
				want = append(want, int32(lane))
			}
		}
		require.Equal(t, want, got[:Select(got, mask)])
	})
}

func TestGatherAndBlend(t *testing.T) {
	check(t, moves[int8], moves[int16], moves[int32], moves[float64])
}

func moves[T Number](t trial) {
	values, indexes, got, mask, bits := column[T](t), make([]int32, t.n), make([]T, t.n), someMask(t), someMask(t)
	for i := range indexes {
		indexes[i] = t.Int32N(int32(t.n))
	}
	Gather(got, values, indexes)
	lanesAre(t, got, func(i int) T { return values[indexes[i]] })
	GatherBits(bits, mask, indexes)
	require.Equal(t, maskOf(t.n, func(i int) bool { return has(mask, int(indexes[i])) }), bits)

	xs, _ := operands[T](t)
	Blend(got, xs, mask)
	lanesAre(t, got, func(i int) T { return []T{values[indexes[i]], at(xs, i)}[bit(has(mask, i))] })

	if t.n > 0 {
		indexes[t.IntN(t.n)] = []int32{-1, int32(t.n)}[t.IntN(2)]
		require.Panics(t, func() { Gather(got, values, indexes) })
	}
}

func TestIntegerArithmetic(t *testing.T) {
	check(t, computes[int8], computes[int16], computes[int32], computes[int64])
}

func computes[T Integer](t trial) {
	xs, ys := operands[T](t)
	for _, op := range []struct {
		kernel func(out, xs, ys []T) bool
		model  func(z, x, y *big.Int) *big.Int
	}{{Add[T], (*big.Int).Add}, {Subtract[T], (*big.Int).Sub}, {Multiply[T], (*big.Int).Mul}} {
		got, operand := make([]T, t.n), xs
		if len(xs) == t.n {
			copy(got, xs)
			operand = got
		}

		overflow, want := op.kernel(got, operand, ys), false
		lanesAre(t, got, func(i int) T {
			exact := op.model(new(big.Int), big.NewInt(int64(at(xs, i))), big.NewInt(int64(at(ys, i))))
			wrapped := T(new(big.Int).And(exact, new(big.Int).SetUint64(math.MaxUint64)).Uint64())
			want = want || exact.Cmp(big.NewInt(int64(wrapped))) != 0
			return wrapped
		})
		require.Equal(t, want, overflow)
	}

	xs, got := column[T](t), make([]T, t.n)
	for _, divisor := range []T{edge[T](t), T(t.IntN(100)), T(t.Int32()), T(t.Uint64()), 1 << t.IntN(64)} {
		if divisor != 0 {
			Quotients(got, xs, divisor)
			lanesAre(t, got, func(i int) T { return xs[i] / divisor })
			Remainders(got, xs, divisor)
			lanesAre(t, got, func(i int) T { return xs[i] % divisor })
		}
		if divisor > 0 {
			Moduli(got, xs, divisor)
			lanesAre(t, got, func(i int) T {
				return T(new(big.Int).Mod(big.NewInt(int64(xs[i])), big.NewInt(int64(divisor))).Int64())
			})
		}
	}
}

func TestFloatArithmetic(t *testing.T) {
	check(t, computesFloats[float32], computesFloats[float64], func(t trial) {
		xs, got := column[float64](t), make([]float64, t.n)
		SquareRoots(got, xs)
		lanesAre(t, got, func(i int) float64 { return math.Sqrt(xs[i]) })
	})
}

func computesFloats[T Float](t trial) {
	xs, ys := operands[T](t)
	got := make([]T, t.n)
	AddFloats(got, xs, ys)
	lanesAre(t, got, func(i int) T { return at(xs, i) + at(ys, i) })
	SubtractFloats(got, xs, ys)
	lanesAre(t, got, func(i int) T { return at(xs, i) - at(ys, i) })
	MultiplyFloats(got, xs, ys)
	lanesAre(t, got, func(i int) T { return at(xs, i) * at(ys, i) })
	DivideFloats(got, xs, ys)
	lanesAre(t, got, func(i int) T { return at(xs, i) / at(ys, i) })
}

func TestConvert(t *testing.T) {
	check(t, converts[int32, int8], converts[int32, int16], converts[int32, int64], converts[int64, int8],
		converts[int64, int16], converts[int64, int32], converts[float64, int32], converts[float64, int64],
		converts[float64, float32], converts[float32, int64], converts[int64, int64])
}

func converts[To, From Number](t trial) {
	xs, got := column[From](t), make([]To, t.n)
	Convert(got, xs)
	lanesAre(t, got, func(i int) To { return To(xs[i]) })
}

func TestWidenAndNarrow(t *testing.T) {
	check(t, func(t trial) {
		xs, wide, back := column[int64](t), make([]decimal.Int128, t.n), make([]int64, t.n)
		Widen(wide, xs)
		lanesAre(t, xs, func(i int) int64 { return wide[i].Big().Int64() })
		require.True(t, Narrow(back, wide))
		require.Equal(t, xs, back)

		if t.n > 0 {
			wide[t.IntN(t.n)].Hi ^= 1 << t.IntN(64)
			require.False(t, Narrow(back, wide))
		}
	})
}

func TestSum(t *testing.T) { check(t, sums[int8], sums[int16], sums[int32], sums[int64]) }

func sums[T Integer](t trial) {
	xs, mask, want, matches := column[T](t), someMask(t), decimal.Int128{}, someMask(t)
	for lane, x := range xs {
		want = want.Add(decimal.From64(int64(x) * int64(bit(has(mask, lane)))))
	}
	require.Equal(t, want, Sum(xs, mask))

	count := Match(matches, xs, 1, mask)
	require.Equal(t, maskOf(t.n, func(i int) bool { return has(mask, i) && xs[i] == 1 }), matches)
	require.Equal(t, Count(matches), count)
}

func TestSumFloats(t *testing.T) {
	check(t, func(t trial) {
		xs, mask := column[float64](t), someMask(t)
		got := SumFloats(xs, mask)

		defer Disable()()
		require.Equal(t, fmt.Sprint(SumFloats(xs, mask)), fmt.Sprint(got))
		if whole := make([]int64, t.n); t.style == 3 {
			Convert(whole, xs)
			require.Equal(t, decimal.From64(int64(got)), Sum(whole, mask))
		}
	})
}

func TestTally(t *testing.T) { check(t, tallies[int64], tallies[float64]) }

func tallies[T int64 | float64](t trial) {
	columns := [TallyColumns][]T{column[T](t), column[T](t), column[T](t), column[T](t)}
	groups, got, want := make([]int32, t.n), make([]Tallies[T], 5), make([]Tallies[T], 5)
	for lane := range groups {
		groups[lane] = t.Int32N(5)
		for c, values := range columns {
			want[groups[lane]][lane%4][c] += values[lane]
		}
	}

	Tally(got, groups, &columns)
	require.Equal(t, fmt.Sprint(want), fmt.Sprint(got))
}

func TestMinMax(t *testing.T) {
	check(t, extremes[int8], extremes[int32], extremes[int64], extremes[float32], extremes[float64])
}

func extremes[T Number](t trial) {
	xs, mask := column[T](t), someMask(t)
	var live []T
	for lane, x := range xs {
		if has(mask, lane) {
			live = append(live, x)
		}
	}

	least, most, found := MinMax(xs, mask)
	require.Equal(t, live != nil, found)
	if found {
		want := []T{slices.MinFunc(live, order), slices.MaxFunc(live, order)}
		lanesAre(t, []T{least, most}, func(i int) T { return want[i] })
	}
}

func TestHash(t *testing.T) { check(t, hashes[int8], hashes[int32], hashes[int64]) }

func hashes[T Integer](t trial) {
	xs, got := column[T](t), make([]uint64, t.n)
	Hash(got, xs)
	lanesAre(t, view[int64](got), func(i int) int64 { return int64(Mix(uint64(xs[i]))) })

	Prefetch(xs, column[int32](t))
}

func TestMurmur3(t *testing.T) { check(t, murmurs[int32], murmurs[int64]) }

func murmurs[T int32 | int64](t trial) {
	xs, seeds := column[T](t), column[int32](t)
	got := append([]int32{}, seeds...)
	Murmur3(got, xs)
	lanesAre(t, got, func(i int) int32 {
		Murmur3(seeds[i:], xs[i:i+1]) // too few for a routine
		return seeds[i]
	})
}

func TestUnpack(t *testing.T) {
	check(t, func(t trial) {
		for width := range 33 {
			want, packed := make([]int32, t.n), make([]byte, (t.n*width+7)/8)
			for lane := range want {
				value := t.Uint64() & (1<<width - 1)
				want[lane] = int32(value)
				for place := lane * width; value != 0; place, value = place+1, value>>1 {
					packed[place/8] |= byte(value&1) << (place % 8)
				}
			}

			got := column[int32](t)
			Unpack(got, packed, width)
			require.Equal(t, want, got, "width %d", width)
		}
	})
}

func TestKernelsDoNotAllocate(t *testing.T) {
	xs, mask := make([]int64, 1024), maskOf(1024, func(int) bool { return true })
	require.Zero(t, testing.AllocsPerRun(1, func() {
		Sum(xs, mask)
		MinMax(xs, mask)
		Blend(xs, []int64{1}, mask)
		AddZeros(xs, xs, 2)
		Remainders(xs, xs, 7)
		CompareTo(LessOrEqual, mask, xs, 7)
	}))
}
