package cast

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"fuseline/engine/datetime"
	"fuseline/engine/decimal"
	"fuseline/engine/function"
	"fuseline/engine/kernel"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

func toFloat[R kernel.Float](c conversion) function.Kernel {
	switch {
	case c.from.ID == types.StringID:
		bitSize := 8 * vector.KindOf(c.to).Width()
		return parsed(c, func(text string) (R, bool) {
			x, ok := ParseFloat(text, bitSize)
			return R(x), ok
		})
	case c.from.ID == types.TimestampID:
		return function.Pure1(func(instant int64) R { return R(float64(instant) / datetime.Second) })
	case c.from.ID != types.DecimalID:
		return func(b *function.Batch) { convert(function.Results[R](b), b) }
	case c.to.ID == types.FloatID:
		return function.Pure1(func(x decimal.Int128) float32 { return decimal.ToFloat32(x, c.from.Scale) })
	default:
		return decimalToDouble(c.from.Scale)
	}
}

func decimalToDouble(scale int) function.Kernel {
	// Up to these, an integer and a power of ten are exact as doubles, so that their quotient is rounded only once.
	const exactInteger, exactScale = 1 << 53, 22

	divisor := []float64{math.Pow10(scale)}
	general := function.Pure1(func(x decimal.Int128) float64 { return decimal.ToFloat64(x, scale) })
	return func(b *function.Batch) {
		if b.Args[0].Kind != vector.Int64 || scale > exactScale ||
			!kernel.Within(inputs[int64](b), -exactInteger, exactInteger) {
			general(b)
			return
		}

		out := function.Results[float64](b)
		kernel.Convert(out, inputs[int64](b))
		kernel.DivideFloats(out, out, divisor)
	}
}

// ParseFloat reads a float of 32 or 64 bits as a cast does: as Java would, or else as a word such as "inf".
func ParseFloat(text string, bitSize int) (float64, bool) {
	text = trimAsJava(text)
	unsigned, negative := cutSign(text)
	if unsigned == "" {
		return 0, false
	}

	if unsigned[0] > '9' {
		switch word := strings.ToLower(unsigned); {
		case unsigned == "NaN" || word == "nan" && unsigned == text:
			return math.NaN(), true
		case word != "inf" && word != "infinity":
			return 0, false
		case negative:
			return math.Inf(-1), true
		default:
			return math.Inf(1), true
		}
	}

	if suffix := text[len(text)-1] | 0x20; suffix == 'd' || suffix == 'f' {
		text = text[:len(text)-1]
	}
	x, err := strconv.ParseFloat(text, bitSize)
	return x, (err == nil || errors.Is(err, strconv.ErrRange)) && strings.IndexByte(text, '_') < 0
}

// ParseJavaFloat is ParseFloat without the words that Java lacks.
func ParseJavaFloat(text string, bitSize int) (float64, bool) {
	x, ok := ParseFloat(text, bitSize)
	word, _ := cutSign(trimAsJava(text))
	return x, ok && (word[0] <= '9' || word == "NaN" || word == "Infinity")
}

// trimAsJava is datetime.Trim, except that it leaves the character DEL.
func trimAsJava(text string) string {
	for text != "" && text[0] <= ' ' {
		text = text[1:]
	}
	for text != "" && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}
