package coerce_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/coerce"
	"fuseline/engine/sql"
	"fuseline/engine/types"
)

func typeOf(t *testing.T, text string) *types.Type {
	t.Helper()
	parsed, err := sql.ParseType(text)
	require.NoError(t, err)
	return parsed
}

func spelled(t *types.Type) string {
	if t == nil {
		return ""
	}
	return t.String()
}

// The answers are the types that Spark 4.1 gives a UNION, and nothing where it refuses one.
func TestWider(t *testing.T) {
	for _, test := range []struct{ a, b, ansi, legacy string }{
		{"tinyint", "bigint", "bigint", "bigint"},
		{"int", "float", "double", "float"},
		{"decimal(2,1)", "float", "double", "double"},
		{"int", "decimal(2,1)", "decimal(11,1)", "decimal(11,1)"},
		{"decimal(30,0)", "decimal(38,20)", "decimal(38,8)", "decimal(38,8)"},
		{"int", "string", "bigint", "string"},
		{"decimal(2,1)", "string", "double", "string"},
		{"boolean", "string", "boolean", ""},
		{"binary", "string", "binary", ""},
		{"interval day", "string", "", "string"},
		{"date", "timestamp_ntz", "timestamp_ntz", "timestamp_ntz"},
		{"boolean", "date", "", ""},
		{"map<int,int>", "map<string,int>", "", "map<string,int>"},
		{"struct<a:int>", "struct<a:bigint>", "struct<a:bigint>", "struct<a:bigint>"},
		{"struct<a:int>", "struct<b:bigint>", "", ""},
	} {
		a, b := typeOf(t, test.a), typeOf(t, test.b)
		for _, pair := range [][2]*types.Type{{a, b}, {b, a}} {
			assert.Equal(t, test.ansi, spelled(coerce.Wider(pair[0], pair[1], true)), pair)
			assert.Equal(t, test.legacy, spelled(coerce.Wider(pair[0], pair[1], false)), pair)
		}
	}
}

func TestCommonStartsFromTheStrings(t *testing.T) {
	arrays := []*types.Type{types.Array(types.Int), types.Array(types.Date), types.Array(types.String)}
	assert.Equal(t, "array<string>", spelled(coerce.Common(arrays, false)))
	assert.Nil(t, coerce.Common(arrays, true))
}

func TestWiderKeepingStrings(t *testing.T) {
	assert.Nil(t, coerce.WiderKeepingStrings(types.Array(types.Int), types.Array(types.String), true))
	assert.Equal(t, types.String, coerce.WiderKeepingStrings(types.Void, types.String, true))
}

func TestSameShape(t *testing.T) {
	assert.True(t, coerce.SameShape(typeOf(t, "array<struct<a:int>>"), typeOf(t, "array<struct<b:int>>")))
	assert.False(t, coerce.SameShape(typeOf(t, "struct<a:int>"), typeOf(t, "struct<a:bigint>")))
}
