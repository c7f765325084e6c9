package types

import (
	"fmt"
	"regexp"
	"strings"
)

var familyNames = [...]string{
	VoidID: "void", BooleanID: "boolean", TinyIntID: "tinyint", SmallIntID: "smallint", IntID: "int",
	BigIntID: "bigint", DecimalID: "decimal", FloatID: "float", DoubleID: "double", StringID: "string",
	BinaryID: "binary", DateID: "date", TimestampID: "timestamp", TimestampNTZID: "timestamp_ntz",
	YearMonthID: "interval year to month", DayTimeID: "interval day to second",
	ArrayID: "array", MapID: "map", StructID: "struct", UnsupportedID: "unsupported",
}

func (id ID) String() string { return familyNames[id] }

func (u Unit) String() string {
	return [...]string{"year", "month", "day", "hour", "minute", "second"}[u]
}

// String returns the type as SQL that parses back to it, such as "array<decimal(9,2)>".
func (t *Type) String() string { return t.spell(func(word string) string { return word }, ":", ",") }

// SQL returns the type as Spark writes it in messages and column names, such as "ARRAY<DECIMAL(9,2)>".
func (t *Type) SQL() string { return t.spell(strings.ToUpper, ": ", ", ") }

func (t *Type) spell(keyword func(string) string, colon, comma string) string {
	switch t.ID {
	case DecimalID:
		return keyword(fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale))
	case YearMonthID, DayTimeID:
		if t.From == t.To {
			return keyword("interval " + t.From.String())
		}
		return keyword("interval " + t.From.String() + " to " + t.To.String())
	case ArrayID, MapID, StructID:
		var parts []string
		for i, child := range t.Children() {
			part := child.spell(keyword, colon, comma)
			if t.ID == StructID {
				part = QuoteName(t.Fields[i].Name) + colon + part
			}
			parts = append(parts, part)
		}
		return keyword(t.ID.String()) + "<" + strings.Join(parts, comma) + ">"
	case UnsupportedID:
		return t.Origin
	default:
		return keyword(t.ID.String())
	}
}

var plainName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// QuoteName puts a name in back-quotes if SQL would not read it as one identifier without them.
func QuoteName(name string) string {
	if plainName.MatchString(name) {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}
