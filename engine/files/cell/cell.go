// Package cell turns the texts of CSV fields and JSON values into values, and finds the types that they spell.
//
// The words:
//
//	cell      the text of one value; the empty text is NULL
//	lenient   taking the spellings of people and spreadsheets, and not only those of Spark's readers
//	style     what a cell cannot say by itself: which mark starts a fraction, and whether the day precedes the month
//	evidence  what the cells of a column have shown so far, from which its type and its style follow
//	verdict   that type, in a form to which those of other files can be added
//
// A column gets a type other than string only if every cell that was seen has that type, and loses nothing by it.
package cell

import (
	"strings"

	"fuseline/engine/datetime"
	"fuseline/engine/files"
	"fuseline/engine/types"
)

// Mark is the character before a fraction.
type Mark uint8

// The marks. They are bits, so that a Mark can also be the set of those that fit.
const (
	Point Mark = 1 << iota
	Comma
	EitherMark = Point | Comma
)

// Order is which of day and month comes first in a date that ends with its year.
type Order uint8

// The orders, which are bits too.
const (
	DayFirst Order = 1 << iota
	MonthFirst
	EitherOrder = DayFirst | MonthFirst
)

// Style is how a column is written. Where it leaves a choice, a cell that could be read both ways is an error.
type Style struct {
	Mark  Mark
	Order Order
}

// Settings are the options about values.
type Settings struct {
	IsLenient bool
	Allowed   Style

	words          map[string]float64
	hasNumericWord bool

	zone    *datetime.Zone
	formats map[types.ID]string
}

var formatOptions = []struct {
	id   types.ID
	name string
}{{types.DateID, "dateFormat"}, {types.TimestampID, "timestampFormat"}, {types.TimestampNTZID, "timestampNTZFormat"}}

// ReadSettings reads the options of a listing that are about values.
func ReadSettings(l *files.Listing, isLenient bool) *Settings {
	o := l.Options
	s := &Settings{IsLenient: isLenient, Allowed: Style{Point, EitherOrder}, zone: datetime.UTC}
	s.formats = map[types.ID]string{}
	o.Refuse([]string{"locale"}, "en-US", "en_US", "en")
	o.Refuse([]string{"enableDateTimeParsingFallback"})

	if l.Zone != "" {
		var err error
		s.zone, err = datetime.LoadZone(l.Zone)
		o.Fail(err)
	}
	for _, option := range formatOptions {
		if format, ok := o.Lookup(option.name); ok {
			_, err := datetime.NewParser(format)
			o.Fail(err)
			s.formats[option.id], s.Allowed.Order = format, orderOf(format, s.Allowed.Order)
		}
	}

	if isLenient {
		s.Allowed.Mark = map[string]Mark{".": Point, ",": Comma, "": EitherMark}[o.Choice("decimal", "", ".", ",")]
		if isDayFirst := o.Bool("dayFirst", false); isDayFirst {
			s.Allowed.Order = DayFirst
		} else if o.Has("dayFirst") {
			s.Allowed.Order = MonthFirst
		}
	}
	return s
}

// orderOf lets a pattern for one type speak for the columns of the others.
func orderOf(format string, otherwise Order) Order {
	switch day, month := strings.IndexByte(format, 'd'), strings.IndexByte(format, 'M'); {
	case day < 0 || month < 0 || strings.HasPrefix(format, "y"):
		return otherwise
	case day < month:
		return DayFirst
	default:
		return MonthFirst
	}
}

// AddWord adds a spelling of a double, such as "Inf".
func (s *Settings) AddWord(word string, value float64) {
	if s.words == nil {
		s.words = map[string]float64{}
	}
	s.words[word], s.hasNumericWord = value, s.hasNumericWord || strings.ContainsAny(word, "0123456789")
}

// HasFormat reports whether an option gives the pattern of a type.
func (s *Settings) HasFormat(id types.ID) bool { return s.formats[id] != "" }

// Parser reads cells. It serves one goroutine.
type Parser struct {
	*Settings

	patterns [types.TimestampNTZID + 1]*datetime.Pattern
	scratch  []byte
}

// NewParser returns a parser with these settings.
func (s *Settings) NewParser() *Parser {
	p := &Parser{Settings: s}
	for id, format := range s.formats {
		p.patterns[id], _ = datetime.NewParser(format) // ReadSettings has checked it
	}
	return p
}

// Trim removes the spaces around a cell, those that do not break too.
func Trim(s string) string {
	if s != "" && s[0]-'!' < 0x5e && s[len(s)-1]-'!' < 0x5e {
		return s
	}
	return strings.TrimSpace(s)
}

func parseBool(s string) (value, ok bool) {
	value = strings.EqualFold(s, "true")
	return value, value || strings.EqualFold(s, "false")
}
