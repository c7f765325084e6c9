package sql

import (
	"math"
	"math/big"
	"regexp"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// intervalUnit is a word that counts a part of an interval.
type intervalUnit struct {
	field types.Unit
	size  int64 // in months or in microseconds
}

var intervalUnits = map[string]intervalUnit{
	"year": {types.Year, 12}, "month": {types.Month, 1},
	"week": {types.Day, 7 * 24 * 3600e6}, "day": {types.Day, 24 * 3600e6}, "hour": {types.Hour, 3600e6},
	"minute": {types.Minute, 60e6}, "second": {types.Second, 1e6},
	"millisecond": {types.Second, 1e3}, "microsecond": {types.Second, 1},
}

// amount is a number of some unit, such as -1.5 seconds.
type amount struct {
	negative bool
	number   string // may have a sign of its own
	unit     string // in lower case and singular
}

func isIntervalUnit(word string) bool {
	word = strings.TrimSuffix(word, "s")
	return intervalUnits[word].size > 0 || word == "nanosecond"
}

func (p *parser) atInterval() bool {
	return p.at("interval") && (p.peek(1).kind == stringToken || p.peek(1).kind == numberToken || p.startsAmount(1))
}

func (p *parser) startsAmount(n int) bool {
	if sign := p.peek(n).word; sign == "+" || sign == "-" {
		n++
	}
	kind := p.peek(n).kind
	return (kind == stringToken || kind == numberToken) && isIntervalUnit(p.peek(n+1).word)
}

// interval = INTERVAL (string | amount {amount} | amount TO unit)
func (p *parser) interval() *plan.Literal {
	pos := p.next().pos

	var literal *plan.Literal
	var err *errs.Error
	if p.kind == stringToken && !p.startsAmount(0) {
		literal, err = intervalOfText(p.stringValue())
	} else if amounts := []amount{p.amount()}; p.accept("to") {
		literal, err = intervalOfFields(amounts[0], p.intervalUnit())
	} else {
		for p.startsAmount(0) {
			amounts = append(amounts, p.amount())
		}
		literal, err = intervalOfAmounts(amounts)
	}

	if err != nil {
		p.fail(pos, err)
		return plan.Null(types.DayTime)
	}
	return literal
}

// amount = ["+" | "-"] (number | string) unit
func (p *parser) amount() amount {
	a := amount{negative: p.acceptOne("+", "-") == "-"}
	if p.kind == stringToken {
		a.number = strings.TrimSpace(p.stringValue())
	} else {
		a.number = p.next().text
	}

	a.unit = p.intervalUnit()
	return a
}

func (p *parser) intervalUnit() string {
	if !isIntervalUnit(p.word) {
		p.expected("a unit such as DAY or MONTH")
	}
	return strings.TrimSuffix(p.next().word, "s")
}

// amountsOf reads amounts from one string, such as '1 day - 2 hours'. It gives none if that is not all there is.
func amountsOf(text string) (amounts []amount) {
	words := strings.Fields(strings.ToLower(text))
	if len(words) > 0 && words[0] == "interval" {
		words = words[1:]
	}

	for len(words) >= 2 {
		if len(words) > 2 && (words[0] == "+" || words[0] == "-") {
			words[1], words = words[0]+words[1], words[1:]
		}
		amounts, words = append(amounts, amount{number: words[0], unit: strings.TrimSuffix(words[1], "s")}), words[2:]
	}

	if len(words) > 0 {
		return nil
	}
	return amounts
}

// ParseCalendarInterval reads amounts as a cast to INTERVAL does, and reports whether the text is such.
func ParseCalendarInterval(text string) (months, days int32, micros int64, ok bool) {
	var totals [3]big.Int
	amounts := amountsOf(text)

	for _, a := range amounts {
		value, err := a.value()
		if err != nil || a.unit != "second" && strings.Contains(a.number, ".") {
			return 0, 0, 0, false
		}

		switch field := intervalUnits[a.unit].field; {
		case field <= types.Month:
			totals[0].Add(&totals[0], value)
		case field == types.Day:
			totals[1].Add(&totals[1], value.Quo(value, big.NewInt(intervalUnits["day"].size)))
		default:
			totals[2].Add(&totals[2], value)
		}
	}

	ok = amounts != nil && totals[0].BitLen() < 32 && totals[1].BitLen() < 32 && totals[2].IsInt64()
	return int32(totals[0].Int64()), int32(totals[1].Int64()), totals[2].Int64(), ok
}

func intervalOfText(text string) (*plan.Literal, *errs.Error) {
	amounts := amountsOf(text)
	if amounts == nil {
		return nil, errs.InvalidTypedLiteral.New("'%s' is not an interval such as '1 day 2 hours'.", shorten(text))
	}
	literal, err := intervalOfAmounts(amounts)
	if err != nil && errs.InvalidIntervalFormat.Matches(err) {
		return nil, errs.InvalidTypedLiteral.New("'%s' is not an interval. %s", shorten(text), err.Message)
	}
	return literal, err
}

// intervalOfAmounts adds amounts up. The type spans the fields that they mention.
func intervalOfAmounts(amounts []amount) (*plan.Literal, *errs.Error) {
	total, from, to := new(big.Int), types.Second, types.Year
	for _, a := range amounts {
		value, err := a.value()
		if err != nil {
			return nil, err
		}

		field := intervalUnits[a.unit].field
		total, from, to = total.Add(total, value), min(from, field), max(to, field)
	}

	if from <= types.Month && to > types.Month {
		return nil, errs.Syntax.New("One interval cannot have both years or months and days or less.")
	}
	if literal := intervalLiteral(total, from, to); literal != nil {
		return literal, nil
	}
	if from == types.Day {
		return nil, errs.IntervalOverflow.Sub("WITHOUT_SUGGESTION").New("The interval is too long for its type.")
	}
	return nil, badInterval("ARITHMETIC_EXCEPTION", "The interval is too long for its type.")
}

// intervalLiteral returns nil if the number of months or microseconds is out of range.
func intervalLiteral(total *big.Int, from, to types.Unit) *plan.Literal {
	switch n := total.Int64(); {
	case !total.IsInt64():
		return nil
	case from > types.Month:
		return plan.NewLiteral(n, types.Interval(from, to))
	case math.MinInt32 <= n && n <= math.MaxInt32:
		return plan.NewLiteral(int32(n), types.Interval(from, to))
	default:
		return nil
	}
}

func badInterval(reason, format string, args ...any) *errs.Error {
	return errs.InvalidIntervalFormat.Sub(reason).New(format, args...)
}

var amountPattern = regexp.MustCompile(`^([+-]?)\s*(\d*)(\.\d*)?$`)

// value returns the amount in months or microseconds. Digits below a microsecond are dropped.
func (a amount) value() (*big.Int, *errs.Error) {
	const mostWhole, mostFraction = 19, 9

	unit, known := intervalUnits[a.unit]
	parts := amountPattern.FindStringSubmatch(a.number)
	switch {
	case parts == nil || parts[2] == "" && len(parts[3]) <= 1:
		return nil, badInterval("INVALID_VALUE", "'%s' is not a number.", shorten(a.number))
	case !known:
		return nil, badInterval("INVALID_UNIT", "'%s' is not a unit of intervals.", shorten(a.unit))
	case len(parts[3]) > 1+mostFraction:
		return nil, badInterval("INVALID_PRECISION", "Seconds have at most %d digits after the point.", mostFraction)
	case a.unit != "second" && strings.Trim(parts[3], ".0") != "":
		return nil, badInterval("INVALID_FRACTION", "Only seconds can have a fraction, not %ss.", a.unit)
	}

	whole := strings.TrimLeft(parts[2], "0")
	if len(whole) > mostWhole {
		return nil, badInterval("ARITHMETIC_EXCEPTION", "%s %ss is too long an interval.", shorten(whole), a.unit)
	}

	number, _ := new(big.Rat).SetString("0" + whole + parts[3])
	number.Mul(number, big.NewRat(unit.size, 1))
	value := new(big.Int).Quo(number.Num(), number.Denom())
	if a.negative != (parts[1] == "-") {
		value.Neg(value)
	}
	return value, nil
}

// fieldForms says how each field after the first is written: what comes before it, and what it must stay below.
var fieldForms = map[types.Unit]struct {
	separator string
	limit     int64
}{types.Month: {"-", 12}, types.Hour: {" ", 24}, types.Minute: {":", 60}, types.Second: {":", 60}}

var (
	firstFieldPattern = regexp.MustCompile(`^\d+$`)
	laterFieldPattern = regexp.MustCompile(`^\d{1,2}$`)
	secondsPattern    = regexp.MustCompile(`^\d{1,2}(\.\d{1,9})?$`)
)

// intervalOfFields reads the standard forms, such as '1-2' YEAR TO MONTH and '1 02:03:04.5' DAY TO SECOND.
func intervalOfFields(a amount, last string) (*plan.Literal, *errs.Error) {
	from, to := intervalUnits[a.unit].field, intervalUnits[last].field
	span := strings.ToUpper(a.unit + " to " + last)
	if from.String() != a.unit || to.String() != last || !isSpan(from, to) {
		return nil, badInterval("UNSUPPORTED_FROM_TO_EXPRESSION", "There is no interval %s.", span)
	}

	rest, negative := strings.CutPrefix(a.number, "-")
	if !negative {
		rest = strings.TrimPrefix(rest, "+")
	}

	total := new(big.Int)
	for field := from; field <= to; field++ {
		number, pattern := rest, laterFieldPattern
		if field < to {
			number, rest, _ = strings.Cut(rest, fieldForms[field+1].separator)
		}
		switch field {
		case from, types.Month:
			pattern = firstFieldPattern
		case types.Second:
			pattern = secondsPattern
		}
		if !pattern.MatchString(number) {
			return nil, unmatchedFields(a.number, from, span)
		}

		value, err := amount{number: number, unit: field.String()}.value()
		if err != nil {
			return nil, err
		}
		limit, size := fieldForms[field].limit, intervalUnits[field.String()].size
		if field > from && value.Cmp(big.NewInt(limit*size)) >= 0 {
			return nil, badInterval("INTERVAL_PARSING", "The %s of an interval must be below %d.", field, limit)
		}
		total.Add(total, value)
	}

	if negative != a.negative {
		total.Neg(total)
	}
	if literal := intervalLiteral(total, from, to); literal != nil {
		return literal, nil
	}
	return nil, badInterval("INTERVAL_PARSING", "'%s' is too long for an interval %s.", shorten(a.number), span)
}

// isSpan reports whether there is an interval type FROM TO.
func isSpan(from, to types.Unit) bool {
	return from < to && (from <= types.Month) == (to <= types.Month)
}

func unmatchedFields(text string, from types.Unit, span string) *errs.Error {
	reason, example := "UNMATCHED_FORMAT_STRING_WITH_NOTICE", "those fields of '1 02:03:04.5'"
	if from == types.Year {
		reason, example = "UNMATCHED_FORMAT_STRING", "'1-2'"
	}
	return badInterval(reason, "'%s' is not an interval %s, which is written like %s.", shorten(text), span, example)
}
