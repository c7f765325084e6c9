package sparkhash

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"fuseline/engine/decimal"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

func TestRandomGivesSparksNumbers(t *testing.T) {
	assert.Equal(t, 0.7604953758285915, NewRandom(0).Float64())
	assert.Equal(t, 0.7332337014740989, NewRandom(-5).Float64())
	assert.Equal(t, 1.6034991609278433, NewRandom(0).Normal())
}

func TestAHashDependsOnTheValueAndNotOnItsForm(t *testing.T) {
	wide, value := types.Decimal(30, 2), decimal.From64(-129)
	dict, coded := vector.Of(wide, decimal.From64(1), value), vector.New(wide)
	coded.ResetCoded(dict, 1)[0] = 1

	hashOf := func(column *vector.Vector) int32 {
		hashes := []int32{Seed}
		Murmur3(hashes, column, vector.Bits{1})
		return hashes[0]
	}
	want := hashOf(vector.Of(types.Binary, "\xff\x7f"))
	for _, column := range []*vector.Vector{vector.Of(wide, value), vector.NewConst(wide, value), coded} {
		assert.Equal(t, want, hashOf(column))
	}
}
