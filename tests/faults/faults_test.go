package faults

import (
	"cmp"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/arrowio"
	"fuseline/engine/cancel"
	"fuseline/engine/errs"
	"fuseline/engine/source"
	"fuseline/fusion"
	"fuseline/fusion/schedule"
	"fuseline/tests/sql"
)

var every = flag.Bool("every", false, "fail every call, and not only a few from each stack")

func TestAFaultAtAnyCall(t *testing.T) {
	in, all := install(t), scenarios()
	data := writeSamples(t, in)

	for _, name := range slices.Sorted(maps.Keys(all)) {
		for _, threads := range []int{1, 3} {
			t.Run(fmt.Sprintf("%s on %d", name, threads), func(t *testing.T) {
				r := &rig{T: t, in: in, scenario: all[name], threads: threads, data: data, folder: t.TempDir()}
				r.sweep()
			})
		}
	}
}

// rig runs the trials of one scenario.
type rig struct {
	*testing.T
	scenario
	in           *injector
	threads      int
	data, folder string

	want                    []string
	goroutines, descriptors int
}

func (r *rig) sweep() {
	calls := r.in.survey(func() {
		c, closeStream := r.connect()
		defer closeStream()

		var err error
		r.want, err = r.run(c, nil, 0)
		require.NoError(r, err)
	})
	require.NotEmpty(r, r.want)
	require.Equal(r, r.spills, len(calls[spillWrite]) > 0, "whether it spills")
	r.goroutines, r.descriptors = runtime.NumGoroutine(), countDescriptors(r.T)
	r.requireNothingLeft("no fault")

	trials := 0
	for _, at := range sites {
		for _, n := range r.choose(calls[at]) {
			r.try(at, n)
			trials++
		}
	}
	r.Logf("%d trials", trials)
}

// choose returns which calls to fail, counting from 1.
func (r *rig) choose(calls []stack) (chosen []int) {
	first, last := map[stack]int{}, map[stack]int{}
	for i, from := range calls {
		first[from], last[from] = cmp.Or(first[from], i+1), i+1
	}
	for i, from := range calls {
		if n := i + 1; *every || n == first[from] || n == last[from] && r.threads == 1 {
			chosen = append(chosen, n)
		}
	}
	return chosen
}

func (r *rig) try(at *site, n int) {
	trial := fmt.Sprintf("%s %d", at.name, n)
	c, closeStream := r.connect()

	got, err := r.run(c, at, n)
	closeStream()
	if err == nil {
		require.Equal(r, r.want, got, trial)
	} else {
		require.True(r, at.condition.Matches(err), "%s: %v", trial, err)
		require.ErrorContains(r, err, at.words, trial)
		require.Empty(r, got, "%s: the files of a write that failed", trial)
	}
	r.requireNothingLeft(trial)

	// A connection remembers what it has found of files, which must not be what a fault has cut short.
	if strings.Contains(r.query, "$data") && !strings.Contains(r.query, "stream") {
		got, err = r.run(c, nil, 0)
		require.NoError(r, err, "after %s", trial)
		require.Equal(r, r.want, got, "after %s", trial)
	}
	answer, err := sql.Ask(c, "SELECT sum(f(id)) FROM range(5)")
	require.NoError(r, err, "after %s", trial)
	require.Equal(r, []string{"20"}, answer.Lines(), "after %s", trial)
}

func (r *rig) connect() (_ *fusion.Connection, closeStream func()) {
	options := map[string]string{
		"threads": strconv.Itoa(r.threads), "temp_dir": r.folder, "union_fusion": strconv.FormatBool(!r.unfused),
	}
	if r.tileRows > 0 {
		options["internal.tile_rows"] = strconv.Itoa(r.tileRows)
	}
	if r.spills {
		options["memory_limit"] = "1"
	}

	c, err := fusion.Connect(options)
	require.NoError(r, err)
	return c, r.in.serve(c)
}

// run runs the query while the nth call at a site fails. It returns the sorted rows, or what has been written.
func (r *rig) run(c *fusion.Connection, at *site, n int) ([]string, error) {
	var preparing cancel.Flag
	var running atomic.Pointer[fusion.Run]
	r.in.arm(at, n, func() {
		if preparing.Cancel(); running.Load() != nil {
			running.Load().Cancel()
		}
	})

	answer, err := r.ask(c.Until(&preparing), &running)
	if isReached := r.in.disarm(); !isReached {
		require.NoError(r, err)
	}

	switch {
	case strings.Contains(r.query, "$out"):
		return r.takeWritten(), err
	case err != nil:
		return nil, err
	case strings.Contains(r.query, "exchange"):
		return []string{strconv.Itoa(rowsInBlocks(r.T, answer))}, nil
	default:
		return slices.Sorted(slices.Values(answer.Lines())), nil
	}
}

func (r *rig) ask(c *fusion.Connection, running *atomic.Pointer[fusion.Run]) (_ sql.Answer, err error) {
	defer errs.Recover(&err) // as every export does

	text := strings.NewReplacer("$t", rowsOfT, "$data", r.data, "$out", r.folder+"/"+outputName).Replace(r.query)
	var query *fusion.Query
	if strings.HasPrefix(text, "{") {
		query, err = c.PreparePlan([]byte(`{"version": 1, "nodes": [`+text+`]}`), nil)
	} else {
		query, err = c.PrepareSQL(text, nil)
	}
	if err != nil {
		return sql.Answer{}, err
	}

	keeper := schedule.NewKeeper(r.in.newSource(5, 300))
	defer keeper.Close()

	run, err := query.Start(fusion.Bindings{Inputs: map[string]source.Table{"in": keeper}})
	require.NoError(r, err)
	running.Store(run)
	return sql.Collect(query, run)
}

// rowsInBlocks adds up the rows of an exchange, which may be cut into blocks in any way.
func rowsInBlocks(t *testing.T, answer sql.Answer) (rows int) {
	for _, block := range answer.Rows {
		n, err := strconv.Atoi(block[1])
		require.NoError(t, err)
		rows += n
	}
	return rows
}

// takeWritten returns the folder and the size of each file that has been written, hidden ones too, and removes them.
func (r *rig) takeWritten() (found []string) {
	require.NoError(r, filepath.Walk(r.folder, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			found = append(found, fmt.Sprint(filepath.Dir(path), " ", info.Size()))
		}
		return err
	}))
	require.NoError(r, os.RemoveAll(r.folder+"/"+outputName))
	return found
}

func (r *rig) requireNothingLeft(trial string) {
	arrowio.Trim()
	assert.Zero(r, r.in.reserved(), "%s: bytes of the budget", trial)
	assert.Zero(r, r.in.blocks.Swap(0), "%s: buffers of batches", trial)
	assert.Zero(r, r.in.handles.Swap(0), "%s: files and streams", trial)
	assert.LessOrEqual(r, countDescriptors(r.T), r.descriptors, "%s: descriptors", trial)

	// A helper is counted out just before it ends.
	for deadline := time.Now().Add(patience); runtime.NumGoroutine() > r.goroutines; time.Sleep(50 * time.Microsecond) {
		require.True(r, time.Now().Before(deadline), "%s: goroutines", trial)
	}
	if r.Failed() {
		r.FailNow()
	}
}

// patience only keeps what never ends from hanging the tests.
const patience = 2 * time.Minute

func countDescriptors(t *testing.T) int {
	entries, err := os.ReadDir("/proc/self/fd")
	require.NoError(t, err)
	return len(entries)
}
