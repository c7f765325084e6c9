package csv

import (
	"bytes"
	"math/bits"

	"fuseline/engine/files/text"
)

// masks finds the delimiters of a regular text, strip by strip.
//
// A text is regular if each of its quotes opens a field, closes one, or is doubled within one. Then a byte is quoted
// just if an odd number of quotes precede it, which can be found for 64 bytes at once. Nearly every text is regular.
type masks struct {
	*dialect

	fieldEnds, lineEnds, quotes, returns text.Mask

	// What the word before has left: all bits if it ended in quotes, and a bit for what its last byte was.
	inQuotes, afterClosing, afterDelimiter uint64

	irregular  uint64 // not zero if the text is
	spansLines uint64 // not zero if some field does
	rewritten  uint64 // not zero if some cell differs from what is between its quotes
}

// canMask reports whether the dialect means no more in a text than masks can see.
func (d *dialect) canMask(block []byte) bool {
	has := func(c byte) bool { return c != 0 && bytes.IndexByte(block, c) >= 0 }
	return len(d.separator) <= 1 && !has(d.comment) && (d.escape == d.quote || !has(d.escape))
}

// next masks the strip at the start of a text, and returns its number of words.
func (m *masks) next(rest []byte) int {
	words := m.fieldEnds.Match(rest, m.firstByte())
	m.lineEnds.Match(rest, '\n')
	if clear(m.returns[:]); bytes.IndexByte(rest[:min(len(rest), text.StripSize)], '\r') >= 0 {
		m.returns.Match(rest, '\r')
	}
	if m.quote != 0 {
		m.quotes.Match(rest, m.quote)
	}

	inQuotes, afterClosing, afterDelimiter := m.inQuotes, m.afterClosing, m.afterDelimiter
	var irregular, doubled, quotedLineEnds uint64
	for w := range min(words, len(m.quotes)) {
		quotes, lineEnds := m.quotes[w], m.lineEnds[w]|m.returns[w]

		// An opening quote counts as quoted, and a closing one does not.
		quoted := text.RunningParity(quotes) ^ inQuotes
		closing, delimiters := quotes&^quoted, (m.fieldEnds[w]|lineEnds)&^quoted
		quotedLineEnds |= lineEnds & quoted

		afterClosing, afterDelimiter = closing<<1|afterClosing, delimiters<<1|afterDelimiter
		irregular |= quotes&quoted&^(afterDelimiter|afterClosing) | afterClosing&^(delimiters|quotes)
		doubled |= quotes & afterClosing

		m.fieldEnds[w], m.lineEnds[w] = delimiters, lineEnds&^quoted
		inQuotes, afterClosing, afterDelimiter = uint64(int64(quoted)>>63), closing>>63, delimiters>>63
	}

	m.inQuotes, m.afterClosing, m.afterDelimiter = inQuotes, afterClosing, afterDelimiter
	m.irregular, m.rewritten, m.spansLines = m.irregular|irregular, m.rewritten|doubled, m.spansLines|quotedLineEnds
	if m.escape != m.quote {
		m.irregular |= doubled
	}
	if !m.isMultiLine {
		m.irregular |= quotedLineEnds
	} else if !m.isLenient {
		m.rewritten |= quotedLineEnds
	}
	return words
}

// cutRegular is cut for a text that ends with a line. It reports whether the text is regular.
func (d *dialect) cutRegular(block []byte) (end int, ok bool) {
	if bytes.IndexByte(block, d.quote) < 0 {
		return len(block), true
	}
	if !d.canMask(block) {
		return 0, false
	}

	m := masks{dialect: d, afterDelimiter: 1}
	for base := 0; base < len(block) && m.irregular == 0; base += text.StripSize {
		for w := m.next(block[base:]) - 1; w >= 0; w-- {
			if m.lineEnds[w] != 0 {
				end = base + 64*w + bits.Len64(m.lineEnds[w])
				break
			}
		}
	}
	return end, m.irregular == 0
}
