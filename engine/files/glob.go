package files

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"fuseline/engine/errs"
)

const (
	wildcards       = "*?[{"
	maxAlternatives = 100_000
)

// glob returns what a pattern matches, in order, leaving out what lies inside another match.
func (f *finder) glob(pattern string) ([]Entry, error) {
	patterns, err := expandBraces(pattern)
	if err != nil {
		return nil, err
	}

	matches := map[string]Entry{}
	for _, pattern := range patterns {
		if err := f.cancel.Err(); err != nil {
			return nil, err
		}

		start, steps := splitPattern(pattern)
		entry, err := f.stat(start)
		if err == nil {
			err = f.match(entry, steps, matches)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}

	var roots []Entry
	for _, entry := range matches {
		if !hasAncestor(entry.Path, matches) {
			roots = append(roots, entry)
		}
	}
	slices.SortFunc(roots, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	return roots, nil
}

// expandBraces turns "a{b,c}" into "ab" and "ac".
func expandBraces(pattern string) ([]string, error) {
	var plain []string
	for pending := []string{pattern}; len(pending) > 0; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]

		head, tail, closed := strings.Cut(next, "}")
		open := strings.LastIndexByte(head, '{')
		if !closed || open < 0 {
			plain = append(plain, next)
			continue
		}
		for choice := range strings.SplitSeq(head[open+1:], ",") {
			pending = append(pending, head[:open]+choice+tail)
		}
		if len(plain)+len(pending) > maxAlternatives {
			return nil, errs.LimitExceeded.New("The pattern %s has more than %d alternatives.", pattern, maxAlternatives)
		}
	}
	return plain, nil
}

// splitPattern returns the longest path without wildcards that a pattern starts with, and the steps after it.
func splitPattern(pattern string) (start string, steps []string) {
	first := strings.IndexAny(pattern, wildcards)
	if first < 0 {
		return pattern, nil
	}
	slash := strings.LastIndexByte(pattern[:first], '/')
	return pattern[:max(slash, 1)], strings.Split(pattern[slash+1:], "/")
}

func (f *finder) match(entry Entry, steps []string, matches map[string]Entry) error {
	if len(steps) == 0 {
		matches[entry.Path] = entry
		return nil
	}
	if !entry.isFolder {
		return nil
	}

	step, rest := steps[0], steps[1:]
	if step == "**" {
		if err := f.match(entry, rest, matches); err != nil {
			return err
		}
		step, rest = "*", steps
	}

	children, err := f.children(entry.Path)
	if err != nil {
		return err
	}
	for _, child := range children {
		name := path.Base(child.Path)
		fits, err := path.Match(strings.ReplaceAll(step, "[!", "[^"), name)
		if fits && (!isHidden(name) || isHidden(step)) {
			err = f.match(child, rest, matches)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func hasAncestor(child string, entries map[string]Entry) bool {
	for slash := strings.LastIndexByte(child, '/'); slash > 0; slash = strings.LastIndexByte(child[:slash], '/') {
		if _, ok := entries[child[:slash]]; ok {
			return true
		}
	}
	return false
}
