package fusion

import (
	"slices"
	"strings"

	"fuseline/engine/aggregate"
	"fuseline/engine/analyzer"
	"fuseline/engine/errs"
	"fuseline/engine/javaregex"
	"fuseline/engine/library"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/window"
)

func (s session) showSettings(key string) (plan.Node, error) {
	if key != "" {
		o, err := findOption(key)
		if err != nil {
			return nil, err
		}
		return answer(settingFields, []any{key, o.get(&s.settings)}), nil
	}

	var rows [][]any
	for _, o := range publicOptions() {
		rows = append(rows, []any{o.name, o.get(&s.settings)})
	}
	return answer(settingFields, rows...), nil
}

func (s session) showTables(show *plan.ShowTables) (plan.Node, error) {
	var names []string
	for _, relation := range s.catalog.Relations() {
		names = append(names, relation.Name)
	}
	names, err := matching(names, show.Pattern)

	var rows [][]any
	for _, name := range names {
		rows = append(rows, []any{"", name, true})
	}

	fields := append(textFields("namespace", "tableName"), types.Field{Name: "isTemporary", Type: types.Boolean})
	if show.Views {
		fields[1].Name = "viewName"
	}
	return answer(fields, rows...), err
}

func (s session) showFunctions(show *plan.ShowFunctions) (plan.Node, error) {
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
	names, err := matching(slices.Compact(names), show.Pattern)

	var rows [][]any
	for _, name := range names {
		rows = append(rows, []any{name})
	}
	return answer(textFields("function"), rows...), err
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

// matching returns the names that fit the pattern of a SHOW statement. As in Spark, each of its choices is a regular
// expression in which * stands for any characters, and one that is malformed fits nothing.
func matching(names []string, pattern string) (fitting []string, _ error) {
	var choices []*javaregex.Pattern
	for choice := range strings.SplitSeq(strings.TrimSpace(pattern), "|") {
		compiled, err := javaregex.Compile(`(?is)\A(?:` + strings.ReplaceAll(choice, "*", ".*") + `)\z`)
		if errs.UnsupportedFeature.Matches(err) {
			return nil, err
		}
		if err == nil {
			choices = append(choices, compiled)
		}
	}

	for _, name := range names {
		for _, choice := range choices {
			fits, err := choice.IsIn(name)
			if err != nil {
				return nil, err
			}
			if fits {
				fitting = append(fitting, name)
				break
			}
		}
	}
	return fitting, nil
}
