// Package generate is the step behind explode and its kin: it repeats a row for each element of its collection.
package generate

import (
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// minRows keeps the output tiles of a tiny input, such as one row with a long array, worth their overhead.
const minRows = 256

// Step is an operator.Step. Its input is the collection and then the columns to repeat. Its output is those columns,
// the position if the node has one, and the elements.
type Step struct {
	node *plan.Generate

	in         *vector.Tile
	collection *vector.Vector
	waiting    []int32 // the live rows of in that are not finished
	done       int32   // how many elements of the first of them are out

	out                          vector.Tile
	live                         []int32
	parents, elements, positions []int32
	empty                        vector.Bits // the output rows that stand for an empty collection
}

// New returns a step that repeats columns of the given types.
func New(node *plan.Generate, repeated []*types.Type) *Step {
	s := &Step{node: node}
	for _, t := range repeated {
		s.out.Columns = append(s.out.Columns, vector.New(t))
	}
	if node.Position != nil {
		s.out.Columns = append(s.out.Columns, vector.New(types.Int))
	}
	for _, element := range node.Elements {
		s.out.Columns = append(s.out.Columns, vector.New(element.T))
	}
	return s
}

// Push implements operator.Step.
func (s *Step) Push(in *vector.Tile) {
	s.live = in.Live.Select(s.live)
	s.in, s.collection, s.waiting, s.done = in, in.Columns[0].Decoded(), s.live, 0
}

// Next implements operator.Step.
func (s *Step) Next() (*vector.Tile, error) {
	n := s.pair(max(s.in.Len, minRows))
	if n == 0 {
		return nil, nil
	}

	s.out.Fill(n)
	columns := s.out.Columns
	for _, column := range s.in.Columns[1:] {
		columns[0].Gather(column, s.parents)
		columns = columns[1:]
	}

	generated := columns
	if s.node.Position != nil {
		vector.Borrow(columns[0], s.positions)
		columns = columns[1:]
	}
	for i, column := range columns {
		if child := s.collection.Children[i]; child.Len > 0 {
			column.Gather(child, s.elements)
		} else {
			column.Reset(n)
		}
	}

	if s.empty.Any() {
		for _, column := range generated {
			column.AddNulls(s.empty)
		}
	}
	return &s.out, nil
}

// pair lists the row and the element of the next output rows, at most limit of them, and returns their number.
func (s *Step) pair(limit int) int {
	s.parents, s.elements, s.positions, s.empty = s.parents[:0], s.elements[:0], s.positions[:0], s.empty.None(limit)
	spans, stride := vector.Values[vector.Span](s.collection), s.collection.Stride()

	for len(s.waiting) > 0 && len(s.parents) < limit {
		row := s.waiting[0]
		var span vector.Span
		if !s.collection.IsNull(int(row)) {
			span = spans[int(row)&stride]
		}

		if span.Len == 0 && s.node.Outer {
			s.empty.Set(len(s.parents))
			s.add(row, 0, 0)
		}
		for ; s.done < span.Len && len(s.parents) < limit; s.done++ {
			s.add(row, span.Start+s.done, s.done)
		}
		if s.done == span.Len {
			s.waiting, s.done = s.waiting[1:], 0
		}
	}

	s.empty = s.empty[:vector.Words(len(s.parents))]
	return len(s.parents)
}

func (s *Step) add(parent, element, position int32) {
	s.parents, s.elements, s.positions = append(s.parents, parent), append(s.elements, element), append(s.positions, position)
}
