package formatting

import (
	"bytes"
	"math"
	"strconv"

	"fuseline/engine/function/cast"
)

// digits is a number without its sign: 0.text times ten to the power of point. No zero starts or ends the text.
type digits struct {
	text  []byte
	point int
}

// parseDigits reads a number as Java prints it, and takes over its memory.
func parseDigits(number []byte) digits {
	number, exponent, _ := bytes.Cut(bytes.TrimPrefix(number, []byte("-")), []byte("E"))
	whole, fraction, _ := bytes.Cut(number, []byte("."))

	d := digits{point: len(whole)}
	if len(exponent) > 0 {
		power, _ := strconv.Atoi(string(exponent))
		d.point += power
	}

	all := append(whole, fraction...)
	d.text = bytes.TrimLeft(all, "0")
	d.point -= len(all) - len(d.text)
	return d.trimmed()
}

// digitsOf returns the digits of a finite double, in the given buffer.
func digitsOf(buffer []byte, x float64) digits {
	return parseDigits(cast.AppendDouble(buffer[:0], math.Abs(x)))
}

func (d digits) trimmed() digits {
	if d.text = bytes.TrimRight(d.text, "0"); len(d.text) == 0 {
		d.point = 0
	}
	return d
}

// at returns the ith digit of the text, which has zeros all around it.
func (d digits) at(i int) byte {
	if i < 0 || i >= len(d.text) {
		return '0'
	}
	return d.text[i]
}

// isTie reports whether keeping count digits drops exactly a half.
func (d digits) isTie(count int) bool { return count == len(d.text)-1 && d.at(count) == '5' }

// halfUp rounds to count digits.
func (d digits) halfUp(count int) digits { return d.rounded(count, d.at(count) >= '5') }

// rounded keeps count digits, and adds one to the last if told to. It reuses d's memory.
func (d digits) rounded(count int, up bool) digits {
	if count >= len(d.text) {
		return d
	}

	d.text = d.text[:max(count, 0)]
	if !up {
		return d.trimmed()
	}

	for len(d.text) > 0 && d.text[len(d.text)-1] == '9' {
		d.text = d.text[:len(d.text)-1]
	}
	if len(d.text) == 0 {
		return digits{append(d.text, '1'), d.point + 1}
	}
	d.text[len(d.text)-1]++
	return d
}

// appendWhole appends at least so many digits before the point, with commas between groups unless their size is 0.
func (d digits) appendWhole(out []byte, least, groupSize int) []byte {
	for left := max(d.point, least); left > 0; left-- {
		out = append(out, d.at(d.point-left))
		if groupSize > 0 && left > 1 && (left-1)%groupSize == 0 {
			out = append(out, ',')
		}
	}
	return out
}

// appendFraction appends the point and count digits after it. With no digits, it leaves out the point unless told not to.
func (d digits) appendFraction(out []byte, count int, alwaysPoint bool) []byte {
	if count > 0 || alwaysPoint {
		out = append(out, '.')
	}
	for i := range count {
		out = append(out, d.at(d.point+i))
	}
	return out
}
