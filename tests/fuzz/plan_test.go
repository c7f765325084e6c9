package fuzz

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"fuseline/engine/planjson"
	"fuseline/engine/sql"
)

// rowsAndColumns are the nodes 0 to 6 of each host plan.
const rowsAndColumns = `
{"op":"sql","text":"SELECT id, nullif(int(id % 5), 3) k, string(id % 3) s, array(id, 1) a, id / 4BD d FROM range(70)"},
{"op":"column","index":0}, {"op":"column","index":1}, {"op":"column","index":2}, {"op":"column","index":3},
{"op":"literal","type":"int","value":2}, {"op":"name","parts":["d"]},`

// hostPlans have the ops and the fields that SQL does not produce.
var hostPlans = []string{
	`{"op":"call","name":"+","args":[2,5],"type":"int","mode":"legacy","zone":"UTC"},
	 {"op":"project","input":0,"items":[{"expr":7,"name":"x","type":"int"},{"expr":3,"name":"y"}]}`,
	`{"op":"call","name":"cast","args":[3],"type":"date","mode":"try"},{"op":"call","name":"isnull","args":[7]},
	 {"op":"filter","input":0,"condition":8},{"op":"limit","input":9,"count":5,"offset":5}`,
	`{"op":"generate","input":0,"collection":4,"outer":true,"position":"p","elements":[{"name":"e","type":"bigint"}]}`,
	`{"op":"expand","input":0,"projections":[[2,3],[5,3]],"columns":[{"name":"x","type":"int"},{"name":"y"}]}`,
	`{"op":"call","name":">","args":[2,5]},{"op":"aggregate","input":0,"keys":[{"expr":3,"name":"k"}],"measures":[
	 {"function":"sum","args":[1],"name":"s","type":"bigint","mode":"try","distinct":true,"filter":7},
	 {"function":"first","args":[4],"name":"f","ignore_nulls":true}]}`,
	`{"op":"window","input":0,"partition_by":[3],"order_by":[{"expr":2,"descending":true,"nulls_first":false}],"measures":[
	 {"function":"max","args":[1],"name":"m","frame":{"rows":true,"start":{"kind":"preceding","at":5},"end":{"kind":"current_row"}}},
	 {"function":"avg","args":[6],"name":"n","frame":{"start":{"kind":"unbounded_preceding"},"end":{"kind":"following","at":5}}}]}`,
	`{"op":"join","kind":"existence","left":0,"right":0,"keys":[{"left":2,"right":2}],"mark":"m","null_aware":true}`,
	`{"op":"call","name":"<","args":[1,2]},
	 {"op":"join","kind":"full","left":0,"right":0,"keys":[{"left":3,"right":3,"null_safe":true}],"condition":7,"build_left":true}`,
	`{"op":"join","kind":"single","left":0,"right":0,"keys":[{"left":1,"right":1}]},{"op":"sort","input":7,"keys":[{"expr":4}]}`,
	`{"op":"join","kind":"anti","left":0,"right":0,"keys":[{"left":2,"right":2}],"null_aware":true}`,
	`{"op":"exchange","input":0,"partitions":5,"target":2}`,
	`{"op":"exchange","input":0,"partitions":2,"keys":[{"expr":2}],"bounds":[[5]]}`,
	`{"op":"range","start":"-3","end":"9","step":"2","slices":4},
	 {"op":"set_op","kind":"union","all":true,"branches":[7,7],"aligned":true,"label":"u"}`,
	`{"op":"drop","input":0,"names":["s"],"columns":[6]},
	 {"op":"set_op","kind":"union","all":true,"branches":[0,7],"by_name":true,"allow_missing":true}`,
	`{"op":"with_columns","input":0,"items":[{"expr":6,"name":"k"}]},{"op":"rename","input":7,"renames":[{"from":"s","to":"t"}]},
	 {"op":"deduplicate","input":8,"names":["t"]}`,
	`{"op":"melt","input":0,"ids":[3],"values":[6],"name_column":"n","value_column":"v"}`,
	`{"op":"fill_nulls","input":0,"fills":[{"column":6,"value":5}],"cast":true},
	 {"op":"drop_nulls","input":7,"columns":[6],"at_least":5},{"op":"replace","input":8,"columns":[6],"from":[5],"to":[5]}`,
	`{"op":"summary","input":0,"statistics":["count","mean","75%"]}`,
	`{"op":"sample","input":0,"lower":0,"upper":1.5,"seed":5,"with_replacement":true},
	 {"op":"arrange","input":7,"distribute_by":[6],"sort_by":[{"expr":6}]}`,
	`{"op":"literal","type":"struct<m:map<string,decimal(3,1)>,b:binary>","value":[[["a","1.5"]],"ff"]},
	 {"op":"with_field","base":7,"path":["b"],"value":1},{"op":"star","pattern":"[ks]","of":0},
	 {"op":"sql_expr","text":"sum(id)"},{"op":"windowed","function":10,"over":{"partition_by":[3]}},
	 {"op":"select","input":0,"items":[8,9,11]}`,
	`{"op":"input","name":"t","blocks":true,"lasting":true,"schema":[{"name":"a","type":"array<int>"}]},
	 {"op":"param","name":"p","type":"date"},
	 {"op":"detour","name":"f","args":[1,8],"params":[null,"date"],"returns":"int","deterministic":true,"every_row":true},
	 {"op":"project","input":7,"items":[{"expr":9,"name":"x"}]}`,
}

