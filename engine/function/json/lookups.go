package json

import (
	"fuseline/engine/function"
	"fuseline/engine/function/record"
	"fuseline/engine/function/text"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var lookups = []function.Function{
	{
		Name:    "get_json_object",
		Doc:     "What a path such as $.a[0], $['a'] or $.a[*] finds in a JSON text, or NULL.",
		Example: function.Example{SQL: `get_json_object('{"a": [1, 2]}', '$.a[1]')`, Result: "2"},
		Resolve: ofStrings(2, types.String), Bind: bindPath,
	},
	{
		Name:    "json_array_length",
		Doc:     "The number of elements in a JSON array, or NULL if the text is not one.",
		Example: function.Example{SQL: "json_array_length('[1, [2, 3]]')", Result: "2"},
		Resolve: ofStrings(1, types.Int), Bind: bindLength,
	},
	{
		Name:    "json_object_keys",
		Doc:     "The keys of a JSON object, or NULL if the text is not one.",
		Example: function.Example{SQL: `json_object_keys('{"a": 1, "b": 2}')`, Result: "[a, b]"},
		Resolve: ofStrings(1, types.Array(types.String)), Bind: bindKeys,
	},
	{
		Name: "json_member", Internal: true,
		Doc:     "One column of `json_tuple`: the last value of a key in a JSON object that is not null.",
		Resolve: ofStrings(2, types.String), Bind: bindMember,
	},
}

// ofStrings is the Resolve of a function whose arguments must be strings already.
func ofStrings(count int, result *types.Type) function.ResolveFunc {
	return func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
		err := function.Count(call, count, count)
		for i := 0; i < count && err == nil; i++ {
			err = r.Require(call, i, types.String)
		}
		call.T = result
		return call, err
	}
}

func bindPath(function.Signature) function.Kernel {
	var paths function.Memo[[]step]
	var f follower

	return function.Binary(func(b *function.Batch, s, written string) string {
		path, _ := paths.Get(written, parsePath)
		if f.out = b.Out.Scratch(0); path == nil || !f.parse(s) || !f.follow(0, path, raw) {
			b.Null()
			return ""
		}
		return b.Out.Keep(f.out)
	})
}

// parseRoot parses a text, and makes the row NULL unless it is of the given kind.
func (d *document) parseRoot(b *function.Batch, s string, root kind) bool {
	if !d.parse(s) || d.nodes[0].kind != root {
		b.Null()
		return false
	}
	return true
}

func bindLength(function.Signature) function.Kernel {
	var d document

	return function.Unary(func(b *function.Batch, s string) (length int32) {
		if d.parseRoot(b, s, arrayKind) {
			for range d.elements(0) {
				length++
			}
		}
		return length
	})
}

func bindKeys(function.Signature) function.Kernel {
	var d document

	return function.Unary(func(b *function.Batch, s string) vector.Span {
		keys := b.Out.Children[0]
		span := vector.Span{Start: int32(keys.Len)}

		if d.parseRoot(b, s, objectKind) {
			for key := range d.members(0) {
				record.Store(keys, keys.Grow(1), key)
				span.Len++
			}
		}
		return span
	})
}

func bindMember(function.Signature) function.Kernel {
	var d document

	return function.Binary(func(b *function.Batch, s, sought string) string {
		if !d.parseRoot(b, s, objectKind) {
			return ""
		}

		found := 0
		sought = text.Decoded(sought)
		for key, value := range d.members(0) {
			if key == sought && d.nodes[value].kind != nullKind {
				found = value
			}
		}

		if found == 0 {
			b.Null()
			return ""
		}
		return d.asText(b.Out, found)
	})
}
