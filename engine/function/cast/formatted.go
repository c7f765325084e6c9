package cast

import (
	"encoding/base64"
	"encoding/hex"
	"strings"

	"fuseline/engine/coerce"
	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// formatted are the conversions that are told the format of a text.
var formatted = []function.Function{
	{
		Name:    "to_number",
		Doc:     "The decimal that a string has in a format of `0`, `9`, `,`, `.`, `$`, `S`, `MI` and `PR`.",
		Example: function.Example{SQL: "to_number('$1,234.5-', '$9,999.99S')", Result: "-1234.50"},
		Resolve: resolveToNumber, Bind: bindToNumber, Fails: function.UnlessTried,
	},
	{
		Name:    "try_to_number",
		Doc:     "`to_number`, but NULL for a string that does not fit the format.",
		Example: function.Example{SQL: "try_to_number('1234', '9,999')", Result: "NULL"},
		Resolve: function.Trying("to_number"),
	},
	{
		Name: "to_char", Aliases: []string{"to_varchar"},
		Doc:     "A number in a format of `to_number`, a time by a pattern, or a binary in one of `to_binary`.",
		Example: function.Example{SQL: "to_char(1234.5, '$9,999.99S')", Result: "$1,234.50+"},
		Resolve: resolveToChar, Bind: bindToChar,
	},
	{
		Name:    "to_binary",
		Doc:     "The bytes that a string has as `hex`, which is the default, as `base64` or as `utf-8`.",
		Example: function.Example{SQL: "to_binary('YWJj', 'base64')", Result: "abc"},
		Resolve: resolveToBinary, Bind: bindToBinary, Fails: function.UnlessTried,
	},
	{
		Name:    "try_to_binary",
		Doc:     "`to_binary`, but NULL for a string that is not in the format, or an unknown format.",
		Example: function.Example{SQL: "try_to_binary('xyz')", Result: "NULL"},
		Resolve: function.TryingAll("to_binary"),
	},
}

// pictureOf returns the picture in a call's second argument, or nil if that is NULL.
func pictureOf(r *function.Resolver, call *plan.Call) (*picture, error) {
	if err := r.Expect(call, 1, types.String); err != nil {
		return nil, err
	}
	format, err := r.Constant(call, 1)
	if err != nil || format.Value == nil {
		return nil, err
	}
	return newPicture(format.Value.(string))
}

func resolveToNumber(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 2, 2); err != nil {
		return nil, err
	}
	if err := r.Expect(call, 0, types.String); err != nil {
		return nil, err
	}

	p, err := pictureOf(r, call)
	switch {
	case err != nil:
		return nil, err
	case p == nil:
		return plan.Null(types.Decimal(10, 0)), nil
	case p.whole+p.scale > types.MaxPrecision:
		return nil, errs.PrecisionTooLarge.New(
			"A number format has %d digits, and a decimal at most 38.", p.whole+p.scale)
	}
	call.T = types.Decimal(p.whole+p.scale, p.scale)
	return call, nil
}

func bindToNumber(function.Signature) function.Kernel {
	var memo function.Memo[*picture]
	var reader pictureReader
	return function.Binary(func(b *function.Batch, text, format string) decimal.Int128 {
		p, _ := memo.Get(format, newPicture) // checked when the call was resolved
		x, ok := p.parse(text, &reader)
		if !ok {
			b.Raise(func() error {
				return errs.InvalidFormat.Sub("MISMATCH_INPUT").New(
					"'%s' does not fit the number format '%s'.", text, format)
			})
		}
		return x
	})
}

func resolveToChar(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 2, 2); err != nil {
		return nil, err
	}

	switch t := call.Args[0].Type(); {
	case t.IsDatetime():
		return r.Call(call, "date_format", call.Args...)
	case t.ID == types.BinaryID:
		return resolveBinaryToChar(r, call)
	case t.IsNumeric():
		call.Args[0] = r.Cast(call.Args[0], coerce.AsDecimal(t))
	default:
		if err := r.Expect(call, 0, types.Decimal(38, 18)); err != nil {
			return nil, err
		}
	}

	if _, err := pictureOf(r, call); err != nil {
		return nil, err
	}
	call.T = types.String
	return call, nil
}

func resolveBinaryToChar(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	constant, err := r.Evaluate(call.Args[1])
	if err != nil {
		return nil, err
	}
	if constant == nil || constant.T.ID != types.StringID {
		return nil, errs.NonFoldableArgument.New("The format of a binary must be a constant string.")
	}

	format, _ := constant.Value.(string)
	switch format = strings.ToLower(trimAsJava(format)); format {
	case "hex", "base64":
		return r.Call(call, format, call.Args[0])
	case "utf-8":
		return r.Call(call, "decode", call.Args[0], plan.NewLiteral(format, types.String))
	default:
		return nil, errs.InvalidParameter.Sub("BINARY_FORMAT").New("'%s' is not 'hex', 'base64' or 'utf-8'.", format)
	}
}

func bindToChar(s function.Signature) function.Kernel {
	var memo function.Memo[*picture]
	return function.Binary(func(b *function.Batch, x decimal.Int128, format string) string {
		p, _ := memo.Get(format, newPicture) // checked when the call was resolved
		return b.Out.Keep(p.format(b.Out.Scratch(len(format)), x, s.Args[0].Scale))
	})
}

func resolveToBinary(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 1, 2); err != nil {
		return nil, err
	}
	if len(call.Args) == 1 {
		call.Args = append(call.Args, plan.NewLiteral("hex", types.String))
	}
	for i := range call.Args {
		if err := r.Expect(call, i, types.String); err != nil {
			return nil, err
		}
	}

	constant, err := r.Constant(call, 1)
	if err != nil {
		return nil, err
	}
	format, given := constant.Value.(string)

	switch format = strings.ToLower(format); {
	case format == "hex" || format == "base64":
		call.Args[1], call.T = plan.NewLiteral(format, types.String), types.Binary
		return call, nil
	case format == "utf-8" || format == "utf8":
		return r.Cast(call.Args[0], types.Binary), nil
	case !given || call.Mode == plan.Try:
		return plan.Null(types.Binary), nil
	default:
		return nil, errs.TypeMismatch.Sub("INVALID_ARG_VALUE").New("'%s' is not 'hex', 'base64' or 'utf-8'.", format)
	}
}

func bindToBinary(function.Signature) function.Kernel {
	return function.Binary(func(b *function.Batch, text, format string) string {
		decode := decodeBase64
		if format == "hex" {
			decode = decodeHex
		}

		decoded, err := decode(b.Out.Scratch(len(text)), text)
		if err != nil {
			b.Raise(func() error {
				return errs.ConversionInvalidInput.New(
					"'%s' is not %s. `try_to_binary` gives NULL instead.", text, format)
			})
		}
		return b.Out.Keep(decoded)
	})
}

func decodeHex(decoded []byte, text string) ([]byte, error) {
	if len(text)%2 == 1 {
		text = "0" + text
	}
	return hex.AppendDecode(decoded, vector.AsBytes(text))
}

// decodeBase64 allows white space before the padding, and the padding to be left out.
func decodeBase64(decoded []byte, text string) ([]byte, error) {
	digits, padding, padded := strings.Cut(text, "=")
	digits = strings.Join(strings.FieldsFunc(digits, isJavaSpace), "")

	if !padded {
		return base64.RawStdEncoding.AppendDecode(decoded, vector.AsBytes(digits))
	}
	if padding != "" && padding != "=" {
		return nil, base64.CorruptInputError(len(digits))
	}
	return base64.StdEncoding.AppendDecode(decoded, vector.AsBytes(digits+"="+padding))
}
