package store

import (
	"fuseline/engine/decimal"
	"fuseline/engine/memory"
	"fuseline/engine/vector"
)

// fixed is the layout of values that are stored as a flat vector holds them.
type fixed[T vector.Value] struct {
	kind   vector.Kind
	values chunks[T]
}

func (f *fixed[T]) append(a *memory.Slabs, src *vector.Vector, n int) error {
	return f.values.append(a, vector.Values[T](src.Flat(n))[:n])
}

func (f *fixed[T]) adopt(_ *memory.Slabs, other layout, n int) error {
	f.values.take(&other.(*fixed[T]).values, n)
	return nil
}

func (f *fixed[T]) read(out *vector.Vector, start, n int) { f.values.readAs(out, f.kind, start, n) }

func (f *fixed[T]) gather(out *vector.Vector, rows []int32) bool {
	out.ResetAs(f.kind, len(rows))
	return f.values.gatherTo(vector.Values[T](out), rows)
}

// decimals is the layout of wide decimals, which are narrow until a value does not fit.
type decimals struct {
	narrow fixed[int64]
	wide   fixed[decimal.Int128]
	isWide bool
}

func (d *decimals) current() layout {
	if d.isWide {
		return &d.wide
	}
	return &d.narrow
}

func (d *decimals) append(a *memory.Slabs, src *vector.Vector, n int) error {
	src = src.Flat(n)

	switch {
	case d.isWide:
	case src.Kind == vector.Int64:
		return d.narrow.append(a, src, n)
	case allFit(src):
		values := vector.Values[decimal.Int128](src)
		return d.narrow.values.fill(a, n, func(out []int64, first int) {
			for i := range out {
				out[i] = int64(values[first+i].Lo)
			}
		})
	}

	if err := d.widen(a); err != nil {
		return err
	}
	return d.wide.append(a, src.Wide(), n)
}

func allFit(v *vector.Vector) bool {
	for row, value := range vector.Values[decimal.Int128](v) {
		if _, fits := value.Int64(); !fits && !v.IsNull(row) {
			return false
		}
	}
	return true
}

func (d *decimals) widen(a *memory.Slabs) error {
	narrow := d.narrow.values
	d.narrow.values, d.isWide = chunks[int64]{}, true

	return d.wide.values.fill(a, narrow.len, func(out []decimal.Int128, first int) {
		for i := range out {
			out[i] = decimal.From64(narrow.at(int32(first + i)))
		}
	})
}

func (d *decimals) adopt(a *memory.Slabs, other layout, n int) error {
	o := other.(*decimals)
	if d.isWide != o.isWide {
		for _, side := range []*decimals{d, o} {
			if err := side.widen(a); err != nil {
				return err
			}
		}
	}
	return d.current().adopt(a, o.current(), n)
}

func (d *decimals) read(out *vector.Vector, start, n int) { d.current().read(out, start, n) }
func (d *decimals) gather(out *vector.Vector, rows []int32) bool {
	return d.current().gather(out, rows)
}
