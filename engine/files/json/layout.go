package json

import (
	"bytes"
	"math/bits"
	"regexp"

	"fuseline/engine/files/text"
)

// layout is how the records of a file are set out.
type layout uint8

const (
	lines     layout = iota // none is longer than a line
	documents               // one after another, in any number of lines
	elements                // of an array
	whole                   // the file is one, as Spark takes a multiLine file that is no array
)

// preamble matches what may precede the first value.
var preamble = regexp.MustCompile("^(\\s|\x1e|(//|```)[^\r\n]*|(?s:/\\*.*?\\*/))*")

func (t *table) findLayout(file int) error {
	mayBeLines := !t.isMultiLine
	if mayBeLines && (!t.Detects || t.Options.Has("multiLine")) {
		return nil
	}

	head, isWhole, err := t.Head(file)
	if err != nil {
		return err
	}

	// Lines are cut faster, and a bad one can be passed over. Where neither matters, they are documents too.
	switch head = head[len(preamble.Find(head)):]; {
	case bytes.HasPrefix(head, []byte("[")):
		t.layouts[file] = elements
	case !t.Detects:
		t.layouts[file] = whole
	case !mayBeLines || !areLines(head) || isWhole && t.Mode == text.FailFast:
		t.layouts[file] = documents
	}
	return nil
}

// areLines reports whether most lines are whole objects.
func areLines(head []byte) bool {
	votes := 0
	for line := range bytes.FieldsFuncSeq(head, func(c rune) bool { return c == '\n' || c == '\r' }) {
		if line = bytes.TrimRight(line, " \t,"); len(line) == 0 {
			continue
		}
		if votes--; (line[0] == '{' || line[0] == '\x1e') && line[len(line)-1] == '}' {
			votes += 2
		}
	}
	return votes >= 0
}

func (t *table) framing(file int) text.Framing {
	switch t.layouts[file] {
	case lines:
		return text.Framing{Cut: text.CutAtLine}
	case documents:
		return text.Framing{Cut: func(block []byte, _ bool) int { return cutAtDepth(block, 0, 0) }}
	case elements:
		return text.Framing{Cut: func(block []byte, isFirst bool) int {
			if isFirst {
				return cutAtDepth(block, 0, 1)
			}
			return cutAtDepth(block, 1, 1)
		}}
	default:
		return text.Framing{Cut: func([]byte, bool) int { return 0 }}
	}
}

// cutAtDepth returns the end of the last closing bracket that leaves a depth, in a text that starts at some depth.
//
// It knows only standard JSON. If a comment or a single quote misleads it, the block ends within a record, which the
// parser then refuses.
func cutAtDepth(block []byte, depth, wanted int) (end int) {
	var quotes, backslashes, braces, closingBraces, brackets, closingBrackets text.Mask
	var inString, isEscaped uint64

	for base := 0; base < len(block); base += text.StripSize {
		strip := block[base:]
		words := quotes.Match(strip, '"')
		backslashes.Match(strip, '\\')
		braces.Match(strip, '{')
		closingBraces.Match(strip, '}')
		brackets.Match(strip, '[')
		closingBrackets.Match(strip, ']')

		for w := range words {
			escaped := isEscaped
			isEscaped = 0
			for rest := backslashes[w] &^ escaped; rest != 0; {
				first := rest & -rest
				escaped, isEscaped, rest = escaped|first<<1, first>>63, rest&^(first|first<<1)
			}

			quoted := text.RunningParity(quotes[w]&^escaped) ^ inString
			inString = uint64(int64(quoted) >> 63)

			opening := braces[w] | brackets[w]
			for rest := (opening | closingBraces[w] | closingBrackets[w]) &^ quoted; rest != 0; rest &= rest - 1 {
				if opening&rest&-rest != 0 {
					depth++
				} else if depth--; depth == wanted {
					end = base + 64*w + bits.TrailingZeros64(rest) + 1
				}
			}
		}
	}
	return end
}
