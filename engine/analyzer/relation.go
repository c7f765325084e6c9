package analyzer

import (
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// field is a column as a query sees it. Several fields may share a column.
type field struct {
	column    *plan.Column
	name      string
	qualifier string
}

// supported reports whether the field can be read. If not, no node has its column: it passes through a star unharmed,
// and any other use of it is refused.
func (f field) supported() bool { return f.column.T.Find(types.UnsupportedID) == nil }

func (f field) check() error {
	if f.supported() {
		return nil
	}
	return errs.UnsupportedType.New("The column %s has the type %s, which is not supported.", f, f.column.T)
}

func (f field) String() string {
	if f.qualifier == "" {
		return quote(f.name)
	}
	return quote(f.qualifier, f.name)
}

// relation is a resolved node and the names of its columns. The node may have more columns than there are fields, and
// in another order: dropping and renaming take no node until the relation is settled.
type relation struct {
	node   plan.Node
	fields []field
	hidden []field // the keys that a USING join merged, which a qualified name still reaches
	index  nameIndex

	// ORDER BY and a dataframe's filter can reach through a projection to its input, and add to its aggregate.
	beneath  *relation
	grouping *grouping

	run        *run // of the WithColumns nodes that it ends
	trailStart int  // where the visits of the node's descendants begin
}

func relationOf(node plan.Node, qualifier string) *relation {
	return &relation{node: node, fields: fieldsOf(node.Output(), qualifier)}
}

func fieldsOf(columns []*plan.Column, qualifier string) []field {
	fields := make([]field, len(columns))
	for i, column := range columns {
		fields[i] = field{column, column.Name, qualifier}
	}
	return fields
}

// oneRow returns what a SELECT without FROM reads.
func oneRow() *relation { return &relation{node: &plan.Values{Rows: [][]plan.Expr{nil}}} }

// under returns the relation with the same fields, seen through a node that passes all its input's columns on.
func (r *relation) under(node plan.Node) *relation {
	same := *r
	same.node = node
	return &same
}

// find returns the field that a name starts with, and the parts that are left to reach into it. It gives nil if there
// is none.
func (r *relation) find(parts []string) (*field, []string, error) {
	if len(parts) > 1 {
		if found, err := r.only(parts[0], parts[1]); found != nil || err != nil {
			return found, parts[2:], err
		}
	}
	found, err := r.only("", parts[0])
	return found, parts[1:], err
}

// only returns the one field with the given name and, unless that is empty, qualifier.
func (r *relation) only(qualifier, name string) (*field, error) {
	var found, rival *field
	consider := func(f *field) {
		switch {
		case qualifier != "" && !strings.EqualFold(f.qualifier, qualifier):
		case found == nil:
			found = f
		case found.column != f.column:
			rival = f
		}
	}

	r.named(name, func(i int) { consider(&r.fields[i]) })
	if found == nil && qualifier != "" {
		for i := range r.hidden {
			if strings.EqualFold(r.hidden[i].name, name) {
				consider(&r.hidden[i])
			}
		}
	}

	if rival != nil {
		return nil, errs.AmbiguousReference.New("The name %s could mean %s or %s.", quote(name), found, rival)
	}
	return found, nil
}

// named calls found with the index of each field that has the given name.
func (r *relation) named(name string, found func(int)) {
	r.index.search(name, len(r.fields), func(i int) string { return r.fields[i].name }, found)
}

// columns returns the column of each field, for an operator that uses them all.
func (r *relation) columns() ([]*plan.Column, error) {
	return each(r.fields, func(f field) (*plan.Column, error) { return f.column, f.check() })
}

// settle returns a node whose output is exactly the fields, under their names.
func (r *relation) settle() (plan.Node, error) {
	columns, err := r.columns()
	if err != nil {
		return nil, err
	}

	renamed := slices.ContainsFunc(r.fields, func(f field) bool { return f.name != f.column.Name })
	if !renamed && slices.Equal(columns, r.node.Output()) {
		return r.node, nil
	}

	items, passed := plan.Pass(columns), plan.ColumnSet{}
	for i, f := range r.fields {
		if passed[f.column.ID] || f.name != f.column.Name {
			items[i].As = plan.NewColumn(f.name, f.column.T)
		}
		passed[f.column.ID] = true
	}
	return &plan.Project{Input: r.node, Items: items}, nil
}

// carry makes the projections under a node pass on columns from further down.
func carry(node plan.Node, columns []*plan.Column) {
	for {
		present := plan.SetOf(node.Output())
		if columns = slices.DeleteFunc(columns, func(c *plan.Column) bool { return present[c.ID] }); len(columns) == 0 {
			return
		}

		if project, ok := node.(*plan.Project); ok {
			project.Items = append(project.Items, plan.Pass(columns)...)
		}
		node = *node.Inputs()[0]
	}
}

// projection makes a relation a field at a time.
type projection struct {
	fields   []field
	items    []plan.Item
	passed   plan.ColumnSet
	computes bool
}

func newProjection(width int) projection {
	return projection{fields: make([]field, 0, width), items: make([]plan.Item, 0, width), passed: plan.ColumnSet{}}
}

// pass adds fields that the input has.
func (p *projection) pass(fields ...field) {
	p.fields = append(p.fields, fields...)
	p.keep(fields...)
}

// keep passes columns on without showing them.
func (p *projection) keep(fields ...field) {
	for _, f := range fields {
		if !p.passed[f.column.ID] && f.supported() {
			p.passed[f.column.ID] = true
			p.items = append(p.items, plan.Item{Expr: f.column, As: f.column})
		}
	}
}

// define adds a field whose column is new.
func (p *projection) define(f field, e plan.Expr) {
	p.fields = append(p.fields, f)
	p.items = append(p.items, plan.Item{Expr: e, As: f.column})
	p.computes = true
}

func (p *projection) compute(name string, e plan.Expr) {
	p.define(field{column: plan.NewColumn(name, e.Type()), name: name}, e)
}

func (p *projection) over(input plan.Node) *relation {
	if p.computes {
		input = &plan.Project{Input: input, Items: p.items}
	}
	return &relation{node: input, fields: p.fields}
}

// nameIndex finds names, whatever their case, in a list that may grow. A short list needs no table.
type nameIndex struct {
	positions map[string][]int
	covered   int
}

const shortList = 64

func (x *nameIndex) search(name string, count int, nameAt func(int) string, found func(int)) {
	if count <= shortList {
		for i := range count {
			if strings.EqualFold(nameAt(i), name) {
				found(i)
			}
		}
		return
	}

	if x.positions == nil {
		x.positions = make(map[string][]int, count)
	}
	for ; x.covered < count; x.covered++ {
		key := strings.ToLower(nameAt(x.covered))
		x.positions[key] = append(x.positions[key], x.covered)
	}
	for _, i := range x.positions[strings.ToLower(name)] {
		if i < count { // the relations of a run share one table
			found(i)
		}
	}
}
