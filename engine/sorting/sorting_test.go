package sorting

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"fuseline/engine/operator/operatortest"
	"fuseline/engine/plan"
	"fuseline/engine/store"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// naiveOrder returns the numbers of the rows in a stable order. The keys follow the first column.
func naiveOrder(rows []operatortest.Row, keys []plan.SortKey) (order []int, compare func(i, j int) int) {
	columns := make([]*vector.Vector, len(keys))
	for k, key := range keys {
		columns[k] = vector.Of(key.Expr.Type())
		for _, row := range rows {
			columns[k].Put(columns[k].Grow(1), row[1+k])
		}
	}

	compare = func(i, j int) int {
		for k, key := range keys {
			a, b, hasNull := i, j, rows[i][1+k] == nil || rows[j][1+k] == nil
			if hasNull && !key.NullsFirst || !hasNull && key.Descending {
				a, b = j, i
			}
			if order := vector.Compare(columns[k], a, columns[k], b); order != 0 {
				return order
			}
		}
		return 0
	}

	for i := range rows {
		order = append(order, i)
	}
	slices.SortFunc(order, func(i, j int) int { return compare(i, j)*len(rows) + i - j })
	return order, compare
}

func checkSort(t *rapid.T, r operatortest.Random, keyTypes []*types.Type, values []operatortest.Row, limit int64) {
	var keys []plan.SortKey
	for _, keyType := range keyTypes {
		keys = append(keys, plan.SortKey{Expr: plan.Null(keyType), Descending: r.OneIn(2), NullsFirst: r.OneIn(2)})
	}
	rows := make([]operatortest.Row, len(values))
	for i := range rows {
		rows[i] = append(operatortest.Row{int32(i)}, values[i]...)
	}

	rt, writers := r.Runtime(1+r.IntN(3)), 1+r.IntN(2)
	sort := New(rt, []*types.Type{types.Int}, keys, limit)
	r.Fill(t, sort, writers, append([]*types.Type{types.Int}, keyTypes...), rows)
	got := r.Drain(t, sort.Scan(), 1)
	sort.Close()
	require.Zero(t, rt.Budget().Used())

	want, compare := naiveOrder(rows, keys)
	if limit != plan.NoLimit {
		want = want[:min(len(want), int(limit))]
	}
	require.Len(t, got, len(want))

	seen := make([]bool, len(rows))
	for place, row := range got {
		i := int(row[0].(int32))
		if seen[i] || compare(i, want[place]) != 0 || writers == 1 && i != want[place] {
			t.Fatalf("place %d has %q, not %q, under %+v", place, rows[i], rows[want[place]], keys)
		}
		seen[i] = true
	}
}

func TestSortAgreesWithComparing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := operatortest.NewRandom(t)
		keyTypes, count := r.Types(operatortest.Pick(r, 1, 1, 2, 3, 9), true), operatortest.Pick(r, 0, 1, 20, 100, 1200)
		if r.OneIn(25) {
			keyTypes, count = r.Types(1+r.IntN(2), true), 2*taskRows+r.IntN(taskRows)
		}
		checkSort(t, r, keyTypes, operatortest.Rows(r.Domains(keyTypes), count), plan.NoLimit)
	})
}

func TestGroupsTellWhichKeysChange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := operatortest.NewRandom(t)
		columns, count := r.Types(operatortest.Pick(r, 0, 1, 2, 3, 9), true), operatortest.Pick(r, 0, 1, 20, 700)
		if r.OneIn(30) {
			columns, count = r.Types(2, true), 2*taskRows
		}

		rt, keys := operatortest.Runtime(2), make([]Key, len(columns))
		account := rt.Budget().Open("test")
		defer account.Close()
		table := store.NewTable(account, columns)
		for _, tile := range r.Tiles(columns, operatortest.Rows(r.Domains(columns), count)) {
			require.NoError(t, table.Append(tile))
		}

		for i := range keys {
			keys[i] = Key{i, r.OneIn(2), r.OneIn(2)}
		}
		grouping := r.IntN(len(keys) + 1)
		rows, steps, err := Groups(rt, account, table, keys[:grouping], keys[grouping:])
		require.NoError(t, err)

		want := make([]Step, count)
		for i, column := range columns {
			sorted, step := vector.New(column), NewKey
			if table.Gather(sorted, i, rows); i < grouping {
				step = NewGroup
			}
			for row := 1; row < count; row++ {
				if vector.Compare(sorted, row-1, sorted, row) != 0 {
					want[row] = max(want[row], step)
				}
			}
		}
		copy(want, []Step{NewGroup})
		require.Equal(t, want, steps)
	})
}

func TestTopAgreesWithComparing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := operatortest.NewRandom(t)
		keyTypes := r.Types(1+r.IntN(2), true)
		rows := operatortest.Rows(r.Domains(keyTypes), operatortest.Pick(r, 5, 300, 3*spareRows))
		checkSort(t, r, keyTypes, rows, operatortest.Pick[int64](r, 0, 1, 10, 700, spareRows+1, 1<<40))
	})
}

func TestSortOfStringsThatStartOneAnother(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := operatortest.NewRandom(t)
		letter := operatortest.Pick(r, "\x00", "a")
		run := func() any { return strings.Repeat(letter, r.IntN(2*maxDepth*maxTextBytes)) }

		rows := operatortest.Rows([]func() any{run, r.Domain(types.Int)}, 400)
		checkSort(t, r, []*types.Type{types.String, types.Int}, rows, plan.NoLimit)
	})
}
