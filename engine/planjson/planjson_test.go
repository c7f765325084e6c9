package planjson

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/sql"
	"fuseline/engine/types"
)

func document(entries ...string) []byte {
	return []byte("{\"version\":1,\"nodes\":[\n" + strings.Join(entries, ",\n") + "\n]}\n")
}

func specification(t *testing.T) string {
	text, err := os.ReadFile("../../docs/plan-format.md")
	require.NoError(t, err)
	return string(text)
}

func TestSpecificationExample(t *testing.T) {
	example := regexp.MustCompile("(?s)This is `(.*?)`:\n\n```json\n(.*?)```").FindStringSubmatch(specification(t))

	parsed, err := sql.Parse(example[1])
	require.NoError(t, err)
	want := parsed.(*plan.Select)
	want.Input.(*plan.Filter).Input = &plan.Range{End: 5, Step: 1}

	decoded, err := Decode([]byte(example[2]))
	require.NoError(t, err)
	assert.Equal(t, withoutPositions(want), withoutPositions(decoded))
}

func TestSpecificationListsEveryField(t *testing.T) {
	text := specification(t)

	for _, s := range append(ops, parts...) {
		var want, listed []string
		for _, f := range s.fields {
			want = append(want, f.name+map[bool]string{true: "?"}[f.optional]+map[bool]string{true: "+"}[f.nonEmpty])
		}

		row := regexp.MustCompile("(?m)^\\| `" + s.name + "` \\| (.*?) \\|").FindStringSubmatch(text)
		require.NotNil(t, row, s.name)
		for _, name := range regexp.MustCompile("`(.*?)`").FindAllStringSubmatch(row[1], -1) {
			listed = append(listed, name[1])
		}
		assert.Equal(t, want, listed, s.name)
	}

	for _, e := range enums {
		for word := range e.constants {
			assert.Contains(t, text, "`"+word+"`")
		}
	}
}

// hostPlan has every op and field that SQL does not produce, in the order and the spelling of the encoder.
var hostPlan = document(
	`{"op":"input","name":"t","schema":[{"name":"a","type":"array<int>"}]}`,
	`{"op":"column","index":0}`,
	`{"op":"generate","input":0,"collection":1,"outer":true,"position":"","elements":[{"name":"e","type":"int"}]}`,
	`{"op":"range","start":"-9223372036854775808","end":"9","step":"2","slices":4}`,
	`{"op":"join","kind":"existence","left":2,"right":3,"keys":[{"left":1,"right":1,"null_safe":true}],"mark":"m",`+
		`"null_aware":true,"build_left":true}`,
	`{"op":"param","name":"p","type":"date"}`,
	`{"op":"detour","name":"f","args":[1,5],"params":[null,"date"],"returns":"int","deterministic":true,"every_row":true}`,
	`{"op":"call","name":"+","args":[6,6],"type":"int","mode":"legacy","zone":"UTC"}`,
	`{"op":"project","input":4,"items":[{"expr":7,"name":"x","type":"int"}]}`,
	`{"op":"expand","input":8,"projections":[[1],[1]],"columns":[{"name":"x"}]}`,
	`{"op":"aggregate","input":9,"keys":[{"expr":1,"name":"k"}],"measures":[{"function":"sum","args":[1],"name":"s",`+
		`"type":"bigint","mode":"try","zone":"UTC","distinct":true,"ignore_nulls":true,"filter":1}]}`,
	`{"op":"window","input":10,"partition_by":[1],"order_by":[{"expr":1,"nulls_first":false}],"measures":[{"function":`+
		`"rank","name":"r","frame":{"rows":true,"start":{"kind":"preceding","at":1},"end":{"kind":"current_row"}}}]}`,
	`{"op":"name","parts":["k"],"of":10}`,
	`{"op":"with_columns","input":11,"items":[{"expr":12,"name":"y"}]}`,
	`{"op":"drop","input":13,"names":["r"],"columns":[12]}`,
	`{"op":"rename","input":14,"renames":[{"from":"s","to":"t"}]}`,
	`{"op":"deduplicate","input":15,"names":["t"]}`,
	`{"op":"set_op","kind":"union","all":true,"branches":[16,16],"by_name":true,"allow_missing":true,"aligned":true}`,
)

