package sql

import (
	"strconv"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/types"
)

var plainTypes = map[string]*types.Type{
	"void": types.Void, "boolean": types.Boolean,
	"tinyint": types.TinyInt, "byte": types.TinyInt, "smallint": types.SmallInt, "short": types.SmallInt,
	"int": types.Int, "integer": types.Int, "bigint": types.BigInt, "long": types.BigInt,
	"float": types.Float, "real": types.Float, "double": types.Double,
	"string": types.String, "binary": types.Binary, "date": types.Date,
	"timestamp": types.Timestamp, "timestamp_ltz": types.Timestamp, "timestamp_ntz": types.TimestampNTZ,
}

// dataType = plainType | decimalType | textType | intervalType | nestedType | TIMESTAMP WITHOUT TIME ZONE
func (p *parser) dataType() *types.Type {
	defer p.leave(p.enter())

	if p.accept("timestamp", "without", "time", "zone") {
		return types.TimestampNTZ
	}
	if !p.isIdentifier() {
		p.expected("a data type")
	}

	t := p.typeNamed(p.next())
	if p.at("collate") {
		p.refuse("collations")
	}
	return t
}

func (p *parser) typeNamed(name token) *types.Type {
	switch name.word {
	case "decimal", "dec", "numeric":
		return p.decimalType(name.pos)
	case "char", "character", "varchar":
		return p.textType(name)
	case "interval":
		return p.intervalType(name.pos)
	case "array", "map", "struct":
		return p.nestedType(name)
	}

	t, spelled := plainTypes[name.word], strings.ToUpper(shorten(name.text))
	switch {
	case t == nil:
		p.fail(name.pos, errs.UnsupportedType.New("Fuseline has no data type %s.", spelled))
		return types.Void
	case p.at("("):
		p.fail(name.pos, errs.UnsupportedType.New("The data type %s takes no size.", spelled))
	}
	return t
}

// decimalType = (DECIMAL | DEC | NUMERIC) ["(" integer ["," integer] ")"]
func (p *parser) decimalType(pos errs.Pos) *types.Type {
	precision, scale := 10, 0
	if p.accept("(") {
		if precision = p.integer(); p.accept(",") {
			scale = p.integer()
		}
		p.expect(")")
	}

	switch {
	case precision > types.MaxPrecision:
		p.fail(pos, tooManyDigits(precision))
	case scale > precision:
		p.fail(pos, errs.UnsupportedType.New("DECIMAL(%d,%d) has a scale above its precision.", precision, scale))
	}
	return types.Decimal(precision, scale)
}

// textType = (CHAR | CHARACTER | VARCHAR) "(" integer ")"
//
// Spark checks the length only in the columns of stored tables. Anywhere else these are strings.
func (p *parser) textType(name token) *types.Type {
	if !p.accept("(") {
		p.fail(name.pos, errs.TypeMissingSize.New("%[1]s needs a length, as in %[1]s(10).", strings.ToUpper(name.word)))
	}
	p.integer()
	p.expect(")")
	return types.String
}

// intervalType = INTERVAL field [TO field]
func (p *parser) intervalType(pos errs.Pos) *types.Type {
	from, found := p.intervalField()
	if !found {
		p.fail(pos, errs.UnsupportedType.New("INTERVAL needs its fields, as in INTERVAL DAY TO SECOND."))
	}
	if !p.accept("to") {
		return types.Interval(from, from)
	}

	to, found := p.intervalField()
	if !found || !isSpan(from, to) {
		p.fail(pos, errs.Syntax.New("An interval spans YEAR TO MONTH, or a part of DAY TO SECOND."))
	}
	return types.Interval(from, to)
}

func (p *parser) intervalField() (field types.Unit, found bool) {
	field = intervalUnits[p.word].field
	return field, p.accept(field.String())
}

// nestedType = ARRAY "<" dataType ">" | MAP "<" dataType "," dataType ">" | STRUCT "<" [field, ...] ">"
func (p *parser) nestedType(name token) *types.Type {
	if name.word == "struct" && p.accept("<>") {
		return types.Struct()
	}
	if kind := strings.ToUpper(name.word); !p.accept("<") {
		p.fail(name.pos, errs.IncompleteType.Sub(kind).New("%s needs the types of its parts, between < and >.", kind))
	}
	defer p.closeAngle()

	switch {
	case name.word == "array":
		return types.Array(p.dataType())
	case name.word == "map":
		key := p.dataType()
		p.expect(",")
		return types.Map(key, p.dataType())
	case strings.HasPrefix(p.word, ">"):
		return types.Struct()
	default:
		return types.Struct(list(p, p.field)...)
	}
}

// closeAngle takes one ">" off the current token, which may be a longer operator such as ">>".
func (p *parser) closeAngle() {
	if len(p.word) < 2 || p.word[0] != '>' {
		p.expect(">")
		return
	}
	p.word, p.text = p.word[1:], p.text[1:]
	p.pos.Column++
}

// field = identifier [":"] dataType [NOT NULL] [COMMENT string]
func (p *parser) field() types.Field {
	name := p.identifier()
	p.accept(":")
	field := types.Field{Name: name, Type: p.dataType()}

	p.accept("not", "null")
	p.comment()
	return field
}

// comment = [COMMENT string]
func (p *parser) comment() {
	if p.accept("comment") {
		p.stringValue()
	}
}

// schema = field, ... | STRUCT "<" [field, ...] ">"
func (p *parser) schema() []types.Field {
	if p.at("struct", "<") || p.at("struct", "<>") {
		return p.dataType().Fields
	}
	return list(p, p.field)
}

// integer = digits
func (p *parser) integer() int {
	n, err := strconv.ParseInt(p.text, 10, 32)
	if err != nil {
		p.expected("a whole number")
	}
	p.next()
	return int(n)
}