// FuzzPlan decodes, prepares and runs a plan. The dice choose changes that leave it JSON.
func FuzzPlan(f *testing.F) {
	plans := samplePlans(f)
	known := fieldValues{}
	for _, text := range plans {
		f.Add(text, []byte(nil))

		var document any
		require.NoError(f, json.Unmarshal([]byte(text), &document), text)
		known.collect(document)
	}

	f.Fuzz(func(t *testing.T, text string, dice []byte) {
		eachVariant(t, text, dice, known.rewrite, func(text string) {
			query, err := connect(t).PreparePlan([]byte(text), nil)
			requireSound(t, text, query, err)
		})
	})
}

// samplePlans returns the host plans, both to be optimized and to be run as written, and some plans of SQL.
func samplePlans(t testing.TB) (plans []string) {
	for _, nodes := range hostPlans {
		start := `{"version":1,"nodes":[` + rowsAndColumns + nodes
		var document struct{ Nodes []any }
		require.NoError(t, json.Unmarshal([]byte(start+"]}"), &document), nodes)
		_, err := connect(t).PreparePlan([]byte(start+"]}"), nil)
		require.NoError(t, err, nodes)

		planned, err := json.Marshal(map[string]any{"op": "planned", "input": len(document.Nodes) - 1})
		require.NoError(t, err)
		plans = append(plans, start+"]}", start+","+string(planned)+"]}")
	}

	for i, script := range sampleScripts(t) {
		if root, err := sql.Parse(script); err == nil && i%8 == 0 && len(script) < 250 {
			text, err := planjson.Encode(root)
			require.NoError(t, err)
			plans = append(plans, string(text))
		}
	}
	return plans
}

// eachObject visits the objects of a JSON value at any depth, in an order that is always the same.
func eachObject(value any, visit func(object map[string]any, keys []string)) {
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			eachObject(element, visit)
		}
	case map[string]any:
		keys := slices.Sorted(maps.Keys(value))
		visit(value, keys)
		for _, key := range keys {
			eachObject(value[key], visit)
		}
	}
}

// fieldValues has the values that the samples give each field, by its op and its name.
type fieldValues map[string][]json.RawMessage

func fieldOf(object map[string]any, key string) string {
	op, _ := object["op"].(string)
	return op + "." + key
}

func (known fieldValues) collect(document any) {
	eachObject(document, func(object map[string]any, keys []string) {
		for _, key := range keys {
			text, _ := json.Marshal(object[key]) // it came from JSON
			known[fieldOf(object, key)] = append(known[fieldOf(object, key)], text)
		}
	})
}

var planWords = map[string][]string{
	"kind": strings.Fields(`inner left right full single semi anti existence union intersect except scalar exists in
		unbounded_preceding preceding current_row following unbounded_following`),
	"type":     strings.Fields("void boolean tinyint int bigint double decimal(38,38) string binary date timestamp array<int> struct<>"),
	"function": strings.Fields("count sum avg min last collect_set percentile median listagg max_by corr rank lag nth_value ntile"),
	"mode":     strings.Fields("session ansi legacy try"),
}

// rewrite changes a few fields of a plan.
func (known fieldValues) rewrite(r *rand.Rand, text string) string {
	var document map[string]any
	if json.Unmarshal([]byte(text), &document) != nil {
		return text
	}

	var changes []func()
	eachObject(document["nodes"], func(object map[string]any, keys []string) {
		for _, key := range keys {
			if key != "op" {
				changes = append(changes, func() { object[key] = known.changed(r, object, key) })
			}
		}
	})
	for i := r.IntN(3); i >= 0 && len(changes) > 0; i-- {
		pick(r, changes)()
	}

	rewritten, _ := json.Marshal(document) // it came from JSON
	return string(rewritten)
}

func (known fieldValues) changed(r *rand.Rand, object map[string]any, key string) any {
	others := known[fieldOf(object, key)]
	switch {
	case r.IntN(8) == 0:
		return nil
	case planWords[key] != nil && r.IntN(3) > 0:
		return pick(r, planWords[key])
	case others != nil && r.IntN(3) == 0:
		return pick(r, others)
	default:
		return nudged(r, object[key])
	}
}

func nudged(r *rand.Rand, value any) any {
	switch value := value.(type) {
	case bool:
		return !value
	case float64:
		return pick(r, []float64{value - 1, value + 1, float64(r.IntN(8)), float64(r.IntN(8)), 1<<31 - 1})
	case string:
		return pick(r, []string{"", "-1", "9223372036854775807", value + value})
	case []any:
		if len(value) > 0 {
			at := r.IntN(len(value))
			return slices.Concat(value[:at], pick(r, [][]any{{}, {value[at], value[at]}, {nudged(r, value[at])}}), value[at+1:])
		}
	}
	return value
}
