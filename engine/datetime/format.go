package datetime

import "strconv"

// AppendDate appends a date as a cast to string gives it. A year of more than four digits has a sign.
func AppendDate(text []byte, date int64) []byte {
	year, month, day := Civil(date)
	switch {
	case year < 0:
		text = appendPadded(append(text, '-'), uint64(-year), 4)
	case year > 9999:
		text = appendPadded(append(text, '+'), uint64(year), 4)
	default:
		text = appendPair(appendPair(text, year/100), year%100)
	}
	text = appendPair(append(text, '-'), month)
	return appendPair(append(text, '-'), day)
}

// AppendWall appends a wall as the cast of a timestamp to string gives it.
func AppendWall(text []byte, w Wall) []byte {
	hour, minute, micros := w.Clock()
	text = appendPair(append(AppendDate(text, w.Date), ' '), hour)
	text = appendPair(append(text, ':'), minute)
	text = appendPair(append(text, ':'), micros/Second)
	return appendFraction(text, micros%Second)
}

// appendFraction appends a point and the microseconds without trailing zeros, or nothing if there are none.
func appendFraction(text []byte, micros int) []byte {
	if micros != 0 {
		text = append(text, '.')
	}
	for ; micros != 0; micros = micros % (Second / 10) * 10 {
		text = append(text, byte('0'+micros/(Second/10)))
	}
	return text
}

func appendPair(text []byte, n int) []byte { return append(text, byte('0'+n/10), byte('0'+n%10)) }

// appendPadded appends a number with zeros before it to make up a width.
func appendPadded(text []byte, n uint64, width int) []byte {
	for rest := n / 10; rest > 0; rest /= 10 {
		width--
	}
	for ; width > 1; width-- {
		text = append(text, '0')
	}
	return strconv.AppendUint(text, n, 10)
}
