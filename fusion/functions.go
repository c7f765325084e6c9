package fusion

import (
	"slices"
	"strings"

	"fuseline/engine/aggregate"
	"fuseline/engine/analyzer"
	"fuseline/engine/library"
	"fuseline/engine/plan"
	"fuseline/engine/window"
)

func (s session) showFunctions(show *plan.ShowFunctions) plan.Node {
	var names []string
	if show.System {
		names = builtInNames()
	}
	if show.User {
		for _, f := range s.catalog.Functions() {
			names = append(names, f.Name)
		}
	}
	slices.Sort(names)

	var rows [][]any
	pattern := namePattern(show.Pattern)
	for _, name := range slices.Compact(names) {
		if pattern.MatchString(name) {
			rows = append(rows, []any{name})
		}
	}
	return answer(textFields("function"), rows...)
}

func builtInNames() (names []string) {
	add := func(isInternal bool, name string, aliases ...string) {
		if !isInternal {
			names = append(append(names, strings.ToLower(name)), aliases...)
		}
	}

	described := slices.Concat(analyzer.RowFunctions, analyzer.SyntaxFunctions)
	for _, family := range library.Families {
		described = append(described, family.Functions...)
	}
	for _, f := range described {
		add(f.Internal, f.Name, f.Aliases...)
	}
	for _, f := range aggregate.Functions {
		add(f.Internal, f.Name, f.Aliases...)
	}
	for _, f := range window.Functions {
		add(false, f.Name)
	}
	return names
}
