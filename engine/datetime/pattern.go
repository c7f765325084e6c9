package datetime

import (
	"strings"

	"fuseline/engine/errs"
)

// Pattern formats or parses timestamps by a pattern of Java's DateTimeFormatter, such as "yyyy-MM-dd HH:mm", with
// Spark's changes: y is the year with its sign unless there is an era, week-based fields are refused, and a fraction
// that is parsed may be short. It has state, and serves one goroutine.
type Pattern struct {
	text     string
	elements sequence
	moment   moment
	reading  reading
}

// element is a run of one letter in a pattern, some literal text, or an optional section.
type element interface {
	format(text []byte, m *moment) []byte
	parse(r *reading) bool
}

// NewFormat compiles a pattern for Append.
func NewFormat(pattern string) (*Pattern, error) { return compile(pattern, false) }

// NewParser compiles a pattern for Parse.
func NewParser(pattern string) (*Pattern, error) { return compile(pattern, true) }

// Append appends an instant as it is in a zone. It fails only if it is to write a zone's name, and does not know it.
func (p *Pattern) Append(text []byte, instant int64, zone *Zone) ([]byte, error) {
	m := &p.moment
	m.instant, m.zone, m.Wall, m.err = instant, zone, zone.Wall(instant), nil
	m.year, m.month, m.day = Civil(m.Date)
	return p.elements.format(text, m), m.err
}

// Parsed is what a text says. Fields that it leaves out are those of 1970-01-01 00:00.
type Parsed struct {
	Wall
	zone  Zone
	zoned bool
}

// Instant returns the instant in the text's zone, or else in the given one, and whether a timestamp can hold it.
func (p *Parsed) Instant(zone *Zone) (int64, bool) {
	if p.zoned {
		zone = &p.zone
	}
	return zone.Instant(p.Wall)
}

// Parse reads the whole of a text, and reports whether it fits the pattern and the calendar. It fails only on what may
// be a zone's abbreviation that it does not know.
func (p *Pattern) Parse(text string) (parsed Parsed, ok bool, err error) {
	r := &p.reading
	r.scanner, r.given, r.zoned, r.err = scanner{text: text}, 0, false, nil
	if p.elements.parse(r) && r.done() {
		parsed, ok = r.resolve()
	}
	return parsed, ok, r.err
}

func (p *Pattern) String() string { return p.text }

// compiler turns the text of a pattern into elements.
type compiler struct {
	scanner
	parsing bool
	hasEra  bool
}

// maxSectionDepth bounds the recursion over optional sections.
const maxSectionDepth = 1000

func compile(pattern string, parsing bool) (*Pattern, error) {
	letters := unquoted(pattern)
	c := compiler{scanner{text: pattern}, parsing, strings.Contains(letters, "G")}

	var elements sequence
	err := c.checkLetters(letters)
	if err == nil {
		elements, err = c.sequence(0)
	}

	switch {
	case err == nil:
		return &Pattern{text: pattern, elements: elements}, nil
	case wasValidInSpark2(pattern, letters):
		return nil, errs.ChangedInSpark3.Sub("DATETIME_PATTERN_RECOGNITION").New(
			"%s Only Spark's legacy parser, which is not supported, accepts it.", err.Message)
	default:
		return nil, err
	}
}

// unquoted returns a pattern with a space in the place of each quoted text.
func unquoted(pattern string) string {
	parts := strings.Split(pattern, "'")
	for i := 1; i < len(parts); i += 2 {
		parts[i] = " "
	}
	return strings.Join(parts, "")
}

// wasValidInSpark2 reports whether Java's older SimpleDateFormat takes a pattern.
func wasValidInSpark2(pattern, letters string) bool {
	unknown := func(c rune) bool {
		return c < 0x80 && isLetter(byte(c)) && !strings.ContainsRune("GyMdkHmsSEDFwWahKzZYuXL", c)
	}
	return strings.Count(pattern, "'")%2 == 0 && !strings.ContainsFunc(letters, unknown) &&
		!strings.Contains(letters, "XXXX")
}

func isLetter(c byte) bool { return c|0x20-'a' < 26 }

func (c *compiler) invalid(condition errs.Condition, fault string) *errs.Error {
	return condition.New("The pattern '%s' is not valid: %s.", c.text, fault)
}

func (c *compiler) malformed(fault string) *errs.Error {
	return c.invalid(errs.InvalidDatetimePattern.Sub("WITH_SUGGESTION"), fault)
}

// checkLetters refuses what Java has but Spark does not allow.
func (c *compiler) checkLetters(letters string) *errs.Error {
	if i := strings.IndexAny(letters, "YWwuec"); i >= 0 {
		return c.invalid(errs.ChangedInSpark3.Sub("DATETIME_WEEK_BASED_PATTERN"),
			letters[i:i+1]+" is a week-based field, which only `extract` gives")
	}

	illegal := errs.InvalidDatetimePattern.Sub("ILLEGAL_CHARACTER")
	if i := strings.IndexAny(letters, "ABnNp"); i >= 0 {
		return c.invalid(illegal, "the letter "+letters[i:i+1]+" is not allowed")
	}
	if i := strings.IndexAny(letters, "EFqQ"); i >= 0 && c.parsing {
		return c.invalid(illegal, "the letter "+letters[i:i+1]+" can be formatted but not parsed")
	}

	for _, run := range [...]string{"GGGGG", "MMMMM", "LLLLL", "EEEEE", "QQQQQ", "qqqqq", "yyyyyyy"} {
		if strings.Contains(letters, run) {
			return c.invalid(errs.InvalidDatetimePattern.Sub("LENGTH"), run+" is too many letters")
		}
	}
	return nil
}

