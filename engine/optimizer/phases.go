package optimizer

import (
	"slices"
	"strings"

	"fuseline/engine/aggregate"
	"fuseline/engine/eval"
	"fuseline/engine/function"
	"fuseline/engine/library"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// phases is some measures as two aggregates compute them, one after the other.
type phases struct {
	first  []plan.Measure // give buffers
	fields []plan.Item    // take those apart
	second []plan.Measure // read the fields, and give the columns of the original measures
	whole  []plan.Measure // do both at once
}

// inPhases splits measures that read only the known columns, or returns nil if one cannot be split. The first phase
// reads the given definitions in place of those columns.
func inPhases(measures []plan.Measure, defined map[plan.ColumnID]plan.Expr, known plan.ColumnSet) *phases {
	p := &phases{}
	for _, measure := range measures {
		if measure.Distinct || !p.add(measure, defined, known) {
			return nil
		}
	}
	return p
}

func (p *phases) add(measure plan.Measure, defined map[plan.ColumnID]plan.Expr, known plan.ColumnSet) bool {
	resolver := resolverFor(measure)
	name, givesBuffer := strings.CutSuffix(measure.Call.Name, "_partial")

	holder := &plan.Aggregate{Measures: []plan.Measure{measure}}
	first := &holder.Measures[0]
	first.Call.Name, first.Call.T, first.Call.Args = name+"_partial", nil, slices.Clone(measure.Call.Args)
	if slices.ContainsFunc(holder.Exprs(), func(e *plan.Expr) bool { return !known.Covers(*e) || hasSubquery(*e) }) {
		return false
	}
	if redefine(holder, defined); aggregate.Resolve(resolver, first) != nil {
		return false
	}
	first.As = plan.NewColumn(measure.As.Name, first.Call.T)

	whole := &plan.Aggregate{Measures: []plan.Measure{measure}}
	whole.Measures[0].Call.Args = slices.Clone(measure.Call.Args)
	redefine(whole, defined)

	second := plan.Measure{Call: plan.Call{Name: name + "_final", Env: measure.Call.Env, Pos: measure.Call.Pos}, As: measure.As}
	if givesBuffer {
		second.Call.Name = name + "_merge"
	}
	if name != "count" {
		for _, arg := range measure.Call.Args {
			second.Call.Args = append(second.Call.Args, plan.Null(arg.Type()))
		}
	}
	for _, field := range fieldsOf(first.As) {
		p.fields, second.Call.Args = append(p.fields, field), append(second.Call.Args, field.As)
	}
	if aggregate.Resolve(resolver, &second) != nil || !second.Call.T.Equal(measure.As.T) {
		return false
	}

	p.first, p.second, p.whole = append(p.first, *first), append(p.second, second), append(p.whole, whole.Measures...)
	return true
}

// ending returns the second phase with columns of its own. It reads the given columns in place of the fields.
func (p *phases) ending(fields []*plan.Column) []plan.Measure {
	renamed := map[plan.ColumnID]plan.Expr{}
	for i, field := range fields {
		renamed[p.fields[i].As.ID] = field
	}

	measures := withNewColumns(p.second)
	for i := range measures {
		measures[i].Call.Args = nil
		for _, arg := range p.second[i].Call.Args {
			measures[i].Call.Args = append(measures[i].Call.Args, plan.Substitute(arg, renamed))
		}
	}
	return measures
}

// merging is ending for a phase that can stand between the two. It returns nil if there is none.
func (p *phases) merging(fields []*plan.Column) *phases {
	between := &phases{first: withNewColumns(p.first)}
	for i, second := range p.ending(fields) {
		merge := &between.first[i]
		name := strings.TrimSuffix(merge.Call.Name, "partial") + "merge"
		*merge = plan.Measure{Call: merge.Call, As: merge.As}
		merge.Call.Name, merge.Call.T, merge.Call.Args = name, nil, second.Call.Args
		if aggregate.Resolve(resolverFor(*merge), merge) != nil || !merge.Call.T.Equal(merge.As.T) {
			return nil
		}
		between.fields = append(between.fields, fieldsOf(merge.As)...)
	}
	return between
}

func (p *phases) canMerge() bool { return p.merging(nil) != nil }

func withNewColumns(measures []plan.Measure) []plan.Measure {
	measures = slices.Clone(measures)
	for i, measure := range measures {
		measures[i].As = plan.NewColumn(measure.As.Name, measure.As.T)
	}
	return measures
}

func resolverFor(measure plan.Measure) *function.Resolver {
	return &function.Resolver{Env: measure.Call.Env, Lookup: library.Lookup, Evaluate: eval.Constant}
}

// fieldsOf takes a buffer apart.
func fieldsOf(buffer *plan.Column) (fields []plan.Item) {
	for i, field := range buffer.T.Fields {
		read := &plan.Call{Name: "get_field", Args: []plan.Expr{buffer, plan.NewLiteral(int32(i), types.Int)}, T: field.Type}
		fields = append(fields, plan.Item{Expr: read, As: plan.NewColumn(field.Name, field.Type)})
	}
	return fields
}
