package operatortest

import (
	"math"
	"math/rand/v2"
	"strings"

	"fuseline/engine/decimal"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Type returns a type of any kind. It has no map in it if it must be orderable.
func (r Random) Type(orderable bool) *types.Type {
	switch r.IntN(18) {
	case 0:
		return types.Array(r.Type(orderable))
	case 1:
		fields := r.Types(2, orderable)
		return types.Struct(types.Field{Name: "a", Type: fields[0]}, types.Field{Name: "b", Type: fields[1]})
	case 2:
		if !orderable {
			return types.Map(types.Int, r.Type(false))
		}
	}
	return Pick(r, types.Boolean, types.TinyInt, types.SmallInt, types.Int, types.Int, types.BigInt, types.BigInt,
		types.Decimal(38, 2), types.Float, types.Double, types.String, types.String, types.String, types.Void)
}

// Types returns n types.
func (r Random) Types(n int, orderable bool) []*types.Type {
	ts := make([]*types.Type, n)
	for i := range ts {
		ts[i] = r.Type(orderable)
	}
	return ts
}

// Domain returns a way to draw values of a type. Domains differ in how many values they have, how far apart those lie,
// and whether NULL and the extremes are among them.
func (r Random) Domain(t *types.Type) func() any {
	value, hasNulls := r.presentValues(t), r.OneIn(2)
	return func() any {
		if hasNulls && r.OneIn(6) {
			return nil
		}
		return value()
	}
}

// Domains returns a domain for each type.
func (r Random) Domains(ts []*types.Type) []func() any {
	domains := make([]func() any, len(ts))
	for i, t := range ts {
		domains[i] = r.Domain(t)
	}
	return domains
}

// Rows draws n rows.
func Rows(domains []func() any, n int) []Row {
	rows := make([]Row, n)
	for i := range rows {
		for _, domain := range domains {
			rows[i] = append(rows[i], domain())
		}
	}
	return rows
}

func (r Random) presentValues(t *types.Type) func() any {
	if t.IsNested() {
		return r.nestedValues(t)
	}

	count, step := Pick[int64](r, 1, 3, 10, 100, 100_000), Pick[int64](r, 1, 1, 7, 1<<20+1, 1<<45+1)
	hasExtremes, stem := r.OneIn(4), strings.Repeat("ab", Pick(r, 0, 0, 3, 30))

	return func() any {
		x := (r.Int64N(count) - count/3) * step
		if hasExtremes && r.OneIn(5) {
			return r.extreme(t)
		}

		switch vector.KindOf(t) {
		case vector.Bool:
			return x&1 == 0
		case vector.Int8:
			if t.ID == types.VoidID {
				return nil
			}
			return int8(x)
		case vector.Int16:
			return int16(x)
		case vector.Int32:
			return int32(x)
		case vector.Float32:
			return float32(x) / 4
		case vector.Float64:
			return float64(x) / 4
		case vector.String:
			return spell(x, stem)
		case vector.Int128:
			return decimal.From64(x)
		default:
			return x
		}
	}
}

// spell returns a string that follows from x. Many such strings start alike, or differ only in zeros at the end.
func spell(x int64, stem string) string {
	r := Random{rand.New(rand.NewPCG(uint64(x), 0))}
	text := stem
	for range r.IntN(7) {
		text += Pick(r, "\x00", "a", "b", "é", stem)
	}
	return text
}

func (r Random) extreme(t *types.Type) any {
	float := Pick(r, math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 0)

	switch t.ID {
	case types.IntID:
		return Pick[int32](r, math.MinInt32, math.MaxInt32)
	case types.BigIntID:
		return Pick[int64](r, math.MinInt64, math.MaxInt64)
	case types.DecimalID:
		return decimal.Int128{Lo: Pick[uint64](r, 0, 1, 1<<63), Hi: Pick[int64](r, -2, -1, 0, 1)}
	case types.FloatID:
		return float32(float)
	case types.DoubleID:
		return float
	case types.StringID:
		return ""
	default:
		return nil
	}
}

func (r Random) nestedValues(t *types.Type) func() any {
	children := r.Domains(t.Children())

	return func() any {
		length := 1
		if t.ID != types.StructID {
			length = r.IntN(3)
		}

		values := []any{}
		for i, row := range Rows(children, length) {
			if t.ID == types.MapID {
				row[0] = int32(i)
			}
			values = append(values, row...)
		}
		return values
	}
}
