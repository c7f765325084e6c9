package analyzer

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// quote writes a name for a message.
func quote(parts ...string) string {
	quoted := make([]string, len(parts))
	for i, part := range parts {
		quoted[i] = "`" + strings.ReplaceAll(part, "`", "``") + "`"
	}
	return strings.Join(quoted, ".")
}

// longestSuggested bounds the cost of a comparison, which is the product of two lengths.
const longestSuggested = 128

// nearest returns the index of the candidate that a misspelled name most likely meant, or -1 if none is close.
func nearest(name string, candidates []string) int {
	if len(name) > longestSuggested {
		return -1
	}

	best, least := -1, max(2, len(name)/2)+1
	for i, candidate := range candidates {
		if len(candidate) > longestSuggested {
			continue
		}
		if distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)); distance < least {
			best, least = i, distance
		}
	}
	return best
}

// suggest returns a sentence to end a message with, or nothing if no candidate is close.
func suggest(name string, candidates []string) string {
	if i := nearest(name, candidates); i >= 0 {
		return " Did you mean " + quote(candidates[i]) + "?"
	}
	return ""
}

// suggestField is suggest for columns. If none is close it lists the first few.
func suggestField(name string, fields []field) string {
	if len(fields) == 0 {
		return ""
	}

	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name
	}
	if i := nearest(name, names); i >= 0 {
		return " Did you mean " + fields[i].String() + "?"
	}

	const shown = 5
	names = names[:min(len(names), shown)]
	for i := range names {
		names[i] = fields[i].String()
	}
	if len(fields) > shown {
		names = append(names, "and more")
	}
	return " The columns here are " + strings.Join(names, ", ") + "."
}
