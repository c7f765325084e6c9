package sql

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"fuseline/engine/errs"
)

type tokenKind uint8

const (
	endToken      tokenKind = iota
	wordToken               // a keyword or a plain identifier
	quotedToken             // an identifier in back-quotes
	stringToken             // in either kind of quotes, perhaps raw
	numberToken             // without a sign, perhaps with a suffix
	symbolToken             // an operator, punctuation, or a character that SQL has no use for
	unclosedToken           // a quote or a comment that runs to the end of the text
)

type token struct {
	kind   tokenKind
	text   string // as written
	word   string // a word in lower case, or a symbol; otherwise empty
	offset int
	pos    errs.Pos
}

func (t token) isIdentifier() bool { return t.kind == wordToken || t.kind == quotedToken }

type lexer struct {
	text   string
	offset int
	pos    errs.Pos
}

func newLexer(text string) lexer { return lexer{text: text, pos: errs.Pos{Line: 1, Column: 1}} }

func (l *lexer) next() token {
	for n := blankLength(l.text[l.offset:]); n > 0; n = blankLength(l.text[l.offset:]) {
		l.advance(n)
	}

	kind, n := scan(l.text[l.offset:])
	t := token{kind: kind, text: l.text[l.offset : l.offset+n], offset: l.offset, pos: l.pos}
	if kind == wordToken || kind == symbolToken {
		t.word = strings.ToLower(t.text)
	}

	l.advance(n)
	return t
}

func (l *lexer) advance(n int) {
	for _, c := range l.text[l.offset : l.offset+n] {
		if c == '\n' {
			l.pos.Line, l.pos.Column = l.pos.Line+1, 0
		}
		l.pos.Column++
	}
	l.offset += n
}

// blankLength returns the length of the space or the comment that s starts with, if any. A hint is a comment.
func blankLength(s string) int {
	const byteOrderMark = '\uFEFF'

	switch c, n := utf8.DecodeRuneInString(s); {
	case unicode.IsSpace(c) || c == byteOrderMark:
		return n
	case strings.HasPrefix(s, "--"):
		return lineCommentLength(s)
	case strings.HasPrefix(s, "/*"):
		return blockCommentLength(s)
	default:
		return 0
	}
}

// lineCommentLength lets a backslash carry the comment on to the next line, as Spark does.
func lineCommentLength(s string) int {
	for i := range len(s) {
		if s[i] == '\r' || s[i] == '\n' && s[i-1] != '\\' {
			return i
		}
	}
	return len(s)
}

// blockCommentLength returns 0 if the comment is never closed. Comments nest, but a hint inside one opens nothing.
func blockCommentLength(s string) int {
	for i, depth := 2, 1; i+1 < len(s); i++ {
		switch {
		case s[i:i+2] == "*/":
			if depth--; depth == 0 {
				return i + 2
			}
			i++
		case s[i:i+2] == "/*" && !strings.HasPrefix(s[i:], "/*+"):
			depth++
			i++
		}
	}
	return 0
}

// longSymbols has each symbol before any that it starts with.
var longSymbols = strings.Fields("<=> >>> <= >= <> != == << >> || :: -> => !> !< |>")

// scan returns the kind and the length of the token that s starts with.
func scan(s string) (tokenKind, int) {
	if s == "" {
		return endToken, 0
	}

	switch c := s[0]; {
	case c == '`', c == '\'', c == '"':
		return scanQuoted(s)
	case (c == 'r' || c == 'R') && len(s) > 1 && (s[1] == '\'' || s[1] == '"'):
		if n := strings.IndexByte(s[2:], s[1]); n >= 0 {
			return stringToken, n + 3
		}
		return unclosedToken, len(s)
	case strings.HasPrefix(s, "/*"):
		return unclosedToken, len(s)
	}

	if n := numberLength(s); n > 0 {
		return numberToken, n
	}
	if n := wordLength(s); n > 0 {
		return wordToken, n
	}
	for _, symbol := range longSymbols {
		if s[0] == symbol[0] && strings.HasPrefix(s, symbol) {
			return symbolToken, len(symbol)
		}
	}
	_, n := utf8.DecodeRuneInString(s)
	return symbolToken, n
}

// scanQuoted takes a doubled quote as part of the token, and in a string whatever follows a backslash.
func scanQuoted(s string) (tokenKind, int) {
	quote, kind := s[0], stringToken
	if quote == '`' {
		kind = quotedToken
	}

	for i := 1; i < len(s); i++ {
		switch {
		case s[i] == '\\' && kind == stringToken, s[i] == quote && i+1 < len(s) && s[i+1] == quote:
			i++
		case s[i] == quote:
			return kind, i + 1
		}
	}
	return unclosedToken, len(s)
}

func wordLength(s string) int {
	for i, c := range s {
		if c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c) {
			return i
		}
	}
	return len(s)
}

func digitsLength(s string) int {
	n := 0
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return n
}

// numberLength returns 0 unless s starts with a number. Digits that run into other letters are a word, such as 1st.
//
//	number = (digits ["." [digits]] | "." digits) [E [+ | -] digits] [D | F | BD]  |  digits (Y | S | L)
func numberLength(s string) int {
	whole := digitsLength(s)
	n := whole
	if strings.HasPrefix(s[n:], ".") {
		n += 1 + digitsLength(s[n+1:])
	}
	if whole == 0 && n <= 1 {
		return 0
	}
	hasPoint := n > whole
	n += exponentLength(s[n:])

	switch suffix := s[n : n+wordLength(s[n:])]; strings.ToLower(suffix) {
	case "", "d", "f", "bd":
		return n + len(suffix)
	case "y", "s", "l":
		if n == whole {
			return n + len(suffix)
		}
	}

	if hasPoint {
		return whole
	}
	return 0
}

func exponentLength(s string) int {
	if len(s) < 2 || s[0] != 'e' && s[0] != 'E' {
		return 0
	}

	start := 1
	if s[1] == '+' || s[1] == '-' {
		start++
	}
	if digits := digitsLength(s[start:]); digits > 0 {
		return start + digits
	}
	return 0
}
