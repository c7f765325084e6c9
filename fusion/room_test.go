package fusion_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/errs"
	"fuseline/tests/sql"
)

// rooms are the bytes that a call makes at a time: one row's, a few rows', and more than any tile here needs.
var rooms = []string{"1", "300", "8000000"}

func TestRowsThatWaitForRoomGetTheSameAnswers(t *testing.T) {
	const rows = "(SELECT id, repeat('ab', int(id % 9)) AS s, sequence(0, id % 7) AS a FROM range(150))"

	for _, query := range []string{
		"SELECT (id + 1) * 2 + length(s || s) + (id + 3) * 4 + size(concat(a, a)) + (id - 5) FROM %s",
		"SELECT rand(1), s || s, randstr(9, 2), upper(s), rand(3), monotonically_increasing_id() FROM %s",
		"SELECT CASE WHEN id %% 3 = 0 THEN a WHEN length(s || 'x') > 7 THEN concat(a, a) END FROM %s",
		"SELECT id > 3 AND length(s || s) > 8 OR size(concat(a, a)) = 4 FROM %s WHERE length(s || 'x') != 5",
		"SELECT transform(a, x -> transform(a, y -> repeat(s, int(x + y)))), filter(a, x -> s || x > 'abab3') FROM %s",
		"SELECT transform(a, x -> s || rand(7)), aggregate(a, s, (t, x) -> t || x, t -> upper(t)) FROM %s",
		"SELECT exists(a, x -> s || x LIKE '%%b2'), array_sort(a, (x, y) -> length(s || y) - length(s || 9 * x)) FROM %s",
		"SELECT try_to_binary(string(int(s || id)), 'utf-8'), CAST(a AS array<string>), map(s || id, a) FROM %s",
		"SELECT l.id, r.id FROM %[1]s l JOIN %[1]s r ON l.id %% 20 = r.id %% 20 AND l.s || r.s > 'ababab' ORDER BY 1, 2",
		"SELECT aggregate(a, 0D, (p, x) -> p + rand(1)), exists(a, x -> rand(2) < 0.3), s || s FROM %s",
		"SELECT greatest(a, reverse(a)), shuffle(a, 1), CAST(struct(a, id) AS struct<a: string, b: string>) FROM %s",
		"SELECT sum(if(id %% 4 = 2, 9223372036854775807, 1)) FROM %s GROUP BY id %% 4 HAVING repeat(string(min(id)), 5) NOT LIKE '2%%'",
		"SELECT max(t), count(*) FROM (SELECT s || s AS t FROM %[1]s WHERE id > 9 UNION ALL SELECT hex(s) FROM %[1]s)",
	} {
		query = fmt.Sprintf(query, rows)
		want := lines(t, connect(t), query)
		for _, room := range rooms[:2] {
			assert.Equal(t, want, lines(t, connect(t, "internal.tile_bytes", room), query), "%s bytes: %s", room, query)
		}
	}
}

func TestADetourSeesEachRowOnceThoughSomeWaitForRoom(t *testing.T) {
	var want []int64
	for id := range int64(100) {
		want = append(want, id)
	}

	for _, call := range []string{
		"repeat('a', int(f(id)))",
		"f(length(repeat('a', int(id))))",
		"transform(array(id), x -> repeat('a', int(f(x))))",
		"aggregate(array(id), '', (s, x) -> repeat('a', int(f(x))), s -> s || s)",
	} {
		for _, room := range rooms {
			c := connect(t, "internal.tile_bytes", room)
			f := newSpy(c, false)
			lines(t, c, "SELECT hex(string(id)), "+call+", id || 'x' FROM range(100)")
			assert.True(t, slices.Equal(want, f.seen), "%s bytes: %s saw %v", room, call, f.seen)
		}
	}
}

func TestRowsThatWaitForRoomComeBeforeALaterError(t *testing.T) {
	for _, items := range []string{"1 div (id - 70), repeat('a', int(id))", "repeat('a', int(id)), 1 div (id - 70)"} {
		for _, room := range rooms {
			answer, err := sql.Ask(connect(t, "internal.tile_bytes", room), "SELECT "+items+" FROM range(100)")
			require.True(t, errs.DivideByZero.Matches(err), "%v", err)
			assert.Len(t, answer.Rows, 70, "%s bytes: %s", room, items)
		}
	}
}

func TestALaterRowThatPassesALimitLetsEarlierHugeOnesThrough(t *testing.T) {
	answer, err := sql.Ask(connect(t), `SELECT octet_length(space(if(id < 9, 17000000 + int(id), 300000000)))
		FROM range(0, 2000000, 1, 2) WHERE id < 9 OR id = 1000000`)
	require.True(t, errs.LimitExceeded.Matches(err), "%v", err)
	assert.Len(t, answer.Rows, 9)
}

func TestWorkersTakeTurnsAtHugeValuesAndStillReachTheHost(t *testing.T) {
	c := connect(t)
	newSpy(c, true)
	got := lines(t, c, "SELECT sum(f(octet_length(space(20000000 + int(id % 2))))) FROM range(2000000) WHERE id % 100001 = 0")
	assert.Equal(t, []string{"400000010"}, got)
}
