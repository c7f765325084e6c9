package cast

import (
	"fuseline/engine/function"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// part casts one child of a nested value.
type part struct {
	kernel function.Kernel
	batch  function.Batch
	input  *vector.Vector
}

// nested casts arrays, maps and structs. It lines up the members of the live rows, a struct being its own only member,
// and casts each child as a batch of its own.
type nested struct {
	parts   []part
	members []int32 // rows of the source's children
	owners  []int32 // for each member, the row that it belongs to
}

func (c conversion) toNested() function.Kernel {
	n := &nested{}
	for _, child := range c.parts() {
		input := vector.New(child.from)
		n.parts = append(n.parts, part{
			kernel: NewKernel(child.from, child.to, c.Env),
			batch:  function.Batch{Args: []*vector.Vector{input}, Mode: c.Mode},
			input:  input,
		})
	}

	if c.to.ID == types.StructID {
		return n.castStructs
	}
	return n.castLists
}

func (n *nested) castStructs(b *function.Batch) {
	b.Out.Reset(b.Len)
	b.StopBefore(b.Overflow(b.Args[0]))
	for i := range n.parts {
		p := &n.parts[i]
		p.input.Alias(b.Args[0].Children[i])
		p.batch.Live = append(p.batch.Live[:0], b.Live...)
		if b.Err != nil {
			p.batch.Live.ClearFrom(b.Row)
		}

		if row, err := p.run(b, b.Out.Children[i], b.Len); err != nil {
			b.Row, b.Err = row, err
		}
	}
}

func (n *nested) castLists(b *function.Batch) {
	spans, out := inputs[vector.Span](b), function.Results[vector.Span](b)
	n.members, n.owners = n.members[:0], n.owners[:0]
	b.StopBefore(b.Overflow(b.Args[0]))
	for row := range b.Live.Rows() {
		if b.Err != nil && row == b.Row {
			break
		}
		out[row] = vector.Span{Start: int32(len(n.members)), Len: spans[row].Len}
		for member := spans[row].Start; member < spans[row].End(); member++ {
			n.members, n.owners = append(n.members, member), append(n.owners, int32(row))
		}
	}

	good := len(n.members)
	for i := range n.parts {
		p := &n.parts[i]
		p.input.Gather(b.Args[0].Children[i], n.members)
		p.batch.Live = p.batch.Live.All(len(n.members))
		p.batch.Live.ClearFrom(good)

		if member, err := p.run(b, b.Out.Children[i], len(n.members)); err != nil {
			good, b.Row, b.Err = member, int(n.owners[member]), err
		}
	}

	// A map cannot have a NULL key, so one that would is NULL itself.
	if b.Out.Type.ID == types.MapID {
		for member := range b.Out.Children[0].Nulls.Rows() {
			b.Out.SetNull(int(n.owners[member]))
		}
	}
}

// run does for a child what the evaluator does for a call. It returns the row that failed, if one did.
func (p *part) run(whole *function.Batch, out *vector.Vector, rows int) (int, error) {
	b := &p.batch
	b.Len, b.Out, b.Cancel, b.Row, b.Err = rows, out, whole.Cancel, 0, nil
	p.input.Present(b.Live, b.Live)

	if b.Live.Any() {
		p.kernel(b)
	} else {
		out.Reset(rows)
	}

	if out.Kind == vector.Int128 && out.Type.Precision <= vector.NarrowPrecision {
		out.Narrow()
	}
	if len(p.input.Nulls) > 0 {
		out.AddNulls(p.input.Nulls)
	}
	return b.Row, b.Err
}
