// Package layout holds the project to its floors: imports run downward only.
package layout

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// layers lists the packages from the bottom up. A package may import those in earlier layers, and those under the
// same entry as itself. Its tests may import anything.
var layers = [][]string{
	{"engine/checked", "engine/types", "engine/errs", "engine/decimal", "engine/strictmath"},
	{"engine/cancel", "engine/limit"},
	{"engine/kernel", "engine/memory", "engine/spill", "engine/datetime", "engine/javaregex"},
	{"engine/vector", "engine/snappy"},
	{"engine/source", "engine/keys", "engine/sparkhash", "engine/block"},
	{"engine/plan", "engine/operator", "engine/arrowio"},
	{"engine", "engine/coerce", "engine/sql", "engine/store", "engine/inline", "engine/generate"},
	{"engine/function", "engine/planjson", "engine/sorting", "engine/join", "engine/exchange"},
	{"engine/library"},
	{"engine/aggregate"},
	{"engine/eval", "engine/window"},
	{"engine/prune"},
	{"engine/analyzer", "engine/optimizer", "engine/files"},
	{"engine/parquet", "engine/writing"},
	{"detour"},
	{"fusion/program"},
	{"fusion/sharing"},
	{"fusion/stage"},
	{"fusion/schedule"},
	{"fusion"},
	{"capi"},
	{"tests", "docs"},
}

// place returns the entry that a package falls under, and its layer. Only engine and fusion do not cover their folders.
func place(pkg string) (entry string, layer int) {
	for entry = pkg; entry != "."; entry = path.Dir(entry) {
		if entry != pkg && (entry == "engine" || entry == "fusion") {
			break
		}
		if layer := slices.IndexFunc(layers, func(l []string) bool { return slices.Contains(l, entry) }); layer >= 0 {
			return entry, layer
		}
	}
	return "", -1
}

func TestImportsRunDownward(t *testing.T) {
	const root = "../.."
	checked := 0

	require.NoError(t, filepath.WalkDir(root, func(file string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && file != root && strings.HasPrefix(d.Name(), "."):
			return filepath.SkipDir
		case !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go"):
			return nil
		}

		parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
		require.NoError(t, err)
		entry, layer := place(path.Dir(strings.TrimPrefix(filepath.ToSlash(file), root+"/")))
		assert.GreaterOrEqual(t, layer, 0, "%s is in no layer", file)

		for _, spec := range parsed.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			assert.True(t, imported != "C" || entry == "capi", "%s uses cgo", file)

			if pkg, ours := strings.CutPrefix(imported, "fuseline/"); ours {
				other, below := place(pkg)
				assert.True(t, other == entry || below < layer, "%s may not import %s", file, pkg)
				checked++
			}
		}
		return nil
	}))
	assert.Greater(t, checked, 100)
}
