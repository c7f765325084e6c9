package vector

// IsNull reports whether a row is NULL, whatever v's form.
func (v *Vector) IsNull(row int) bool { return v.Nulls != nil && v.Nulls.Has(row&v.Stride()) }

// IsConstNull reports whether v is the constant NULL.
func (v *Vector) IsConstNull() bool { return v.Form == Const && v.IsNull(0) }

// SetNull makes a row NULL.
func (v *Vector) SetNull(row int) { v.OwnNulls().Set(row) }

// AddNulls makes all the given rows NULL.
func (v *Vector) AddNulls(rows Bits) {
	nulls := v.OwnNulls()
	nulls.Or(nulls, rows)
}

// OwnNulls returns v.Nulls for the caller to change, after moving it into v's own memory.
func (v *Vector) OwnNulls() Bits {
	switch {
	case len(v.Nulls) == 0:
		v.own.nulls = v.own.nulls.None(v.Len)
	case len(v.own.nulls) == 0 || &v.Nulls[0] != &v.own.nulls[0]:
		v.own.nulls = append(v.own.nulls[:0], v.Nulls...)
	default:
		return v.Nulls
	}
	v.Nulls = v.own.nulls
	return v.Nulls
}

// ResetNull makes v the constant NULL.
func (v *Vector) ResetNull() {
	v.Reset(1)
	v.SetNull(0)
	v.Form = Const
}

// Present sets out to those of the given rows that are not NULL. out may be rows.
func (v *Vector) Present(out, rows Bits) {
	switch {
	case v.IsConstNull():
		clear(out)
	case v.Nulls == nil || v.Form == Const:
		copy(out, rows)
	default:
		out.AndNot(rows, v.Nulls)
	}
}
