package sql

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/aggregate"
	"fuseline/engine/analyzer"
	"fuseline/engine/function"
	"fuseline/engine/library"
	"fuseline/engine/window"
	"fuseline/fusion"
)

// section is the functions under one heading of the reference, of whatever kind they are.
type section struct {
	library.Family
	exampleForm
}

// exampleForm says how an example becomes a query, and its result an answer.
type exampleForm struct {
	query  string
	isText bool // the result is one string, rather than rows as the SQL files have them
}

var (
	asValue    = exampleForm{"SELECT nvl(CAST((%s) AS STRING), 'NULL')", true}
	asSubquery = exampleForm{"SELECT nvl(CAST((SELECT %s) AS STRING), 'NULL')", true}
	asRows     = exampleForm{"SELECT %s", false}
)

func sections() []section {
	var all []section
	add := func(heading string, functions []function.Function, form exampleForm) {
		all = append(all, section{library.Family{Heading: heading, Functions: functions}, form})
	}

	var aggregates, windows []function.Function
	for _, f := range aggregate.Functions {
		if !f.Internal {
			described := function.Function{Name: f.Name, Aliases: f.Aliases, Doc: f.Doc, Example: f.Example}
			aggregates = append(aggregates, described)
		}
	}
	for _, f := range window.Functions {
		windows = append(windows, function.Function{Name: f.Name, Doc: f.Doc, Example: f.Example})
	}

	for _, family := range library.Families {
		add(family.Heading, family.Functions, asValue)
	}
	add("Aggregates", aggregates, asSubquery)
	add("Windows", windows, asRows)
	add("Functions that give rows", analyzer.RowFunctions, asRows)
	add("Special syntax", analyzer.SyntaxFunctions, asRows)
	return all
}

func TestExamples(t *testing.T) {
	connection, err := fusion.Connect(nil)
	require.NoError(t, err)

	for _, s := range sections() {
		for _, f := range s.Functions {
			if f.Internal && f.Example.SQL == "" {
				continue
			}

			want := f.Example.Result
			if s.isText {
				want = quote(want)
			}
			answer, err := Ask(connection, fmt.Sprintf(s.query, f.Example.SQL))
			if assert.NoError(t, err, f.Name) {
				assert.Equal(t, want, strings.Join(answer.Lines(), "; "), f.Name)
			}
		}
	}
}
