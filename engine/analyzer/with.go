package analyzer

import (
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
)

// definition is one table of a WITH.
//
// Whether to compute it once or to copy it depends on how often it is used, which is known only when the WITH ends. So
// each use starts as a projection without an input, and fill gives it one.
type definition struct {
	*plan.Definition
	previous  *definition
	scope     *scope // that its query is analyzed in
	recursive bool

	first      *relation       // the analysis that checks it, which one use can take
	references []*plan.Project // the uses
	written    int             // how many of them the text has, as opposed to copies of other definitions
	round      *round          // set while it stands for the last round of its own recursion

	size                                int
	costly, fallible, volatile, varying bool
}

func (d *definition) find(name string) *definition {
	for d != nil && !strings.EqualFold(d.Name, name) {
		d = d.previous
	}
	return d
}

func (s *scope) seeing(d *definition) *scope {
	inner := *s
	inner.definitions = d
	return &inner
}

func (s *scope) with(n *plan.With) (*relation, error) {
	definitions := make([]definition, len(n.Definitions))
	for i := range definitions {
		d := &definitions[i]
		*d = definition{Definition: &n.Definitions[i], previous: s.definitions, scope: s, recursive: n.Recursive}
		if err := d.check(); err != nil {
			return nil, err
		}
		s = s.seeing(d)
	}

	result, err := s.analyze(n.Input)
	if err != nil {
		return nil, err
	}

	for i := range definitions {
		definitions[i].written = len(definitions[i].references)
	}

	// Copying a definition adds uses of those before it.
	for i := range slices.Backward(definitions) {
		if err := definitions[i].fill(); err != nil {
			return nil, err
		}
	}
	return result, nil
}

func (d *definition) check() (err error) {
	s := d.scope
	before := s.holdings

	d.first, err = d.instantiate()
	held := s.since(before)
	d.size, d.costly, d.fallible = held.work, held.costly > 0, held.fallible > 0
	d.volatile, d.varying = held.volatile > 0, held.varying > 0
	return err
}

func (d *definition) instantiate() (*relation, error) {
	if d.recursive && mentions(d.Query, d.Name) {
		return d.recursion()
	}

	result, err := d.scope.analyze(d.Query)
	if err != nil {
		return nil, err
	}
	return alias(result, d.Name, d.Columns, errs.AliasCountMismatch, d.Pos)
}

// refer returns one use of a definition.
func (s *scope) refer(d *definition, pos errs.Pos) (*relation, error) {
	if d.round != nil {
		return s.lastRound(d, pos)
	}

	if d.varying {
		if s.outer != d.scope.outer {
			return nil, errs.UnsupportedSubquery.Sub("CORRELATED_REFERENCE").New(
				"%s reads an outer query, so a further subquery cannot read it.", quote(d.Name)).At(pos)
		}
		s.varying++
	}

	reference := &plan.Project{}
	fields := slices.Clone(d.first.fields)
	for i, f := range fields {
		fields[i].column = plan.NewColumn(f.name, f.column.T)
		if f.supported() {
			reference.Items = append(reference.Items, plan.Item{As: fields[i].column})
		}
	}

	s.work += len(fields)
	d.references = append(d.references, reference)
	return &relation{node: reference, fields: fields}, nil
}

// Copies let each use be optimized for its own filters and columns. These keep copying from getting out of hand: in a
// chain of definitions that each use the last one twice, it would double with every link.
const (
	maxCopiesPerUse = 8
	maxCopiedWork   = 2_000_000
)

// worthSharing leaves to each use its own copy of an aggregate whose arguments can fail, as Spark does: a use that drops
// a group, or reads only its key, raises nothing for it. Copies that stay alike are found again by the optimizer.
func (d *definition) worthSharing() bool {
	uses := len(d.references)
	return uses > 1 && !d.varying &&
		(d.volatile || d.costly && !d.fallible || uses > maxCopiesPerUse*d.written || (uses-1)*d.size > maxCopiedWork)
}

func (d *definition) fill() error {
	if d.worthSharing() {
		return d.share()
	}

	for i, reference := range d.references {
		instance := d.first
		if i > 0 {
			var err error
			if instance, err = d.instantiate(); err != nil {
				return err
			}
		}

		reference.Input = instance.node
		for j, f := range supportedFields(instance) {
			reference.Items[j].Expr = f.column
		}
	}
	return nil
}

func (d *definition) share() error {
	node, err := (&relation{node: d.first.node, fields: supportedFields(d.first)}).settle()
	if err != nil {
		return err
	}

	shared := &plan.Shared{Name: d.Name, Plan: node}
	for _, reference := range d.references {
		reuse := &plan.Reuse{Shared: shared}
		for i, item := range reference.Items {
			reuse.Fields, reuse.Columns = append(reuse.Fields, i), append(reuse.Columns, item.As)
			reference.Items[i].Expr = item.As
		}
		reference.Input = reuse
	}
	return nil
}

func supportedFields(r *relation) []field {
	return slices.DeleteFunc(slices.Clone(r.fields), func(f field) bool { return !f.supported() })
}
