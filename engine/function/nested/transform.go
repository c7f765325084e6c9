package nested

import (
	"fuseline/engine/coerce"
	"fuseline/engine/function"
	"fuseline/engine/limit"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// mappers are the functions that call a lambda once for each member of their result, or each candidate for it.
var mappers = []function.Function{
	{
		Name:    "transform",
		Doc:     "An array of what a lambda gives for each element and, if it takes one, its index from 0.",
		Example: function.Example{SQL: "transform(array(10, 20), (x, i) -> x + i)", Result: "[10, 21]"},
		Resolve: taking(2, 2, resolveTransform), Bind: bindTransform(0),
	},
	{
		Name:    "transform_keys",
		Doc:     "A map with each key replaced by what a lambda gives for it and its value.",
		Example: function.Example{SQL: "transform_keys(map('a', 1), (k, v) -> k || v)", Result: "{a1 -> 1}"},
		Resolve: taking(2, 2, resolveTransformMap(0)), Bind: checkingKeys(bindTransform(0)), Fails: function.Always,
	},
	{
		Name:    "transform_values",
		Doc:     "A map with each value replaced by what a lambda gives for its key and it.",
		Example: function.Example{SQL: "transform_values(map('a', 1), (k, v) -> v + 1)", Result: "{a -> 2}"},
		Resolve: taking(2, 2, resolveTransformMap(1)), Bind: bindTransform(1),
	},
	{
		Name:    "filter",
		Doc:     "The elements of an array for which a lambda is true. It may take the index from 0 too.",
		Example: function.Example{SQL: "filter(array(1, 2, 3), x -> x % 2 = 1)", Result: "[1, 3]"},
		Resolve: taking(2, 2, resolveFilter(types.ArrayID)), Bind: bindFilter,
	},
	{
		Name:    "map_filter",
		Doc:     "The entries of a map for whose key and value a lambda is true.",
		Example: function.Example{SQL: "map_filter(map('a', 1, 'b', 2), (k, v) -> v > 1)", Result: "{b -> 2}"},
		Resolve: taking(2, 2, resolveFilter(types.MapID)), Bind: bindFilter,
	},
	{
		Name:    "zip_with",
		Doc:     "An array of what a lambda gives for two arrays' elements, pair by pair. NULLs pad the shorter.",
		Example: function.Example{SQL: "zip_with(array(1, 2), array(10), (x, y) -> x + y)", Result: "[11, null]"},
		Resolve: taking(3, 3, resolveZipWith), Bind: bindZipWith,
	},
	{
		Name: "map_zip_with",
		Doc:  "A map of the keys of two maps, and what a lambda gives for each key and its two values.",
		Example: function.Example{
			SQL:    "map_zip_with(map('a', 1), map('a', 2, 'b', 3), (k, x, y) -> x + y)",
			Result: "{a -> 3, b -> null}",
		},
		Resolve: taking(3, 3, resolveMapZipWith), Bind: bindMapZipWith,
	},
}

// memberParams returns the parameters of a lambda on the members of a list: a key and a value, or an element and its
// index.
func memberParams(list *types.Type) []*types.Type { return append(list.Children(), types.Int)[:2] }

// bindOnMembers resolves a call of a list and a lambda on its members, and returns the types of both.
func bindOnMembers(r *function.Resolver, call *plan.Call, family types.ID) (list, result *types.Type, err error) {
	if list, err = need(call, 0, family); err != nil {
		return nil, nil, err
	}

	params := memberParams(list)
	if lambda, ok := call.Args[1].(*plan.Lambda); family == types.ArrayID && (!ok || len(lambda.Params) != 2) {
		params = params[:1]
	}
	result, err = bindLambda(r, call, 1, params...)
	return list, result, err
}

// callOnMembers calls the lambda on each member of the first argument.
func callOnMembers(b *function.Batch, c *calls, consume func(*vector.Vector, int)) {
	list, isMap := b.Args[0], b.Args[0].Type.ID == types.MapID

	var values *vector.Vector
	if isMap {
		values = list.Children[1]
	}

	s := c.stream(b, consume, list.Children[0], values)
	s.run(func(row int) {
		if span := spanAt(list, row); isMap {
			s.addRuns(row, span.Len, span.Start, span.Start)
		} else {
			s.addRuns(row, span.Len, span.Start, 0)
		}
	})
}

// collector makes lists of members that arrive in order, each with the row that it belongs to.
type collector struct {
	batch *function.Batch
	spans []vector.Span
	count int32
	rows  picks

	weighing int32 // the row that was given a result last
	weight   int64 // of all its results
}

func (c *collector) start(b *function.Batch) {
	c.batch, c.spans, c.count, c.weight = b, function.Results[vector.Span](b), 0, 0
	clear(c.spans)
}

// add gives a row one more member.
func (c *collector) add(parent int32) {
	span := &c.spans[parent]
	c.count++
	span.Len++
	span.Start = c.count - span.Len
}

// addResults copies the results of calls with the given parents to one child of the batch's result.
func (c *collector) addResults(child int, results *vector.Vector, parents []int32) {
	areLists := results.Type.Find(types.ArrayID) != nil || results.Type.Find(types.MapID) != nil

	c.rows.clear()
	for i, parent := range parents {
		if !results.Kind.IsFixed() && !c.weigh(parent, results.Weight(only(i)), areLists) {
			break
		}
		c.add(parent)
		c.rows.add(int32(i))
	}
	c.batch.Out.Children[child].AppendRows(results, c.rows.rows)
}

// weigh adds a result to the weight of a row, and fails the row if that is too much.
func (c *collector) weigh(parent int32, weight int64, isList bool) bool {
	if parent != c.weighing {
		c.weighing, c.weight = parent, 0
	}

	c.weight += weight

	var err error
	if isList {
		err = limit.JoinedValues.Check(int(c.weight))
	} else {
		members := int64(c.spans[parent].Len) + 1
		err = limit.MappedBytes.Check(int(c.weight-members) * vector.BytesPerWeight)
	}
	if err != nil {
		c.batch.Row, c.batch.Err = int(parent), err
	}
	return err == nil
}

func resolveTransform(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	_, result, err := bindOnMembers(r, call, types.ArrayID)
	call.T = types.Array(result)
	return call, err
}

func resolveTransformMap(part int) function.ResolveFunc {
	return func(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
		list, result, err := bindOnMembers(r, call, types.MapID)
		if err != nil {
			return nil, err
		}

		parts := list.Children()
		parts[part] = result
		return mapOf(call, parts[0], parts[1])
	}
}

// bindTransform binds the kernel that replaces one child of a list, and keeps the other if there is one.
func bindTransform(replaced int) function.Binder {
	return func(s function.Signature) function.Kernel {
		var out collector
		c, kept := newCalls(memberParams(s.Args[0])...), 1-replaced

		return func(b *function.Batch) {
			out.start(b)
			callOnMembers(b, c, func(results *vector.Vector, count int) {
				out.addResults(replaced, results, c.parents[:count])
				if s.Result.ID == types.MapID {
					b.Out.Children[kept].AppendRows(c.tile.Columns[kept], out.rows.rows)
				}
			})
		}
	}
}

func resolveFilter(family types.ID) function.ResolveFunc {
	return func(r *function.Resolver, call *plan.Call) (_ plan.Expr, err error) {
		if call.T, _, err = bindOnMembers(r, call, family); err != nil {
			return nil, err
		}
		return call, needResult(r, call, 1, types.Boolean)
	}
}

func bindFilter(s function.Signature) function.Kernel {
	var out collector
	var kept picks
	c := newCalls(memberParams(s.Args[0])...)

	return func(b *function.Batch) {
		out.start(b)
		kept.clear()

		callOnMembers(b, c, func(results *vector.Vector, count int) {
			for i, parent := range c.parents[:count] {
				if isTrue(results, i) {
					out.add(parent)
					kept.add(c.args[0].rows[i])
					b.Spend(vector.BytesPerWeight)
				}
			}
		})
		for i, child := range b.Out.Children {
			kept.gather(child, b.Args[0].Children[i])
		}
	}
}

// needTwo returns the types of the first two arguments, which are of one family.
func needTwo(call *plan.Call, family types.ID) (left, right *types.Type, err error) {
	if left, err = need(call, 0, family); err == nil {
		right, err = need(call, 1, family)
	}
	return left, right, err
}

func resolveZipWith(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	left, right, err := needTwo(call, types.ArrayID)
	if err != nil {
		return nil, err
	}

	result, err := bindLambda(r, call, 2, left.Elem, right.Elem)
	call.T = types.Array(result)
	return call, err
}

func bindZipWith(s function.Signature) function.Kernel {
	var out collector
	c := newCalls(s.Args[0].Elem, s.Args[1].Elem)
	consume := func(results *vector.Vector, count int) { out.addResults(0, results, c.parents[:count]) }

	return func(b *function.Batch) {
		left, right := b.Args[0], b.Args[1]
		out.start(b)

		pairs := c.stream(b, consume, left.Children[0], right.Children[0])
		pairs.run(func(row int) {
			x, y := spanAt(left, row), spanAt(right, row)
			for index := range max(x.Len, y.Len) {
				pairs.add(row, within(x, index), within(y, index))
			}
		})
	}
}

func resolveMapZipWith(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	left, right, err := needTwo(call, types.MapID)
	if err != nil {
		return nil, err
	}

	wider := coerce.Wider(types.Map(left.Key, types.Void), types.Map(right.Key, types.Void), r.ANSI())
	if wider == nil {
		return nil, mismatch("MAP_ZIP_WITH_DIFF_TYPES", call, "two maps whose keys have a common type", 1)
	}

	key := wider.Key
	call.Args[0] = r.Cast(call.Args[0], types.Map(key, left.Elem))
	call.Args[1] = r.Cast(call.Args[1], types.Map(key, right.Elem))

	result, err := bindLambda(r, call, 2, key, left.Elem, right.Elem)
	call.T = types.Map(key, result)
	return call, err
}

// mapZip is the state of map_zip_with. It copies the keys to the result first, and the lambda reads them there.
type mapZip struct {
	calls       *calls
	out         collector
	left, right set
}

func bindMapZipWith(s function.Signature) function.Kernel {
	z := &mapZip{calls: newCalls(s.Result.Key, s.Args[0].Elem, s.Args[1].Elem)}
	return z.kernel
}

func (z *mapZip) kernel(b *function.Batch) {
	z.out.start(b)
	left, right, keys := b.Args[0].Children, b.Args[1].Children, b.Out.Children[0]

	consume := func(results *vector.Vector, count int) { z.out.addResults(1, results, z.calls.parents[:count]) }
	entries := z.calls.stream(b, consume, keys, left[1], right[1])

	entries.run(func(row int) {
		add := func(from *vector.Vector, key, x, y int32) {
			if keys.Append(from, int(key)); keys.Type.IsFloating() {
				dropNegativeZeros(keys, keys.Len-1)
			}
			entries.add(row, int32(keys.Len-1), x, y)
		}

		x, y := spanAt(b.Args[0], row), spanAt(b.Args[1], row)
		z.left.fill(left[0], x)
		z.right.fill(right[0], y)

		for i := x.Start; i < x.End(); i++ {
			add(left[0], i, i, z.right.find(left[0], i))
		}
		for i := y.Start; i < y.End(); i++ {
			if z.left.find(right[0], i) == missing {
				add(right[0], i, missing, i)
			}
		}
	})

	// A failed row leaves keys without values.
	values := b.Out.Children[1]
	for values.Len < keys.Len {
		values.AppendNull()
	}
}
