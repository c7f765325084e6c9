package text

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

var rewritings = []function.Function{
	{
		Name:    "reverse",
		Doc:     "The characters of a string, or the elements of an array, last first.",
		Example: function.Example{SQL: "reverse('fusé')", Result: "ésuf"},
		Resolve: resolveReverse, Bind: function.Stateless(function.Unary(reverse)),
	},
	{
		Name:    "overlay",
		Doc:     "A string or a binary with another in place of a part, which by default is as long as that other.",
		Example: function.Example{SQL: "overlay('fuseline' PLACING 'pipe' FROM 1)", Result: "pipeline"},
		Resolve: resolveOverlay, Bind: bindOverlay,
	},
	{
		Name:    "translate",
		Doc:     "A string with each character of a second replaced by the one at its place in a third, or removed if there is none.",
		Example: function.Example{SQL: "translate('fuse', 'fse', 'rn')", Result: "run"},
		Overloads: []function.Overload{
			function.Takes(types.String, types.String, types.String).Binds(types.String, bindTranslate),
		},
	},
	{
		Name:       "mask",
		Doc:        "A string with its capitals, small letters, digits and other characters replaced: by X, x, n and nothing, unless given.",
		Example:    function.Example{SQL: "mask('Ab-12')", Result: "Xx-nn"},
		Parameters: maskParameters,
		Resolve:    resolveMask, Bind: function.Stateless(mask), SeesNulls: true,
	},
	{
		Name:      "quote",
		Doc:       "A string between single quotes, with a backslash before each that it holds.",
		Example:   function.Example{SQL: `quote("it's")`, Result: `'it\'s'`},
		Overloads: []function.Overload{function.Takes(types.String).Gives(types.String, function.Pure1(quote))},
	},
}

func resolveReverse(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 1, 1); err != nil {
		return nil, err
	}
	if isArray(call.Args[0]) {
		return r.Call(call, "array_reverse", call.Args...)
	}

	call.T = types.String
	return call, r.Expect(call, 0, types.String)
}

func reverse(b *function.Batch, s string) string {
	out := append(b.Out.Scratch(len(s)), s...)
	if isASCII(s) {
		slices.Reverse(out)
		return b.Out.Keep(out)
	}

	for s != "" {
		character := FirstCharacter(s)
		s = s[len(character):]
		copy(out[len(s):], character)
	}
	return b.Out.Keep(out)
}

func resolveOverlay(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 3, 4); err != nil {
		return nil, err
	}
	if call.T = types.String; isBinary(call.Args[0]) {
		call.T = types.Binary
	}

	for i, want := range []*types.Type{call.T, call.T, types.Int, types.Int}[:len(call.Args)] {
		if i == 1 && isBinary(call.Args[0]) != isBinary(call.Args[1]) {
			return nil, errs.TypeMismatch.Sub("DATA_DIFF_TYPES").New("`overlay` takes two strings or two binaries, not one of each.")
		}
		if err := r.Expect(call, i, want); err != nil {
			return nil, err
		}
	}
	return call, nil
}

func bindOverlay(signature function.Signature) function.Kernel {
	slice, measure := substring, characterCount
	if signature.Result.ID == types.BinaryID {
		slice, measure = subbinary, byteCount
	}

	return func(b *function.Batch) {
		texts, patches := function.Arg[string](b, 0), function.Arg[string](b, 1)
		positions, lengths := function.Arg[int32](b, 2), function.OptionalArg[int32](b, 3, -1)

		function.Fill(b, func(row int) string {
			s, patch, position, length := texts.At(row), patches.At(row), positions.At(row), lengths.At(row)
			if length < 0 {
				length = measure(patch)
			}

			out := append(b.Out.Scratch(len(s)+len(patch)), slice(s, 1, position-1)...)
			return b.Out.Keep(append(append(out, patch...), slice(s, position+length, math.MaxInt32)...))
		})
	}
}

