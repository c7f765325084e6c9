package plan

func slots[T any](values []T) []*T {
	pointers := make([]*T, len(values))
	for i := range values {
		pointers[i] = &values[i]
	}
	return pointers
}

func rowSlots(rows [][]Expr) []*Expr {
	var exprs []*Expr
	for _, row := range rows {
		exprs = append(exprs, slots(row)...)
	}
	return exprs
}

func itemSlots(items []Item) []*Expr {
	exprs := make([]*Expr, len(items))
	for i := range items {
		exprs[i] = &items[i].Expr
	}
	return exprs
}

func keySlots(keys []SortKey) []*Expr {
	exprs := make([]*Expr, len(keys))
	for i := range keys {
		exprs[i] = &keys[i].Expr
	}
	return exprs
}

func (m *Measure) appendSlots(exprs []*Expr) []*Expr {
	return appendPresent(append(exprs, slots(m.Call.Args)...), &m.Filter)
}

func appendPresent(exprs []*Expr, optional ...*Expr) []*Expr {
	for _, slot := range optional {
		if *slot != nil {
			exprs = append(exprs, slot)
		}
	}
	return exprs
}

func itemColumns(items []Item) []*Column {
	columns := make([]*Column, len(items))
	for i, item := range items {
		columns[i] = item.As
	}
	return columns
}
