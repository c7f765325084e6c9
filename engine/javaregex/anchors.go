package javaregex

// lineEnds are the characters that end a line, as \r\n does too.
const lineEnds = "\n\r\u0085\u2028\u2029"

var (
	subjectStart = fragment{linear: `\A`, backtracking: `\A`, traits: looksBack, mayBeEmpty: true, isAnchored: true}
	subjectEnd   = assertion(`\z`, `\z`, 0)
)

func lineStart(f flags) fragment {
	switch {
	case f&multiline == 0:
		return subjectStart
	case f&unixLines != 0:
		return assertion(`\A`, `(?!\z)(?:\A|(?<=\n))`, looksBack|seesLines)
	default:
		return assertion(`\A`, `(?!\z)(?:\A|(?<=[\n\u0085\u2028\u2029])|(?<=\r)(?!\n))`, looksBack|seesLines)
	}
}

func lineEnd(f flags) fragment {
	switch f & (multiline | unixLines) {
	case multiline | unixLines:
		return assertion(`\z`, `(?=\n|\z)`, seesLines)
	case multiline:
		return assertion(`\z`, `\z|(?=[\r\u0085\u2028\u2029])|(?<!\r)(?=\n)`, seesLines)
	case unixLines:
		return assertion(`\z`, `(?=\n?\z)`, seesLastLineEnd)
	default:
		return assertion(`\z`, `\z|(?=(?:\r\n|[\r\u0085\u2028\u2029])\z)|(?<!\r)(?=\n\z)`, seesLastLineEnd)
	}
}

// To \b, though not to \w, a word has the letters and digits of every script, with the marks on them.
const (
	wordBefore = `(?<=_|[\p{L}\p{Nd}]\p{Mn}*)`
	wordAfter  = `(?=[_\p{L}\p{Nd}]|(?<=[\p{L}\p{Nd}]\p{Mn}*)\p{Mn})`
	wordEdge   = wordBefore + `(?!` + wordAfter + `)|(?!` + wordBefore + `)` + wordAfter
)

var (
	wordBoundary   = assertion(`\b`, wordEdge, looksBack|seesWords)
	noWordBoundary = assertion(`\B`, `(?!`+wordEdge+`)`, looksBack|seesWords)
)
