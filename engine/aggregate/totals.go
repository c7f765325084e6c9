package aggregate

import (
	"math"

	"fuseline/engine/decimal"
	"fuseline/engine/kernel"
	"fuseline/engine/vector"
)

// exactTotal is the state of a sum or an average of integers, decimals or intervals. It cannot overflow, so the order
// of adding and merging never matters; whether the total fits its type is asked once, at the end.
type exactTotal struct {
	count int64
	sum   decimal.Int128
}

func (t *exactTotal) add(sum decimal.Int128, count int64) {
	t.count += count
	t.sum = t.sum.Add(sum)
}

// lostTotal is set in the count of a total that an earlier phase found too large for its type.
const lostTotal = math.MinInt64

// mergedCount returns the count of two totals together.
func mergedCount(a, b int64) int64 { return (a + b) | (a|b)&lostTotal }

// wideTotal is an exactTotal for values of 128 bits. Its total is sum + excess × 2¹²⁵, which leaves sum the room to
// take any number of 64-bit values without a check.
type wideTotal struct {
	exactTotal
	excess int64
}

// excessShift is where the excess starts in the high word of a sum.
const excessShift = 125 - 64

func (t *wideTotal) addWide(x decimal.Int128, count int64) {
	t.excess += x.Hi>>excessShift + t.sum.Hi>>excessShift
	x.Hi &= 1<<excessShift - 1
	t.sum.Hi &= 1<<excessShift - 1
	t.add(x, count)
}

// total returns the total, and whether it fits in 128 bits.
func (t *wideTotal) total() (decimal.Int128, bool) {
	excess := t.excess + t.sum.Hi>>excessShift
	hi := excess<<excessShift | t.sum.Hi&(1<<excessShift-1)
	return decimal.Int128{Lo: t.sum.Lo, Hi: hi}, hi>>excessShift == excess
}

// exactAdder keeps an exactTotal or, if wide, a wideTotal.
type exactAdder struct{ wide bool }

func (a exactAdder) words() int {
	if a.wide {
		return wordsOf[wideTotal]()
	}
	return wordsOf[exactTotal]()
}

func (exactAdder) update(s states, in *rows) error {
	switch arg := in.args[0]; arg.Kind {
	case vector.Bool, vector.Int8:
		addIntegers(s, in, vector.Values[int8](arg))
	case vector.Int16:
		addIntegers(s, in, vector.Values[int16](arg))
	case vector.Int32:
		addIntegers(s, in, vector.Values[int32](arg))
	case vector.Int64:
		addIntegers(s, in, vector.Values[int64](arg))
	default:
		values := vector.Values[decimal.Int128](arg)
		for row := range in.live.Rows() {
			at[wideTotal](s, in.groups[row]).addWide(values[row], 1)
		}
	}
	return nil
}

func addIntegers[T kernel.Integer](s states, in *rows, values []T) {
	switch groups := in.groups; {
	case in.oneGroup:
		at[exactTotal](s, 0).add(kernel.Sum(values[:len(groups)], in.live), int64(in.count))
	case in.dense:
		for row, x := range values[:len(groups)] {
			at[exactTotal](s, groups[row]).add(decimal.From64(int64(x)), 1)
		}
	default:
		for row := range in.live.Rows() {
			at[exactTotal](s, groups[row]).add(decimal.From64(int64(values[row])), 1)
		}
	}
}

func (a exactAdder) merge(dst states, to []int32, src states, from []int32, _ *workspace) error {
	if a.wide {
		for i, group := range to {
			total, other := at[wideTotal](dst, group), *at[wideTotal](src, from[i])
			total.addWide(other.sum, 0)
			total.count, total.excess = mergedCount(total.count, other.count), total.excess+other.excess
		}
		return nil
	}

	for i, group := range to {
		total, other := at[exactTotal](dst, group), at[exactTotal](src, from[i])
		*total = exactTotal{mergedCount(total.count, other.count), total.sum.Add(other.sum)}
	}
	return nil
}

// total returns a group's sum and count, and whether the sum is whole: not lost, and within 128 bits.
func (a exactAdder) total(s states, group int) (sum decimal.Int128, count int64, fits bool) {
	narrow := at[exactTotal](s, group)
	if !a.wide || narrow.count < 0 {
		return narrow.sum, narrow.count, narrow.count >= 0
	}
	sum, fits = at[wideTotal](s, group).total()
	return sum, narrow.count, fits
}

// floatTotal is the state of a sum or an average of doubles.
type floatTotal struct {
	count int64
	sum   float64
}

func (t *floatTotal) add(sum float64, count int64) {
	t.count += count
	t.sum += sum
}

// orderlyRows is the size of tile below which doubles are added in the order of their rows, as Spark adds them, so that
// a small sum agrees with Spark's to the last digit.
const orderlyRows = 256

type floatAdder struct{}

func (floatAdder) words() int { return wordsOf[floatTotal]() }

func (floatAdder) update(s states, in *rows) error {
	groups := in.groups
	switch values := vector.Values[float64](in.args[0])[:len(groups)]; {
	case in.oneGroup && len(values) >= orderlyRows:
		at[floatTotal](s, 0).add(kernel.SumFloats(values, in.live), int64(in.count))
	case in.dense:
		for row, x := range values {
			at[floatTotal](s, groups[row]).add(x, 1)
		}
	default:
		for row := range in.live.Rows() {
			at[floatTotal](s, groups[row]).add(values[row], 1)
		}
	}
	return nil
}

func (floatAdder) merge(dst states, to []int32, src states, from []int32, _ *workspace) error {
	for i, group := range to {
		other := at[floatTotal](src, from[i])
		at[floatTotal](dst, group).add(other.sum, other.count)
	}
	return nil
}
