package block_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"fuseline/engine/block"
	"fuseline/engine/operator/operatortest"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

func decode(decoder *block.Decoder, data []byte, width, limit int) (rows []operatortest.Row, err error) {
	if err := decoder.Open(data); err != nil {
		return nil, err
	}

	for n := decoder.Next(limit); n > 0; n = decoder.Next(limit) {
		tile := &vector.Tile{Columns: make([]*vector.Vector, width)}
		tile.Fill(n)
		for i := range tile.Columns {
			if tile.Columns[i], err = decoder.Column(i); err != nil {
				return nil, err
			}
		}
		rows = append(rows, operatortest.RowsOf(tile)...)
	}
	return rows, nil
}

func TestRowsComeBack(t *testing.T) {
	var encoder block.Encoder

	rapid.Check(t, func(t *rapid.T) {
		r := operatortest.NewRandom(t)
		columns := r.Types(r.IntN(6), false)
		rows := operatortest.Rows(r.Domains(columns), r.IntN(400))

		var got []operatortest.Row
		decoder := block.NewDecoder(columns)
		for _, tile := range r.Tiles(columns, rows) {
			data, err := encoder.Append([]byte("ahead"), tile)
			require.NoError(t, err)

			some, err := decode(decoder, data[len("ahead"):], len(columns), operatortest.Pick(r, 3, vector.TileRows))
			require.NoError(t, err)
			got = append(got, some...)
		}
		require.Equal(t, operatortest.Texts(rows), operatortest.Texts(got))
	})
}

func TestCloseIntegersTakeAByteEach(t *testing.T) {
	values := make([]any, 1000)
	for i := range values {
		values[i] = int64(1e15) + int64(i%200)
	}
	tile := &vector.Tile{Columns: []*vector.Vector{vector.Of(types.BigInt, values...)}}
	tile.Fill(len(values))

	data, err := new(block.Encoder).Append(nil, tile)
	require.NoError(t, err)
	require.Less(t, len(data), 1050)
}

func FuzzDecoder(f *testing.F) {
	pair := types.Struct(types.Field{Name: "a", Type: types.Decimal(38, 2)}, types.Field{Name: "b", Type: types.Boolean})
	schemas := [][]*types.Type{
		{types.Int, types.String, types.Double, types.Array(pair), types.Map(types.Int, types.String)},
		{types.String},
		{types.Decimal(38, 2), types.SmallInt},
		{types.Boolean, types.TinyInt, types.Void},
		{types.Array(types.Array(types.String))},
		{pair, types.Struct()},
	}

	for choice, columns := range schemas {
		for seed := range 6 {
			r := rapid.Custom(operatortest.NewRandom).Example(seed)
			rows := operatortest.Rows(r.Domains(columns), 100/len(columns))
			data, err := new(block.Encoder).Append(nil, r.Tiles(columns, rows)[0])
			require.NoError(f, err)
			f.Add(data, uint8(choice))
		}
	}

	f.Fuzz(func(t *testing.T, data []byte, choice uint8) {
		columns := schemas[int(choice)%len(schemas)]
		if _, err := decode(block.NewDecoder(columns), data[:len(data):len(data)], len(columns), 70); err != nil {
			require.ErrorContains(t, err, "damaged")
		}
	})
}
