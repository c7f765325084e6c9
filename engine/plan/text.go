package plan

import "strings"

// Text returns a resolved plan as a line for each node, with its subqueries and inputs indented below it. Where columns
// share a name, those met later are numbered: id, id#2. A shared subplan appears once, below its first reader.
func Text(n Node) string {
	t := tree{writer{labels: map[ColumnID]string{}, uses: map[string]int{}}, map[*Shared]bool{}}
	t.node(n, 0)
	return t.String()
}

type tree struct {
	writer
	shown map[*Shared]bool
}

// maxIndent keeps the text of a very deep plan linear in its size.
const maxIndent = 64

func (t *tree) node(n Node, depth int) {
	t.print(strings.Repeat("  ", min(depth, maxIndent)))
	t.line(n)
	t.print("\n")

	subqueries := t.subqueries
	t.subqueries = nil
	for _, subquery := range subqueries {
		t.print(strings.Repeat("  ", min(depth+1, maxIndent)), "Subquery\n")
		t.node(subquery.Plan, depth+2)
	}

	if reuse, ok := n.(*Reuse); ok && !t.shown[reuse.Shared] {
		t.shown[reuse.Shared] = true
		t.node(reuse.Shared.Plan, depth+1)
	}
	for _, input := range n.Inputs() {
		t.node(*input, depth+1)
	}
}

func (w *writer) line(n Node) {
	w.print(kindOf(n))

	switch n := n.(type) {
	case *Scan:
		w.print(" ", n.Name, " [", n.Columns, "]")
	case *Reuse:
		w.print(" ", n.Shared.Name, " [", n.Columns, "]")
	case *Range:
		w.print(" ", n.Start, " to ", n.End)
		w.when(n.Step != 1, " step ", n.Step)
		w.when(n.Column != nil, " [", n.Column, "]")
	case *Values:
		w.rows(n.Columns, n.Rows)
	case *Expand:
		w.rows(n.Columns, n.Projections)
	case *Filter:
		w.print(" ", n.Condition)
	case *Project:
		w.when(len(n.Items) > 0, " ")
		list(w, n.Items, w.item)
	case *Union:
		w.when(n.Aligned, " aligned")
		w.print(" [", n.Columns, "]")
	case *Generate:
		w.when(n.Outer, " outer")
		w.print(" ", n.Collection)
		w.when(n.Position != nil, " at ", n.Position)
		w.print(" [", n.Elements, "]")
	case *Join:
		w.join(n)
	case *Aggregate:
		w.when(len(n.Measures) > 0, " ")
		list(w, n.Measures, w.measure)
		w.when(len(n.Keys) > 0, " by ")
		list(w, n.Keys, w.item)
	case *Sort:
		w.print(" ")
		list(w, n.Keys, w.sortKey)
	case *Limit:
		w.when(n.Count != NoLimit, " ", n.Count)
		w.when(n.Offset != 0, " offset ", n.Offset)
	case *Window:
		w.window(n)
	default:
		w.when(len(n.Exprs()) > 0, " ", values(n.Exprs()))
		w.when(len(n.Output()) > 0, " [", n.Output(), "]")
	}
}

func (w *writer) when(condition bool, parts ...any) {
	if condition {
		w.print(parts...)
	}
}

func (w *writer) rows(columns []*Column, rows [][]Expr) {
	const shown = 8

	w.print(" [", columns, "]")
	for _, row := range rows[:min(len(rows), shown)] {
		w.print(" (", row, ")")
	}
	w.when(len(rows) > shown, " and ", len(rows)-shown, " more")
}

func (w *writer) item(item Item) {
	w.expr(item.Expr)
	column, isColumn := item.Expr.(*Column)
	w.when(!isColumn || column.ID != item.As.ID, " AS ", item.As)
}

func (k JoinKind) String() string {
	return [...]string{"inner", "left", "right", "full", "single", "semi", "anti", "existence"}[k]
}

func (w *writer) join(n *Join) {
	w.print(" ", n.Kind)
	w.when(n.NullAware, " null-aware")
	w.when(n.Mark != nil, " [", n.Mark, "]")

	w.when(len(n.Keys) > 0, " on ")
	list(w, n.Keys, func(key JoinKey) {
		if key.NullSafe {
			w.expr(Test(NullEq, key.Left, key.Right))
		} else {
			w.expr(Test(Eq, key.Left, key.Right))
		}
	})

	w.when(n.Condition != nil, " where ", n.Condition)
	w.when(n.BuildLeft, " build left")
}

func (w *writer) measure(m Measure) {
	w.print(m.Call.Name, "(")
	w.when(m.Distinct, "DISTINCT ")
	w.print(m.Call.Args, ")")
	w.when(m.IgnoreNulls, " IGNORE NULLS")
	w.when(m.Filter != nil, " FILTER (", m.Filter, ")")
	w.print(" AS ", m.As)
}

// sortKey mentions NULLs only where they are not the least values.
func (w *writer) sortKey(key SortKey) {
	w.expr(key.Expr)
	w.when(key.Descending, " DESC")
	w.when(key.Descending && key.NullsFirst, " NULLS FIRST")
	w.when(!key.Descending && !key.NullsFirst, " NULLS LAST")
}

func (w *writer) window(n *Window) {
	w.print(" ")
	list(w, n.Measures, func(m WindowMeasure) {
		w.measure(m.Measure)
		w.when(m.Frame.Rows, " rows ")
		w.when(!m.Frame.Rows, " range ")
		w.bound(m.Frame.Start)
		w.print(" to ")
		w.bound(m.Frame.End)
	})

	w.when(len(n.PartitionBy) > 0, " partition by ", n.PartitionBy)
	w.when(len(n.OrderBy) > 0, " order by ")
	list(w, n.OrderBy, w.sortKey)
}

func (w *writer) bound(bound Bound) {
	w.when(bound.At != nil, bound.At, " ")
	w.print([...]string{"first", "preceding", "current", "following", "last"}[bound.Kind])
}

// Line returns what Text says of one node, without its inputs.
func Line(n Node) string {
	var w writer
	w.line(n)
	return w.String()
}
