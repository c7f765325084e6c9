package javaregex

import (
	"strings"

	"fuseline/engine/errs"
)

// Replacement is what to put in the place of a match: texts, each followed by a group.
type Replacement []piece

type piece struct {
	text  string
	group int // -1 for none
}

// ParseReplacement reads a replacement, in which $1 and ${name} are groups, and a backslash takes the next character as it is.
func (p *Pattern) ParseReplacement(source string) (Replacement, error) {
	var replacement Replacement

	for rest := source; ; {
		special := strings.IndexAny(rest, `\$`)
		switch {
		case special < 0:
			return append(replacement, piece{rest, -1}), nil
		case special == len(rest)-1:
			return nil, errs.InvalidReplacement.New("The replacement %q ends in %s: put a backslash before it.", source, rest[special:])
		case rest[special] == '\\':
			replacement, rest = append(replacement, piece{rest[:special] + rest[special+1:special+2], -1}), rest[special+2:]
			continue
		}

		group, after, ok := p.cutGroup(rest[special+1:])
		if !ok {
			return nil, errs.InvalidReplacement.New("A $ in the replacement %q names no group of the pattern %q.", source, p.source)
		}
		replacement, rest = append(replacement, piece{rest[:special], group}), after
	}
}

// cutGroup reads a name in braces, or as many digits as still make the number of a group.
func (p *Pattern) cutGroup(s string) (group int, rest string, ok bool) {
	if s[0] == '{' {
		name, rest, isClosed := strings.Cut(s[1:], "}")
		group, ok = p.names[name]
		return group, rest, ok && isClosed
	}

	for s != "" && isDigit(rune(s[0])) && 10*group+int(s[0]-'0') <= p.Groups {
		group, s, ok = 10*group+int(s[0]-'0'), s[1:], true
	}
	return group, s, ok
}

// Append appends the replacement for a match in s.
func (r Replacement) Append(out []byte, s string, match Match) []byte {
	for _, piece := range r {
		if out = append(out, piece.text...); piece.group >= 0 {
			out = append(out, match.Group(s, piece.group)...)
		}
	}
	return out
}
