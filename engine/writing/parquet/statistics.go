package parquet

import (
	"encoding/binary"
	"math"

	"github.com/parquet-go/parquet-go/format"

	"fuseline/engine/decimal"
	"fuseline/engine/vector"
)

// maxBound is the longest string that is given as a minimum or a maximum.
const maxBound = 1024

// bounds returns the least and the greatest of some runs of plain values, or nothing where a reader could be misled.
func bounds(l *leaf, runs [][]byte) (least, most []byte) {
	var low, high string
	var found bool

	switch l.physical {
	case format.Int32:
		low, high, found = extremes(runs, 4, func(s string) int32 { return int32(bits32(s)) })
	case format.Int64:
		low, high, found = extremes(runs, 8, func(s string) int64 { return int64(bits64(s)) })
	case format.Float:
		low, high, found = extremes(runs, 4, func(s string) float32 { return math.Float32frombits(bits32(s)) })
		low, high = signedZero(low, 0x80), signedZero(high, 0)
	case format.Double:
		low, high, found = extremes(runs, 8, func(s string) float64 { return math.Float64frombits(bits64(s)) })
		low, high = signedZero(low, 0x80), signedZero(high, 0)
	case format.FixedLenByteArray:
		low, high, found = decimalExtremes(runs, l.width)
	default:
		low, high, found = extremes(runs, l.width, func(s string) string { return s })
	}

	if !found || max(len(low), len(high)) > maxBound {
		return nil, nil
	}
	return append([]byte{}, low...), append([]byte{}, high...)
}

func bits32(s string) uint32 { return binary.LittleEndian.Uint32(vector.AsBytes(s)) }
func bits64(s string) uint64 { return binary.LittleEndian.Uint64(vector.AsBytes(s)) }

// extremes finds nothing among values that include a NaN, because readers disagree on where that belongs.
func extremes[T int32 | int64 | float32 | float64 | string](
	runs [][]byte, width int, read func(string) T,
) (low, high string, found bool) {
	var least, most T
	for _, rest := range runs {
		for len(rest) > 0 {
			var value string
			value, rest = nextValue(rest, width)

			switch x := read(value); {
			case found && least <= x && x <= most:
			case x != x: //nolint:gocritic // the test for NaN that suits every type here
				return "", "", false
			case !found:
				least, low, most, high, found = x, value, x, value, true
			case x < least:
				least, low = x, value
			default:
				most, high = x, value
			}
		}
	}
	return low, high, found
}

func decimalExtremes(runs [][]byte, width int) (low, high string, found bool) {
	var least, most decimal.Int128
	for _, rest := range runs {
		for len(rest) > 0 {
			var value string
			value, rest = nextValue(rest, width)

			x, _ := decimal.FromBigEndian(vector.AsBytes(value))
			if !found || x.Cmp(least) < 0 {
				least, low = x, value
			}
			if !found || x.Cmp(most) > 0 {
				most, high = x, value
			}
			found = true
		}
	}
	return low, high, found
}

// signedZero gives a floating-point zero the sign byte that the format asks of a bound, and leaves other values alone.
func signedZero(value string, sign byte) string {
	zero := make([]byte, len(value))
	if last := len(value) - 1; last >= 0 && value[:last] == string(zero[:last]) && value[last]&0x7f == 0 {
		zero[last] = sign
		return string(zero)
	}
	return value
}
