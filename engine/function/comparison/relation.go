package comparison

import (
	"strings"

	"fuseline/engine/function"
	"fuseline/engine/kernel"
	"fuseline/engine/vector"
)

// test sets out to those of the given rows where a relation holds between two vectors, flat or constant, which are not
// NULL there. n is the number of rows in the tile, and out is not rows.
func test(relation kernel.Relation, out vector.Bits, x, y *vector.Vector, rows vector.Bits, n int) {
	if x.Kind != y.Kind || max(x.Len, y.Len) < n {
		testRows(relation, out, x, y, rows)
		return
	}

	switch x.Kind {
	case vector.Bool, vector.Int8:
		testNumbers[int8](relation, out, x, y, rows)
	case vector.Int16:
		testNumbers[int16](relation, out, x, y, rows)
	case vector.Int32:
		testNumbers[int32](relation, out, x, y, rows)
	case vector.Int64:
		testNumbers[int64](relation, out, x, y, rows)
	case vector.Float32:
		testNumbers[float32](relation, out, x, y, rows)
	case vector.Float64:
		testNumbers[float64](relation, out, x, y, rows)
	case vector.String:
		testStrings(relation, out, x, y, rows)
	default:
		testRows(relation, out, x, y, rows)
	}
}

func testNumbers[T kernel.Number](relation kernel.Relation, out vector.Bits, x, y *vector.Vector, rows vector.Bits) {
	kernel.Compare(relation, out, vector.Values[T](x), vector.Values[T](y))
	out.And(out, rows)
}

func testStrings(relation kernel.Relation, out vector.Bits, x, y *vector.Vector, rows vector.Bits) {
	xs, xStride := vector.Values[string](x), x.Stride()
	ys, yStride := vector.Values[string](y), y.Stride()
	clear(out)

	if relation == kernel.Equal || relation == kernel.NotEqual {
		for row := range rows.Rows() {
			// Keys and codes of one length tend to differ at the end, and a byte costs less than a call.
			a, b := xs[row&xStride], ys[row&yStride]
			if len(a) == len(b) && (a == "" || a[len(a)-1] == b[len(a)-1] && a == b) {
				out.Set(row)
			}
		}
		if relation == kernel.NotEqual {
			out.AndNot(rows, out)
		}
		return
	}

	verdicts := verdictsOf(relation)
	for row := range rows.Rows() {
		out[row>>6] |= verdicts[1+strings.Compare(xs[row&xStride], ys[row&yStride])] << (row & 63)
	}
}

func testRows(relation kernel.Relation, out vector.Bits, x, y *vector.Vector, rows vector.Bits) {
	verdicts := verdictsOf(relation)
	clear(out)
	for row := range rows.Rows() {
		out[row>>6] |= verdicts[1+vector.Compare(x, row, y, row)] << (row & 63)
	}
}

// verdictsOf returns a relation's bit for less, equal and greater, which spares a loop a branch that it cannot predict.
func verdictsOf(relation kernel.Relation) (verdicts [3]uint64) {
	for i := range verdicts {
		if relation.Holds(i - 1) {
			verdicts[i] = 1
		}
	}
	return verdicts
}

func bindRelation(relation kernel.Relation) function.Binder {
	return func(function.Signature) function.Kernel {
		var passed vector.Bits
		return func(b *function.Batch) {
			passed = passed.Sized(b.Len)
			test(relation, passed, b.Args[0], b.Args[1], b.Live, b.Len)
			kernel.BitsToBools(function.Results[bool](b), passed)
		}
	}
}

func bindNullSafe(function.Signature) function.Kernel {
	var passed, hasX, hasY, rows vector.Bits
	return func(b *function.Batch) {
		passed, hasX, hasY, rows = passed.None(b.Len), hasX.Sized(b.Len), hasY.Sized(b.Len), rows.Sized(b.Len)
		b.Args[0].Present(hasX, b.Live)
		b.Args[1].Present(hasY, b.Live)

		if rows.And(hasX, hasY); rows.Any() {
			test(kernel.Equal, passed, b.Args[0], b.Args[1], rows, b.Len)
		}

		rows.Or(hasX, hasY)
		rows.AndNot(b.Live, rows)
		passed.Or(passed, rows)
		kernel.BitsToBools(function.Results[bool](b), passed)
	}
}

func bindBetween(function.Signature) function.Kernel {
	return func(b *function.Batch) {
		x, low, high := b.Args[0], b.Args[1], b.Args[2]
		function.Fill(b, func(row int) bool {
			outside := !x.IsNull(row) && (!low.IsNull(row) && vector.Compare(x, row, low, row) < 0 ||
				!high.IsNull(row) && vector.Compare(x, row, high, row) > 0)
			if !outside && (x.IsNull(row) || low.IsNull(row) || high.IsNull(row)) {
				b.Null()
			}
			return !outside
		})
	}
}
