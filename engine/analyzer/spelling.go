package analyzer

import (
	"fmt"
	"strconv"
	"strings"

	"fuseline/engine/aggregate"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// An item without an alias is named by its text, as Spark prints the expression that it parsed: (a + b), sum(x).

const lambdaVariable = "namedlambdavariable()"

// plainName returns the name of an item that is only a name, and otherwise nothing.
func plainName(e plan.Expr) string {
	if name, ok := e.(*plan.Name); ok && len(name.Parts) > 0 {
		return name.Parts[len(name.Parts)-1]
	}
	return ""
}

func (b *binder) note(e plan.Expr, spelling string) {
	if b.spellings != nil {
		b.spellings[e] = spelling
	}
}

// spell returns the name of an item that has just been bound.
func (b *binder) spell(written plan.Expr) string {
	// A cast of a column keeps the column's name.
	inner := written
	if isCast(inner) {
		inner = inner.Operands()[0]
	}
	if name, ok := inner.(*plan.Name); ok && b.isColumn(name) {
		return plainName(name)
	}

	w := speller{binder: b}
	w.expr(written)
	return w.String()
}

func (b *binder) isColumn(name *plan.Name) bool {
	found, rest, _ := b.lookupField(name)
	return found != nil && len(rest) == 0
}

type speller struct {
	strings.Builder
	binder *binder
}

// write adds texts as they are, and expressions and lists of them as they are spelled.
func (w *speller) write(parts ...any) {
	for _, part := range parts {
		switch part := part.(type) {
		case string:
			w.WriteString(part)
		case plan.Expr:
			w.expr(part)
		case []plan.Expr:
			for i, e := range part {
				if i > 0 {
					w.WriteString(", ")
				}
				w.expr(e)
			}
		}
	}
}

func (w *speller) expr(e plan.Expr) {
	noted, isNoted := w.binder.spellings[e]

	switch e := e.(type) {
	case *plan.Literal:
		w.literal(e)
	case *plan.TypedLiteral, *plan.Param:
		w.constant(e)
	case *plan.Name:
		if !isNoted {
			noted = strings.Join(e.Parts, ".")
		}
		w.write(noted)
	case *plan.Alias:
		w.write(e.Expr, " AS ", e.Name)
	case *plan.NamedArg:
		w.write(e.Value)
	case *plan.Member:
		w.write(e.Base, ".", e.Name)
	case *plan.Subscript:
		w.subscript(e, isNoted)
	case *plan.WithField:
		w.withField(e)
	case *plan.Call:
		w.call(e, noted)
	case *plan.Function:
		w.function(e)
	case *plan.Detour:
		w.write(e.Function.Name, "(", e.Args, ")")
	case *plan.SimpleCase:
		w.choices(e.Value, e.Args)
	case *plan.LikeMany:
		w.likeMany(e)
	case *plan.Lambda:
		w.write("lambdafunction(", e.Body, strings.Repeat(", "+lambdaVariable, len(e.Params)), ")")
	case *plan.Subquery:
		w.subquery(e, noted)
	default:
		w.write(noted)
	}
}

func (w *speller) constant(written plan.Expr) {
	e, _ := w.binder.bind(written)
	if literal, ok := e.(*plan.Literal); ok {
		w.literal(literal)
	} else if param, ok := written.(*plan.Param); ok {
		w.write(":", param.Name)
	}
}

func (w *speller) literal(e *plan.Literal) {
	switch {
	case e.Value == nil:
		w.write("NULL")
	case e.T.ID == types.BinaryID:
		fmt.Fprintf(w, "X'%X'", e.Value)
	case e.T.ID == types.StringID || e.T.ID == types.BooleanID || e.T.IsInteger():
		fmt.Fprint(w, e.Value)
	case e.T.IsDatetime():
		w.write(e.T.SQL(), " '", w.shown(e), "'")
	default:
		w.write(w.shown(e))
	}
}

// shown returns a literal cast to string. With ANSI off a tiny decimal has an exponent, as it does in a name.
func (w *speller) shown(e *plan.Literal) string {
	env := plan.Env{Mode: plan.Legacy, Zone: w.binder.resolver.Env.Zone}
	shown, err := w.binder.evaluate(&plan.Call{Name: plan.Cast, Args: []plan.Expr{e}, T: types.String, Env: env})
	if err != nil {
		return plan.Format(e)
	}
	value, _ := stringLiteral(shown)
	return value
}

func (w *speller) subscript(e *plan.Subscript, isField bool) {
	if isField {
		w.write(e.Base, ".", e.Index)
	} else {
		w.write(e.Base, "[", e.Index, "]")
	}
}

// withField spells a change to an inner struct as a change to the outer one, whose value is the changed inner one.
func (w *speller) withField(e *plan.WithField) {
	switch w.write("update_fields(", e.Base, ", "); {
	case len(e.Path) > 1:
		inner := &plan.WithField{Base: &plan.Member{Base: e.Base, Name: e.Path[0]}, Path: e.Path[1:], Value: e.Value}
		w.write("WithField(", inner, "))")
	case e.Value != nil:
		w.write("WithField(", e.Value, "))")
	default:
		w.write("dropfield())")
	}
}

// choices spells a CASE, whose conditions are comparisons with value unless that is nil.
func (w *speller) choices(value plan.Expr, args []plan.Expr) {
	w.write("CASE")
	for ; len(args) >= 2; args = args[2:] {
		if value == nil {
			w.write(" WHEN ", args[0], " THEN ", args[1])
		} else {
			w.write(" WHEN (", value, " = ", args[0], ") THEN ", args[1])
		}
	}
	if len(args) > 0 {
		w.write(" ELSE ", args[0])
	}
	w.write(" END")
}

func (w *speller) likeMany(e *plan.LikeMany) {
	name, value := "likeany", e.Value
	if e.All {
		name = "likeall"
	}
	if e.Negated {
		name = "not" + name
	}
	if e.IgnoreCase {
		value = &plan.Call{Name: "lower", Args: []plan.Expr{value}}
	}
	w.write(name, "(", value, ")")
}

func (w *speller) subquery(e *plan.Subquery, outer string) {
	switch {
	case e.Kind == plan.Scalar:
		w.write("scalarsubquery(", outer, ")")
	case e.Kind == plan.Exists:
		w.write("exists(", outer, ")")
	case len(e.Args) == 1:
		w.write("(", e.Args, " IN (listquery(", outer, ")))")
	default:
		w.write("(")
		w.namedStruct(e.Args)
		w.write(" IN (listquery(", outer, ")))")
	}
}

func (w *speller) namedStruct(args []plan.Expr) {
	var pairs []plan.Expr
	for i, arg := range args {
		pairs = append(pairs, text(structFieldName(arg, i)), arg)
	}
	w.write("named_struct(", pairs, ")")
}

// call spells an operator or a piece of special syntax. A noted form takes the place of the usual one.
func (w *speller) call(e *plan.Call, noted string) {
	switch {
	case noted != "":
		w.form(noted, e.Args)
	case e.Name == plan.Cast && e.T.IsNested():
		w.write(e.Args)
	case e.Name == plan.Cast && e.Mode == plan.Try:
		w.write("TRY_CAST(", e.Args, " AS ", e.T.SQL(), ")")
	case e.Name == plan.Cast:
		w.write("CAST(", e.Args, " AS ", e.T.SQL(), ")")
	case e.Name == plan.Case:
		w.choices(nil, e.Args)
	case e.Name == plan.In && len(e.Args) > 0:
		w.write("(", e.Args[0], " IN (", e.Args[1:], "))")
	case (e.Name == plan.And || e.Name == plan.Or) && len(e.Args) > 0:
		w.write(strings.Repeat("(", len(e.Args)-1), e.Args[0])
		for _, arg := range e.Args[1:] {
			w.write(" ", strings.ToUpper(e.Name), " ", arg, ")")
		}
	case syntaxForms[arity{e.Name, len(e.Args)}] != "":
		w.form(syntaxForms[arity{e.Name, len(e.Args)}], e.Args)
	case isOperator(e.Name) && len(e.Args) == 2:
		w.write("(", e.Args[0], " ", e.Name, " ", e.Args[1], ")")
	default:
		w.named(e.Name, e.Args)
	}
}

// form spells a text in which $1, $2 and so on stand for the arguments.
func (w *speller) form(form string, args []plan.Expr) {
	for {
		before, after, found := strings.Cut(form, "$")
		if w.write(before); !found {
			return
		}
		w.write(args[after[0]-'1'])
		form = after[1:]
	}
}

func (w *speller) named(name string, args []plan.Expr) {
	if form := functionForms[arity{name, len(args)}]; form != "" {
		w.form(form, args)
		return
	}

	name, args = shownCall(name, args)
	w.write(name, "(", args, ")")
}

func (w *speller) function(f *plan.Function) {
	name := strings.ToLower(f.Name)
	if name == "mode" && f.Label == "" && w.binder.catalog.Function(name) == nil {
		f = shownMode(f)
	}

	switch {
	case f.Label != "":
		w.write(f.Label, "(", f.Args, ")")
	case w.binder.catalog.Function(name) != nil:
		w.write(w.binder.catalog.Function(name).Name, "(", f.Args, ")")
	case isCast(f):
		w.write(f.Args)
	case countsRows(f):
		w.write("count(1)")
	case f.Distinct:
		shown, args := shownCall(name, f.Args)
		w.write(shown, "(DISTINCT ", args, ")")
	case name == "nth_value" && len(f.Args) > 1 && (f.IgnoreNulls || len(f.Args) > 2 && isAlwaysTrue(f.Args[2])):
		w.write(name, "(", f.Args[:2], ") ignore nulls")
	default:
		args, _ := positional(f) // it has been bound
		w.named(name, args)
	}

	for i, key := range f.WithinGroup {
		w.write([]string{" WITHIN GROUP (ORDER BY ", ", "}[min(i, 1)], key.Expr)
		switch {
		case name == "listagg" || name == "string_agg":
			w.direction(key)
		case key.Descending:
			w.write(" DESC")
		}
	}
	if len(f.WithinGroup) > 0 {
		w.write(")")
	}
	if f.Filter != nil {
		w.write(" FILTER (WHERE ", f.Filter, ")")
	}
	if f.Over != nil {
		w.over(name, f)
	}
}

func (w *speller) over(name string, f *plan.Function) {
	w.write(" OVER (")
	if len(f.Over.PartitionBy) > 0 {
		w.write("PARTITION BY ", f.Over.PartitionBy, " ")
	}

	for i, key := range f.Over.OrderBy {
		w.write([]string{"ORDER BY ", ", "}[min(i, 1)], key.Expr)
		w.direction(key)
	}
	if len(f.Over.OrderBy) > 0 {
		w.write(" ")
	}

	frame := impliedFrame(name, f)
	if frame.Rows {
		w.write("ROWS BETWEEN ")
	} else {
		w.write("RANGE BETWEEN ")
	}
	w.bound(frame.Start)
	w.write(" AND ")
	w.bound(frame.End)
	w.write(")")
}

func (w *speller) direction(key plan.SortKey) {
	direction, nulls := " ASC", " NULLS LAST"
	if key.Descending {
		direction = " DESC"
	}
	if key.NullsFirst {
		nulls = " NULLS FIRST"
	}
	w.write(direction, nulls)
}

// impliedFrame returns the frame that Spark shows for a window function, written or not.
func impliedFrame(name string, f *plan.Function) plan.Frame {
	switch {
	case f.Over.Frame != nil:
		return *f.Over.Frame

	case name == "lag" || name == "lead":
		offset := 1
		if len(f.Args) > 1 {
			offset, _ = intLiteral(f.Args[1])
		}
		if name == "lag" {
			offset = -offset
		}
		at := plan.Bound{Kind: plan.Following, At: text(strconv.Itoa(offset))}
		return plan.Frame{Rows: true, Start: at, End: at}

	default:
		frame := defaultFrame(len(f.Over.OrderBy) > 0)
		frame.Rows = frame.Rows || aggregate.Lookup(name) == nil && name != "cume_dist" && name != "nth_value"
		return frame
	}
}

func (w *speller) bound(bound plan.Bound) {
	if bound.At != nil {
		w.write(bound.At, " ")
	}
	w.write([...]string{"UNBOUNDED PRECEDING", "PRECEDING", "CURRENT ROW", "FOLLOWING", "UNBOUNDED FOLLOWING"}[bound.Kind])
}
