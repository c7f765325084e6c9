package decimal

import (
	"math"
	"strconv"
	"unsafe"
)

// Integers and powers of ten up to these are exact as floats, so that one division of them rounds correctly.
const (
	exactInFloat64, exactScale64 = 1 << 53, 22
	exactInFloat32, exactScale32 = 1 << 24, 10
)

// ToFloat64 returns the double that is nearest to x.
func ToFloat64(x Int128, scale int) float64 {
	if small, ok := x.Int64(); ok && -exactInFloat64 <= small && small <= exactInFloat64 && scale <= exactScale64 {
		return float64(small) / math.Pow10(scale)
	}
	return nearestFloat(x, scale, 64)
}

// ToFloat32 returns the float that is nearest to x.
func ToFloat32(x Int128, scale int) float32 {
	if small, ok := x.Int64(); ok && -exactInFloat32 <= small && small <= exactInFloat32 && scale <= exactScale32 {
		return float32(small) / float32(math.Pow10(scale))
	}
	return float32(nearestFloat(x, scale, 32))
}

func nearestFloat(x Int128, scale, bitSize int) float64 {
	var buffer [48]byte
	text := Append(buffer[:0], x, scale)
	nearest, _ := strconv.ParseFloat(unsafe.String(&text[0], len(text)), bitSize) // 128 bits are in a float's range
	return nearest
}

// FromFloat64 returns the shortest decimal that reads back as f, as Java's BigDecimal.valueOf does, rounded half up to
// a scale. It reports false for NaN, the infinities, and a result of more than MaxDigits digits.
func FromFloat64(f float64, scale int) (Int128, bool) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return Int128{}, false
	}
	digits, ownScale := Shortest(f)
	return Rescale(From64(digits), ownScale, scale, HalfUp)
}

// Shortest returns the decimal with the fewest digits that reads back as a finite f. Its scale may be negative.
func Shortest(f float64) (unscaled int64, scale int) {
	var buffer [32]byte
	text := strconv.AppendFloat(buffer[:0], math.Abs(f), 'e', -1, 64)

	i, places := 0, -1
	for ; text[i] != 'e'; i++ {
		if text[i] != '.' {
			unscaled, places = unscaled*10+int64(text[i]-'0'), places+1
		}
	}
	exponent, _ := parseExponent(unsafe.String(&text[i], len(text)-i))

	if f < 0 {
		unscaled = -unscaled
	}
	return unscaled, places - exponent
}
