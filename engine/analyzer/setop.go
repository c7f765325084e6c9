package analyzer

import (
	"slices"
	"strings"

	"fuseline/engine/coerce"
	"fuseline/engine/errs"
	"fuseline/engine/limit"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

var setOpNames = [...]string{plan.UnionOp: "UNION", plan.IntersectOp: "INTERSECT", plan.ExceptOp: "EXCEPT"}

func (s *scope) setOp(n *plan.SetOp) (*relation, error) {
	if len(n.Branches) == 0 {
		return nil, errs.InvalidPlan.New("%s has no branches.", setOpNames[n.Kind])
	}

	written := chain(n)
	s.branches += len(written)
	if err := limit.Branches.Check(s.branches); err != nil {
		return nil, placed(err, n.Pos)
	}

	branches, err := each(written, s.analyze)
	if err != nil {
		return nil, err
	}

	var result *relation
	if n.Kind == plan.UnionOp {
		result, err = s.union(n, branches)
	} else {
		result = branches[0]
		for i := 1; i < len(branches) && err == nil; i++ {
			result, err = s.intersectOrExcept(n, result, branches[i])
		}
	}
	return result, placed(err, n.Pos)
}

// chain returns the branches of an operator, and of those like it down its left side: a dataframe that is unioned in a
// loop is as deep as it is wide.
func chain(n *plan.SetOp) []plan.Node {
	var later [][]plan.Node
	for {
		first, ok := n.Branches[0].(*plan.SetOp)
		if !ok || !n.Continues(first) {
			break
		}
		later, n = append(later, n.Branches[1:]), first
	}

	later = append(later, n.Branches)
	slices.Reverse(later)
	return slices.Concat(later...)
}

func (s *scope) union(n *plan.SetOp, branches []*relation) (*relation, error) {
	if n.ByName {
		if err := alignByName(branches, n.AllowMissing); err != nil {
			return nil, err
		}
		if err := s.alignStructs(branches, n.AllowMissing); err != nil {
			return nil, err
		}
	}
	if err := s.widen(n, branches); err != nil {
		return nil, err
	}

	result, err := s.concatenate(branches, n.Aligned)
	if err != nil {
		return nil, err
	}
	if result.node.(*plan.Union).Label = n.Label; n.All {
		return result, nil
	}
	return s.distinct(result)
}

// concatenate returns the UNION ALL of relations that have the same types.
func (s *session) concatenate(branches []*relation, aligned bool) (*relation, error) {
	nodes, err := each(branches, (*relation).settle)
	if err != nil {
		return nil, err
	}

	node := &plan.Union{Branches: nodes, Columns: freshColumns(branches[0].fields), Aligned: aligned}
	fields := slices.Clone(branches[0].fields)
	for i := range fields {
		s.unioned[fields[i].column], fields[i].column = node.Columns[i], node.Columns[i]
	}
	return &relation{node: node, fields: fields}, nil
}

func freshColumns(fields []field) []*plan.Column {
	columns := make([]*plan.Column, len(fields))
	for i, f := range fields {
		columns[i] = plan.NewColumn(f.name, f.column.T)
	}
	return columns
}

// commonType is coerce.Wider for columns that are matched by position, where the names of struct fields may differ.
func (s *session) commonType(a, b *types.Type) *types.Type {
	if coerce.SameShape(a, b) {
		return a
	}
	return coerce.Wider(a, b, s.resolver.ANSI())
}

// widening is the type that a column has from some branch on.
type widening struct {
	branch int
	t      *types.Type
}

// widen casts the branches, in place, to the same types.
//
// Spark widens a chain two branches at a time, so an early branch goes through every type that the column has on the
// way: 3 UNION 4.50 UNION 'x' makes '3.00' of the 3. A type can widen only so often, which keeps this linear.
func (s *scope) widen(n *plan.SetOp, branches []*relation) error {
	history := make([][]widening, len(branches[0].fields))
	for b, branch := range branches {
		if len(branch.fields) != len(history) {
			return errs.ColumnCountMismatch.New("The first branch of %s has %d columns, but branch %d has %d.",
				setOpNames[n.Kind], len(history), b+1, len(branch.fields))
		}

		for i, f := range branch.fields {
			if err := f.check(); err != nil {
				return err
			}
			if b == 0 {
				history[i] = []widening{{0, f.column.T}}
				continue
			}

			current := history[i][len(history[i])-1].t
			wider := s.commonType(current, f.column.T)
			if n.ByName {
				wider = coerce.Wider(current, f.column.T, s.resolver.ANSI())
			}

			switch {
			case wider == nil:
				return errs.IncompatibleColumnType.New("Column %d of %s is %s in branch %d, but %s before it.",
					i+1, setOpNames[n.Kind], f.column.T.SQL(), b+1, current.SQL())
			case !wider.Equal(current):
				history[i] = append(history[i], widening{b, wider})
			}
		}
	}

	var err error
	for b := 0; b < len(branches) && err == nil; b++ {
		branches[b], err = convert(branches[b], func(i int, e plan.Expr) plan.Expr {
			for j, step := range history[i] {
				if j+1 == len(history[i]) || history[i][j+1].branch > b {
					e = s.resolver.Cast(e, step.t)
				}
			}
			return e
		})
	}
	return err
}

// convert returns a relation whose fields have their names still, but the values that change gives for their columns.
func convert(r *relation, change func(i int, column plan.Expr) plan.Expr) (*relation, error) {
	columns, err := r.columns()
	if err != nil {
		return nil, err
	}

	exprs, same := plan.Refs(columns), true
	for i, column := range columns {
		exprs[i] = change(i, column)
		same = same && exprs[i] == plan.Expr(column)
	}
	if same {
		return r, nil
	}

	p := newProjection(len(columns))
	for i, f := range r.fields {
		if exprs[i] == plan.Expr(f.column) {
			p.pass(f)
		} else {
			p.compute(f.name, exprs[i])
		}
	}
	return p.over(r.node), nil
}

// alignByName gives the branches, in place, the same names in the same order.
func alignByName(branches []*relation, allowMissing bool) error {
	var names []string
	known := map[string]bool{}
	for b, branch := range branches {
		own := make(map[string]bool, len(branch.fields))
		for _, f := range branch.fields {
			key := strings.ToLower(f.name)
			if own[key] {
				return errs.ColumnExists.New("Branch %d of a union by name has two columns named %s.", b+1, quote(f.name))
			}
			if own[key] = true; !known[key] && (b == 0 || allowMissing) {
				known[key], names = true, append(names, f.name)
			}
		}
	}

	for b, branch := range branches {
		p := newProjection(len(names))
		matched := 0
		for _, name := range names {
			switch found, err := branch.only("", name); {
			case err != nil:
				return err
			case found != nil:
				p.pass(*found)
				matched++
			case allowMissing:
				p.compute(name, plan.Null(types.Void))
			default:
				return errs.UnresolvedAmongFields.New("Branch %d of a union by name has no column %s.%s",
					b+1, quote(name), suggestField(name, branch.fields))
			}
		}

		if matched != len(branch.fields) {
			return errs.ColumnCountMismatch.New("Branch %d of a union by name has %d columns, of which only %d are matched.",
				b+1, len(branch.fields), matched)
		}
		branches[b] = p.over(branch.node)
	}
	return nil
}

func checkSetElements(r *relation) error {
	for _, f := range r.fields {
		if f.column.T.Find(types.MapID) != nil {
			return errs.UnsupportedFeature.Sub("SET_OPERATION_ON_MAP_TYPE").New(
				"DISTINCT and the set operators cannot compare %s, whose type is %s.", f, f.column.T.SQL())
		}
		if err := f.check(); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) distinct(r *relation) (*relation, error) {
	if err := checkSetElements(r); err != nil {
		return nil, err
	}

	s.costly++
	return &relation{node: &plan.Aggregate{Input: r.node, Keys: keysOf(r.fields)}, fields: r.fields}, nil
}

// keysOf returns the keys that group by some fields. There is always one, since without any an aggregate would make a
// row out of no rows.
func keysOf(fields []field) []plan.Item {
	p := newProjection(len(fields))
	if p.keep(fields...); len(p.items) == 0 {
		p.compute("key", plan.Bool(true))
	}
	return p.items
}

func (s *scope) intersectOrExcept(n *plan.SetOp, left, right *relation) (*relation, error) {
	sides := []*relation{left, right}
	if err := s.widen(n, sides); err != nil {
		return nil, err
	}
	if err := checkSetElements(sides[0]); err != nil {
		return nil, err
	}
	if n.All {
		return s.countCopies(n, sides)
	}

	terms := make([]plan.Expr, len(left.fields))
	for i := range terms {
		var err error
		if terms[i], err = s.call(n.Pos, plan.NullEq, sides[0].fields[i].column, sides[1].fields[i].column); err != nil {
			return nil, err
		}
	}

	join := &plan.Join{Kind: plan.Semi, Left: sides[0].node, Right: sides[1].node, Condition: plan.Conjunction(terms)}
	if n.Kind == plan.ExceptOp {
		join.Kind = plan.Anti
	}
	s.setJoins[join] = true
	return s.distinct(&relation{node: join, fields: sides[0].fields})
}

// countCopies lowers INTERSECT ALL and EXCEPT ALL: it counts each row on both sides, and repeats it the lesser number
// of times, or the difference.
func (s *scope) countCopies(n *plan.SetOp, sides []*relation) (*relation, error) {
	width := len(sides[0].fields)
	for i, side := range sides {
		p := newProjection(width + 2)
		p.pass(side.fields...)
		p.compute("left", bigint(int64(1-i)))
		p.compute("right", bigint(int64(i)))
		sides[i] = p.over(side.node)
	}

	both, err := s.concatenate(sides, false)
	if err != nil {
		return nil, err
	}

	g := s.newGrouping(both)
	g.node.Keys = keysOf(both.fields[:width])
	counts, err := each(both.fields[width:], func(f field) (plan.Expr, error) {
		return g.measure(plan.Measure{Call: plan.Call{Name: "sum", Args: []plan.Expr{f.column}}})
	})
	if err != nil {
		return nil, err
	}

	combine := "least"
	if n.Kind == plan.ExceptOp {
		combine = "-"
	}
	times, err := s.call(n.Pos, combine, counts...)
	if err != nil {
		return nil, err
	}
	copies, err := s.call(n.Pos, "array_repeat", plan.Bool(true), s.resolver.Cast(times, types.Int))
	if err != nil {
		return nil, err
	}

	element := plan.NewColumn("copy", types.Boolean)
	node := &plan.Generate{Input: g.node, Collection: copies, Elements: []*plan.Column{element}}
	return &relation{node: node, fields: both.fields[:width]}, nil
}
