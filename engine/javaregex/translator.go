package javaregex

import (
	"fmt"
	"math"
	"strings"
	"unicode"

	"fuseline/engine/errs"
)

// flags are the options that (?i) and its kin set.
type flags uint8

const (
	ignoreCase flags = 1 << iota
	unixLines
	multiline
	dotAll
	unicodeCase
	comments

	flagLetters = "idmsux"
)

// Limits that keep a pattern from taking the stack or the memory of the host.
const (
	maxDepth = 200
	maxSteps = 1 << 20
	maxSpans = 1 << 18
)

// end is what the translator reads after the pattern, and after an error.
const end = -1

// translator reads a pattern by recursive descent. The first error stands, and ends the input.
type translator struct {
	source string
	rest   []rune
	flags  flags
	err    error

	groups, lastReferred int
	names                map[string]int
	depth, spans         int
}

func newTranslator(source string) *translator {
	return &translator{source: source, rest: []rune(unquoted(source)), names: map[string]int{}}
}

// unquoted writes the characters between \Q and \E as escapes.
func unquoted(source string) string {
	var out strings.Builder
	for {
		i := strings.IndexByte(source, '\\')
		if i < 0 || i == len(source)-1 {
			return out.String() + source
		}
		if source[i+1] != 'Q' {
			out.WriteString(source[:i+2])
			source = source[i+2:]
			continue
		}

		out.WriteString(source[:i])
		quoted, rest, _ := strings.Cut(source[i+2:], `\E`)
		for _, r := range quoted {
			fmt.Fprintf(&out, `\x{%x}`, r)
		}
		source = rest
	}
}

func (t *translator) translate() (fragment, error) {
	whole := t.alternatives()
	if t.peek() != end {
		t.fail("a ) has no (")
	}
	if t.lastReferred > t.groups {
		t.refuse("a back-reference to a group that does not exist")
	}
	return whole, t.err
}

func (t *translator) fail(reason string) {
	if t.flags&comments != 0 {
		// Under (?x) Java allows white space in more places than we do, so this may not be an error to it.
		t.refuse("(?x) where " + reason)
	}
	t.stop(errs.InvalidParameter.Sub("PATTERN").New("%.200q is not a regular expression: %s.", t.source, reason))
}

func (t *translator) refuse(construct string) {
	t.stop(errs.UnsupportedFeature.Sub("REGULAR_EXPRESSION").New(
		"The pattern %.200q uses %s, which is not supported.", t.source, construct))
}

func (t *translator) stop(err error) {
	if t.err == nil {
		t.err, t.rest = err, nil
	}
}

// peek returns the next character that is not part of a comment.
func (t *translator) peek() rune {
	for inComment := false; t.flags&comments != 0 && len(t.rest) > 0; t.rest = t.rest[1:] {
		r := t.rest[0]
		endsLine := r == '\n' || t.flags&unixLines == 0 && strings.ContainsRune(lineEnds, r)
		if inComment = r == '#' || inComment && !endsLine; !inComment && !shorthands['s'].has(r) {
			break
		}
	}
	return t.ahead(0)
}

func (t *translator) ahead(i int) rune {
	if i >= len(t.rest) {
		return end
	}
	return t.rest[i]
}

func (t *translator) next() rune {
	r := t.ahead(0)
	t.rest = t.rest[min(1, len(t.rest)):]
	return r
}

func (t *translator) accept(r rune) bool {
	if t.peek() != r {
		return false
	}
	t.next()
	return true
}

// descend counts a level of nesting, and returns the function that leaves it.
func (t *translator) descend() func() {
	if t.depth++; t.depth > maxDepth {
		t.refuse(fmt.Sprintf("more than %d levels of nesting", maxDepth))
	}
	return func() { t.depth-- }
}

// alternatives = { atom quantifier } { "|" { atom quantifier } }
func (t *translator) alternatives() fragment {
	var branches, parts []fragment
	for {
		switch t.peek() {
		case end, ')':
			return choice(append(branches, sequence(parts)))
		case '|':
			t.next()
			branches, parts = append(branches, sequence(parts)), nil
		default:
			if atom, ok := t.atom(); ok {
				parts = append(parts, t.quantified(atom))
			}
		}
	}
}

// atom returns false after a mere change of flags.
func (t *translator) atom() (fragment, bool) {
	if t.peek() == '{' {
		return sequence(nil), true // Java repeats nothing here
	}

	switch r := t.next(); r {
	case '(':
		return t.group()
	case '[':
		return t.oneOf(t.class()), true
	case '\\':
		return t.escape(), true
	case '^':
		return lineStart(t.flags), true
	case '$':
		return lineEnd(t.flags), true
	case '.':
		return t.oneOf(t.outsideDot().complement()), true
	case '*', '+', '?':
		t.fail(fmt.Sprintf("%c has nothing to repeat", r))
		return fragment{}, false
	default:
		return t.oneOf(character(r, t.flags)), true
	}
}

