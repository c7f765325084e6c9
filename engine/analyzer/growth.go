package analyzer

import (
	"math"

	"fuseline/engine/limit"
	"fuseline/engine/plan"
)

// A column that joins the one before it to itself doubles at each alias or subquery. The kernels would stop it only
// after making all the smaller ones, for every row of a tile. But the text shows how many pieces it is made of.

// pieces has, for the columns that are joined from several values, how many those are.
type pieces map[*plan.Column]int

// define notes what a new column is made of. It refuses one that would be too large even if each piece were a single
// value, or a single byte.
func (p pieces) define(column *plan.Column, e plan.Expr) error {
	count := p.of(e)
	if count <= 1 {
		return nil
	}

	if p[column] = count; column.T.IsNested() {
		return limit.JoinedValues.Check(count)
	}
	return limit.StringBytes.Check(count)
}

// of follows only the functions that keep all that they are given. Anything else is one piece.
func (p pieces) of(e plan.Expr) int {
	if column, ok := e.(*plan.Column); ok {
		return max(p[column], 1)
	}

	call, ok := e.(*plan.Call)
	if !ok {
		return 1
	}

	switch call.Name {
	case "concat", "array", "map", "array_concat", "map_concat":
		count := 0
		for _, arg := range call.Args {
			count += p.within(call, arg)
		}
		return count
	case "flatten", "array_reverse", "sort_array":
		return p.of(call.Args[0])
	case "transform":
		if array := plan.AsCall(call.Args[0], "array"); array != nil {
			return min(len(array.Args)*p.within(call, call.Args[1].Operands()[0]), math.MaxInt32)
		}
	}
	return 1
}

// within returns the pieces that a part gives to a whole. To an array, the bytes of a string are no pieces.
func (p pieces) within(whole, part plan.Expr) int {
	if whole.Type().IsNested() && !part.Type().IsNested() {
		return 1
	}
	return p.of(part)
}
