package aggregate

import (
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// buffer is a state as Spark lays it out between the phases of an aggregation.
type buffer struct {
	parts []part

	// read adds a row, whose inputs are the parts, to the state of its group. It is nil if the parts are just like the
	// function's own arguments, so that its own accumulator can take them.
	read func(s states, in *rows, row int) error
}

// part is one column of a buffer.
type part struct {
	types.Field
	finish finisher
}

func newPart(name string, t *types.Type, finish finisher) part {
	return part{types.Field{Name: name, Type: t}, finish}
}

func (b buffer) structType() *types.Type {
	fields := make([]types.Field, len(b.parts))
	for i, p := range b.parts {
		fields[i] = p.Field
	}
	return types.Struct(fields...)
}

func (b buffer) finish(out *vector.Vector, s states, n int, live vector.Bits, w *workspace) error {
	out.Reset(n)
	for i, p := range b.parts {
		if err := p.finish(out.Children[i], s, n, live, w); err != nil {
			return err
		}
	}
	return nil
}

// bufferReader keeps another accumulator's state, but takes buffers for rows.
type bufferReader struct {
	accumulator
	read func(s states, in *rows, row int) error
}

func (r *bufferReader) update(s states, in *rows) error {
	for row := range in.live.Rows() {
		if err := r.read(s, in, row); err != nil {
			return err
		}
	}
	return nil
}

// phase is one of the three functions that another is cut into.
type phase struct {
	of                       *Function
	suffix                   string
	readsBuffer, givesBuffer bool
}

// withPhases returns some functions, and after them the phases of those that have a buffer.
func withPhases(functions []Function) []Function {
	for _, f := range functions {
		if f.buffer == nil {
			continue
		}
		for _, p := range []phase{
			{of: &f, suffix: "_partial", givesBuffer: true},
			{of: &f, suffix: "_merge", readsBuffer: true, givesBuffer: true},
			{of: &f, suffix: "_final", readsBuffer: true},
		} {
			functions = append(functions, Function{
				Name: f.Name + p.suffix, Internal: true, Ordered: f.Ordered,
				resolve: p.resolve, bind: p.bind, takesIgnoreNulls: f.takesIgnoreNulls,
			})
		}
	}
	return functions
}

// split returns the measure that m is a phase of, as yet without its type, and the columns of the buffer that m reads.
func (p phase) split(m *plan.Measure) (whole plan.Measure, columns []plan.Expr) {
	whole = *m
	whole.Call.Name = p.of.Name
	if !p.readsBuffer {
		return whole, nil
	}

	first := max(slices.IndexFunc(m.Call.Args, func(e plan.Expr) bool { return !isLiteral(e) }), 0)
	whole.Call.Args = m.Call.Args[:first:first]
	return whole, m.Call.Args[first:]
}

func isLiteral(e plan.Expr) bool {
	_, ok := e.(*plan.Literal)
	return ok
}

func (p phase) resolve(r *function.Resolver, m *plan.Measure) error {
	whole, columns := p.split(m)
	if err := p.of.resolve(r, &whole); err != nil {
		return err
	}
	if call := &whole.Call; call.T.ID == types.DoubleID && call.Args[0].Type().IsInteger() {
		call.Args[0] = r.Cast(call.Args[0], types.Double) // Spark's buffer for an average of integers holds a double
	}

	layout := p.of.buffer(&whole).structType()
	if p.readsBuffer && !slices.EqualFunc(plan.Types(columns), layout.Children(), (*types.Type).Equal) {
		return errs.InvalidPlan.New("`%s` takes its literals and then the columns of %s.", m.Call.Name, layout.SQL())
	}

	whole.Call.Name, whole.Call.Args = m.Call.Name, append(whole.Call.Args, columns...)
	if *m = whole; p.givesBuffer {
		m.Call.T = layout
	}
	return nil
}

func (p phase) bind(m *plan.Measure) recipe {
	// The arguments have their types already, so resolving them again only finds the type of the result.
	whole, columns := p.split(m)
	whole.Call.Args = slices.Clone(whole.Call.Args)
	_ = p.of.resolve(&function.Resolver{Env: m.Call.Env}, &whole)

	r, b := p.of.bind(&whole), p.of.buffer(&whole)
	if p.givesBuffer {
		r.finish = b.finish
	}
	if !p.readsBuffer {
		return r
	}

	inputs := slices.Clone(r.inputs)
	if b.read != nil {
		r.accumulator, r.nullable, inputs = &bufferReader{r.accumulator, b.read}, len(columns), nil
		for i := range columns {
			inputs = append(inputs, i)
		}
	}
	for i := range inputs {
		inputs[i] += len(whole.Call.Args)
	}
	r.inputs = inputs
	return r
}
