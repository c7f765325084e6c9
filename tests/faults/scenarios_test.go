package faults

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/stretchr/testify/require"

	"fuseline/engine/files/text"
	"fuseline/fusion"
	"fuseline/tests/sql"
)

// scenario is a query in SQL or, if it starts with a brace, the nodes of a plan. In it, $data is the folder of the
// samples, $out a path to write to, and $t a table of a few thousand rows in three morsels.
type scenario struct {
	query    string
	spills   bool // it has a memory limit that nothing fits in
	unfused  bool
	tileRows int
}

const (
	outputName = "written"

	rowsOfT = "(SELECT id, id % 700 AS k, concat('a text that is not short ', id % 900) AS s FROM range(0, 2400, 1, 3))"
)

// holders are the queries whose operators hold rows. Each is tried in memory and on disk.
var holders = map[string]string{
	"aggregate":    "SELECT sum(n), max(m) FROM (SELECT count(*) AS n, max(s) AS m FROM $t GROUP BY k % 5, s LIKE '%1')",
	"many groups":  "SELECT count(*), sum(n * k) FROM (SELECT k, s, sum(id) AS n FROM $t WHERE k < 9 GROUP BY k, s)",
	"distinct":     "SELECT count(DISTINCT s), sum(DISTINCT k) FROM $t WHERE k < 5",
	"collections":  "SELECT size(collect_list(s)), size(collect_set(k)), median(id), mode(k) FROM $t GROUP BY k % 2",
	"rollup":       "SELECT k % 2, id % 3, count(*) FROM $t GROUP BY ROLLUP (k % 2, id % 3)",
	"sort":         "SELECT id, array(k) FROM (SELECT * FROM $t ORDER BY s, array(k), id) LIMIT 3 OFFSET 2000",
	"whole sort":   "SELECT id FROM $t ORDER BY s DESC, k, id",
	"top":          "SELECT id, s FROM $t ORDER BY s DESC, id LIMIT 5",
	"inner join":   "SELECT count(*), max(b.s) FROM $t a JOIN $t b ON a.k = b.k WHERE b.k < 6",
	"unique join":  "SELECT sum(b.k) FROM $t a JOIN $t b ON a.id = 2399 - b.id WHERE b.k < 3",
	"full join":    "SELECT count(a.s), count(b.s) FROM $t a FULL JOIN $t b ON a.s = b.s AND a.k % 4 = 0 AND a.id < b.id",
	"heavy key":    "SELECT count(b.id) FROM range(9000) a LEFT JOIN (SELECT id, id DIV 7000 AS k FROM range(7001)) b ON a.id = b.k",
	"semi join":    "SELECT count(*) FROM $t WHERE id IN (SELECT id * 1000003 FROM range(4))",
	"null-aware":   "SELECT count(*) FROM $t WHERE k % 4 NOT IN (SELECT nullif(id, 9) FROM range(2))",
	"no keys":      "SELECT count(*) FROM $t a JOIN range(20) b ON a.k < b.id",
	"subquery":     "SELECT max((SELECT max(s) FROM $t b WHERE b.k % 3 = a.id)), (SELECT min(s) FROM $t) FROM range(4) a",
	"shared rows":  "WITH w AS (SELECT s, rand(1) AS x FROM $t) SELECT (SELECT max(s) FROM w), (SELECT sum(1) FROM w WHERE x < 2)",
	"spooled":      "SELECT count(*) FROM stream WHERE x < (SELECT avg(x) FROM stream)",
	"recursion":    "WITH RECURSIVE r(n) AS (SELECT 1L UNION ALL SELECT id + 1 FROM r JOIN range(3) ON id = n) SELECT n FROM r",
	"fused joins":  unionOfJoins,
	"host in join": "SELECT count(*) FROM source JOIN range(4) ON x % 4 = id AND f(x + id) % 3 = 0",
	"window": `SELECT sum(r), max(l), sum(w), sum(m) FROM (SELECT rank() OVER o AS r, lag(s, 9) OVER o AS l,
		sum(k) OVER (ORDER BY id ROWS BETWEEN 5 PRECEDING AND 5 FOLLOWING) AS w,
		size(collect_set(k) OVER (ORDER BY id RANGE 2 PRECEDING)) AS m FROM $t WINDOW o AS (PARTITION BY k % 2 ORDER BY id))`,
	"sorted write": "INSERT OVERWRITE DIRECTORY '$out' USING parquet SELECT * FROM $t ORDER BY s, id",
}

const (
	unionOfJoins = `SELECT a.id FROM $t a JOIN range(3) b ON a.k = b.id
		UNION ALL SELECT b.id FROM range(3) a FULL JOIN range(2, 5) b ON a.id = b.id`

	unionOfInputs = `SELECT x FROM source WHERE x % 400 = 0 UNION ALL SELECT f(x) FROM source WHERE x % 400 = 1
		UNION ALL SELECT x FROM stream WHERE x < 3 UNION ALL SELECT id FROM parquet.` + "`$data/parquet`" + ` WHERE k = 1`
)