// sequence compiles up to the end of the pattern, or of the optional section that it is in.
func (c *compiler) sequence(depth int) (elements sequence, err *errs.Error) {
	// A number leaves digits for the fixed-width ones that follow it with nothing between, as in "yyyyMMdd".
	var leader *number

	for !c.done() {
		var e element
		switch char := c.text[c.at]; {
		case isLetter(char):
			e, err = c.letters(char)
		case c.take('\''):
			e, err = c.quoted()
		case depth < maxSectionDepth && c.take('['):
			var section sequence
			section, err = c.sequence(depth + 1)
			e = optional{section}
		case depth > 0 && c.take(']'):
			return elements, nil
		case strings.IndexByte("[]{}#", char) >= 0:
			err = c.malformed(string(char) + " is out of place")
		default:
			e, c.at = literal(c.text[c.at:c.at+1]), c.at+1
		}
		if err != nil {
			return nil, err
		}

		switch next, _ := e.(*number); {
		case leader != nil && fixedWidth(e) > 0:
			leader.reserved += fixedWidth(e)
		case leader != nil && next != nil:
			leader.reserved, leader = 0, next // two numbers of unknown width cannot be told apart
		default:
			leader = next
		}
		elements = append(elements, e)
	}
	return elements, nil
}

// quoted compiles what follows an opening quote. Two quotes in a row are a quote, inside a text or on their own.
func (c *compiler) quoted() (element, *errs.Error) {
	for start := c.at; !c.done(); {
		if !c.take('\'') {
			c.at++
		} else if !c.take('\'') {
			if c.at-1 == start {
				return literal("'"), nil
			}
			return literal(strings.ReplaceAll(c.text[start:c.at-1], "''", "'")), nil
		}
	}
	return nil, c.malformed("a quote is not closed")
}

func (c *compiler) letters(letter byte) (element, *errs.Error) {
	start := c.at
	for c.take(letter) {
	}

	if e := c.element(letter, c.at-start); e != nil {
		return e, nil
	}
	return nil, c.malformed(c.text[start:c.at] + " is not a field")
}

// twoDigitFields are those that one letter gives with as many digits as they need, and two letters with two.
var twoDigitFields = map[byte]field{
	'M': monthField, 'L': monthField, 'Q': quarterField, 'q': quarterField, 'd': dayField, 'H': hourField,
	'k': hourFrom1Field, 'K': halfDayHourField, 'h': halfDayHourFrom1Field, 'm': minuteField, 's': secondField,
}

// element returns what a run of one letter stands for, or nil.
func (c *compiler) element(letter byte, count int) element {
	if field, ok := twoDigitFields[letter]; ok && count <= 2 {
		if count == 1 {
			return anyWidth(field, 1)
		}
		return &number{field: field, minWidth: 2, maxWidth: 2, signs: noSign}
	}

	switch {
	case letter == 'y':
		return c.year(count)
	case letter == 'D' && count == 1:
		return anyWidth(dayOfYearField, 1)
	case letter == 'D' && count <= 3:
		return &number{field: dayOfYearField, minWidth: count, maxWidth: 3, signs: noSign}
	case letter == 'F' && count == 1:
		return anyWidth(alignedDayField, 1)
	case letter == 'g' && count <= maxDigits:
		return anyWidth(julianDayField, count)
	case letter == 'S' && count <= 9:
		return fraction(count)
	case letter == 'a' && count == 1:
		return name{halfDayField, 0, []string{"AM", "PM"}}
	case letter == 'G' && count < 4:
		return name{eraField, 0, []string{"BC", "AD"}}
	case letter == 'G':
		return name{eraField, 0, []string{"Before Christ", "Anno Domini"}}
	case letter == 'M' || letter == 'L':
		return name{monthField, 1, shortened(MonthNames, count)}
	case letter == 'E':
		return name{weekdayField, 0, shortened(DayNames, count)}
	case letter|0x20 == 'q' && count == 3:
		return name{quarterField, 1, []string{"Q1", "Q2", "Q3", "Q4"}}
	case letter|0x20 == 'q':
		return name{quarterField, 1, []string{"1st quarter", "2nd quarter", "3rd quarter", "4th quarter"}}
	default:
		return zoneElement(letter, count)
	}
}

func (c *compiler) year(count int) element {
	year := anyWidth(yearField, count)
	if c.hasEra {
		year.field = yearOfEraField
	}

	switch {
	case count == 2:
		year.maxWidth, year.signs, year.century = 2, noSign, 2000
	case count >= 4:
		year.signs = signIfWide
	}
	return year
}

func shortened(names []string, count int) []string {
	if count == 4 {
		return names
	}
	short := make([]string, len(names))
	for i, name := range names {
		short[i] = name[:3]
	}
	return short
}
