package text

// The states of a reader of UTF-8, by what must come next. Each is where its successors are in a row of transitions.
const (
	broken = iota * stateBits
	between
	oneMore
	twoMore
	threeMore
	afterE0 // which, like the other three, narrows the next byte to keep out long forms, surrogates and the beyond
	afterED
	afterF0
	afterF4

	stateBits = 6
)

// transitions has, for each byte, the state that follows each state.
var transitions = func() (rows [256]uint64) {
	for _, t := range []struct{ from, first, last, to uint64 }{
		{between, 0x00, 0x7F, between},
		{between, 0xC2, 0xDF, oneMore},
		{between, 0xE0, 0xE0, afterE0},
		{between, 0xE1, 0xEC, twoMore},
		{between, 0xED, 0xED, afterED},
		{between, 0xEE, 0xEF, twoMore},
		{between, 0xF0, 0xF0, afterF0},
		{between, 0xF1, 0xF3, threeMore},
		{between, 0xF4, 0xF4, afterF4},
		{oneMore, 0x80, 0xBF, between},
		{twoMore, 0x80, 0xBF, oneMore},
		{threeMore, 0x80, 0xBF, twoMore},
		{afterE0, 0xA0, 0xBF, oneMore},
		{afterED, 0x80, 0x9F, oneMore},
		{afterF0, 0x90, 0xBF, twoMore},
		{afterF4, 0x80, 0x8F, twoMore},
	} {
		for b := t.first; b <= t.last; b++ {
			rows[b] |= t.to << t.from
		}
	}
	return rows
}()

// isWellFormed is utf8.ValidString without a branch for each character, which text in mixed scripts makes a guess.
func isWellFormed(s string) bool {
	state := uint64(between)
	for ; len(s) >= wordBytes; s = s[wordBytes:] {
		if word(s, 0)&highBits == 0 {
			state = transitions[0] >> (state & 63) // eight bytes of ASCII do what one does
			continue
		}
		for i := range wordBytes {
			state = transitions[s[i]] >> (state & 63)
		}
	}

	for i := range len(s) {
		state = transitions[s[i]] >> (state & 63)
	}
	return state&63 == between
}
