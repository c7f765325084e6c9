package sql

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/errs"
	"fuseline/fusion"
)

var settings = map[string]map[string]string{
	"plain":      {"threads": "2"},
	"unfused":    {"threads": "3", "union_fusion": "false"},
	"no SIMD":    {"threads": "1", "simd": "false"},
	"tiny tiles": {"threads": "4", "internal.tile_rows": "3"},
	"no room":    {"threads": "2", "internal.tile_bytes": "1"},
	"spilling":   {"threads": "2", "memory_limit": "1"},
}

// record is one statement of a file.
type record struct {
	line      int
	statement string
	checked   bool
	words     []string // after the dashes
	answer    []string
}

func parse(text string) (records []*record) {
	var current *record
	for i, line := range strings.Split(text, "\n") {
		ended := current != nil && strings.HasSuffix(current.statement, ";")
		switch {
		case current == nil && (line == "" || strings.HasPrefix(line, "--")):
		case current == nil:
			current = &record{line: i + 1, statement: line}
			records = append(records, current)
		case !ended:
			current.statement += "\n" + line
		case line == "":
			current = nil
		case current.checked:
			current.answer = append(current.answer, line)
		case strings.HasPrefix(line, "----"):
			current.checked, current.words = true, strings.Fields(line)[1:]
		default:
			current = &record{line: i + 1, statement: line}
			records = append(records, current)
		}
	}
	return records
}

func TestFiles(t *testing.T) {
	paths, err := filepath.Glob("*.sql")
	require.NoError(t, err)
	require.NotEmpty(t, paths)

	for _, path := range paths {
		t.Run(strings.TrimSuffix(path, ".sql"), func(t *testing.T) {
			text, err := os.ReadFile(path)
			require.NoError(t, err)

			failed := map[int]bool{}
			for name, options := range settings {
				connection, err := fusion.Connect(options)
				require.NoError(t, err)

				for _, r := range parse(string(text)) {
					if fault := r.check(connection); fault != "" && !failed[r.line] {
						failed[r.line] = true
						t.Errorf("%s:%d (%s)\n%.600s\n%.2000s", path, r.line, name, r.statement, fault)
					}
				}
			}
		})
	}
}

// check runs a record, and returns what is wrong with its answer.
func (r *record) check(connection *fusion.Connection) string {
	answer, err := Ask(connection, r.statement)

	if at := slices.Index(r.words, "error"); at >= 0 {
		if want := (errs.Condition{Name: r.words[at+1]}); !want.Matches(err) {
			return fmt.Sprintf("got %v, want the error %s", err, want.Name)
		}
		return ""
	}
	switch {
	case err != nil:
		return err.Error()
	case !r.checked:
		return ""
	case len(r.answer) == 0:
		return "no answer has been recorded"
	}

	if got := answer.Heading(slices.Contains(r.words, "named")); got != r.answer[0] {
		return fmt.Sprintf("got  %s\nwant %s", got, r.answer[0])
	}
	var want [][]string
	for _, line := range r.answer[1:] {
		want = append(want, strings.Split(line, separator))
	}
	return answer.Difference(want, slices.Contains(r.words, "ordered"))
}

func TestTheRunnerNoticesWrongAnswers(t *testing.T) {
	connection, err := fusion.Connect(nil)
	require.NoError(t, err)

	for _, text := range []string{
		"SELECT 1;\n----\nint\n2",
		"SELECT 1;\n----\nbigint\n1",
		"SELECT 1;\n----\nint\n1\n1",
		"SELECT 1 AS a;\n---- named\nb: int\n1",
		"SELECT 1.001D;\n----\ndouble\n1.0",
		"SELECT id FROM range(2);\n---- ordered\nbigint\n1\n0",
		"SELECT 1;\n---- error DIVIDE_BY_ZERO",
		"SELECT 1 / 0;\n---- error CAST_OVERFLOW",
		"SELECT 1 / 0;",
	} {
		assert.NotEmpty(t, parse(text)[0].check(connection), text)
	}
}
