package text

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"fuseline/engine/errs"
)

const utf8Mark = "\xef\xbb\xbf"

// byteOrderMarks has those of UTF-32 first, since one starts as UTF-16's does.
var byteOrderMarks = []struct {
	mark     string
	encoding encoding.Encoding
}{
	{"\xff\xfe\x00\x00", utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)},
	{"\x00\x00\xfe\xff", utf32.UTF32(utf32.BigEndian, utf32.UseBOM)},
	{"\xff\xfe", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
	{"\xfe\xff", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)},
	{utf8Mark, nil},
}

var punctuation = regexp.MustCompile(`[^a-z0-9]`)

// encodingNamed returns the encoding that Java, Python or a browser knows by a name, and nil for UTF-8.
func encodingNamed(name string) (encoding.Encoding, error) {
	bare := punctuation.ReplaceAllString(strings.ToLower(name), "")
	switch bare {
	case "utf8", "utf8sig":
		return nil, nil
	case "utf32", "utf32be":
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM), nil
	case "utf32le":
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), nil
	case "cp932":
		bare = "shift_jis"
	}

	for _, lookUp := range []func(string) (encoding.Encoding, error){ianaindex.IANA.Encoding, htmlindex.Get} {
		for _, spelling := range []string{name, bare, strings.Replace(bare, "utf", "utf-", 1)} {
			if found, _ := lookUp(spelling); found != nil && found != encoding.Replacement {
				return found, nil
			}
		}
	}
	return nil, errs.InvalidOption.New("The option encoding is %q, which is not the name of a known encoding.", name)
}

// encodingOf returns the encoding of a text that starts with the given bytes, and nil for UTF-8 or Windows-1252.
func (s *Settings) encodingOf(start []byte) encoding.Encoding {
	for _, known := range byteOrderMarks {
		if bytes.HasPrefix(start, []byte(known.mark)) && (s.Detects || s.encoding != nil || known.encoding == nil) {
			return known.encoding
		}
	}
	if !s.Detects || s.encodingName != "" {
		return s.encoding
	}

	// Separators and digits are ASCII in any language, and in UTF-16 the other half of each is zero.
	var zeros [2]int
	for i, b := range start {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch least := max(len(start)/10, 1); {
	case zeros[1] > least && zeros[1] > 8*zeros[0]:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case zeros[0] > least && zeros[0] > 8*zeros[1]:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	default:
		return nil
	}
}

// appendRepaired appends text as UTF-8, and returns where it could not go on, or -1. Spark's readers put U+FFFD for
// what is not UTF-8. Detection takes it for Windows-1252, word by word, since one file may have been written in both.
func (s *Settings) appendRepaired(out, text []byte) (_ []byte, stuck int) {
	for at := 0; at < len(text); {
		start := at
		for at < len(text) && text[at] < utf8.RuneSelf {
			at++
		}
		out, start = append(out, text[start:at]...), at
		for at < len(text) && text[at] >= utf8.RuneSelf {
			at++
		}

		switch run := text[start:at]; {
		case utf8.Valid(run):
			out = append(out, run...)
		case !s.Detects:
			out = append(out, string(bytes.Runes(run))...)
		case !looksWestern(run) || s.encodingName != "":
			return out, start
		default:
			for _, b := range run {
				letter := charmap.Windows1252.DecodeByte(b)
				if letter == utf8.RuneError {
					return out, start
				}
				out = utf8.AppendRune(out, letter)
			}
		}
	}
	return out, -1
}

// looksWestern reports whether a run of bytes outside ASCII could be Windows-1252. A Western word has few in a row, and
// those are letters. In the encodings of other scripts whole words are outside ASCII, and look like any signs.
func looksWestern(run []byte) bool {
	const firstLetter = 0xc0

	isOneSign := bytes.Count(run, run[:1]) == len(run) // as in padding with spaces that do not break
	return len(run) < 3 || len(run) == 3 && slices.Max(run) >= firstLetter || isOneSign
}

func (s *Settings) unknownEncoding(place string) error {
	tried := "neither UTF-8 nor Windows-1252"
	if s.encodingName != "" {
		tried = "not " + s.encodingName
	}
	return errs.AmbiguousText.New(`%s has text that is %s. Set the option encoding to what it is, `+
		`such as "windows-1251", "shift_jis" or "gbk".`, place, tried)
}

// CheckEncoding refuses the end of a head, from a place on, if a block with that text would be refused.
func (s *Settings) CheckEncoding(file int, head []byte, from int) error {
	if _, stuck := s.appendRepaired(nil, head[from:]); stuck >= 0 {
		return s.unknownEncoding(s.Place(file, CountLines(head[:from+stuck])))
	}
	return nil
}

// Repaired returns a copy of a short text from a head, as a block would have it.
func (s *Settings) Repaired(text string) string {
	if utf8.ValidString(text) {
		return strings.Clone(text)
	}
	if repaired, stuck := s.appendRepaired(nil, []byte(text)); stuck < 0 {
		return string(repaired)
	}
	return strings.ToValidUTF8(text, "\ufffd")
}
