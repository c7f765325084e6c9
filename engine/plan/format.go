package plan

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"fuseline/engine/decimal"
	"fuseline/engine/types"
)

// Format returns a resolved expression as short text for people, such as "a + 1 > b". Columns appear by name.
func Format(e Expr) string {
	var w writer
	w.expr(e)
	return w.String()
}

// writer builds the text of expressions and plans.
type writer struct {
	strings.Builder

	// labels tells apart the columns that share a name, which uses counts. Both are nil where names are enough.
	labels map[ColumnID]string
	uses   map[string]int

	// subqueries are those that the current line has mentioned.
	subqueries []*Subquery
}

// How tightly the operators bind, loosest first.
const (
	orLevel = iota + 1
	andLevel
	notLevel
	comparisonLevel
	sumLevel
	productLevel
	atomLevel
)

var operatorLevels = map[string]int{
	Or: orLevel, And: andLevel, Not: notLevel,
	Eq: comparisonLevel, NullEq: comparisonLevel, Ne: comparisonLevel, Lt: comparisonLevel, Le: comparisonLevel,
	Gt: comparisonLevel, Ge: comparisonLevel, In: comparisonLevel, IsNull: comparisonLevel, NotNull: comparisonLevel,
	"+": sumLevel, "-": sumLevel, "*": productLevel, "/": productLevel, "%": productLevel, "div": productLevel,
}

func levelOf(e Expr) int {
	if call, ok := e.(*Call); ok && operatorLevels[call.Name] != 0 && len(call.Args) > 0 {
		return operatorLevels[call.Name]
	}
	return atomLevel
}

// print writes text as it is, expressions as expressions, and anything else as fmt does.
func (w *writer) print(parts ...any) {
	for _, part := range parts {
		switch part := part.(type) {
		case Expr:
			w.expr(part)
		case []Expr:
			list(w, part, w.expr)
		case []*Column:
			list(w, part, w.column)
		default:
			fmt.Fprint(w, part)
		}
	}
}

func list[T any](w *writer, items []T, write func(T)) {
	for i, item := range items {
		if i > 0 {
			w.WriteString(", ")
		}
		write(item)
	}
}

func (w *writer) expr(e Expr) {
	switch e := e.(type) {
	case *Literal:
		w.value(e.Value, e.T)
	case *Column:
		w.column(e)
	case *Variable:
		w.print(e.Name)
	case *Param:
		w.print(":", e.Name)
	case *Call:
		w.call(e)
	case *Detour:
		w.print("host:", e.Function.Name, "(", e.Args, ")")
	case *Lambda:
		w.print("(")
		list(w, e.Params, func(param *Variable) { w.print(param.Name) })
		w.print(") -> ", e.Body)
	case *Subquery:
		if e.Kind == InQuery {
			w.print("(", e.Args, ") IN ")
		}
		w.print([...]string{Scalar: "(subquery)", Exists: "EXISTS (subquery)", InQuery: "(subquery)"}[e.Kind])
		w.subqueries = append(w.subqueries, e)
	case *Name:
		w.print(strings.Join(e.Parts, "."))
	case *Function:
		w.print(e.Name, "(", e.Args, ")")
	default:
		w.print(kindOf(e), "(", e.Operands(), ")")
	}
}

func kindOf(pointer any) string { return reflect.TypeOf(pointer).Elem().Name() }

func (w *writer) column(column *Column) {
	if w.labels == nil {
		w.print(column.Name)
		return
	}

	label, known := w.labels[column.ID]
	if !known {
		label = column.Name
		if w.uses[label]++; w.uses[label] > 1 || label == "" {
			label += "#" + strconv.Itoa(w.uses[label])
		}
		w.labels[column.ID] = label
	}
	w.print(label)
}

// operand writes e, in parentheses if it binds more loosely than level.
func (w *writer) operand(e Expr, level int) {
	if levelOf(e) < level {
		w.print("(", e, ")")
	} else {
		w.expr(e)
	}
}

func (w *writer) call(e *Call) {
	switch level := levelOf(e); {
	case e.Name == Cast && e.Mode == Try:
		w.print("try_cast(", e.Args, " AS ", e.T, ")")
	case e.Name == Cast:
		w.print("cast(", e.Args, " AS ", e.T, ")")
	case e.Name == Case:
		w.print("CASE")
		for i := 0; i+1 < len(e.Args); i += 2 {
			w.print(" WHEN ", e.Args[i], " THEN ", e.Args[i+1])
		}
		if len(e.Args)%2 == 1 {
			w.print(" ELSE ", e.Args[len(e.Args)-1])
		}
		w.print(" END")
	case level == atomLevel:
		w.print(e.Name, "(", e.Args, ")")
	default:
		w.operator(e, level)
	}
}

func (w *writer) operator(e *Call, level int) {
	if e.Name == Not {
		w.print("NOT ")
	}
	if level >= sumLevel {
		w.operand(e.Args[0], level)
	} else {
		w.operand(e.Args[0], level+1)
	}

	switch e.Name {
	case IsNull:
		w.print(" IS NULL")
	case NotNull:
		w.print(" IS NOT NULL")
	case In:
		w.print(" IN (", e.Args[1:], ")")
	default:
		for _, arg := range e.Args[1:] {
			w.print(" ", strings.ToUpper(e.Name), " ")
			w.operand(arg, level+1)
		}
	}
}

// requote turns the inside of a Go string into that of a SQL one.
var requote = strings.NewReplacer(`\"`, `"`, `'`, `\'`)

func (w *writer) value(value any, t *types.Type) {
	switch value := value.(type) {
	case nil:
		w.print("NULL")
	case string:
		if t.ID == types.BinaryID {
			fmt.Fprintf(w, "X'%X'", value)
		} else {
			quoted := strconv.Quote(value)
			w.print("'", requote.Replace(quoted[1:len(quoted)-1]), "'")
		}
	case decimal.Int128:
		w.print(decimal.Format(value, t.Scale))
	case []any:
		children := t.Children()
		w.print(t.ID, "(")
		for i, element := range value {
			if i > 0 {
				w.print(", ")
			}
			w.value(element, children[i%len(children)])
		}
		w.print(")")
	default:
		w.scalar(value, t)
	}
}

func (w *writer) scalar(value any, t *types.Type) {
	const secondsPerDay = 24 * 60 * 60

	switch number := reflect.ValueOf(value); t.ID {
	case types.DateID:
		w.print("DATE '", time.Unix(number.Int()*secondsPerDay, 0).UTC().Format(time.DateOnly), "'")
	case types.TimestampID:
		w.print("TIMESTAMP '", time.UnixMicro(number.Int()).UTC().Format(time.DateTime+".999999"), "Z'")
	case types.TimestampNTZID:
		w.print("TIMESTAMP_NTZ '", time.UnixMicro(number.Int()).UTC().Format(time.DateTime+".999999"), "'")
	case types.YearMonthID:
		w.print("INTERVAL ", value, " MONTHS")
	case types.DayTimeID:
		if days := number.Int() / (secondsPerDay * 1e6); days*secondsPerDay*1e6 == number.Int() {
			w.print("INTERVAL ", days, " DAYS")
		} else {
			w.print("INTERVAL ", value, " MICROSECONDS")
		}
	default:
		w.print(value)
	}
}
