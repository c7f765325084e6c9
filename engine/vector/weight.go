package vector

// BytesPerWeight is how much of a string weighs as much as a value.
const BytesPerWeight = 8

// Weight returns the number of values in some rows of v, at every depth, and a share for the bytes of strings. It tells
// what a copy would take, which may be far more than v does: its rows can all be views of one value.
func (v *Vector) Weight(rows Span) int64 {
	if v.Kind.IsFixed() || rows.Len == 0 {
		return int64(rows.Len)
	}
	return v.deepWeight(rows)
}

func (v *Vector) deepWeight(rows Span) int64 {
	total, holder := int64(rows.Len), v
	if v.Form == Coded {
		holder = v.Dict
	}

	var run Span // of the children's rows; neighbours are weighed together
	weighRun := func() {
		for _, child := range holder.Children {
			total += child.Weight(run)
		}
	}

	for row := int(rows.Start); row < int(rows.End()); row++ {
		if v.IsNull(row) {
			continue
		}

		_, i := v.Locate(row)
		inner := Span{int32(i), 1}
		switch v.Kind {
		case String:
			total += int64(len(Values[string](holder)[i]) / BytesPerWeight)
			continue
		case List:
			inner = Values[Span](holder)[i]
		}

		if inner.Start != run.End() {
			weighRun()
			run = Span{Start: inner.Start}
		}
		run.Len += inner.Len
	}
	weighRun()
	return total
}

// Overflow returns the first live row that finds more than so many bytes taken by a copy of those before it, or 0 if
// there is none. The first always fits, and so does a column of fixed width.
func (v *Vector) Overflow(live Bits, bytes int) int {
	switch {
	case v.Kind.IsFixed():
		return 0
	case v.Kind == String:
		return v.textOverflow(live, bytes)
	case v.Kind == List && v.Form == Flat && len(v.Children) == 1 && v.Children[0].Kind.IsFixed():
		return v.arrayOverflow(live, bytes)
	}

	for row := range live.Rows() {
		if bytes < 0 {
			return row
		}
		bytes -= int(v.deepWeight(Span{int32(row), 1})) * BytesPerWeight
	}
	return 0
}

func (v *Vector) arrayOverflow(live Bits, bytes int) int {
	spans := Values[Span](v)
	for row := range live.Rows() {
		if bytes < 0 {
			return row
		}
		if !v.IsNull(row) {
			bytes -= int(spans[row].Len) * BytesPerWeight
		}
	}
	return 0
}

func (v *Vector) textOverflow(live Bits, bytes int) int {
	if v.Form == Coded && v.Dict.Len == 0 || v.IsConstNull() {
		return 0
	}

	holder, stride, nulls := v, v.Stride(), v.Nulls
	if v.Form == Coded {
		holder = v.Dict
	}

	texts := Values[string](holder)
	for row := range live.Rows() {
		switch {
		case bytes < 0:
			return row
		case stride != 0 && nulls != nil && nulls.Has(row):
		case holder == v:
			bytes -= len(texts[row&stride])
		default:
			bytes -= len(texts[v.Codes[row]])
		}
	}
	return 0
}

// Made returns about how many bytes Grow and Keep have ever added to v and its own children. Nothing resets it.
func (v *Vector) Made() int { return *v.own.made }
