package join

import (
	"errors"
	"hash/crc32"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"fuseline/engine/errs"
	"fuseline/engine/keys"
	"fuseline/engine/operator"
	"fuseline/engine/operator/operatortest"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

type row = operatortest.Row

// condition is a Predicate on boxed rows.
type condition func(values row) (bool, error)

func (c condition) Test(in *vector.Tile) (vector.Bits, error) {
	passed, places := vector.Bits{}.None(in.Len), in.Live.Select(nil)
	for i, values := range operatortest.RowsOf(in) {
		if ok, err := c(values); err != nil {
			return passed, err
		} else if ok {
			passed.Set(int(places[i]))
		}
	}
	return passed, nil
}

// trial is a join and its inputs.
type trial struct {
	maySpill, hasSpilled bool

	Spec
	condition    condition
	probe, build []row
}

func newTrial(r operatortest.Random) *trial {
	j := &trial{Spec: Spec{
		Kind: plan.JoinKind(r.IntN(int(plan.Existence) + 1)), BuildLeft: r.OneIn(2),
		Probe: r.Types(r.IntN(3), false), Build: r.Types(r.IntN(3), false),
	}}
	j.NullAware = j.Kind >= plan.Anti && r.OneIn(3)

	for range operatortest.Pick(r, 0, 1, 1, 1, 2, 2, 3) {
		keyType := operatortest.Pick(r, types.Int, types.BigInt, r.Type(false))
		j.Keys, j.NullSafe = append(j.Keys, keyType), append(j.NullSafe, r.OneIn(4))
	}
	if j.NullAware {
		j.Keys, j.NullSafe = r.Types(1, false), nil
	} else if r.OneIn(2) {
		j.drawCondition(r)
	}

	for _, column := range j.columns(r) {
		if j.givesPairs() || j.BuildLeft == (column.Side == BuildSide) {
			j.Output = append(j.Output, column)
		}
	}
	if j.Kind == plan.Existence {
		j.Output = append(j.Output, Column{Side: MarkSide})
	}

	j.drawRows(r)
	return j
}

// columns returns most of the columns of both sides.
func (j *trial) columns(r operatortest.Random) (columns []Column) {
	for side, payload := range [][]*types.Type{ProbeSide: j.Probe, BuildSide: j.Build} {
		for i := range len(j.Keys) + len(payload) {
			if !r.OneIn(5) {
				columns = append(columns, Column{Side(side), i})
			}
		}
	}
	return columns
}

func (j *trial) drawCondition(r operatortest.Random) {
	odds := operatortest.Pick[uint32](r, 2, 10)
	j.Condition = j.columns(r)
	j.condition = func(values row) (bool, error) {
		return crc32.ChecksumIEEE([]byte(operatortest.Texts([]row{values})[0]))%odds == 0, nil
	}
}

func (j *trial) drawRows(r operatortest.Random) {
	domains := r.Domains(j.Keys)
	j.probe = operatortest.Rows(slices.Concat(domains, r.Domains(j.Probe)), operatortest.Pick(r, 0, 3, 40, 150))
	if r.OneIn(4) {
		domains = r.Domains(j.Keys)
	}

	count := operatortest.Pick(r, 0, 1, 5, 40)
	if r.OneIn(10) {
		count, j.probe = 2500, j.probe[:min(len(j.probe), 5)]
	}
	j.build = operatortest.Rows(slices.Concat(domains, r.Domains(j.Build)), count)

	if r.OneIn(2) {
		seen := map[string]bool{}
		j.build = slices.DeleteFunc(j.build, func(values row) bool {
			key, _ := j.key(values)
			defer func() { seen[key] = true }()
			return seen[key]
		})
	}
}

func (j *trial) key(values row) (key string, canMatch bool) {
	canMatch = true
	for i, keyType := range j.Keys {
		key += string(keys.Encode(nil, vector.Of(keyType, values[i]), 0))
		canMatch = canMatch && (values[i] != nil || j.isNullSafe(i))
	}
	return key, canMatch
}

func (j *trial) pick(columns []Column, probe, build row, mark any) row {
	values := make(row, len(columns))
	for i, column := range columns {
		if column.Side == MarkSide {
			values[i] = mark
		} else if side := []row{probe, build}[column.Side]; side != nil {
			values[i] = side[column.Index]
		}
	}
	return values
}

// naive joins by nested loops. The rows of the probes come first, in order.
func (j *trial) naive() (probed, remaining []row, tooMany bool) {
	buildKeys, buildMatches := make([]string, len(j.build)), make([]int, len(j.build))
	for b, build := range j.build {
		buildKeys[b], _ = j.key(build)
	}

	for _, probe := range j.probe {
		key, canMatch := j.key(probe)
		matches := 0
		for b, build := range j.build {
			if canMatch && key == buildKeys[b] && j.passes(probe, build) {
				matches++
				buildMatches[b]++
				tooMany = tooMany || j.BuildLeft && buildMatches[b] > 1 || !j.BuildLeft && matches > 1
				if j.givesPairs() {
					probed = append(probed, j.pick(j.Output, probe, build, nil))
				}
			}
		}
		if mark, ok := j.alone(!j.BuildLeft, probe, matches, j.build); ok {
			probed = append(probed, j.pick(j.Output, probe, nil, mark))
		}
	}

	for b, build := range j.build {
		if mark, ok := j.alone(j.BuildLeft, build, buildMatches[b], j.probe); ok {
			remaining = append(remaining, j.pick(j.Output, nil, build, mark))
		}
	}
	return probed, remaining, tooMany && j.Kind == plan.Single
}

func (j *trial) passes(probe, build row) bool {
	if j.condition == nil {
		return true
	}
	ok, _ := j.condition(j.pick(j.Condition, probe, build, nil))
	return ok
}

// alone reports whether the join gives a row without a partner, and with which mark.
func (j *trial) alone(isLeft bool, values row, matches int, others []row) (mark any, given bool) {
	mark = matches > 0
	isUnknown := func(other row) bool { return other[0] == nil || values[0] == nil }
	if j.NullAware && matches == 0 && slices.ContainsFunc(others, isUnknown) {
		mark = nil
	}

	return mark, map[plan.JoinKind]bool{
		plan.LeftOuter: isLeft && matches == 0, plan.Single: isLeft && matches == 0,
		plan.RightOuter: !isLeft && matches == 0, plan.FullOuter: matches == 0,
		plan.Semi: isLeft && mark == true, plan.Anti: isLeft && mark == false, plan.Existence: isLeft,
	}[j.Kind]
}

// run joins by a table, and passes the probe side through its filters first.
func (j *trial) run(t require.TestingT, r operatortest.Random, writers int) (probed, remaining []row, err error) {
	rt := operatortest.Runtime(1 + r.IntN(3))
	if j.maySpill {
		rt = r.Runtime(rt.Threads())
	}
	table := NewTable(rt, j.Spec)
	table.tileRows, table.taskRows = operatortest.Pick(r, 1, 7, 1024), operatortest.Pick(r, 1, taskRows)
	if len(j.build) < 100 && r.OneIn(3) {
		table.hashMask = 3
	}
	defer func() {
		table.Close()
		require.Zero(t, rt.Budget().Used())
	}()

	r.Fill(t, table, writers, slices.Concat(j.Keys, j.Build), j.build)
	require.Equal(t, len(j.build), table.Rows())
	if j.maySpill && r.OneIn(4) {
		require.NoError(t, table.Spill())
	}

	var predicate operator.Predicate
	if j.condition != nil {
		predicate = j.condition
	}
	steps := []operator.Step{table.NewProbe(predicate), table.NewProbe(predicate)}

	for _, tile := range r.Tiles(slices.Concat(j.Keys, j.Probe), j.probe) {
		for key := range j.Keys {
			if filter := table.KeyFilter(key); filter != nil && r.OneIn(2) {
				filter.Narrow(tile.Live, tile.Columns[key], &FilterScratch{})
			}
		}
		if tile.Live.Any() {
			rows, err := push(t, operatortest.Pick(r, steps...), tile, max(tile.Len, table.tileRows))
			if probed = append(probed, rows...); err != nil {
				return probed, nil, err
			}
		}
	}

	if j.hasSpilled = table.IsSpilled(); j.hasSpilled {
		parts, err := table.Parts()
		require.NoError(t, err)
		for _, part := range parts {
			step := operatortest.Pick(r, steps...).(*Deferrer)
			step.Resume(part)
			rows, err := drain(t, step, vector.TileRows)
			part.Close()
			if probed = append(probed, rows...); err != nil {
				return probed, nil, err
			}
		}
	}
	if j.HasRemainder() {
		remaining = r.Drain(t, table.Remainder(), len(j.Output))
	}
	return probed, remaining, nil
}

func push(t require.TestingT, step operator.Step, in *vector.Tile, limit int) ([]row, error) {
	step.Push(in)
	return drain(t, step, limit)
}

func drain(t require.TestingT, step operator.Step, limit int) (rows []row, _ error) {
	for {
		out, err := step.Next()
		if out == nil {
			return rows, err
		}
		require.True(t, err == nil && out.Live.Any() && out.Len <= limit && len(out.Live) == vector.Words(out.Len))
		rows = append(rows, operatortest.RowsOf(out)...)
	}
}

func TestJoinAgreesWithNestedLoops(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := operatortest.NewRandom(t)
		for range 10 {
			j, writers := newTrial(r), 1+r.IntN(2)
			j.maySpill = true
			wantProbed, wantRemaining, tooMany := j.naive()

			probed, remaining, err := j.run(t, r, writers)
			if tooMany {
				require.True(t, errs.TooManyRows.Matches(err))
				continue
			}
			require.NoError(t, err)

			want := operatortest.Texts(append(wantProbed, wantRemaining...))
			got := operatortest.Texts(append(probed, remaining...))
			if writers > 1 || j.hasSpilled {
				slices.Sort(want)
				slices.Sort(got)
			}
			require.Equal(t, want, got, "%+v", j.Spec)
		}
	})
}

