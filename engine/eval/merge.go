package eval

import (
	"fuseline/engine/decimal"
	"fuseline/engine/kernel"
	"fuseline/engine/vector"
)

// merge puts together the result of a CASE or a COALESCE from the rows that each of its values won.
func (m *Machine) merge(in *instruction) {
	out := m.registers[in.out]
	if out.Type.IsNested() {
		m.makeRoomToMerge(in)
	}
	out.ResetAs(m.mergedKind(in), m.tile.Len)

	for i, arg := range in.args {
		rows, src := m.masks[in.cases[i]], m.registers[arg]
		if !rows.Any() {
			continue
		}

		if src.Nulls != nil {
			src.Present(m.scratch, rows)
			rows.AndNot(rows, m.scratch)
			out.AddNulls(rows)
			rows = m.scratch
		}
		blend(out, src.Decoded(), rows)
	}
}

// makeRoomToMerge postpones the rows whose values there is no room to copy.
func (m *Machine) makeRoomToMerge(in *instruction) {
	for i, arg := range in.args {
		if row := m.registers[arg].Overflow(m.masks[in.cases[i]], m.room()); row > 0 {
			m.postpone(row)
		}
	}
}

// mergedKind keeps a wide decimal in an Int64 as long as all the values that count are.
func (m *Machine) mergedKind(in *instruction) vector.Kind {
	kind := vector.KindOf(m.registers[in.out].Type)
	if kind != vector.Int128 {
		return kind
	}

	for i, arg := range in.args {
		if src := m.registers[arg]; m.masks[in.cases[i]].Any() && src.Kind == vector.Int128 && !src.IsConstNull() {
			return vector.Int128
		}
	}
	return vector.Int64
}

func blend(out, src *vector.Vector, rows vector.Bits) {
	if src.IsConstNull() {
		return
	}

	switch out.Kind {
	case vector.Bool, vector.Int8:
		blendValues[int8](out, src, rows)
	case vector.Int16:
		blendValues[int16](out, src, rows)
	case vector.Int32, vector.Float32:
		blendValues[int32](out, src, rows)
	case vector.Int64, vector.Float64:
		blendValues[int64](out, src, rows)
	case vector.Int128:
		blendValues[decimal.Int128](out, src.Wide(), rows)
	case vector.String:
		blendValues[string](out, src, rows)
	default:
		for row := range rows.Rows() {
			out.Set(row, src, row)
		}
	}
}

func blendValues[T vector.Value](out, src *vector.Vector, rows vector.Bits) {
	kernel.Blend(vector.Values[T](out), vector.Values[T](src), rows)
}