// translation says what becomes of each character.
type translation struct {
	from, to string
	ascii    [utf8.RuneSelf]rune
	others   map[rune]rune
}

// removed is what a translation makes of a character that it drops.
const removed = -1

func newTranslation(from, to string) *translation {
	t := &translation{from: strings.Clone(from), to: strings.Clone(to), others: map[rune]rune{}}
	for c := range t.ascii {
		t.ascii[c] = rune(c)
	}

	// Going backward lets a character's first mention win. Spark takes U+0000 to mean none.
	targets := []rune(Decoded(to))
	for i, source := range slices.Backward([]rune(Decoded(from))) {
		target := rune(removed)
		if i < len(targets) && targets[i] != 0 {
			target = targets[i]
		}

		if source < utf8.RuneSelf {
			t.ascii[source] = target
		} else {
			t.others[source] = target
		}
	}
	return t
}

func bindTranslate(function.Signature) function.Kernel {
	t := newTranslation("", "")

	return function.Ternary(func(b *function.Batch, s, from, to string) string {
		if from != t.from || to != t.to {
			t = newTranslation(from, to)
		}

		out := b.Out.Scratch(len(s))
		for _, r := range Decoded(s) {
			if r < utf8.RuneSelf {
				r = t.ascii[r]
			} else if target, ok := t.others[r]; ok {
				r = target
			}
			if r != removed {
				out = utf8.AppendRune(out, r)
			}
		}
		return b.Out.Keep(out)
	})
}

var maskParameters = []function.Parameter{
	{Name: "str"},
	{Name: "upperChar", Default: plan.NewLiteral("X", types.String)},
	{Name: "lowerChar", Default: plan.NewLiteral("x", types.String)},
	{Name: "digitChar", Default: plan.NewLiteral("n", types.String)},
	{Name: "otherChar", Default: plan.Null(types.String)},
}

func resolveMask(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if len(call.Args) == 0 {
		return nil, errs.ParameterMissing.New("`mask` needs a value for its parameter `str`.")
	}
	if err := function.Count(call, 1, 5); err != nil {
		return nil, err
	}
	for _, omitted := range maskParameters[len(call.Args):] {
		call.Args = append(call.Args, omitted.Default)
	}

	for i := range call.Args {
		if err := r.Require(call, i, types.String); err != nil {
			return nil, err
		}
		if i == 0 {
			continue
		}

		cover, err := r.Constant(call, i)
		if err != nil {
			return nil, err
		}
		if cover.Value != nil && Length(cover.Value.(string)) != 1 {
			return nil, errs.TypeMismatch.Sub("INPUT_SIZE_NOT_ONE").New("Argument %d of `mask` must be one character.", i+1)
		}
	}
	call.T = types.String
	return call, nil
}

// mask works as Spark does, on UTF-16: a character of two units is two of the other kind, and cannot be a cover.
func mask(b *function.Batch) {
	texts := function.Arg[string](b, 0)

	function.Fill(b, func(row int) string {
		if b.Args[0].IsNull(row) {
			b.Null()
			return ""
		}

		out := b.Out.Scratch(len(texts.At(row)))
		for _, r := range Decoded(texts.At(row)) {
			place := maskPlace(r)
			if b.Args[place].IsNull(row) {
				out = utf8.AppendRune(out, r)
				continue
			}

			cover := Decoded(function.Arg[string](b, place).At(row))
			if len(cover) == utf8.UTFMax {
				cover = "?"
			}
			for range utf16.RuneLen(r) {
				out = append(out, cover...)
			}
		}
		return b.Out.Keep(out)
	})
}

// maskPlace returns which argument of mask covers a character.
func maskPlace(r rune) int {
	if utf16.RuneLen(r) == 1 {
		switch {
		case unicode.IsUpper(r):
			return 1
		case unicode.IsLower(r):
			return 2
		case unicode.IsDigit(r):
			return 3
		}
	}
	return 4
}

func quote(s string) string { return "'" + strings.ReplaceAll(Decoded(s), "'", `\'`) + "'" }
