package javaregex

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// mostSteps is the size of the largest pattern that is walked.
const mostSteps = 1000

// step is one instruction of a walker.
type step struct {
	kind stepKind

	text          string
	class         *matcher
	least, most   int
	target, other int
	edge          syntax.Op
}

type stepKind uint8

const (
	takeText stepKind = iota
	takeRun           // of least to most characters of class, as many as it can
	fork              // to target, and if that fails to other
	jump              // to target
	mark              // entry target of the match is here
	check             // that the place is an edge
	finish
)

// newWalker returns nil for a translation that it has no steps for.
func newWalker(linear string, groups int) *walker {
	tree, err := syntax.Parse(linear, syntax.Perl)
	w := &walker{match: make(Match, 2*(groups+1))}
	if err != nil || tree.MaxCap() != groups || !w.add(tree) {
		return nil
	}
	w.emit(step{kind: finish})

	if starts := new([256]bool); w.addStarts(starts, 0, make([]bool, len(w.steps))) {
		w.starts = starts
	}
	return w
}

func (w *walker) emit(s step) int {
	w.steps = append(w.steps, s)
	return len(w.steps) - 1
}

// add appends the steps of a tree, and reports whether it could.
func (w *walker) add(tree *syntax.Regexp) bool {
	if class := classOf(tree); class != nil {
		w.emit(step{kind: takeRun, class: class, least: 1, most: 1})
		return true
	}

	switch tree.Op {
	case syntax.OpEmptyMatch:
	case syntax.OpLiteral:
		return w.addText(tree)
	case syntax.OpBeginText, syntax.OpEndText, syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		w.emit(step{kind: check, edge: tree.Op})
	case syntax.OpCapture:
		w.emit(step{kind: mark, target: 2 * tree.Cap})
		defer w.emit(step{kind: mark, target: 2*tree.Cap + 1})
		return w.add(tree.Sub[0])
	case syntax.OpConcat:
		return !slices.ContainsFunc(tree.Sub, func(part *syntax.Regexp) bool { return !w.add(part) })
	case syntax.OpAlternate:
		return w.addChoice(tree.Sub)
	case syntax.OpRepeat:
		return w.addRepetition(tree, tree.Min, tree.Max)
	case syntax.OpQuest:
		return w.addRepetition(tree, 0, 1)
	default:
		return false
	}
	return true
}

// addText adds a literal. Go's parser makes one that ignores case out of a class such as [Aa].
func (w *walker) addText(tree *syntax.Regexp) bool {
	if slices.ContainsFunc(tree.Rune, func(r rune) bool { return !utf8.ValidRune(r) }) {
		return false
	}
	if tree.Flags&syntax.FoldCase == 0 {
		w.emit(step{kind: takeText, text: string(tree.Rune)})
		return true
	}

	for _, r := range tree.Rune {
		w.emit(step{kind: takeRun, class: newMatcher(inEveryFold(r)), least: 1, most: 1})
	}
	return true
}

func inEveryFold(r rune) set {
	all := set{{r, r}}
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		all = append(all, span{other, other})
	}
	return union(all)
}

// classOf returns nil unless a tree is one character of several.
func classOf(tree *syntax.Regexp) *matcher {
	var s set
	switch tree.Op {
	case syntax.OpAnyChar:
		s = set{}.complement()
	case syntax.OpAnyCharNotNL:
		s = spans("\n\n").complement()
	case syntax.OpCharClass:
		for pair := range slices.Chunk(tree.Rune, 2) {
			s = append(s, span{pair[0], pair[1]})
		}
	default:
		return nil
	}
	return newMatcher(s)
}

func (w *walker) addChoice(parts []*syntax.Regexp) bool {
	var exits []int
	for _, part := range parts[:len(parts)-1] {
		entry := w.emit(step{kind: fork, target: len(w.steps) + 1})
		if !w.add(part) {
			return false
		}
		exits = append(exits, w.emit(step{kind: jump}))
		w.steps[entry].other = len(w.steps)
	}

	ok := w.add(parts[len(parts)-1])
	for _, exit := range exits {
		w.steps[exit].target = len(w.steps)
	}
	return ok
}

// addRepetition relies on the translation for a body that takes at least a character, unless most is 1.
func (w *walker) addRepetition(tree *syntax.Regexp, least, most int) bool {
	body, isGreedy := tree.Sub[0], tree.Flags&syntax.NonGreedy == 0
	if class := classOf(body); class != nil && isGreedy {
		w.emit(step{kind: takeRun, class: class, least: least, most: most})
		return true
	}

	var forks []int
	for round := 0; round < most || most == unbounded && round <= least; round++ {
		if round >= least {
			forks = append(forks, w.emit(step{kind: fork}))
		}
		if len(w.steps) > mostSteps || !w.add(body) {
			return false
		}
	}
	if most == unbounded {
		w.emit(step{kind: jump, target: forks[0]})
	}

	for _, at := range forks {
		f := &w.steps[at]
		if f.target, f.other = at+1, len(w.steps); !isGreedy {
			f.target, f.other = f.other, f.target
		}
	}
	return true
}

// addStarts notes the bytes that the steps from one on may take first, and reports whether they must take any.
func (w *walker) addStarts(starts *[256]bool, at int, seen []bool) bool {
	if seen[at] {
		return true
	}
	seen[at] = true

	switch s := &w.steps[at]; s.kind {
	case takeText:
		starts[s.text[0]] = true
		return true
	case takeRun:
		for b := range starts {
			starts[b] = starts[b] || s.class.bytes[b] || b >= utf8.RuneSelf
		}
		return s.least > 0 || w.addStarts(starts, at+1, seen)
	case fork:
		return w.addStarts(starts, s.target, seen) && w.addStarts(starts, s.other, seen)
	case jump:
		return w.addStarts(starts, s.target, seen)
	case finish:
		return false
	default:
		return w.addStarts(starts, at+1, seen)
	}
}
