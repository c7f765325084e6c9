package decimal

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// What Parse finds wrong. Spark has a condition for each.
var (
	ErrSyntax   = errors.New("not a decimal number")
	ErrTooLong  = errors.New("more than 38 digits before the point")
	ErrOverflow = errors.New("more than 38 digits at the wanted scale")
)

// Parse reads a number as Java's BigDecimal does (a sign, digits with a point anywhere among them, an exponent, and no
// spaces) and rounds it half up to a scale.
func Parse(text string, scale int) (Int128, error) {
	negative := strings.HasPrefix(text, "-")
	if negative || strings.HasPrefix(text, "+") {
		text = text[1:]
	}

	whole, rest := cutDigits(text)
	fraction := ""
	if strings.HasPrefix(rest, ".") {
		fraction, rest = cutDigits(rest[1:])
	}
	exponent, ok := parseExponent(rest)
	if !ok || whole == "" && fraction == "" {
		return Int128{}, ErrSyntax
	}

	// The value is now the digits of whole and fraction together, times ten to the exponent.
	exponent -= len(fraction)
	if whole = strings.TrimLeft(whole, "0"); whole == "" {
		fraction = strings.TrimLeft(fraction, "0")
	}
	count := len(whole) + len(fraction)
	if max(count, 1)+exponent > MaxDigits {
		return Int128{}, ErrTooLong
	}

	// One digit past the scale is all that rounding half up looks at.
	kept := max(min(count, count+exponent+scale+1), 0)
	if kept > MaxDigits+1 {
		return Int128{}, ErrOverflow
	}
	var size uint256
	size.appendDigits(whole[:min(kept, len(whole))])
	size.appendDigits(fraction[:max(kept-len(whole), 0)])

	x, ok := size.rescaled(negative, count-kept+exponent+scale, HalfUp)
	if !ok {
		return Int128{}, ErrOverflow
	}
	return x, nil
}

func cutDigits(text string) (digits, rest string) {
	n := 0
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return text[:n], text[n:]
}

func parseExponent(text string) (exponent int, ok bool) {
	if text == "" {
		return 0, true
	}
	if text[0] != 'e' && text[0] != 'E' {
		return 0, false
	}

	sign, text := 1, text[1:]
	if strings.HasPrefix(text, "-") {
		sign, text = -1, text[1:]
	} else {
		text = strings.TrimPrefix(text, "+")
	}

	digits, rest := cutDigits(text)
	for _, digit := range []byte(digits) {
		if exponent = exponent*10 + int(digit-'0'); exponent > math.MaxInt32 {
			return 0, false
		}
	}
	return sign * exponent, digits != "" && rest == ""
}

func (u *uint256) appendDigits(digits string) {
	for digits != "" {
		count, word := min(len(digits), wordDigits), uint64(0)
		for i := range count {
			word = word*10 + uint64(digits[i]-'0')
		}
		u.addZeros(count)
		u.add(&uint256{word})
		digits = digits[count:]
	}
}

// Format returns x with all the digits of its scale, and no exponent.
func Format(x Int128, scale int) string { return string(Append(nil, x, scale)) }

// Append appends what Format returns, which is what Java's toPlainString does.
func Append(b []byte, x Int128, scale int) []byte {
	var buffer [MaxDigits + 1]byte
	digits := appendMagnitude(buffer[:0], x)
	if x.Hi < 0 {
		b = append(b, '-')
	}

	whole := len(digits) - scale
	switch {
	case scale == 0:
		return append(b, digits...)
	case whole > 0:
		return append(append(append(b, digits[:whole]...), '.'), digits[whole:]...)
	default:
		return append(appendZeros(append(b, "0."...), -whole), digits...)
	}
}

// AppendScientific appends x as Java's toString does: like Append, but with an exponent if it is under 1E-6.
func AppendScientific(b []byte, x Int128, scale int) []byte {
	places := x.Digits() - 1
	if places-scale >= -6 {
		return Append(b, x, scale)
	}
	return strconv.AppendInt(append(Append(b, x, places), 'E'), int64(places-scale), 10)
}

func appendMagnitude(b []byte, x Int128) []byte {
	size := magnitude(x)
	if size[1] == 0 {
		return strconv.AppendUint(b, size[0], 10)
	}

	var buffer [wordDigits]byte
	low := strconv.AppendUint(buffer[:0], size.divWord(powers[wordDigits].Lo), 10)
	return append(appendZeros(strconv.AppendUint(b, size[0], 10), wordDigits-len(low)), low...)
}

func appendZeros(b []byte, count int) []byte {
	for range count {
		b = append(b, '0')
	}
	return b
}
