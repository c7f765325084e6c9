package encoding

import (
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/function/text"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var charsets = []function.Function{
	{
		Name:      "encode",
		Doc:       "The bytes of a string in US-ASCII, ISO-8859-1, UTF-8, UTF-16, UTF-16BE, UTF-16LE or UTF-32.",
		Example:   function.Example{SQL: "hex(encode('é', 'ISO-8859-1'))", Result: "E9"},
		Overloads: []function.Overload{function.Takes(types.String, types.String).Binds(types.Binary, converting(charset.encode))},
		Fails: function.UnlessConstant(1, func(name string) bool {
			set, err := findCharset(name)
			return err == nil && set.last == unicode.MaxRune
		}),
	},
	{
		Name: "decode",
		Doc: "The string that a binary is in a character set. With more arguments, the result that follows the first " +
			"candidate that the first argument equals, or a last one by default.",
		Example: function.Example{SQL: "decode(x'e9', 'ISO-8859-1')", Result: "é"},
		Resolve: resolveDecode, Bind: converting(charset.decode), Fails: function.Always,
	},
}

func resolveDecode(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 2, function.Many); err != nil {
		return nil, err
	}

	if len(call.Args) == 2 {
		if err := r.Expect(call, 0, types.Binary); err != nil {
			return nil, err
		}
		call.T = types.String
		return call, r.Expect(call, 1, types.String)
	}

	subject, branches := call.Args[0], call.Args[1:]
	for i := 0; i+1 < len(branches); i += 2 {
		var err error
		if branches[i], err = r.Call(call, plan.NullEq, subject, branches[i]); err != nil {
			return nil, err
		}
	}
	if len(branches)%2 == 0 {
		branches = append(branches, plan.Null(types.String))
	}
	return r.Call(call, plan.Case, branches...)
}

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// charset is a way to store characters as units of some bytes.
type charset struct {
	unit      int  // 0 for UTF-8
	last      rune // the greatest character that it has
	order     byteOrder
	readsMark bool // whether a byte order mark at the start gives the order
}

var charsetsByName = map[string]charset{
	"us-ascii":   {unit: 1, last: unicode.MaxASCII},
	"iso-8859-1": {unit: 1, last: unicode.MaxLatin1},
	"utf-8":      {last: unicode.MaxRune},
	"utf-16":     {unit: 2, last: unicode.MaxRune, order: binary.BigEndian, readsMark: true},
	"utf-16be":   {unit: 2, last: unicode.MaxRune, order: binary.BigEndian},
	"utf-16le":   {unit: 2, last: unicode.MaxRune, order: binary.LittleEndian},
	"utf-32":     {unit: 4, last: unicode.MaxRune, order: binary.BigEndian, readsMark: true},
}

const byteOrderMark = 0xFEFF

func findCharset(name string) (charset, error) {
	set, ok := charsetsByName[strings.ToLower(name)]
	if !ok {
		return set, errs.InvalidParameter.Sub("CHARSET").New(
			"'%s' is not US-ASCII, ISO-8859-1, UTF-8, UTF-16, UTF-16BE, UTF-16LE or UTF-32.", name)
	}
	return set, nil
}

func converting(convert func(set charset, out []byte, s string) ([]byte, bool)) function.Binder {
	return func(function.Signature) function.Kernel {
		var sets function.Memo[charset]

		return function.Binary(func(b *function.Batch, s, name string) string {
			set, err := sets.Get(name, findCharset)
			if err != nil {
				b.Fail(err)
				return ""
			}

			out, ok := convert(set, b.Out.Scratch(len(s)), s)
			if !ok {
				b.Fail(errs.MalformedCoding.New("%.100q does not fit the character set %s.", s, name))
			}
			return b.Out.Keep(out)
		})
	}
}

func (c charset) encode(out []byte, s string) ([]byte, bool) {
	s = text.Decoded(s)
	if c.unit == 0 {
		return append(out, s...), true
	}
	if c.unit == 2 && c.readsMark && s != "" {
		out = c.order.AppendUint16(out, byteOrderMark)
	}

	for _, r := range s {
		switch {
		case r > c.last:
			return nil, false
		case c.unit == 1:
			out = append(out, byte(r))
		case c.unit == 4:
			out = c.order.AppendUint32(out, uint32(r))
		case utf16.RuneLen(r) == 1:
			out = c.order.AppendUint16(out, uint16(r))
		default:
			high, low := utf16.EncodeRune(r)
			out = c.order.AppendUint16(c.order.AppendUint16(out, uint16(high)), uint16(low))
		}
	}
	return out, true
}

func (c charset) decode(out []byte, data string) ([]byte, bool) {
	switch {
	case c.unit == 0:
		return append(out, data...), utf8.ValidString(data)
	case len(data)%c.unit != 0:
		return nil, false
	}

	if reversed := (charset{unit: c.unit, order: binary.LittleEndian}); c.readsMark && data != "" {
		if c.firstUnit(data) == byteOrderMark {
			data = data[c.unit:]
		} else if reversed.firstUnit(data) == byteOrderMark {
			data, c.order = data[c.unit:], reversed.order
		}
	}

	for ; data != ""; data = data[c.unit:] {
		r := c.firstUnit(data)
		switch {
		case r < 0 || r > c.last:
			return nil, false
		case utf16.IsSurrogate(r) && c.unit == 4:
			r = '?'
		case utf16.IsSurrogate(r):
			if data = data[c.unit:]; data == "" {
				return nil, false
			}
			if r = utf16.DecodeRune(r, c.firstUnit(data)); r == utf8.RuneError {
				return nil, false
			}
		}
		out = utf8.AppendRune(out, r)
	}
	return out, true
}

func (c charset) firstUnit(data string) rune {
	switch c.unit {
	case 1:
		return rune(data[0])
	case 2:
		return rune(c.order.Uint16(vector.AsBytes(data)))
	default:
		return rune(c.order.Uint32(vector.AsBytes(data)))
	}
}