func TestHostPlan(t *testing.T) {
	root, err := Decode(hostPlan)
	require.NoError(t, err)

	union := root.(*plan.SetOp)
	assert.Same(t, union.Branches[0], union.Branches[1])

	encoded, err := Encode(root)
	require.NoError(t, err)
	assert.Equal(t, string(hostPlan), string(encoded))
}

func TestValues(t *testing.T) {
	for _, c := range []struct {
		typ, json string
		want      any
	}{
		{"void", `null`, nil},
		{"boolean", `false`, false},
		{"tinyint", `-128`, int8(-128)},
		{"smallint", `0`, int16(0)},
		{"date", `-1`, int32(-1)},
		{"bigint", `"9223372036854775807"`, int64(math.MaxInt64)},
		{"interval day", `"86400000000"`, int64(86400e6)},
		{"float", `0.1`, float32(0.1)},
		{"float", `"NaN"`, float32(math.NaN())},
		{"double", `-0`, math.Copysign(0, -1)},
		{"double", `"-Infinity"`, math.Inf(-1)},
		{"decimal(2,2)", `"-0.05"`, decimal.From64(-5)},
		{"decimal(38,0)", `"1` + strings.Repeat("0", 37) + `"`, decimal.Pow10(37)},
		{"string", `"é\u0000"`, "é\x00"},
		{"string", `{"hex":"61ff"}`, "a\xff"},
		{"binary", `"6100"`, "a\x00"},
		{"array<bigint>", `[]`, []any{}},
		{"map<string,array<int>>", `[["a",[1,null]],["b",null]]`, []any{"a", []any{int32(1), nil}, "b", nil}},
		{"struct<`a b`:binary,c:struct<>>", `["ff",[]]`, []any{"\xff", []any{}}},
	} {
		text := document(fmt.Sprintf(`{"op":"literal","type":%q,"value":%s}`, c.typ, c.json), `{"op":"values","rows":[[0]]}`)
		root, err := Decode(text)
		require.NoError(t, err)

		literal := root.(*plan.Values).Rows[0][0]
		assert.True(t, plan.Equal(plan.NewLiteral(c.want, literal.Type()), literal), c.json)

		encoded, err := Encode(root)
		require.NoError(t, err)
		assert.Equal(t, string(text), string(encoded))
	}
}

