package csv

import (
	"math/bits"

	"fuseline/engine/files/text"
	"fuseline/engine/kernel"
	"fuseline/engine/memory"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// record is a line, or several if a quoted field goes on.
type record struct {
	start        int32 // in the text
	first, count int32 // of its fields' ends
	isFaulty     bool  // by dialect.isFault
}

// index is where the fields and records of a text are. Empty lines and comments are no records.
type index struct {
	*dialect

	text    string
	ends    []int32
	records []record

	// isPlain says that a field is its cell, or its cell between two quotes.
	isPlain bool

	maySpanLines bool // some record

	account *memory.Account
	memory  *vector.Vector // for the cells that are no part of the text
}

func newIndex(account *memory.Account) *index {
	return &index{account: account, memory: vector.New(types.String)}
}

// build indexes a text. A record that is not ended by the end of a line is left out, unless it has an open quote.
func (x *index) build(d *dialect, block []byte) error {
	x.dialect, x.text = d, vector.AsString(block)
	x.memory.Reset(0)

	if x.canMask(block) {
		if isRegular, err := x.buildByMasks(block); isRegular || err != nil {
			return err
		}
	}
	return x.buildByBytes()
}

func (x *index) buildByMasks(block []byte) (isRegular bool, err error) {
	m := masks{dialect: x.dialect, afterDelimiter: 1}
	ends, records := 0, 0
	var open record

	for base := 0; base < len(block) && m.irregular == 0; base += text.StripSize {
		words := m.next(block[base:])
		if x.ends, err = memory.Grow(x.account, x.ends[:ends], ends+64*words+8); err != nil {
			return false, err
		}
		lines := kernel.Count(m.lineEnds[:words])
		if x.records, err = memory.Grow(x.account, x.records[:records], records+lines); err != nil {
			return false, err
		}

		for w, fieldEnds := range m.fieldEnds[:words] {
			for lineEnds := m.lineEnds[w]; lineEnds != 0; lineEnds &= lineEnds - 1 {
				next := int32(ends + bits.OnesCount64(fieldEnds&(lineEnds^(lineEnds-1))))
				end := int32(base + 64*w + bits.TrailingZeros64(lineEnds))
				if end > open.start {
					x.records[records] = record{start: open.start, first: open.first, count: next - open.first}
					records++
				}
				open.start, open.first = end+1, next
			}
			ends += spell(x.ends[ends:], fieldEnds, int32(base+64*w))
		}
	}

	x.ends, x.records = x.ends[:ends], x.records[:records]
	x.isPlain, x.maySpanLines = m.rewritten == 0 && !x.trimsStart && !x.trimsEnd, m.spansLines != 0
	return m.irregular|m.inQuotes == 0, nil
}

// spell writes the places of the bits of a word, and returns their number. It writes eight at a time whatever that is,
// which saves a branch that cannot be predicted.
func spell(out []int32, word uint64, base int32) (count int) {
	const last = 1 << 63 // so that no word is zero

	for count = bits.OnesCount64(word); ; out = out[8:] {
		eight := (*[8]int32)(out)
		eight[0], word = base+int32(bits.TrailingZeros64(word|last)), word&(word-1)
		eight[1], word = base+int32(bits.TrailingZeros64(word|last)), word&(word-1)
		eight[2], word = base+int32(bits.TrailingZeros64(word|last)), word&(word-1)
		eight[3], word = base+int32(bits.TrailingZeros64(word|last)), word&(word-1)
		eight[4], word = base+int32(bits.TrailingZeros64(word|last)), word&(word-1)
		eight[5], word = base+int32(bits.TrailingZeros64(word|last)), word&(word-1)
		eight[6], word = base+int32(bits.TrailingZeros64(word|last)), word&(word-1)
		eight[7], word = base+int32(bits.TrailingZeros64(word|last)), word&(word-1)
		if word == 0 {
			return count
		}
	}
}

func (x *index) buildByBytes() (err error) {
	s := x.text
	x.ends, x.records, x.isPlain, x.maySpanLines = x.ends[:0], x.records[:0], false, true

	for at := 0; at < len(s); at++ {
		if at = x.skipComment(s, at); at == len(s) || text.IsLineEnd(s[at]) {
			continue
		}

		r := record{start: int32(at), first: int32(len(x.ends))}
		var how ending
		for start := at; ; start = at + len(x.separator) {
			at, how = x.field(s, start)
			r.count, r.isFaulty = r.count+1, r.isFaulty || x.isFault(s[start:at], how)

			if x.ends, err = memory.Grow(x.account, x.ends, len(x.ends)+1); err != nil {
				return err
			}
			if x.ends[len(x.ends)-1] = int32(at); at == len(s) || text.IsLineEnd(s[at]) {
				break
			}
		}

		if at < len(s) || how == unclosed {
			if x.records, err = memory.Grow(x.account, x.records, len(x.records)+1); err != nil {
				return err
			}
			x.records[len(x.records)-1] = r
		}
	}
	return nil
}

func (x *index) end(r record) int { return int(x.ends[r.first+r.count-1]) }

// line returns the text of a record.
func (x *index) line(r record) string { return x.text[r.start:x.end(r)] }

// start returns where a field of a record starts.
func (x *index) start(r record, position int) int {
	if position == 0 {
		return int(r.start)
	}
	return int(x.ends[int(r.first)+position-1]) + len(x.separator)
}

// fieldAt returns a field of a record, or "" if it has too few.
func (x *index) fieldAt(r record, position int) string {
	if position >= int(r.count) {
		return ""
	}
	return x.text[x.start(r, position):x.ends[int(r.first)+position]]
}

// column sets out to the cells at one position of some records. They last until the index's memory is reset.
func (x *index) column(out []string, records []record, position int) {
	out = out[:len(records)]
	if !x.isPlain {
		for i, r := range records {
			out[i] = x.cell(x.fieldAt(r, position), x.memory)
		}
		return
	}

	s, ends, quote := x.text, x.ends, x.quote
	for i := range records {
		r := &records[i]
		if position >= int(r.count) {
			out[i] = ""
			continue
		}

		start, end := r.start, ends[int(r.first)+position]
		if position > 0 {
			start = ends[int(r.first)+position-1] + 1
		}
		if s[start] == quote && quote != 0 {
			start, end = start+1, end-1
		}
		out[i] = s[start:end]
	}
}

// cells returns the cells of a record.
func (x *index) cells(r record) []string {
	cells := make([]string, r.count)
	for position := range cells {
		cells[position] = x.cell(x.fieldAt(r, position), x.memory)
	}
	return cells
}
