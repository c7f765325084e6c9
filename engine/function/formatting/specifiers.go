package formatting

import (
	"regexp"
	"strconv"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/types"
)

// specifier is one % of a format, with the text before it.
type specifier struct {
	before           string
	argument         int // counting from 1; 0 for none
	flags            string
	width, precision int  // -1 if left out
	conversion       byte // in lower case; 0 after the last
	isUpper          bool
}

func (s *specifier) has(flag byte) bool { return strings.IndexByte(s.flags, flag) >= 0 }

// conversions gives the flags that each conversion allows, and a point if it allows a precision.
var conversions = map[byte]string{
	's': "-<.", 'b': "-<.", 'c': "-<", 'd': "-<+ 0,(", 'x': "-<#0", 'o': "-<#0",
	'e': "-<#+ 0(.", 'f': "-<#+ 0,(.", 'g': "-<+ 0,(.", '%': "-", 'n': "",
}

var specifierSyntax = regexp.MustCompile(`^%(?:(\d+)\$)?([-#+ 0,(<]*)(\d+)?(?:\.(\d+))?([a-zA-Z%])`)

func invalidFormat(format string, args ...any) error {
	return errs.InvalidParameter.Sub("FORMAT_STRING").New(format, args...)
}

// parseFormat reads a format for arguments of the given types, of which the format's own is the first.
func parseFormat(format string, args []*types.Type) ([]specifier, error) {
	var specifiers []specifier
	next, previous := 1, 0

	for {
		start := strings.IndexByte(format, '%')
		if start < 0 {
			return append(specifiers, specifier{before: format}), nil
		}
		parts := specifierSyntax.FindStringSubmatch(format[start:])
		if parts == nil {
			return nil, invalidFormat("%q does not start with a format specifier.", format[start:])
		}

		s := specifier{before: format[:start], flags: parts[2], width: number(parts[3]), precision: number(parts[4])}
		s.conversion = strings.ToLower(parts[5])[0]
		s.isUpper = s.conversion != parts[5][0]
		if err := s.check(parts[0]); err != nil {
			return nil, err
		}

		if s.conversion != '%' && s.conversion != 'n' {
			switch {
			case s.has('<'):
				s.argument = previous
			case parts[1] != "":
				s.argument = number(parts[1])
			default:
				s.argument, next = next, next+1
			}
			if previous = s.argument; s.argument < 1 || s.argument >= len(args) {
				return nil, invalidFormat("There is no argument for %s.", parts[0])
			}
		}
		specifiers, format = append(specifiers, s), format[start+len(parts[0]):]
	}
}

// number returns -1 for no digits, and the greatest int for too many.
func number(text string) int {
	if text == "" {
		return -1
	}
	n, _ := strconv.Atoi(text)
	return n
}

func (s *specifier) check(written string) error {
	allowed, isKnown := conversions[s.conversion]
	isMisplaced := func(flag rune) bool {
		return !strings.ContainsRune(allowed, flag) || strings.Count(s.flags, string(flag)) > 1
	}

	switch {
	case strings.IndexByte("aht", s.conversion) >= 0:
		return errs.UnsupportedFeature.New("`format_string` does not support %s: hexadecimal floats, hash codes or times.", written)
	case !isKnown || s.isUpper && strings.IndexByte("dofn", s.conversion) >= 0:
		return invalidFormat("%s is not a known conversion.", written)
	case strings.ContainsFunc(s.flags, isMisplaced) || s.has('+') && s.has(' ') || s.has('-') && s.has('0'):
		return invalidFormat("The flags of %s do not go together, or with its conversion.", written)
	case s.precision >= 0 && !strings.Contains(allowed, "."):
		return invalidFormat("%s takes no precision.", written)
	case s.width < 0 && (s.has('-') || s.has('0')):
		return invalidFormat("The flags of %s need a width.", written)
	case s.width >= 0 && s.conversion == 'n':
		return invalidFormat("%s takes no width.", written)
	case max(s.width, s.precision) > maxWidth:
		return errs.UnsupportedFeature.New("The width and the precision of %s may be at most %d.", written, maxWidth)
	default:
		return nil
	}
}

// takes reports whether the conversion is for values of a type. As in Spark, a date, a timestamp or an interval is the
// integer that stores it, and a decimal is not a number.
func (s *specifier) takes(t *types.Type) bool {
	isInt32 := t.IsInteger() && t.ID != types.BigIntID || t.ID == types.DateID || t.ID == types.YearMonthID

	switch s.conversion {
	case 'c':
		return isInt32
	case 'd', 'x', 'o':
		return t.IsInteger() || t.IsDatetime() || t.IsInterval()
	case 'e', 'f', 'g':
		return t.IsFloating()
	default:
		return true
	}
}

// isRefused reports whether Spark would write the Java object that holds a value, which depends on its plan.
func (s *specifier) isRefused(t *types.Type) bool {
	return s.conversion == 's' && (t.IsNested() || t.ID == types.BinaryID)
}
