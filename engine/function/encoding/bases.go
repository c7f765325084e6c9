package encoding

import (
	"encoding/base64"
	"encoding/hex"
	"math/bits"
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var bases = []function.Function{
	{
		Name:    "hex",
		Doc:     "A number, or the bytes of a binary or a string, in hexadecimal.",
		Example: function.Example{SQL: "hex(255)", Result: "FF"},
		Overloads: []function.Overload{
			function.Takes(types.BigInt).Gives(types.String, function.Unary(numberInHex)),
			function.Takes(types.Binary).Gives(types.String, function.Unary(bytesInHex)),
			function.Takes(types.String).Gives(types.String, function.Unary(bytesInHex)),
		},
	},
	{
		Name:      "unhex",
		Doc:       "The bytes that hexadecimal digits spell, or NULL if they are not that.",
		Example:   function.Example{SQL: "unhex('6869')", Result: "hi"},
		Overloads: []function.Overload{function.Takes(types.String).Gives(types.Binary, function.Unary(unhex))},
	},
	{
		Name:      "base64",
		Doc:       "A binary in Base64, in lines of 76 characters.",
		Example:   function.Example{SQL: "base64('hi')", Result: "aGk="},
		Overloads: []function.Overload{function.Takes(types.Binary).Gives(types.String, function.Unary(inBase64))},
	},
	{
		Name:      "unbase64",
		Doc:       "The bytes that Base64 spells. Characters outside its alphabet are skipped.",
		Example:   function.Example{SQL: "unbase64('aGk=')", Result: "hi"},
		Overloads: []function.Overload{function.Takes(types.String).Binds(types.Binary, bindUnbase64)},
		Fails:     function.Always,
	},
}

const hexDigits = "0123456789ABCDEF"

func numberInHex(b *function.Batch, x int64) string {
	out := b.Out.Scratch(16)
	for shift := (bits.Len64(uint64(x)|1) - 1) &^ 3; shift >= 0; shift -= 4 {
		out = append(out, hexDigits[x>>shift&15])
	}
	return b.Out.Keep(out)
}

func bytesInHex(b *function.Batch, data string) string {
	if !b.Allows(2 * len(data)) {
		return ""
	}

	out := b.Out.Scratch(2 * len(data))
	for i := range len(data) {
		out = append(out, hexDigits[data[i]>>4], hexDigits[data[i]&15])
	}
	return b.Out.Keep(out)
}

func unhex(b *function.Batch, digits string) string {
	if len(digits)%2 == 1 {
		digits = "0" + digits
	}

	data, err := hex.AppendDecode(b.Out.Scratch(len(digits)/2), vector.AsBytes(digits))
	if err != nil {
		b.Null()
	}
	return b.Out.Keep(data)
}

func inBase64(b *function.Batch, data string) string {
	const bytesInLine = 57

	out := b.Out.Scratch(2*len(data) + 4)
	for line := range slices.Chunk(vector.AsBytes(data), bytesInLine) {
		if len(out) > 0 {
			out = append(out, "\r\n"...)
		}
		out = base64.StdEncoding.AppendEncode(out, line)
	}
	return b.Out.Keep(out)
}

func isBase64Digit(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '+' || r == '/'
}

func bindUnbase64(function.Signature) function.Kernel {
	var digits []byte

	return function.Unary(func(b *function.Batch, text string) string {
		body, rest, isPadded := strings.Cut(text, "=")
		digits = digits[:0]
		for _, r := range body {
			if isBase64Digit(r) {
				digits = append(digits, byte(r))
			}
		}

		// Padding may be left out, but not left short, and no digit may follow it.
		fills := len(digits)%4 == 3 || len(digits)%4 == 2 && strings.HasPrefix(rest, "=")
		data, err := base64.RawStdEncoding.AppendDecode(b.Out.Scratch(len(digits)), digits)
		if err != nil || isPadded && (!fills || strings.ContainsFunc(rest, isBase64Digit)) {
			b.Fail(errs.ConversionInvalidInput.New("%.100q does not end as Base64 must.", text))
		}
		return b.Out.Keep(data)
	})
}