func (t *translator) oneOf(s set) fragment {
	if t.spans += len(s); t.spans > maxSpans {
		t.refuse(fmt.Sprintf("more than %d characters and ranges", maxSpans))
	}
	return oneOf(s)
}

func (t *translator) outsideDot() set {
	switch {
	case t.flags&dotAll != 0:
		return nil
	case t.flags&unixLines != 0:
		return spans("\n\n")
	default:
		return spans("\n\n\r\r\u0085\u0085\u2028\u2029")
	}
}

// quantifier = [ ( "?" | "*" | "+" | "{" count [ "," [ count ] ] "}" ) [ "?" | "+" ] ]
func (t *translator) quantified(atom fragment) fragment {
	least, most := 0, unbounded
	switch {
	case t.accept('?'):
		most = 1
	case t.accept('+'):
		least = 1
	case t.accept('{'):
		least, most = t.counts()
	case !t.accept('*'):
		return atom
	}

	var manner rune
	if r := t.peek(); r == '?' || r == '+' {
		manner = t.next()
	}

	if atom.steps > maxSteps/max(least, 1) {
		t.refuse(fmt.Sprintf("more than %d repetitions", maxSteps))
	}
	return atom.repeated(least, most, manner)
}

func (t *translator) counts() (least, most int) {
	least = t.count()
	if most = least; t.accept(',') {
		if most = unbounded; t.peek() != '}' {
			most = t.count()
		}
	}

	if !t.accept('}') || most != unbounded && most < least {
		t.fail("a { is not closed, or its counts are out of order")
	}
	return least, most
}

func (t *translator) count() (n int) {
	if !isDigit(t.ahead(0)) {
		t.fail("a { lacks a count")
	}
	for isDigit(t.peek()) {
		if n = 10*n + int(t.next()-'0'); n > math.MaxInt32 {
			t.fail("a count is too great")
		}
	}
	return n
}

// group = "(" [ "?" ( ":" | "=" | "!" | ">" | "<=" | "<!" | "<" name ">" | flags ":" ) ] alternatives ")" | "(?" flags ")"
func (t *translator) group() (fragment, bool) {
	defer t.descend()()
	outside := t.flags

	opening := "("
	if t.accept('?') {
		if opening = t.opening(); opening == "" {
			return fragment{}, false
		}
	}
	if opening == "(" {
		t.groups++
	}

	body := t.alternatives()
	if !t.accept(')') {
		t.fail("a ( is not closed")
	}
	t.flags = outside

	switch opening {
	case "(":
		return body.enclosed(opening, ")", forwardOnly), true
	case "(?:":
		return body.enclosed(opening, ")", 0), true
	case "(?>":
		return body.enclosed(opening, ")", backtracks|forwardOnly), true
	}

	if strings.HasPrefix(opening, "(?<") && body.has(forwardOnly) {
		t.refuse("a look-behind that has no greatest length, or that holds a capturing, atomic or possessive group")
	}
	body.mayBeEmpty = true
	return body.enclosed(opening, ")", backtracks), true
}

// opening reads what follows "(?", and returns how the translations open the group, or "" if there is none.
func (t *translator) opening() string {
	switch r := t.ahead(0); {
	case r == '=' || r == '!' || r == '>':
		return "(?" + string(t.next())
	case r == '<' && (t.ahead(1) == '=' || t.ahead(1) == '!'):
		return "(?" + string(t.next()) + string(t.next())
	case r == '<':
		name := t.name()
		if t.names[name] != 0 {
			t.fail("two groups are named " + name)
		}
		t.names[name] = t.groups + 1
		return "("
	}

	for isOn := true; ; {
		switch r := t.next(); {
		case r == ')':
			return ""
		case r == ':':
			return "(?:"
		case r == '-' && isOn:
			isOn = false
		case r == 'U' || r == 'c':
			t.refuse(fmt.Sprintf("the flag (?%c)", r))
		case r == end || !strings.ContainsRune(flagLetters, r):
			t.fail("a (? is followed by no known flag or kind of group")
			return ""
		case isOn:
			t.flags |= 1 << strings.IndexRune(flagLetters, r)
		default:
			t.flags &^= 1 << strings.IndexRune(flagLetters, r)
		}
	}
}

// name = "<" letter { letter | digit } ">"
func (t *translator) name() string {
	var name []rune
	isOpened := t.next() == '<'
	for isLetter(t.ahead(0)) || isDigit(t.ahead(0)) {
		name = append(name, t.next())
	}

	if !isOpened || len(name) == 0 || isDigit(name[0]) || t.next() != '>' {
		t.fail("a group's name is not a letter and then letters or digits, between < and >")
	}
	return string(name)
}

func isDigit(r rune) bool  { return '0' <= r && r <= '9' }
func isLetter(r rune) bool { return r <= unicode.MaxASCII && unicode.IsLetter(r) }
