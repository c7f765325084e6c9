package analyzer

import (
	"slices"
	"strings"

	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// The tables of this file say how Spark prints the calls that it does not print as they were written.

// arity is a name and a number of arguments.
type arity struct {
	name  string
	count int
}

func isOperator(name string) bool {
	switch name {
	case "+", "-", "*", "/", "%", "div", "&", "|", "^", plan.Eq, plan.NullEq, plan.Ne, plan.Lt, plan.Le, plan.Gt, plan.Ge,
		plan.And, plan.Or, plan.Not, plan.IsNull, plan.NotNull, plan.Cast, plan.Case, "negative", "positive", "~":
		return true
	default:
		return false
	}
}

// syntaxForms is for operators and special syntax, where they differ from the function of the same name.
var syntaxForms = map[arity]string{
	{plan.Ne, 2}:              "(NOT ($1 = $2))",
	{"negative", 1}:           "(- $1)",
	{"~", 1}:                  "~$1",
	{"shiftleft", 2}:          "($1 << $2)",
	{"shiftright", 2}:         "($1 >> $2)",
	{"shiftrightunsigned", 2}: "($1 >>> $2)",
	{"position", 2}:           "locate($1, $2, 1)",
	{"rlike", 2}:              "RLIKE($1, $2)",
}

var functionForms = map[arity]string{
	{plan.Not, 1}:     "(NOT $1)",
	{plan.IsNull, 1}:  "($1 IS NULL)",
	{plan.NotNull, 1}: "($1 IS NOT NULL)",
	{"positive", 1}:   "(+ $1)",
	{"extract", 2}:    "extract($1 FROM $2)",
	{"div", 2}:        "($1 div $2)",
	{"if", 3}:         "(IF($1, $2, $3))",
	{"like", 2}:       "$1 LIKE $2",
	{"like", 3}:       "$1 LIKE $2 ESCAPE '$3'",
	{"ilike", 3}:      "ilike($1, $2)",
	{"trim", 2}:       "TRIM(BOTH $1 FROM $2)",
	{"ltrim", 2}:      "TRIM(LEADING $1 FROM $2)",
	{"rtrim", 2}:      "TRIM(TRAILING $1 FROM $2)",
	{"substring", 2}:  "substring($1, $2, 2147483647)",
	{"substr", 2}:     "substr($1, $2, 2147483647)",
	{"round", 1}:      "round($1, 0)",
	{"bround", 1}:     "bround($1, 0)",
	{"log", 1}:        "LOG(E(), $1)",
	{"ceil", 1}:       "CEIL($1)",
	{"floor", 1}:      "FLOOR($1)",
	{"first", 2}:      "first($1)",
	{"last", 2}:       "last($1)",
	{"lag", 1}:        "lag($1, 1, NULL)",
	{"lag", 2}:        "lag($1, $2, NULL)",
	{"lead", 1}:       "lead($1, 1, NULL)",
	{"lead", 2}:       "lead($1, $2, NULL)",
}

var shownNames = map[string]string{
	"power": "POWER", "rank": "RANK", "dense_rank": "DENSE_RANK", "percent_rank": "PERCENT_RANK",
}

// castFunctions are the types that are also functions. A name does not show such a cast.
var castFunctions = []string{
	"boolean", "tinyint", "smallint", "int", "bigint", "float", "double", "decimal", "date", "timestamp", "binary", "string",
}

func isCast(e plan.Expr) bool {
	switch e := e.(type) {
	case *plan.Call:
		return e.Name == plan.Cast && len(e.Args) == 1
	case *plan.Function:
		return slices.Contains(castFunctions, e.Name) && len(e.Args) == 1
	default:
		return false
	}
}

// noteArithmetic notes the form of an operator on dates, timestamps or intervals, which Spark has replaced by the time
// that it names the column.
func (b *binder) noteArithmetic(written *plan.Call, args []plan.Expr) {
	if b.spellings == nil || len(args) != 2 || written.Name != "+" && written.Name != "-" && written.Name != "*" {
		return
	}

	left, right := args[0].Type(), args[1].Type()
	form := arithmeticForm(written.Name, left, right)
	if form == "" && written.Name != "-" {
		form = strings.NewReplacer("$1", "$2", "$2", "$1").Replace(arithmeticForm(written.Name, right, left))
	}
	b.note(written, form)
}

func arithmeticForm(operator string, left, right *types.Type) string {
	isDate, isDays := left.ID == types.DateID, right.ID == types.DayTimeID && right.To == types.Day

	switch {
	case operator == "*" && left.IsInterval():
		return "($1 * $2)"
	case operator == "*":
		return ""
	case isDate && isDays && operator == "+":
		return "date_add($1, extractansiintervaldays($2))"
	case isDate && isDays:
		return "date_add($1, (- extractansiintervaldays($2)))"
	case right.IsInterval() && (left.IsDatetime() || left.ID == types.StringID),
		right.ID == types.VoidID && left.IsDatetime() && operator == "+":
		return "$1 " + operator + " $2"
	case isDate && operator == "+":
		return "date_add($1, $2)"
	case isDate && right.IsInteger():
		return "date_sub($1, $2)"
	default:
		return ""
	}
}
