package text

import (
	"fuseline/engine/function"
	"fuseline/engine/types"
)

var paddings = []function.Function{
	padder("lpad", "start", true, function.Example{SQL: "lpad('7', 3, '0')", Result: "007"}),
	padder("rpad", "end", false, function.Example{SQL: "rpad('7', 3, '0')", Result: "700"}),
	{
		Name:      "repeat",
		Doc:       "A string a number of times over.",
		Example:   function.Example{SQL: "repeat('ab', 2)", Result: "abab"},
		Overloads: []function.Overload{function.Takes(types.String, types.Int).Gives(types.String, repeat)},
		Fails:     function.Always,
	},
	{
		Name:      "space",
		Doc:       "A number of spaces.",
		Example:   function.Example{SQL: "'a' || space(2) || 'b'", Result: "a  b"},
		Overloads: []function.Overload{function.Takes(types.Int).Gives(types.String, space)},
		Fails:     function.UnlessConstant(0, isModest),
	},
}

func padder(name, side string, atStart bool, example function.Example) function.Function {
	ofStrings := padding(atStart, " ", Length, left)
	ofBinaries := padding(atStart, "\x00", func(s string) int { return len(s) }, leftBytes)

	return orBinary(function.Function{
		Name:    name,
		Doc:     "A string or a binary cut to a length, or padded to it at its " + side + ": by default with spaces or zero bytes.",
		Example: example,
		Overloads: []function.Overload{
			function.Takes(types.String, types.Int).Gives(types.String, ofStrings),
			function.Takes(types.String, types.Int, types.String).Gives(types.String, ofStrings),
		},
		Fails: function.UnlessConstant(1, isModest),
	}, []int{0, 2},
		function.Takes(types.Binary, types.Int).Gives(types.Binary, ofBinaries),
		function.Takes(types.Binary, types.Int, types.Binary).Gives(types.Binary, ofBinaries),
	)
}

//go:noinline
func padding(atStart bool, usualPad string, measure func(string) int, cut func(string, int32) string) function.Kernel {
	return func(b *function.Batch) {
		texts, widths, pads := function.Arg[string](b, 0), function.Arg[int32](b, 1), function.OptionalArg(b, 2, usualPad)

		function.Fill(b, func(row int) string {
			s, pad := texts.At(row), pads.At(row)
			missing := int(widths.At(row)) - measure(s)
			if missing <= 0 || pad == "" {
				return cut(s, widths.At(row))
			}

			padLength := measure(pad)
			size := missing/padLength*len(pad) + len(cut(pad, int32(missing%padLength)))
			if !b.Allows(size + len(s)) {
				return ""
			}

			out := b.Out.Scratch(size + len(s))
			if atStart {
				return b.Out.Keep(append(appendCycled(out, pad, size), s...))
			}
			return b.Out.Keep(appendCycled(append(out, s...), pad, size))
		})
	}
}

// appendCycled appends the first size bytes of s said over and over.
func appendCycled(out []byte, s string, size int) []byte {
	start := len(out)
	out = append(out, s[:min(size, len(s))]...)
	for made := len(out) - start; made < size; made = len(out) - start {
		out = append(out, out[start:start+min(made, size-made)]...)
	}
	return out
}

func repeat(b *function.Batch) {
	fillRepeated(b, function.Arg[string](b, 0).At, function.Arg[int32](b, 1))
}

func space(b *function.Batch) {
	fillRepeated(b, func(int) string { return " " }, function.Arg[int32](b, 0))
}

func fillRepeated(b *function.Batch, text func(row int) string, counts function.Operand[int32]) {
	function.Fill(b, func(row int) string {
		size := len(text(row)) * int(max(counts.At(row), 0))
		if !b.Allows(size) {
			return ""
		}
		return b.Out.Keep(appendCycled(b.Out.Scratch(size), text(row), size))
	})
}