func scenarios() map[string]scenario {
	all := map[string]scenario{
		"nested values":       {query: "SELECT array(s, NULL), map(k, struct(s, id > 3)) FROM $t WHERE k = 1"},
		"explode":             {query: "SELECT sum(f(e)) FROM source LATERAL VIEW explode(sequence(x, x + 2)) AS e"},
		"limit":               {query: "SELECT f_in_order(x) FROM stream LIMIT 3 OFFSET 700"},
		"detours":             {query: "SELECT max(f(k)), sum(transform(array(id), x -> f(x))[0]) FROM $t WHERE f(id) > 9"},
		"tried":               {query: "SELECT try_divide(f(x) + 1, x % 2) FROM source WHERE x < 4"},
		"fused union":         {query: unionOfInputs},
		"unfused union":       {query: unionOfInputs, unfused: true},
		"unfused joins":       {query: unionOfJoins, unfused: true},
		"unfused joins spill": {query: unionOfJoins, unfused: true, spills: true},
		"merging runs":        {query: holders["whole sort"], spills: true, tileRows: 200},
		"cutting again": {
			query:  "SELECT count(b.id) FROM range(30000) a LEFT JOIN range(21000) b ON a.id = b.id DIV 7000 WHERE a.id * 2 < 9",
			spills: true,
		},
		"permissive": {query: "SELECT count(id), count(a) FROM json.`$data/json`"},
		"broadcast": {query: `{"op": "sql", "text": "SELECT id FROM range(2000)"},
			{"op": "input", "name": "in", "lasting": true, "schema": [{"name": "x", "type": "bigint"}]},
			{"op": "column", "index": 0}, {"op": "join", "left": 0, "right": 1, "keys": [{"left": 2, "right": 2}]},
			{"op": "planned", "input": 3}`},
		"exchange": {query: `{"op": "sql", "text": "SELECT * FROM $t"}, {"op": "sql_expr", "text": "int(k % 3)"},
			{"op": "exchange", "input": 0, "partitions": 3, "target": 1}`},
	}

	for name, query := range holders {
		all[name], all[name+" spills"] = scenario{query: query}, scenario{query: query, spills: true}
	}

	for place, prefix := range map[string]string{"local": "", "host": scheme} {
		for _, sample := range []string{"parquet", "csv", "compressed", "json", "many", "arrow"} {
			query := fmt.Sprintf("SELECT count(*), max(struct(*)) FROM '%s$data/%s'", prefix, sample)
			all[place+" "+sample] = scenario{query: query}
		}
		all[place+" pruned"] = scenario{query: "SELECT max(a) FROM '" + prefix + "$data/parquet' WHERE s LIKE '%17' AND k = 17"}

		for _, format := range []string{"parquet", "csv", "json"} {
			all[place+" write "+format] = scenario{query: fmt.Sprintf(
				"INSERT OVERWRITE DIRECTORY '%s$out' USING %s PARTITIONED BY (p) SELECT x, x %% 2 AS p FROM source", prefix, format)}
		}
	}
	return all
}

// writeSamples returns a folder with a table in each format. Text is read in small blocks, so that it has several.
func writeSamples(t *testing.T, in *injector) string {
	usual := text.BlockSize
	text.BlockSize = 16 << 10
	t.Cleanup(func() { text.BlockSize = usual })

	c, err := fusion.Connect(nil)
	require.NoError(t, err)

	folder := t.TempDir()
	for name, how := range map[string]string{
		"parquet":    "parquet PARTITIONED BY (p) SELECT *, array(k, id) AS a, id % 2 AS p FROM $t",
		"csv":        "csv OPTIONS (header true) SELECT * FROM $t WHERE k < 400",
		"compressed": "csv OPTIONS (header true, compression 'gzip') SELECT * FROM $t WHERE k < 400",
		"json":       "json SELECT *, array(k) AS a FROM $t WHERE k < 200",
		"many":       "json PARTITIONED BY (k) SELECT id, k FROM $t WHERE k < 17",
	} {
		_, err := sql.Ask(c, "INSERT OVERWRITE DIRECTORY '"+folder+"/"+name+"' USING "+strings.Replace(how, "$t", rowsOfT, 1))
		require.NoError(t, err)
	}

	require.NoError(t, os.Mkdir(folder+"/arrow", 0o700))
	file, err := os.Create(folder + "/arrow/numbers.arrow")
	require.NoError(t, err)
	writer, err := ipc.NewFileWriter(file, ipc.WithSchema(numbersSchema), ipc.WithZstd())
	require.NoError(t, err)

	stream := in.openNumbers(3, 300)
	defer stream.Close()
	for batch, _ := stream.Next(); batch != nil; batch, _ = stream.Next() {
		require.NoError(t, writer.Write(batch))
		batch.Release()
	}
	require.NoError(t, writer.Close())
	require.NoError(t, file.Close())
	return folder
}
