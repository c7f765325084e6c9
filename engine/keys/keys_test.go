package keys_test

import (
	"bytes"
	"cmp"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"fuseline/engine/keys"
	"fuseline/engine/operator/operatortest"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// place is a live row of some tile, with its hash.
type place struct {
	columns []*vector.Vector
	row     int
	hash    uint64
}

func randomPlaces(r operatortest.Random, columns []*types.Type) (places []place) {
	var hasher keys.Hasher
	for _, tile := range r.Tiles(columns, operatortest.Rows(r.Domains(columns), 40)) {
		hashes := hasher.Hash(tile.Columns, tile.Len, tile.Live)
		for row := range tile.Live.Rows() {
			places = append(places, place{tile.Columns, row, hashes[row]})
		}
	}
	return places
}

func TestHashesAndEncodingsAreEqualExactlyForEqualKeys(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := operatortest.NewRandom(t)
		places := randomPlaces(r, r.Types(1+r.IntN(3), false))

		for _, a := range places {
			for _, b := range places {
				equal := true
				var aBytes, bBytes []byte
				for c := range a.columns {
					equal = equal && vector.Compare(a.columns[c], a.row, b.columns[c], b.row) == 0
					aBytes, bBytes = keys.Encode(aBytes, a.columns[c], a.row), keys.Encode(bBytes, b.columns[c], b.row)
				}
				if equal != (a.hash == b.hash) || equal != bytes.Equal(aBytes, bBytes) {
					t.Fatalf("equal is %v for %x (hash %x) and %x (hash %x)", equal, aBytes, a.hash, bBytes, b.hash)
				}
			}
		}
	})
}

func TestEncodingsDecodeAndKeepTheirOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := operatortest.NewRandom(t)
		column := r.Type(false)
		places := randomPlaces(r, []*types.Type{column})

		decoded := vector.New(column)
		for i, a := range places {
			encoded := keys.EncodeExact(nil, a.columns[0], a.row)
			require.Empty(t, keys.Decode(decoded, decoded.Grow(1), encoded))
			require.Equal(t,
				operatortest.Texts([]operatortest.Row{{a.columns[0].Get(a.row)}}),
				operatortest.Texts([]operatortest.Row{{decoded.Get(i)}}))

			b := operatortest.Pick(r, places...)
			order := keys.CompareEncoded(column, encoded, keys.EncodeExact(nil, b.columns[0], b.row))
			require.Equal(t, vector.Compare(a.columns[0], a.row, b.columns[0], b.row), cmp.Compare(order, 0))
		}
	})
}

func TestZerosAndNaNsAreOneKeyEach(t *testing.T) {
	assert.Equal(t, keys.FloatBits(0), keys.FloatBits(math.Copysign(0, -1)))
	assert.Equal(t, keys.FloatBits(math.NaN()), keys.FloatBits(math.Float64frombits(0xfff8_0000_0000_0bad)))
}

func TestTheOrderOfAMapDoesNotMatter(t *testing.T) {
	maps := vector.Of(types.Map(types.String, types.Int),
		[]any{"a", int32(1), "b", int32(2)}, []any{"b", int32(2), "a", int32(1)}, []any{"b", int32(1), "a", int32(2)})

	assert.True(t, keys.Equal(maps, 0, maps, 1))
	assert.False(t, keys.Equal(maps, 0, maps, 2))
}