func TestRowsBeforeAFailureAreRight(t *testing.T) {
	failure := errors.New("the condition failed")

	rapid.Check(t, func(t *rapid.T) {
		r := operatortest.NewRandom(t)
		j := newTrial(r)
		for j.condition == nil || j.Kind == plan.Single {
			j = newTrial(r)
		}
		want, _, _ := j.naive()

		holds, calls := j.condition, r.IntN(30)
		j.condition = func(values row) (bool, error) {
			if calls--; calls < 0 {
				return false, failure
			}
			return holds(values)
		}

		got, _, err := j.run(t, r, 1)
		require.Equal(t, calls < 0, errors.Is(err, failure))
		require.LessOrEqual(t, len(got), len(want))
		require.Equal(t, operatortest.Texts(want[:len(got)]), operatortest.Texts(got))
	})
}

func TestSemiJoinNeverFailsAfterAMatch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		j := &trial{
			Spec:  Spec{Kind: plan.Semi, Build: []*types.Type{types.Int}, Condition: []Column{{BuildSide, 0}}},
			probe: []row{{}, {}}, build: []row{{int32(0)}, {int32(1)}, {nil}},
			condition: func(values row) (bool, error) {
				if values[0] == nil {
					return false, errors.New("tested once too often")
				}
				return values[0] == int32(1), nil
			},
		}

		got, _, err := j.run(t, operatortest.NewRandom(t), 1)
		require.NoError(t, err)
		require.Len(t, got, 2)
	})
}

