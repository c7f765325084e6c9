package cell

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf8"

	"fuseline/engine/vector"
)

// maxPlainDigits is the most digits that a double always keeps.
const maxPlainDigits = 15

// plain reads what nearly all numbers are: a minus perhaps, and few digits, with a mark perhaps among the last eight.
// It takes eight digits at a time, because a loop over a length that varies is mispredicted.
func plain(s string, mark byte) (unscaled int64, whole, scale int, ok bool) {
	const ones, highs = 0x01010101_01010101, 0x80808080_80808080

	isNegative := s[0] == '-'
	if isNegative {
		s = s[1:]
	}

	x, weight := lastDigits(s), int64(1e8)
	if others := (x | (x + ones*(0x80-10))) & highs; others != 0 {
		at := bits.TrailingZeros64(others) & 0x38
		if scale = 7 - at/8; others&(others-1) != 0 || byte(x>>at) != mark^'0' || scale == 0 {
			return 0, 0, 0, false
		}
		before := uint64(1)<<at - 1
		x, weight, whole = x&before<<8|x&^(before<<8|0xff), 1e7, -1
	}
	unscaled, whole = valueOf(x), whole+len(s)-scale

	if len(s) > 8 {
		if x = lastDigits(s[:len(s)-8]); (x|(x+ones*(0x80-10)))&highs != 0 {
			return 0, 0, 0, false
		}
		unscaled += valueOf(x) * weight
	}
	if isNegative {
		unscaled = -unscaled
	}
	return unscaled, whole, scale, whole > 0 && whole+scale <= maxPlainDigits
}

// lastDigits returns the last eight bytes of s less '0' each, the first lowest, with zeros before a shorter s.
func lastDigits(s string) (x uint64) {
	const zeros = 0x30303030_30303030

	switch b, n := vector.AsBytes(s), uint(len(s)); {
	case n >= 8:
		return binary.LittleEndian.Uint64(b[n-8:]) ^ zeros
	case n >= 4:
		x = uint64(binary.LittleEndian.Uint32(b)) | uint64(binary.LittleEndian.Uint32(b[n-4:]))<<(8*(n-4)&63)
	case n > 0:
		x = uint64(b[0]) | uint64(b[n/2])<<(8*(n/2)&63) | uint64(b[n-1])<<(8*(n-1)&63)
	default:
		return 0
	}
	return (x ^ zeros) << (8 * (8 - uint(len(s))) & 63)
}

// valueOf returns the number that eight digits make.
func valueOf(x uint64) int64 {
	x = (x*10 + x>>8) & 0x00ff00ff_00ff00ff
	x = (x*100 + x>>16) & 0x0000ffff_0000ffff
	return int64((x*10_000 + x>>32) & 0xffffffff)
}

// character returns the mark itself, or a digit, which stands for none, if there is a choice.
func (m Mark) character() byte { return "0.,0"[m] }

// digits describes numbers, by the most of each thing that any has.
type digits struct {
	whole, scale, significant int

	isFloating  bool // has an exponent, or is NaN or infinite
	overflows   bool // is too large for a bigint
	isCode      bool // would lose a leading zero or the plus of a telephone number
	isConvinced bool // is more surely a number than "(1)", "555 123 456" and "192.168.100.200" are
}

func (d *digits) add(other digits) {
	*d = digits{
		max(d.whole, other.whole), max(d.scale, other.scale), max(d.significant, other.significant),
		d.isFloating || other.isFloating, d.overflows || other.overflows, d.isCode || other.isCode,
		d.isConvinced || other.isConvinced,
	}
}

