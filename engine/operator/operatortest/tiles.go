package operatortest

import (
	"slices"

	"fuseline/engine/decimal"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Tiles cuts rows into tiles of random sizes, with dead rows between the live ones and columns in any form and kind.
func (r Random) Tiles(columns []*types.Type, rows []Row) (tiles []*vector.Tile) {
	most := max(Pick(r, 2, 10, 200, 1500), len(rows)/50)

	for rest := rows; len(rest) > 0; {
		n := min(1+r.IntN(most), len(rest))
		tiles, rest = append(tiles, r.tile(columns, rest[:n], rows)), rest[n:]
	}
	return tiles
}

func (r Random) tile(columns []*types.Type, live, all []Row) *vector.Tile {
	rows, gaps := []Row{}, Pick(r, 1, 1, 1, 2, 8)
	var places []int
	for _, row := range live {
		for range r.IntN(gaps) {
			rows = append(rows, Pick(r, all...))
		}
		places, rows = append(places, len(rows)), append(rows, row)
	}

	tile := &vector.Tile{Len: len(rows), Live: vector.Bits{}.None(len(rows))}
	for _, place := range places {
		tile.Live.Set(place)
	}

	for i, t := range columns {
		values := make([]any, len(rows))
		for at, row := range rows {
			values[at] = row[i]
		}
		tile.Columns = append(tile.Columns, r.column(t, values))
	}
	return tile
}

func (r Random) column(t *types.Type, values []any) *vector.Vector {
	present := slices.DeleteFunc(slices.Clone(values), func(value any) bool { return value == nil })

	switch {
	case (len(values) == 1 || len(present) == 0) && r.OneIn(2):
		return vector.NewConst(t, values[0])
	case len(present) == 0:
		return vector.Of(t, values...)
	case r.OneIn(2):
		return r.coded(t, values, present)
	}

	// A NULL row holds some other row's value.
	filled := slices.Clone(values)
	for row, value := range values {
		if value == nil {
			filled[row] = Pick(r, present...)
		}
	}
	return withNulls(r.flat(t, filled), values)
}

func (r Random) coded(t *types.Type, values, present []any) *vector.Vector {
	dict := r.flat(t, present)
	dict.Stamp = vector.NewStamp()

	v, next := vector.New(t), 0
	codes := v.ResetCoded(dict, len(values))
	for row, value := range values {
		if codes[row] = int32(next % len(present)); value != nil {
			next++
		}
	}
	return withNulls(v, values)
}

func (r Random) flat(t *types.Type, values []any) *vector.Vector {
	needsWide := func(value any) bool {
		_, fits := value.(decimal.Int128).Int64()
		return !fits
	}
	if t.ID != types.DecimalID || slices.ContainsFunc(values, needsWide) || r.OneIn(2) {
		return vector.Of(t, values...)
	}

	v := vector.New(t)
	v.ResetAs(vector.Int64, len(values))
	for row, value := range values {
		v.Put(row, value)
	}
	return v
}

func withNulls(v *vector.Vector, values []any) *vector.Vector {
	for row, value := range values {
		if value == nil {
			v.SetNull(row)
		}
	}
	return v
}