func TestBadEntries(t *testing.T) {
	for entry, want := range map[string]string{
		`7`:                                           `Node 3 is not an object`,
		`{"op":"frobnicate"}`:                         `unknown op "frobnicate"`,
		`{"op":"filter","input":0}`:                   `Node 3 (filter), field condition: it is missing.`,
		`{"op":"lateral","Input":0}`:                  `field Input: there is no such field, only input`,
		`{"op":"lateral","input":3}`:                  `field input: expected the index of an earlier node, found 3`,
		`{"op":"lateral","input":null}`:               `found null`,
		`{"op":"lateral","input":1}`:                  `node 1 (column) is not a relation`,
		`{"op":"lateral","input":2}`:                  `node 2 (reset) is not a relation`,
		`{"op":"sort","input":0,"keys":[]}`:           `field keys: it must not be empty`,
		`{"op":"sort","input":0,"keys":[{"expr":0}]}`: `field keys[0].expr: node 0 (range) is not an expression`,
		`{"op":"column","index":-1}`:                  `expected a whole number`,
		`{"op":"column","index":0}`:                   `must be a relation or a statement`,
		`{"op":"range","end":"1","step":"0"}`:         `field step: it must not be 0`,
		`{"op":"call","name":"cast","args":[1]}`:      `field type: a cast needs it`,
		`{"op":"call","name":"+","mode":"loose"}`:     `expected one of ansi, legacy, session, try`,
		`{"op":"param","name":"p","type":"text"}`:     `"text" is not a type`,

		`{"op":"literal","type":"tinyint","value":128}`:              `an integer of 8 bits`,
		`{"op":"literal","type":"float","value":1e39}`:               `a number in range`,
		`{"op":"literal","type":"decimal(3,1)","value":"1.25"}`:      `fit decimal(3,1)`,
		`{"op":"literal","type":"decimal(3,1)","value":"100"}`:       `fit decimal(3,1)`,
		`{"op":"literal","type":"struct<a:int>","value":[]}`:         `a list of 1`,
		`{"op":"literal","type":"map<int,int>","value":[[null,1]]}`:  `field value[0]: a key cannot be null`,
		`{"op":"join","kind":"existence","left":0,"right":0}`:        `field mark:`,
		`{"op":"set_op","kind":"union","branches":[0]}`:              `at least two`,
		`{"op":"select","input":0,"items":[],"grouping_sets":[[0]]}`: `0 is no index into group_by`,

		`{"op":"detour","name":"f","returns":"int"},{"op":"detour","name":"f","returns":"date"}`: `differently`,
	} {
		_, err := Decode(document(`{"op":"range","end":1}`, `{"op":"column","index":0}`, `{"op":"reset"}`, entry))
		assert.True(t, errs.InvalidPlan.Matches(err), entry)
		assert.ErrorContains(t, err, want)
	}
}

func TestBadDocuments(t *testing.T) {
	for text, want := range map[string]string{
		``:                                  "not valid JSON",
		`{"version":1,"nodes":[]} x`:        "at byte 26",
		"{\"version\":\"\xff\"}":            "not valid UTF-8",
		`[]`:                                "A plan is a JSON object",
		`{"version":2,"graph":[]}`:          "has version 2",
		`{"version":1,"nodes":{}}`:          "which is a list",
		`{"version":1,"nodes":[]}`:          "must be a relation",
		`{"version":1,"nodes":[],"root":0}`: `no field "root"`,
	} {
		_, err := Decode([]byte(text))
		assert.True(t, errs.InvalidPlan.Matches(err), text)
		assert.ErrorContains(t, err, want)
	}

	_, err := Decode(document(`{"op":"sql","text":"SELECT )"}`))
	assert.True(t, errs.Syntax.Matches(err))
}

func TestLimits(t *testing.T) {
	chain := func(length int, link string) error {
		entries := []string{`{"op":"range","end":1}`}
		for i := range length {
			entries = append(entries, fmt.Sprintf(link, i))
		}
		_, err := Decode(document(entries...))
		return err
	}

	assert.NoError(t, chain(MaxDepth-1, `{"op":"aliased","input":%d}`))
	assert.True(t, errs.LimitExceeded.Matches(chain(MaxDepth, `{"op":"aliased","input":%d}`)))
	assert.True(t, errs.LimitExceeded.Matches(chain(100, `{"op":"join","left":%[1]d,"right":%[1]d}`)))

	_, err := Decode(make([]byte, MaxText+1))
	assert.True(t, errs.LimitExceeded.Matches(err))
}

func TestResolvedPlansHaveNoEncoding(t *testing.T) {
	_, err := Encode(&plan.Filter{Input: &plan.Values{}, Condition: plan.NewColumn("a", types.Boolean)})
	assert.ErrorContains(t, err, "plan.Column")
}

func FuzzDecode(f *testing.F) {
	f.Add(hostPlan)
	f.Add(document(`{"op":"literal","type":"map<string,decimal(3,1)>","value":[["a","1.5"]]}`, `{"op":"sql","text":"SET"}`))

	f.Fuzz(func(t *testing.T, text []byte) {
		root, err := Decode(text)
		if err != nil {
			require.False(t, errs.Internal.Matches(errs.From(err)), err)
			return
		}

		encoded, err := Encode(root)
		require.NoError(t, err)
		_, err = Decode(encoded)
		require.NoError(t, err)
	})
}
