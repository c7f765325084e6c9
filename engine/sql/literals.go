package sql

import (
	"cmp"
	"encoding/hex"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

func (p *parser) atNumber() bool {
	return p.kind == numberToken || p.word == "-" && p.peek(1).kind == numberToken
}

// number = ["-"] numberToken
//
// The sign belongs to the literal, or the least value of a type could not be written.
func (p *parser) number() plan.Expr {
	pos, text := p.here(), p.acceptOne("-")
	text += strings.ToLower(p.next().text)

	literal, err := numberLiteral(text)
	if err != nil {
		p.fail(pos, err)
		return plan.Null(types.Void)
	}
	return literal
}

var suffixTypes = map[string]*types.Type{
	"y": types.TinyInt, "s": types.SmallInt, "l": types.BigInt, "f": types.Float, "d": types.Double,
}

func numberLiteral(text string) (*plan.Literal, *errs.Error) {
	digits := strings.TrimRight(text, "yslfbd")
	suffix := text[len(digits):]

	t := suffixTypes[suffix]
	switch {
	case suffix == "" && strings.Contains(digits, "e"):
		t = types.Double
	case suffix == "bd", suffix == "" && strings.Contains(digits, "."):
		return decimalLiteral(digits)
	case suffix == "":
		n, err := strconv.ParseInt(digits, 10, 64)
		if err != nil {
			return decimalLiteral(digits)
		}
		if math.MinInt32 <= n && n <= math.MaxInt32 {
			return plan.NewLiteral(int32(n), types.Int), nil
		}
		return plan.NewLiteral(n, types.BigInt), nil
	}

	value, err := numberOf(digits, t)
	if err != nil {
		return nil, errs.NumericLiteralRange.New("The number %s is outside the range of %s.", shorten(digits), t)
	}
	return plan.NewLiteral(value, t), nil
}

func numberOf(digits string, t *types.Type) (any, error) {
	switch t.ID {
	case types.TinyIntID:
		n, err := strconv.ParseInt(digits, 10, 8)
		return int8(n), err
	case types.SmallIntID:
		n, err := strconv.ParseInt(digits, 10, 16)
		return int16(n), err
	case types.BigIntID:
		return strconv.ParseInt(digits, 10, 64)
	case types.FloatID:
		x, err := strconv.ParseFloat(digits, 32)
		return float32(x), err
	default:
		return strconv.ParseFloat(digits, 64)
	}
}

// decimalLiteral gives the number the smallest type that holds every digit written, leading zeros aside.
func decimalLiteral(text string) (*plan.Literal, *errs.Error) {
	unsigned, negative := strings.CutPrefix(text, "-")
	mantissa, exponentText, _ := strings.Cut(unsigned, "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")

	// An exponent out of range comes back as the nearest in range, which the precision then refuses.
	exponent, _ := strconv.ParseInt(cmp.Or(exponentText, "0"), 10, 32)

	digits := cmp.Or(strings.TrimLeft(whole+fraction, "0"), "0")
	scale := len(fraction) - int(exponent)
	zeros := max(-scale, 0)
	precision := max(len(digits)+zeros, scale)
	if precision > types.MaxPrecision {
		return nil, tooManyDigits(precision)
	}

	unscaled, _ := decimal.Parse(digits+strings.Repeat("0", zeros), 0) // It is all digits, and they fit.
	if negative {
		unscaled = unscaled.Neg()
	}
	return plan.NewLiteral(unscaled, types.Decimal(precision, max(scale, 0))), nil
}

func tooManyDigits(precision int) *errs.Error {
	return errs.PrecisionTooLarge.New("A decimal holds at most %d digits, not %d.", types.MaxPrecision, precision)
}

var datetimeLiterals = map[string]*types.Type{
	"date": types.Date, "timestamp": types.Timestamp,
	"timestamp_ltz": types.Timestamp, "timestamp_ntz": types.TimestampNTZ,
}

// typedLiteral = (DATE | TIMESTAMP | TIMESTAMP_LTZ | TIMESTAMP_NTZ | X) string
func (p *parser) typedLiteral() plan.Expr {
	if p.at("time") {
		p.refuse("the TIME type")
	}
	kind, text := p.next(), p.stringValue()

	if t := datetimeLiterals[kind.word]; t != nil {
		return &plan.TypedLiteral{Text: text, T: t, Pos: kind.pos}
	}
	if kind.word != "x" {
		p.fail(kind.pos, errs.UnsupportedTypedLiteral.New(
			"%s is no type of literal. Before a string there may be DATE, TIMESTAMP, TIMESTAMP_LTZ, TIMESTAMP_NTZ, "+
				"INTERVAL or X.", shorten(kind.text)))
	}

	bytes, err := hex.DecodeString(strings.Repeat("0", len(text)%2) + text)
	if err != nil {
		p.fail(kind.pos, errs.InvalidTypedLiteral.New("X'%s' is not hexadecimal.", shorten(text)))
	}
	return plan.NewLiteral(string(bytes), types.Binary)
}

// stringValue = string {string}
func (p *parser) stringValue() string {
	if p.kind != stringToken {
		p.expected("a string")
	}

	var value []byte
	for p.kind == stringToken {
		value = appendUnquoted(value, p.next().text)
	}
	return string(value)
}

func appendUnquoted(value []byte, text string) []byte {
	quote := text[len(text)-1]
	if raw := text[0] != quote; raw {
		return append(value, text[2:len(text)-1]...)
	}

	for rest := text[1 : len(text)-1]; rest != ""; {
		switch rest[0] {
		case '\\':
			value, rest = appendEscape(value, rest[1:])
		case quote:
			value, rest = append(value, quote), rest[2:]
		default:
			value, rest = append(value, rest[0]), rest[1:]
		}
	}
	return value
}

// escapes keeps the backslash before % and _, where it is meant for LIKE.
var escapes = map[byte]string{
	'0': "\x00", 'b': "\b", 'n': "\n", 'r': "\r", 't': "\t", 'Z': "\x1a", '%': `\%`, '_': `\_`,
}

// appendEscape decodes what follows a backslash, and returns the text after that. An unknown escape is its character.
func appendEscape(value []byte, text string) ([]byte, string) {
	if c, ok := codePoint(text, "u", 4, 16); ok {
		if low, ok := codePoint(text[5:], `\u`, 4, 16); ok && utf16.DecodeRune(c, low) != utf8.RuneError {
			return utf8.AppendRune(value, utf16.DecodeRune(c, low)), text[11:]
		}
		return appendCodePoint(value, c), text[5:]
	}
	if c, ok := codePoint(text, "U", 8, 16); ok {
		return appendCodePoint(value, c), text[9:]
	}
	if c, ok := codePoint(text, "", 3, 8); ok && c < utf8.RuneSelf {
		return append(value, byte(c)), text[3:]
	}

	if meaning, ok := escapes[text[0]]; ok {
		return append(value, meaning...), text[1:]
	}
	return append(value, text[0]), text[1:]
}

func codePoint(text, prefix string, digits, base int) (rune, bool) {
	text, ok := strings.CutPrefix(text, prefix)
	if !ok || len(text) < digits {
		return 0, false
	}
	n, err := strconv.ParseUint(text[:digits], base, 32)
	return rune(n), err == nil
}

// appendCodePoint writes a question mark for what UTF-8 cannot hold, as the JVM does.
func appendCodePoint(value []byte, c rune) []byte {
	if !utf8.ValidRune(c) {
		c = '?'
	}
	return utf8.AppendRune(value, c)
}
