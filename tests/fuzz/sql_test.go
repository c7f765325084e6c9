package fuzz

import (
	"crypto/sha256"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"fuseline/engine/aggregate"
	"fuseline/engine/library"
	"fuseline/engine/window"
)

// FuzzSQL parses, analyzes, optimizes and runs a script. Few changes to its bytes get past the parser, so the dice
// choose changes to its tokens as well.
func FuzzSQL(f *testing.F) {
	scripts := sampleScripts(f)
	for _, script := range scripts {
		f.Add(script, []byte(nil))
	}
	words := newVocabulary(scripts)

	f.Fuzz(func(t *testing.T, script string, dice []byte) {
		eachVariant(t, script, dice, words.rewrite, func(script string) {
			connection := connect(t)
			for statement := range strings.SplitSeq(script, ";\n") {
				query, err := connection.PrepareSQL(statement, nil)
				requireSound(t, script, query, err)
			}
		})
	})
}

// eachVariant checks an input as it is, or if there are dice, several of its rewritings: most are soon refused, and
// cost less than the fuzzer takes to hand an input over.
func eachVariant(t *testing.T, input string, dice []byte, rewrite func(*rand.Rand, string) string, check func(string)) {
	const variants = 8

	try := func(text string) {
		defer showOnPanic(t, text)
		if !isVast(text) {
			check(text)
		}
	}
	if len(dice) == 0 {
		try(input)
		return
	}

	r := rand.New(rand.NewChaCha8(sha256.Sum256(append([]byte(input), dice...))))
	for range variants {
		try(rewrite(r, input))
	}
}

func pick[T any](r *rand.Rand, choices []T) T { return choices[r.IntN(len(choices))] }

var (
	sizedByArgument = regexp.MustCompile(`(?i)repeat|space|pad|sequence|randstr|array_insert|format_|printf|stack`)
	largeNumber     = regexp.MustCompile(`\d{6}|\d[eE]\d`)
)

// isVast reports whether a query may ask for a value of gigabytes, which takes longer than the fuzzer waits.
func isVast(text string) bool {
	return sizedByArgument.MatchString(text) && largeNumber.MatchString(text)
}

var (
	statementPattern = regexp.MustCompile(`(?ms)^(?:SELECT|WITH|FROM|VALUES|CREATE|SET|EXPLAIN|DESCRIBE|SHOW|\().*?;$`)
	viewPattern      = regexp.MustCompile(`^CREATE .*?VIEW (\w+)`)
)

// sampleScripts returns the example of each function, and each short query of the SQL tests after the views and the
// settings that it needs.
func sampleScripts(t testing.TB) (scripts []string) {
	const longest = 900

	for _, family := range library.Families {
		for _, f := range family.Functions {
			scripts = append(scripts, "SELECT "+f.Example.SQL+" FROM range(70)")
		}
	}
	for _, f := range aggregate.Functions {
		scripts = append(scripts, "SELECT "+f.Example.SQL)
	}
	for _, f := range window.Functions {
		scripts = append(scripts, "SELECT "+f.Example.SQL)
	}

	paths, err := filepath.Glob("../sql/*.sql")
	require.NoError(t, err)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)

		setting, views := "", [][]string(nil)
		for _, statement := range statementPattern.FindAllString(string(text), -1) {
			if view := viewPattern.FindStringSubmatch(statement); view != nil {
				views = append(views, []string{view[1], statement})
				continue
			}
			if strings.HasPrefix(statement, "SET ") {
				setting = statement + "\n"
				continue
			}

			for _, view := range slices.Backward(views) {
				if strings.Contains(statement, view[0]) {
					statement = view[1] + "\n" + statement
				}
			}
			if len(statement) <= longest {
				scripts = append(scripts, setting+statement)
			}
		}
	}
	return scripts
}
