package text

import "bytes"

// IsLineEnd reports whether a byte is a line feed or a carriage return.
func IsLineEnd(b byte) bool { return b == '\n' || b == '\r' }

// CountLines counts the ends of lines, of which a carriage return and a line feed together are one.
func CountLines(text []byte) int {
	return bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
}

// CutAtLine is the Cut of a format whose records are lines.
func CutAtLine(text []byte, _ bool) int {
	end := len(text)
	for end > 0 && !IsLineEnd(text[end-1]) {
		end--
	}
	return end
}
