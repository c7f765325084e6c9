package sql

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/library"
	"fuseline/fusion"
)

var rewrite = flag.Bool("rewrite", false, "write docs/functions.md and the Python functions anew")

const (
	referencePath  = "../../docs/functions.md"
	rewriteCommand = "go test ./tests/sql -run TestReference -rewrite"

	// sparkNamesPath has what SHOW SYSTEM FUNCTIONS lists in Spark 4.1, a name on each line.
	sparkNamesPath = "testdata/spark_functions.txt"
)

const introduction = `# Functions

**%d of the %d** names that Spark 4.1 lists as built-in functions are native: the engine computes them itself.
[The last table](#sparks-functions-by-name) has each name. A query that calls one of the others is refused with an
error that names it, unless the host has registered a function of that name.

This page is generated from the functions' declarations, and every example in it runs as a test. To regenerate it:

    %s

An example is what follows SELECT, and its result is shown as a cast to string gives it. Where there are several
columns a bar stands between them, and a semicolon between rows. A dagger (†) marks a name that Spark does not list.

`

func TestReferenceIsUpToDate(t *testing.T) {
	page := newReference(t).page()
	if *rewrite {
		require.NoError(t, os.WriteFile(referencePath, []byte(page), 0o600))
	}

	written, err := os.ReadFile(referencePath)
	require.NoError(t, err)
	assert.Equal(t, page, string(written), "to bring it up to date, run: "+rewriteCommand)
}

func TestReferenceLeavesOutOnlyWhatIsRefused(t *testing.T) {
	connection, err := fusion.Connect(nil)
	require.NoError(t, err)

	r := newReference(t)
	for _, name := range r.sparkNames {
		if r.headings[name] != "" {
			continue
		}

		_, err := Ask(connection, "SELECT `"+name+"`()")
		lacksType := library.NeedsType[name] != "" && errs.UnsupportedType.Matches(err)
		isRefused := lacksType || errs.UnresolvedRoutine.Matches(err)
		assert.True(t, isRefused, "%s is not in the reference, but a call of it gives: %v", name, err)
	}
}

// reference is what the page is made of.
type reference struct {
	strings.Builder

	sparkNames []string
	sections   []section         // without what SQL cannot name, and in the order of the page
	headings   map[string]string // by name or alias
}

func newReference(t *testing.T) *reference {
	names, err := os.ReadFile(sparkNamesPath)
	require.NoError(t, err)

	r := &reference{sparkNames: strings.Fields(string(names)), sections: sections(), headings: map[string]string{}}
	for i := range r.sections {
		s := &r.sections[i]
		s.Functions = slices.DeleteFunc(slices.Clone(s.Functions), func(f function.Function) bool { return f.Internal })
		slices.SortFunc(s.Functions, func(a, b function.Function) int { return cmp.Compare(a.Name, b.Name) })

		for _, f := range s.Functions {
			for _, name := range namesOf(f) {
				r.headings[name] = s.Heading
			}
		}
	}
	return r
}

func namesOf(f function.Function) []string { return append([]string{f.Name}, f.Aliases...) }

func (r *reference) page() string {
	native := slices.DeleteFunc(slices.Clone(r.sparkNames), func(name string) bool { return r.headings[name] == "" })
	fmt.Fprintf(r, introduction, len(native), len(r.sparkNames), rewriteCommand)

	for _, s := range r.sections {
		fmt.Fprintf(r, "- %s\n", link(s.Heading))
	}
	for _, s := range r.sections {
		r.startTable(s.Heading, "name", "meaning", "example", "result")
		for _, f := range s.Functions {
			r.row(r.shownNames(f), f.Doc, code(f.Example.SQL), code(f.Example.Result))
		}
	}

	r.startTable("Spark's functions by name", "name", "native")
	for _, name := range r.sparkNames {
		r.row(code(name), r.status(name))
	}
	return r.String()
}

func (r *reference) shownNames(f function.Function) string {
	names := namesOf(f)
	for i, name := range names {
		if names[i] = code(name); !slices.Contains(r.sparkNames, name) {
			names[i] += "†"
		}
	}
	return strings.Join(names, ", ")
}

func (r *reference) status(name string) string {
	switch {
	case r.headings[name] != "":
		return "yes: " + link(r.headings[name])
	case library.NeedsType[name] != "":
		return "no: it needs the type " + library.NeedsType[name]
	default:
		return "no"
	}
}

func (r *reference) startTable(heading string, columns ...string) {
	fmt.Fprintf(r, "\n## %s\n\n", heading)
	r.row(columns...)
	r.row(slices.Repeat([]string{"---"}, len(columns))...)
}

var cellEscapes = strings.NewReplacer("|", `\|`, "\n", `\n`)

func (r *reference) row(cells ...string) {
	for _, cell := range cells {
		fmt.Fprintf(r, "| %s ", cellEscapes.Replace(cell))
	}
	r.WriteString("|\n")
}

func code(text string) string {
	switch {
	case text == "":
		return "(empty)"
	case strings.Contains(text, "`"):
		return "`` " + text + " ``"
	default:
		return "`" + text + "`"
	}
}

func link(heading string) string {
	return "[" + heading + "](#" + strings.NewReplacer(" ", "-", ",", "").Replace(strings.ToLower(heading)) + ")"
}
