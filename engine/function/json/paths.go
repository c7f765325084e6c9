package json

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"fuseline/engine/function/text"
)

// step is one part of a path: a key if it has one, or else an index.
type step struct {
	key   string
	index int
}

// everyElement is the index of [*].
const everyElement = -1

var stepSyntax = regexp.MustCompile(`^(?:(\s*\.\*|\s*\['\*'\])|\[(?:(\*)|\s*(\d+))\]|\.\s*([^.\[\s][^.\[]*)|\s*\['\s*([^'\s][^']*)'\])`)

// parsePath returns nil for a path that finds nothing in any document: a malformed one, or one with a * for a key.
func parsePath(path string) ([]step, error) {
	rest, ok := strings.CutPrefix(text.Decoded(path), "$")
	steps := []step{}

	for ok && strings.Trim(rest, whiteSpace) != "" {
		parts := stepSyntax.FindStringSubmatch(rest)
		if ok = parts != nil && parts[1] == ""; ok {
			next := step{key: parts[4] + parts[5], index: everyElement}
			if parts[2] == "" {
				next.index, _ = strconv.Atoi(parts[3])
			}
			steps, rest = append(steps, next), rest[len(parts[0]):]
		}
	}

	if !ok {
		return nil, nil
	}
	return steps, nil
}

func startsWithEvery(path []step) bool { return len(path) > 0 && path[0] == step{index: everyElement} }

// style is how what a path finds is written. These rules come from Hive.
type style uint8

const (
	raw       style = iota // a string has no quotes
	quoted                 // as JSON
	flattened              // an array is its elements
)

// follower writes what a path finds in a document.
type follower struct {
	document
	out        []byte
	collecting int // how many calls of collect are under way
}

func (f *follower) separate() {
	if len(f.out) > 0 && f.out[len(f.out)-1] != '[' {
		f.out = append(f.out, ',')
	}
}

// follow reports whether the path finds anything from a node on.
func (f *follower) follow(i int, path []step, s style) bool {
	switch n := &f.nodes[i]; {
	case len(path) == 0 && n.kind == stringKind && s == raw:
		f.out = append(f.out, n.string()...)
		return !n.hasHalfPair()
	case len(path) == 0 && n.kind == arrayKind && s == flattened:
		return f.followEach(i, nil, s) > 0
	case len(path) == 0:
		f.separate()
		f.out = f.appendNode(f.out, i, f.collecting == 0)
		return true
	case path[0].key != "":
		return n.kind == objectKind && f.followKey(i, path, s)
	case n.kind != arrayKind:
		return false
	case !startsWithEvery(path):
		return f.followIndex(i, path, s)
	case startsWithEvery(path[1:]):
		return f.list(i, path[2:], flattened) > 0
	case s == quoted:
		return f.list(i, path[1:], quoted) > 0
	default:
		return f.collect(i, path[1:], max(s, quoted))
	}
}

func (f *follower) followKey(object int, path []step, s style) bool {
	for key, value := range f.members(object) {
		if key == path[0].key && f.nodes[value].kind != nullKind && f.follow(value, path[1:], s) {
			return true
		}
	}
	return false
}

func (f *follower) followIndex(array int, path []step, s style) bool {
	if startsWithEvery(path[1:]) {
		s = quoted
	}

	skip := path[0].index
	for element := range f.elements(array) {
		if skip == 0 {
			return f.follow(element, path[1:], s)
		}
		skip--
	}
	return false
}

func (f *follower) followEach(array int, path []step, s style) (found int) {
	for element := range f.elements(array) {
		if f.follow(element, path, s) {
			found++
		}
	}
	return found
}

// list writes what is found in each element, as an array.
func (f *follower) list(array int, path []step, s style) (found int) {
	f.separate()
	f.out = append(f.out, '[')
	found = f.followEach(array, path, s)
	f.out = append(f.out, ']')
	return found
}

// collect is list, without the brackets if one element finds something, and without anything if none does.
func (f *follower) collect(array int, path []step, s style) bool {
	start := len(f.out)
	f.collecting++
	found := f.list(array, path, s)
	f.collecting--

	switch found {
	case 0:
		f.out = f.out[:start]
	case 1:
		opening := start + slices.Index(f.out[start:], '[')
		f.out = slices.Delete(f.out[:len(f.out)-1], opening, opening+1)
	}
	return found > 0
}
