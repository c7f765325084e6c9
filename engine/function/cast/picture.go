package cast

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"fuseline/engine/decimal"
	"fuseline/engine/errs"
)

// picture is a format of to_number and to_char, such as "S$999,990.00". It has these parts, in this order:
//
//	S or MI    a sign: S writes a plus too
//	$          a dollar
//	9,099      groups of digits; one that starts with 0 is always full
//	.99        a point, and the digits after it
//	S, MI, PR  a sign at the end: PR puts a negative number in angle brackets
//
// D is another way to write the point, and G the comma.
type picture struct {
	before, after sign
	dollar, point bool
	groups        []string
	whole, scale  int // digits before and after the point
}

// sign is the letter for a way to show that a number is negative, or 0.
type sign byte

const (
	plusOrMinus sign = 'S'
	minusOnly   sign = 'M'
	brackets    sign = 'P'
)

var (
	// The tokens get one byte each. A letter that is no token on its own gets one that matches nothing.
	pictureTokens = strings.NewReplacer("MI", "M", "PR", "P", "M", "?", "P", "?", "D", ".", "G", ",")
	pictureParts  = regexp.MustCompile(`^([SM]?)(\$?)([09,]*)(?:(\.)([09]*))?([SMP]?)$`)
	strayComma    = regexp.MustCompile(`(^|[^09]),|,([^09]|$)`)
)

func newPicture(format string) (*picture, error) {
	tokens := pictureTokens.Replace(strings.ToUpper(format))
	parts := pictureParts.FindStringSubmatch(tokens)
	if condition, fault := pictureFault(tokens, parts != nil); fault != "" {
		return nil, errs.InvalidFormat.Sub(condition).New("The number format '%s' %s.", format, fault)
	}

	p := &picture{dollar: parts[2] != "", point: parts[4] != "", scale: len(parts[5])}
	p.before, p.after = sign((parts[1] + "\x00")[0]), sign((parts[6] + "\x00")[0])
	if digits := parts[3]; digits != "" {
		p.groups, p.whole = strings.Split(digits, ","), len(digits)-strings.Count(digits, ",")
	}
	return p, nil
}

// pictureFault returns the first fault that Spark finds in a format, or nothing.
func pictureFault(tokens string, inOrder bool) (condition, fault string) {
	whole, fraction, _ := strings.Cut(tokens, ".")
	digit, dollar := strings.IndexAny(tokens, "09,"), strings.IndexByte(tokens, '$')
	isRepeated := func(token rune) bool { return strings.Count(tokens, string(token)) > 1 }

	switch {
	case tokens == "":
		return "EMPTY", "is empty"
	case digit < 0:
		return "WRONG_NUM_DIGIT", "has no 0 or 9"
	case digit < dollar:
		return "CUR_MUST_BEFORE_DIGIT", "has a $ after a digit"
	case dollar > len(whole):
		return "CUR_MUST_BEFORE_DEC", "has a $ after the point"
	case strayComma.MatchString(whole):
		return "CONT_THOUSANDS_SEPS", "has a comma that is not between digits"
	case strings.Contains(fraction, ","):
		return "THOUSANDS_SEPS_MUST_BEFORE_DEC", "has a comma after the point"
	case strings.ContainsFunc(".SMP$", isRepeated):
		return "WRONG_NUM_TOKEN", "repeats a point, a sign or a $"
	case !inOrder:
		return "UNEXPECTED_TOKEN", "does not have the form [S or MI][$]digits[.digits][S, MI or PR]"
	default:
		return "", ""
	}
}

// pictureReader reads one number by a picture.
type pictureReader struct {
	rest     string
	negative bool
	digits   []byte
	sizes    []int // of the groups that were read last
}

// parse returns the unscaled value of a text, and whether it fits the picture.
func (p *picture) parse(text string, r *pictureReader) (decimal.Int128, bool) {
	r.rest, r.negative, r.digits = text, false, r.digits[:0]

	bracketed := p.after == brackets && r.take("<")
	r.takeSign(p.before)
	ok := !p.dollar || r.take("$")

	if len(p.groups) > 0 {
		ok = r.takeGroups() <= len(p.groups) && ok
		for i, group := range p.groups {
			size := 0
			if at := i - len(p.groups) + len(r.sizes); at >= 0 {
				size = r.sizes[at]
			}
			ok = ok && (size == len(group) || size < len(group) && group[0] == '9')
		}
	}

	if p.point && r.take(".") {
		r.digits = append(r.digits, '.')
		if p.scale > 0 {
			ok = ok && r.takeGroups() == 1 && r.sizes[0] <= p.scale
		}
	}

	r.takeSign(p.after)
	if bracketed {
		ok, r.negative = ok && r.take(">"), !r.negative
	}

	x, err := decimal.Parse(string(r.digits), p.scale)
	if r.negative {
		x = x.Neg()
	}
	return x, ok && err == nil && r.rest == ""
}