func TestKeyFilterDropsStrangers(t *testing.T) {
	for _, step := range []int64{2, 1 << 40} {
		var held, all []any
		for i := range int64(1000) {
			held, all = append(held, i*step), append(all, i*step, i*step+1)
		}

		table := NewTable(operatortest.Runtime(1), Spec{Keys: []*types.Type{types.BigInt}})
		tile := &vector.Tile{Columns: []*vector.Vector{vector.Of(types.BigInt, held...)}}
		tile.Fill(len(held))
		require.NoError(t, table.NewWriter().Write(tile))
		require.NoError(t, table.Finish())

		live := vector.Bits{}.All(len(all))
		table.KeyFilter(0).Narrow(live, vector.Of(types.BigInt, all...), &FilterScratch{})
		assert.InDelta(t, len(held)+10, live.Count(), 10)

		bounds := table.KeyFilter(0).Bounds()
		assert.Equal(t, []any{int64(0), 999 * step}, []any{bounds.Min, bounds.Max})
		table.Close()
	}
}

func TestKeyFilterBoundsOfStrings(t *testing.T) {
	table := NewTable(operatortest.Runtime(1), Spec{Keys: []*types.Type{types.String}})
	defer table.Close()

	tile := &vector.Tile{Columns: []*vector.Vector{vector.Of(types.String, nil, "m", "z", nil, "b")}}
	tile.Fill(5)
	require.NoError(t, table.NewWriter().Write(tile))
	require.NoError(t, table.Finish())

	bounds := table.KeyFilter(0).Bounds()
	assert.Equal(t, []any{"b", "z"}, []any{bounds.Min, bounds.Max})
}
