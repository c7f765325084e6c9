// Package sparkhash computes the hashes that Spark's results depend on: those of `hash` and `xxhash64`, which also
// decide a row's partition in a shuffle, and the random numbers that a seed stands for.
//
// They are written here because Spark's Murmur3 is not quite the standard one, and because a library's call for each
// integer costs more than hashing it.
package sparkhash

import (
	"math"

	"fuseline/engine/decimal"
	"fuseline/engine/kernel"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Seed is the hash of a row before its first column.
const Seed = 42

// Murmur3 mixes the given rows of a column into their hashes, as `hash` does. A NULL leaves a hash as it is, and
// the hashes of other rows become garbage.
func Murmur3(hashes []int32, column *vector.Vector, rows vector.Bits) {
	// Nearly every row of a shuffle comes this way. A kernel does all the rows in the time that a loop takes for a few.
	column = column.Decoded()
	dense := column.Form == vector.Flat && column.Nulls == nil && 8*rows.Count() > column.Len
	switch {
	case dense && column.Kind == vector.Int32:
		kernel.Murmur3(hashes, vector.Values[int32](column))
	case dense && column.Kind == vector.Int64 && column.Type.Precision <= vector.NarrowPrecision:
		kernel.Murmur3(hashes, vector.Values[int64](column))
	default:
		murmur3.mixColumn(hashes, column, rows)
	}
}

// XXHash64 is Murmur3 for `xxhash64`.
func XXHash64(hashes []int64, column *vector.Vector, rows vector.Bits) {
	xxhash64.mixColumn(hashes, column, rows)
}

// algorithm hashes the three things that every value is reduced to, each with the hash so far as its seed.
type algorithm[H int32 | int64] struct {
	ofInt   func(x int32, seed H) H
	ofLong  func(x int64, seed H) H
	ofBytes func(x string, seed H) H
}

var (
	murmur3  = algorithm[int32]{murmurInt, murmurLong, murmurBytes}
	xxhash64 = algorithm[int64]{xxInt, xxLong, xxBytes}
)

func (a algorithm[H]) mixColumn(hashes []H, column *vector.Vector, rows vector.Bits) {
	switch column = column.Decoded(); {
	case column.Kind == vector.Int32:
		mixValues(hashes, column, rows, a.ofInt)
	case column.Kind == vector.Int64 && column.Type.Precision <= vector.NarrowPrecision:
		mixValues(hashes, column, rows, a.ofLong)
	case column.Kind == vector.String:
		mixValues(hashes, column, rows, a.ofBytes)
	default:
		for row := range rows.Rows() {
			hashes[row] = a.mix(column, row, hashes[row])
		}
	}
}

func mixValues[T vector.Value, H any](hashes []H, column *vector.Vector, rows vector.Bits, mix func(T, H) H) {
	values, stride := vector.Values[T](column), column.Stride()
	for row := range rows.Rows() {
		if !column.IsNull(row) {
			hashes[row] = mix(values[row&stride], hashes[row])
		}
	}
}

func (a algorithm[H]) mix(v *vector.Vector, row int, hash H) H {
	if v.IsNull(row) {
		return hash
	}
	if v.Type.ID == types.DecimalID {
		return a.mixDecimal(v.Decimal(row), v.Type.Precision, hash)
	}

	switch v, row = v.Locate(row); v.Kind {
	case vector.Bool, vector.Int8:
		return a.ofInt(int32(vector.At[int8](v, row)), hash)
	case vector.Int16:
		return a.ofInt(int32(vector.At[int16](v, row)), hash)
	case vector.Int32:
		return a.ofInt(vector.At[int32](v, row), hash)
	case vector.Int64:
		return a.ofLong(vector.At[int64](v, row), hash)
	case vector.Float32:
		return a.ofInt(int32(floatBits(vector.At[float32](v, row), math.Float32bits, 0x7FC00000)), hash)
	case vector.Float64:
		return a.ofLong(int64(floatBits(vector.At[float64](v, row), math.Float64bits, 0x7FF8<<48)), hash)
	case vector.String:
		return a.ofBytes(vector.At[string](v, row), hash)
	case vector.List:
		return a.mixChildren(v, vector.At[vector.Span](v, row), hash)
	default:
		return a.mixChildren(v, vector.Span{Start: int32(row), Len: 1}, hash)
	}
}

func (a algorithm[H]) mixDecimal(x decimal.Int128, precision int, hash H) H {
	if precision <= vector.NarrowPrecision {
		return a.ofLong(int64(x.Lo), hash)
	}
	return a.ofBytes(vector.AsString(x.AppendBigEndian(make([]byte, 0, vector.Int128.Width()))), hash)
}

func (a algorithm[H]) mixChildren(v *vector.Vector, span vector.Span, hash H) H {
	for row := span.Start; row < span.End(); row++ {
		for _, child := range v.Children {
			hash = a.mix(child, int(row), hash)
		}
	}
	return hash
}

// floatBits returns the bits of x, with those of 0.0 for -0.0, and Java's one NaN for all of them.
func floatBits[F kernel.Float, B uint32 | uint64](x F, bits func(F) B, nan B) B {
	switch {
	case x == 0:
		return 0
	case math.IsNaN(float64(x)):
		return nan
	default:
		return bits(x)
	}
}
