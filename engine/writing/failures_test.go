package writing_test

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/writing"
	"fuseline/fusion"
)

const (
	oldRows = "SELECT * FROM VALUES ('old', 1), ('old', 2) AS t(age, k)"
	newRows = "SELECT * FROM VALUES ('new', 2), ('new', 3) AS t(age, k)"
)

var (
	before = []string{"{old, 1}", "{old, 2}"}
	byK    = []string{"k"}

	// changes are the ways to write newRows over oldRows, and what each leaves.
	changes = map[string]struct {
		node  plan.Write
		after []string
	}{
		"file":      {plan.Write{Mode: plan.Overwrite, SingleFile: true}, []string{"{new, 2}", "{new, 3}"}},
		"overwrite": {plan.Write{Mode: plan.Overwrite, PartitionBy: byK}, []string{"{new, 2}", "{new, 3}"}},
		"append":    {plan.Write{Mode: plan.Append, PartitionBy: byK}, []string{"{new, 2}", "{new, 3}", "{old, 1}", "{old, 2}"}},
		"ignore":    {plan.Write{Mode: plan.Ignore, PartitionBy: byK}, before},
		"dynamic": {
			plan.Write{Mode: plan.Overwrite, PartitionBy: byK, Options: map[string]string{"partitionOverwriteMode": "dynamic"}},
			[]string{"{new, 2}", "{new, 3}", "{old, 1}"},
		},
	}
)

// scene is old data, and a write over it that is interrupted at one call of its storage.
type scene struct {
	*testing.T
	c      *fusion.Connection
	node   plan.Write
	after  []string
	folder string
	store  *bucket

	run       *fusion.Run
	countdown int
	interrupt func(*scene) error
}

// atEveryCall interrupts each kind of write at its first call, at its second and so on, locally and remotely.
func atEveryCall(t *testing.T, interrupt func(*scene) error, check func(*scene, error)) {
	for name, change := range changes {
		for _, isRemote := range []bool{false, true} {
			t.Run(name, func(t *testing.T) {
				s := &scene{T: t, node: change.node, after: change.after, interrupt: interrupt}
				writing.BeforeEachDiskCall(t, s.ask)

				for call := 1; ; call++ {
					s.setUp(isRemote)
					descriptors, _ := filepath.Glob("/proc/self/fd/*")
					err := s.write(call)
					left, _ := filepath.Glob("/proc/self/fd/*")
					assert.LessOrEqual(t, len(left), len(descriptors), "open files after call %d", call)

					if s.countdown > 0 {
						s.countdown = 0
						require.NoError(t, err)
						assert.Equal(t, s.after, s.rows())
						assert.Empty(t, s.leftovers())
						return
					}
					check(s, err)
				}
			})
		}
	}
}

func (s *scene) setUp(isRemote bool) {
	s.c, s.folder, s.store = connect(s), s.TempDir(), newBucket(s.ask)
	s.c.ServeFiles(s.store)

	if s.node.Path = s.folder + "/t"; isRemote {
		s.node.Path = "mock://bucket/t"
	}
	require.NoError(s, write(s.c, oldRows, s.node))
}

func (s *scene) write(call int) (err error) {
	s.run, err = start(s.c, newRows, s.node)
	require.NoError(s, err)
	defer s.run.Close()

	s.countdown = call
	_, err = s.run.Next()
	return err
}

func (s *scene) ask() error {
	if s.countdown--; s.countdown == 0 {
		return s.interrupt(s)
	}
	return nil
}

func (s *scene) rows() []string { return rowsOf(s, s.c, readBack(s.node.Path)+" ORDER BY ALL") }

func (s *scene) leftovers() []string {
	names := slices.Concat(namesIn(s.T, s.folder), slices.Collect(maps.Keys(s.store.objects)))
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.Contains(name, ".tmp") })
	return slices.AppendSeq(names, maps.Keys(s.store.unfinished))
}

func TestAFailureAtAnyCallLeavesTheOldData(t *testing.T) {
	atEveryCall(t, func(*scene) error { return errors.New("no space") }, func(s *scene, err error) {
		if err == nil { // only the cleaning up failed
			assert.Equal(s, s.after, s.rows())
			return
		}

		require.True(s, errs.WriteFailed.Matches(err), "%v", err)
		require.ErrorContains(s, err, "no space")
		assert.Empty(s, s.leftovers())
		if strings.Contains(err.Error(), "All the new files are in mock://") {
			assert.Subset(s, s.rows(), s.after)
		} else {
			assert.Equal(s, before, s.rows())
		}
	})
}

func TestACancelAtAnyCallLeavesTheOldDataOrComesTooLate(t *testing.T) {
	atEveryCall(t, func(s *scene) error { s.run.Cancel(); return nil }, func(s *scene, err error) {
		assert.Empty(s, s.leftovers())
		if err == nil {
			assert.Equal(s, s.after, s.rows())
			return
		}
		assert.True(s, errs.Canceled.Matches(err), "%v", err)
		assert.Equal(s, before, s.rows())
	})
}

// What a reader finds just before a call is what it would find had the writer been killed there.
func TestAKillAtAnyCallLeavesAllOfTheOldDataOrAllOfTheNew(t *testing.T) {
	var found []string
	atEveryCall(t, func(s *scene) error { found = s.rows(); return nil }, func(s *scene, err error) {
		require.NoError(s, err)

		holds := func(rows []string) bool {
			return !slices.ContainsFunc(rows, func(row string) bool { return !slices.Contains(found, row) })
		}
		assert.True(s, holds(before) || holds(s.after), "%v", found)

		if isAtomic := s.node.SingleFile || s.node.Path[0] == '/' && s.node.Mode != plan.Append && s.node.Options == nil; isAtomic {
			assert.Contains(s, [][]string{before, s.after}, found)
		}
	})
}

func TestAFailingQueryLeavesNothing(t *testing.T) {
	folder := t.TempDir()
	err := write(connect(t), "SELECT 1 / (id - 400000) AS x FROM range(500000)", plan.Write{Path: folder + "/out"})
	assert.True(t, errs.DivideByZero.Matches(err), "%v", err)
	assert.Empty(t, namesIn(t, folder))
	assert.NoDirExists(t, folder+"/out")
}

func TestExchangeInSteps(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"a.tmp", "b"} {
		require.NoError(t, os.WriteFile(folder+"/"+name, []byte(name), 0o600))
	}

	require.Error(t, writing.ExchangeInSteps(folder+"/absent.tmp", folder+"/b"))
	assert.Equal(t, "b", contentsOf(t, folder+"/b"))

	require.NoError(t, writing.ExchangeInSteps(folder+"/a.tmp", folder+"/b"))
	assert.Equal(t, []string{"a.tmp", "b"}, []string{contentsOf(t, folder+"/b"), contentsOf(t, folder+"/a.tmp")})
}