// number reads a trimmed cell leniently under one mark. It returns the number as Go writes one, good until the next
// call.
//
//	number = [ sign ] unsigned | unsigned "-" | "(" unsigned ")"
//	unsigned = [ whole ] [ mark digits ] [ exponent ]
func (p *Parser) number(s string, mark Mark) (canonical string, d digits, ok bool) {
	s, d.isConvinced = asASCII(s), true
	sign := byte(0)
	switch last := len(s) - 1; {
	case s[0] == '-' || s[0] == '+':
		sign, s = s[0], s[1:]
	case s[last] == '-':
		sign, s, d.isConvinced = '-', s[:last], false
	case s[0] == '(' && s[last] == ')':
		sign, s, d.isConvinced = '-', s[1:last], false
	}

	out := p.scratch[:0]
	if sign == '-' {
		out = append(out, '-')
	}
	if strings.EqualFold(s, "inf") || strings.EqualFold(s, "infinity") || strings.EqualFold(s, "nan") && sign == 0 {
		p.scratch = append(out, s...)
		return vector.AsString(p.scratch), digits{isFloating: true}, true
	}

	start := len(out)
	if out, s, ok = d.takeWhole(out, s, mark); !ok {
		return "", d, false
	}
	const shortestTelephone = 7
	d.isCode = d.whole > 1 && out[start] == '0' || sign == '+' && s == "" && d.whole >= shortestTelephone

	if s != "" && s[0] == mark.character() {
		if d.scale = countDigits(s[1:]); d.scale == 0 {
			return "", d, false
		}
		out, s, d.isConvinced = append(append(out, '.'), s[1:1+d.scale]...), s[1+d.scale:], true
	}
	d.significant = countSignificant(out[start:])

	p.scratch = append(out, s...)
	canonical = vector.AsString(p.scratch)
	switch {
	case d.whole+d.scale == 0:
		return "", d, false
	case s != "":
		x, err := strconv.ParseFloat(canonical, 64)
		d.isFloating = true
		return canonical, d, s[0]|0x20 == 'e' && err == nil && !strings.Contains(s, "_") && (x != 0 || d.significant == 0)
	case d.whole > 18:
		_, err := strconv.ParseInt(canonical, 10, 64)
		d.overflows = err != nil
	}
	return canonical, d, true
}

// takeWhole moves the digits before the mark from s to out.
//
//	whole = digits | 1 to 3 digits { separator 3 digits }
func (d *digits) takeWhole(out []byte, s string, mark Mark) (_ []byte, rest string, ok bool) {
	d.whole = countDigits(s)
	out, rest = append(out, s[:d.whole]...), s[d.whole:]
	if rest == "" || strings.IndexByte(".,' ", rest[0]) < 0 || rest[0] == mark.character() {
		return out, rest, true
	}
	if d.whole == 0 || d.whole > 3 || s[0] == '0' {
		return out, rest, false
	}

	separator, groups := rest[0], 1
	for ; rest != "" && rest[0] == separator; groups++ {
		if countDigits(rest[1:]) != 3 {
			return out, rest, false
		}
		out, rest, d.whole = append(out, rest[1:4]...), rest[4:], d.whole+3
	}
	d.isConvinced = d.isConvinced && separator != ' ' && (separator != '.' || groups != 4)
	return out, rest, true
}

func countDigits(s string) int {
	count := 0
	for count < len(s) && s[count]-'0' < 10 {
		count++
	}
	return count
}

func countSignificant(unsigned []byte) int {
	s := strings.Trim(vector.AsString(unsigned), "0.")
	return len(s) - strings.Count(s, ".")
}

// asASCII replaces what typesetters and East Asian keyboards put in numbers. A space that does not break is only ever
// between thousands, as the apostrophe is.
func asASCII(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return s
	}

	return strings.Map(func(r rune) rune {
		switch {
		case r == '−' || r == '–':
			return '-'
		case r == '\u00a0' || r == '\u202f' || r == '\u2009' || r == '’':
			return '\''
		case '（' <= r && r <= '９':
			return r - '０' + '0'
		default:
			return r
		}
	}, s)
}

// Number reads a cell leniently under one mark, and returns NaN if it is no number.
func (p *Parser) Number(s string, mark Mark) float64 {
	if s = Trim(s); s != "" {
		if canonical, _, ok := p.number(s, mark); ok {
			x, _ := strconv.ParseFloat(canonical, 64) // out of range is infinite
			return x
		}
	}
	return math.NaN()
}
