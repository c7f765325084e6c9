package parquet

import (
	"fuseline/engine/decimal"
	"fuseline/engine/kernel"
	"fuseline/engine/vector"
)

// layout moves the values of one kind about.
type layout struct {
	// borrow makes v a view of a batch whose values are of that kind already.
	borrow func(v *vector.Vector, values batch)

	// lookUp adds the dictionary's value for each code to the end of v.
	lookUp func(v, dict *vector.Vector, codes []int32)

	// spread moves the first values of v, which has grown to its full length, to the rows that are not NULL.
	spread func(v *vector.Vector, values int, nulls vector.Bits)
}

var layouts = [...]layout{
	vector.Bool: layoutOf[bool](), vector.Int8: layoutOf[int8](), vector.Int16: layoutOf[int16](),
	vector.Int32: layoutOf[int32](), vector.Int64: layoutOf[int64](), vector.Int128: layoutOf[decimal.Int128](),
	vector.Float32: layoutOf[float32](), vector.Float64: layoutOf[float64](), vector.String: layoutOf[string](),
}

func layoutOf[T vector.Value]() layout {
	return layout{
		borrow: func(v *vector.Vector, values batch) {
			if values.strings != nil {
				vector.Borrow(v, values.strings)
			} else {
				vector.Borrow(v, viewAs[T](values.fixed))
			}
		},
		lookUp: func(v, dict *vector.Vector, codes []int32) {
			kernel.Gather(extend[T](v, len(codes)), vector.Values[T](dict), codes)
		},
		spread: func(v *vector.Vector, values int, nulls vector.Bits) {
			kernel.Spread(vector.Values[T](v), values, nulls)
		},
	}
}

// extend adds n rows to v and returns their values.
func extend[T vector.Value](v *vector.Vector, n int) []T {
	first := v.Grow(n)
	return vector.Values[T](v)[first:]
}

// narrow returns the values of a flat wide decimal in 64 bits, held by twin, if they all fit, and otherwise v.
func narrow(v, twin *vector.Vector) *vector.Vector {
	if v.Kind != vector.Int128 {
		return v
	}

	twin.ResetAs(vector.Int64, v.Len)
	if kernel.Narrow(vector.Values[int64](twin), vector.Values[decimal.Int128](v)) {
		return twin
	}
	return v
}