func (r *pictureReader) take(token string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, token)
	return found
}

func (r *pictureReader) takeSign(s sign) {
	if (s != plusOrMinus || !r.take("+")) && (s == plusOrMinus || s == minusOnly) && r.take("-") {
		r.negative = !r.negative
	}
}

// takeGroups reads digits, commas and spaces, and returns the number of groups.
func (r *pictureReader) takeGroups() int {
	r.sizes = append(r.sizes[:0], 0)
	for {
		char, width := utf8.DecodeRuneInString(r.rest)
		switch digit := asciiDigit(char); {
		case '0' <= digit && digit <= '9':
			r.digits = append(r.digits, byte(digit))
			r.sizes[len(r.sizes)-1]++
		case char == ',':
			r.sizes = append(r.sizes, 0)
		case !isJavaSpace(char):
			return len(r.sizes)
		}
		r.rest = r.rest[width:]
	}
}

func isJavaSpace(char rune) bool {
	const unbreakable = "\u0085\u00a0\u2007\u202f"
	return unicode.IsSpace(char) && !strings.ContainsRune(unbreakable, char) || 0x1c <= char && char <= 0x1f
}

// format appends a number to an empty buffer. If the picture has no room for it, each digit is a #.
func (p *picture) format(text []byte, x decimal.Int128, scale int) []byte {
	var buffer [48]byte
	whole, fraction, _ := strings.Cut(string(decimal.Append(buffer[:0], x.Abs(), scale)), ".")
	whole, fraction = strings.TrimLeft(whole, "0"), strings.TrimRight(fraction, "0")
	if len(whole) > p.whole || len(fraction) > p.scale {
		whole, fraction = strings.Repeat("#", p.whole), strings.Repeat("#", p.scale)
	}

	negative := x.Sign() < 0
	if p.after == brackets && negative {
		text = append(text, '<')
	}
	text = p.before.append(text, negative)
	if p.dollar {
		text = append(text, '$')
	}
	text = p.appendWhole(text, whole)

	if p.point {
		if last := len(text) - 1; last >= 0 && text[last] == ' ' {
			text[last] = '0'
		}
		if p.scale == 0 {
			return p.after.append(append(text, ' '), negative)
		}
		text = append(append(text, '.'), fraction...)
		for range p.scale - len(fraction) {
			text = append(text, '0')
		}
	}
	return p.after.append(text, negative)
}

func (p *picture) appendWhole(text []byte, digits string) []byte {
	at := len(digits) - p.whole
	for i, group := range p.groups {
		switch {
		case i == 0:
		case text[len(text)-1]-'0' <= 9:
			text = append(text, ',')
		default:
			text = appendPadding(text)
		}

		for range group {
			switch {
			case at >= 0:
				text = append(text, digits[at])
			case group[0] == '0':
				text = append(text, '0')
			default:
				text = appendPadding(text)
			}
			at++
		}
	}
	return text
}

// appendPadding adds a space, before any signs, so that they stay next to the digits.
func appendPadding(text []byte) []byte { return insertBefore(text, "+-<", ' ') }

// insertBefore adds a byte before those at the end of a text that are in a set.
func insertBefore(text []byte, set string, c byte) []byte {
	return slices.Insert(text, len(bytes.TrimRight(text, set)), c)
}

// append adds a sign before any spaces, or as many spaces as a negative number would have taken.
func (s sign) append(text []byte, negative bool) []byte {
	switch {
	case s == 0:
		return text
	case s == brackets && negative:
		return insertBefore(text, " ", '>')
	case s == brackets:
		return append(text, "  "...)
	case negative:
		return insertBefore(text, " ", '-')
	case s == plusOrMinus:
		return insertBefore(text, " ", '+')
	default:
		return append(text, ' ')
	}
}
