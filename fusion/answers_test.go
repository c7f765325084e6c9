package fusion_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestThePatternOfShowIsARegularExpression(t *testing.T) {
	c := connect(t)
	assert.Equal(t, []string{"abs"}, lines(t, c, "SHOW FUNCTIONS LIKE ' ABS '"))

	for pattern, want := range map[string][]string{
		"a[sc][io][ns]":  {"acos", "asin"},
		"abs|a.s|(|sha?": {"abs", "sha"},
		"bit_*or":        {"bit_or", "bit_xor"},
	} {
		assert.Equal(t, want, lines(t, c, "SHOW FUNCTIONS LIKE '"+pattern+"'"), pattern)
	}
}

func TestModeCountsAllNaNsAsOneValue(t *testing.T) {
	c := connect(t)
	const values = " FROM VALUES (double('NaN')), (-double('NaN')), (sqrt(-1)), (1D), (1D) t(x)"
	assert.Equal(t, []string{"true | true"},
		lines(t, c, "SELECT isnan(mode(x)), isnan(mode(float(x)))"+values))
}

// So many groups are finished at each level of a cascade. The same sets, written out as a union, take the plain way.
func TestManyGroupingSetsOfManyGroups(t *testing.T) {
	c := connect(t)
	const measures = "count(*) n, sum(v) s, avg(v) m, max(id) FILTER (WHERE a > 3) x"

	for _, filter := range []string{"true", "id % 2 = 3"} {
		from := ` FROM (SELECT id, nullif(id % 7, 0) a, nullif(string(id % 11), '0') b, id DIV 2 c, decimal(id % 100) v
			FROM range(500000) WHERE ` + filter + ")"
		digest := func(groups string) []string {
			return lines(t, c, "SELECT count(*), sum(hash(*)) FROM ("+groups+")")
		}

		var branches []string
		for _, keys := range []string{"a, b, c", "a, b, NULL", "a, b, NULL", "NULL, b, NULL", "NULL, NULL, NULL"} {
			branches = append(branches, "SELECT "+keys+", "+measures+from+" GROUP BY 1, 2, 3")
		}
		assert.Equal(t, digest(strings.Join(branches, " UNION ALL ")),
			digest("SELECT a, b, c, "+measures+from+" GROUP BY GROUPING SETS ((a, b, c), (a, b), (a, b), (b), ())"), filter)
	}
}

func TestTheLeastIntegerIsNotTheGroupOfNull(t *testing.T) {
	c := connect(t)
	for kind, least := range map[string]string{
		"tinyint": "-128", "smallint": "-32768", "int": "-2147483648", "bigint": "-9223372036854775808",
	} {
		assert.Equal(t, []string{"NULL | 2", least + " | 2", "0 | 2"},
			lines(t, c, "SELECT k, count(*) FROM (SELECT "+kind+"(array("+least+", NULL, 0)[id % 3]) k, id % 2 * 1e9 other "+
				"FROM range(12) GROUP BY ALL) GROUP BY k ORDER BY k"))
	}
}

// The strings come out of a join's table with a dictionary, and with the integers they make too many numbers for a
// dense map. Joined to other text, they are flat, and go straight to the hash table.
func TestCodedStringsBesideWideIntegersGroupAsFlatOnesDo(t *testing.T) {
	c := connect(t)
	digest := func(name string) []string {
		return lines(t, c, `SELECT count(*), sum(hash(*)) FROM (
			SELECT `+name+`, nullif(id % 5003 * 100, 0), int(id DIV 40000 * 3000), count(*), sum(id) FROM range(200000)
			JOIN (SELECT id k, 'the first name' name FROM range(20) UNION ALL SELECT id, NULL FROM range(20, 30)
				UNION ALL SELECT id, 'another name' FROM range(30, 50))
			ON id % 50 = k GROUP BY 1, 2, 3)`)
	}
	assert.Equal(t, digest("concat(name, substr(string(id), 1, 0))"), digest("name"))
}
