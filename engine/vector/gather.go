package vector

import (
	"fuseline/engine/decimal"
	"fuseline/engine/kernel"
)

// Gather sets v to the given rows of src, in that order, keeping src's form. Strings and elements are shared with
// src, not copied.
func (v *Vector) Gather(src *Vector, rows []int32) {
	switch src.Form {
	case Const:
		v.Alias(src)
		return
	case Coded:
		kernel.Gather(v.ResetCoded(src.Dict, len(rows)), src.Codes, rows)
	default:
		v.gatherValues(src, rows)
	}

	if src.Nulls != nil {
		kernel.GatherBits(v.OwnNulls(), src.Nulls, rows)
	}
}

func (v *Vector) gatherValues(src *Vector, rows []int32) {
	v.ResetAs(src.Kind, len(rows))

	switch src.Kind {
	case String:
		kernel.Gather(Values[string](v), Values[string](src), rows)
	case List:
		kernel.Gather(Values[Span](v), Values[Span](src), rows)
		v.Children = src.Children
	case Struct:
		for i, child := range v.Children {
			child.Gather(src.Children[i], rows)
		}
	default:
		v.gatherFixed(0, src, rows)
	}
}

// gatherFixed copies the given values of src, which are of v's kind and of fixed width, to v's rows from first on.
func (v *Vector) gatherFixed(first int, src *Vector, rows []int32) {
	switch v.Kind {
	case Bool, Int8:
		kernel.Gather(Values[int8](v)[first:], Values[int8](src), rows)
	case Int16:
		kernel.Gather(Values[int16](v)[first:], Values[int16](src), rows)
	case Int32, Float32:
		kernel.Gather(Values[int32](v)[first:], Values[int32](src), rows)
	case Int64, Float64:
		kernel.Gather(Values[int64](v)[first:], Values[int64](src), rows)
	case Int128:
		kernel.Gather(Values[decimal.Int128](v)[first:], Values[decimal.Int128](src), rows)
	}
}

// Decoded returns v if it is flat or constant, and otherwise its values looked up, which v keeps for the next caller.
func (v *Vector) Decoded() *Vector {
	if v.Form != Coded {
		return v
	}

	flat := v.twin(&v.own.flat)
	if !v.own.flatFresh {
		flat.gatherValues(v.Dict, v.Codes)
		v.own.flatFresh = true
	}
	flat.Nulls = v.Nulls
	return flat
}

// Flat returns v as a flat vector, for a tile of n rows. v owns the result.
func (v *Vector) Flat(n int) *Vector {
	if v.Form != Const {
		return v.Decoded()
	}

	flat := v.twin(&v.own.flat)
	if !v.own.flatFresh || flat.Len != n {
		v.own.codes = grown(v.own.codes[:0], n)
		clear(v.own.codes)
		flat.gatherValues(v, v.own.codes)
		if v.IsNull(0) {
			flat.OwnNulls().All(n)
		}
		v.own.flatFresh = true
	}
	return flat
}

// Wide returns a decimal vector with Int128 values, flat or constant. v owns the result.
func (v *Vector) Wide() *Vector {
	v = v.Decoded()
	if v.Kind == Int128 {
		return v
	}

	wide := v.twin(&v.own.wide)
	wide.ResetAs(Int128, v.Len)
	kernel.Widen(Values[decimal.Int128](wide), Values[int64](v))
	wide.Form, wide.Nulls = v.Form, v.Nulls
	return wide
}

// Canonical returns v flat or constant, and of the kind that KindOf gives for its type. v owns the result.
func (v *Vector) Canonical() *Vector {
	if v.Kind == Int64 && v.Type.Precision > NarrowPrecision {
		return v.Wide()
	}
	return v.Decoded()
}

func (v *Vector) twin(slot **Vector) *Vector {
	if *slot == nil {
		*slot = New(v.Type)
	}
	return *slot
}
