package analyzer

import (
	"cmp"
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
}

var functionForms = map[arity]string{
	{plan.Not, 1}:            "(NOT $1)",
	{plan.IsNull, 1}:         "($1 IS NULL)",
	{plan.NotNull, 1}:        "($1 IS NOT NULL)",
	{"positive", 1}:          "(+ $1)",
	{"div", 2}:               "($1 div $2)",
	{"if", 3}:                "(IF($1, $2, $3))",
	{"like", 2}:              "$1 LIKE $2",
	{"like", 3}:              "$1 LIKE $2 ESCAPE '$3'",
	{"trim", 2}:              "TRIM(BOTH $1 FROM $2)",
	{"ltrim", 2}:             "TRIM(LEADING $1 FROM $2)",
	{"rtrim", 2}:             "TRIM(TRAILING $1 FROM $2)",
	{"extract", 2}:           "extract($1 FROM $2)",
	{"datepart", 2}:          "datepart($1 FROM $2)",
	{"log", 1}:               "LOG(E(), $1)",
	{"ceil", 1}:              "CEIL($1)",
	{"floor", 1}:             "FLOOR($1)",
	{"convert_timezone", 2}:  "convert_timezone(current_timezone(), $1, $2)",
	{"assert_true", 1}:       "assert_true($1, '$1' is not true!)",
	{plan.CastToCalendar, 1}: "CAST($1 AS INTERVAL)",
	{"raise_error", 1}:       "raise_error(USER_RAISED_EXCEPTION, map(errorMessage, $1))",
}

// shownNames are the functions that are printed under another name.
var shownNames = map[string]string{
	"array_agg": "collect_list", "curdate": "current_date", "current_database": "current_schema",
	"dateadd": "date_add", "random": "rand", "string_agg": "listagg", "to_varchar": "to_char",
}

// capitalized are the functions that are printed in upper case.
var capitalized = strings.Fields(`acos acosh asin asinh atan atan2 atanh cbrt cos cosh cot csc degrees dense_rank e exp
	expm1 hypot log log10 log1p log2 percent_rank pi power radians rank regexp regexp_like rlike sec signum sin sinh
	spark_partition_id sqrt tan tanh`)

// shownArguments are the functions whose later arguments are options, which are not printed.
var shownArguments = map[string]int{
	"any_value": 1, "first": 1, "first_value": 1, "last": 1, "last_value": 1, "mode": 1, "nth_value": 2, "ilike": 2,
	"from_csv": 1, "from_json": 1, "schema_of_csv": 1, "schema_of_json": 1, "shuffle": 1,
	"to_csv": 1, "to_json": 1, "uuid": 0,
}

// defaults is what is printed for the arguments that a call leaves out.
type defaults struct {
	required int
	values   []string
}

const defaultPattern = "yyyy-MM-dd HH:mm:ss"

// The lambdas that Spark fills in.
var (
	defaultFinish = strings.ReplaceAll("lambdafunction($, $)", "$", lambdaVariable)

	defaultComparator = strings.ReplaceAll("lambdafunction((IF((($ IS NULL) AND ($ IS NULL)), 0, (IF(($ IS NULL), 1, "+
		"(IF(($ IS NULL), -1, (IF(($ < $), -1, (IF(($ > $), 1, 0)))))))))), $, $)", "$", lambdaVariable)
)

var shownDefaults = map[string]defaults{
	"aggregate":          {3, []string{defaultFinish}},
	"approx_percentile":  {2, []string{"10000"}},
	"array_sort":         {1, []string{defaultComparator}},
	"bround":             {1, []string{"0"}},
	"from_unixtime":      {1, []string{defaultPattern}},
	"lag":                {1, []string{"1", "NULL"}},
	"lead":               {1, []string{"1", "NULL"}},
	"listagg":            {1, []string{"NULL"}},
	"locate":             {2, []string{"1"}},
	"lpad":               {2, []string{" "}},
	"make_dt_interval":   {0, []string{"0", "0", "0", "0.000000"}},
	"make_interval":      {0, []string{"0", "0", "0", "0", "0", "0", "0.000000"}},
	"make_ym_interval":   {0, []string{"0", "0"}},
	"mask":               {1, []string{"X", "x", "n", "NULL"}},
	"months_between":     {2, []string{"true"}},
	"overlay":            {3, []string{"-1"}},
	"percentile":         {2, []string{"1"}},
	"percentile_approx":  {2, []string{"10000"}},
	"position":           {2, []string{"1"}},
	"reduce":             {3, []string{defaultFinish}},
	"regexp_extract":     {2, []string{"1"}},
	"regexp_extract_all": {2, []string{"1"}},
	"regexp_instr":       {2, []string{"0"}},
	"regexp_replace":     {3, []string{"1"}},
	"replace":            {2, []string{""}},
	"round":              {1, []string{"0"}},
	"rpad":               {2, []string{" "}},
	"sentences":          {1, []string{"", ""}},
	"sort_array":         {1, []string{"true"}},
	"split":              {2, []string{"-1"}},
	"str_to_map":         {1, []string{",", ":"}},
	"string_agg":         {1, []string{"NULL"}},
	"substr":             {2, []string{"2147483647"}},
	"substring":          {2, []string{"2147483647"}},
	"to_unix_timestamp":  {1, []string{defaultPattern}},
	"unix_timestamp":     {0, []string{"current_timestamp()", defaultPattern}},
}

// shownCall returns the name and the arguments that are printed for a call.
func shownCall(name string, args []plan.Expr) (string, []plan.Expr) {
	if count, ok := shownArguments[name]; ok {
		args = args[:min(count, len(args))]
	}
	if d, ok := shownDefaults[name]; ok && len(args) >= d.required {
		for args = slices.Clip(args); len(args) < d.required+len(d.values); {
			args = append(args, text(d.values[len(args)-d.required]))
		}
	}

	if slices.Contains(capitalized, name) {
		return strings.ToUpper(name), args
	}
	return cmp.Or(shownNames[name], name), args
}

// shownMode returns what is printed for a call of mode. Spark shows mode(x, true) as an order, and any order reversed.
func shownMode(f *plan.Function) *plan.Function {
	shown := *f
	switch {
	case len(f.Args) == 2 && isAlwaysTrue(f.Args[1]):
		shown.Args, shown.WithinGroup = nil, []plan.SortKey{{Expr: f.Args[0], Descending: true}}
	case len(f.WithinGroup) == 1:
		shown.WithinGroup = []plan.SortKey{{Expr: f.WithinGroup[0].Expr, Descending: !f.WithinGroup[0].Descending}}
	}
	return &shown
}

// castFunctions are the types that are also functions. A name does not show such a cast.
var castFunctions = []string{
	"boolean", "tinyint", "smallint", "int", "bigint", "float", "double", "decimal",
	"date", "timestamp", "binary", "string",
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
