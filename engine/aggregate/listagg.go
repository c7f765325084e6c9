package aggregate

import (
	"slices"

	"fuseline/engine/cancel"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/keys"
	"fuseline/engine/limit"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var listaggFunctions = []Function{
	{
		Name: "listagg", Aliases: []string{"string_agg"}, Ordered: true,
		Doc: "The strings or binaries that are not NULL, with a delimiter between them, in the order of WITHIN GROUP.",
		Example: function.Example{
			SQL: "listagg(x, '-') WITHIN GROUP (ORDER BY x) FROM VALUES ('b'), (NULL), ('a') t(x)", Result: "a-b",
		},
		resolve: resolveListagg, within: listaggWithin, bind: bindListagg,
	},
	{Name: "listagg_sorted", Internal: true, Ordered: true, resolve: resolveSortedListagg, bind: bindListagg},
}

// A sorted listagg has the value and the delimiter, and then three arguments for each key of its order: the key,
// whether it descends, and whether NULL comes first.
const (
	firstSortKey = 2
	sortKeyArgs  = 3
)

func resolveListagg(r *function.Resolver, m *plan.Measure) error {
	if err := function.Count(&m.Call, 1, 2); err != nil {
		return err
	}
	return resolveJoined(r, &m.Call)
}

// resolveJoined checks the value and the delimiter, and adds the delimiter if it is missing.
func resolveJoined(r *function.Resolver, call *plan.Call) error {
	if len(call.Args) == 1 {
		call.Args = append(call.Args, plan.Null(types.Void))
	}

	call.T = types.String
	value, delimiter := call.Args[0].Type(), call.Args[1].Type()
	switch binary := value.ID == types.BinaryID; {
	case delimiter.ID != types.VoidID && binary != (delimiter.ID == types.BinaryID):
		return errs.TypeMismatch.Sub("DATA_DIFF_TYPES").New("`listagg` cannot put a %s between values of %s.",
			delimiter.SQL(), value.SQL())
	case binary:
		call.T = types.Binary
	}

	for i := range firstSortKey {
		if err := r.Expect(call, i, call.T); err != nil {
			return err
		}
	}
	_, err := r.Constant(call, 1)
	return err
}

func listaggWithin(m *plan.Measure, order []plan.SortKey) error {
	call := &m.Call
	if err := function.Count(call, 1, 2); err != nil {
		return err
	}
	if len(call.Args) == 1 {
		call.Args = append(call.Args, plan.Null(types.Void))
	}

	call.Name = "listagg_sorted"
	for _, key := range order {
		call.Args = append(call.Args, key.Expr, plan.Bool(key.Descending), plan.Bool(key.NullsFirst))
	}
	return nil
}

func resolveSortedListagg(r *function.Resolver, m *plan.Measure) error {
	call := &m.Call
	if n := len(call.Args); n < firstSortKey || (n-firstSortKey)%sortKeyArgs != 0 {
		return errs.WrongArgCount.New("`%s` takes two arguments and three for each key, not %d.", call.Name, n)
	}
	if err := resolveJoined(r, call); err != nil {
		return err
	}

	for i := firstSortKey; i < len(call.Args); i += sortKeyArgs {
		if m.Distinct && !plan.Equal(call.Args[i], call.Args[0]) {
			return errs.WithinGroup.Sub("MISMATCH_WITH_DISTINCT_INPUT").New(
				"With DISTINCT, `listagg` can be ordered only by the string that it joins.")
		}
		if err := expectOrderable(call, i); err != nil {
			return err
		}
	}
	return nil
}

// joiner finishes a listagg from a collector of its value and its keys.
type joiner struct {
	delimiter string
	order     []plan.SortKey
}

func bindListagg(m *plan.Measure) recipe {
	j, inputs := &joiner{delimiter: constant[string](m, 1)}, []int{0}
	for i := firstSortKey; i < len(m.Call.Args); i += sortKeyArgs {
		key := plan.SortKey{Expr: m.Call.Args[i]}
		key.Descending, key.NullsFirst = constant[bool](m, i+1), constant[bool](m, i+2)
		j.order, inputs = append(j.order, key), append(inputs, i)
	}
	return recipe{accumulator: collector{}, inputs: inputs, nullable: len(j.order), finish: j.finish}
}

func (j *joiner) finish(out *vector.Vector, s states, n int, live vector.Bits, w *workspace) error {
	out.Reset(n)
	results, piece := vector.Values[string](out), vector.New(out.Type)
	piece.Reset(1)

	var entries [][][]byte
	for row := range live.Rows() {
		values := w.list(s, row)
		if err := w.stopped(); err != nil {
			return err
		}
		if len(values) == 0 {
			out.SetNull(row)
			continue
		}

		width := 1 + len(j.order)
		if err := limit.StringBytes.Check(len(j.delimiter) * (len(values)/width - 1)); err != nil {
			return err
		}
		entries = slices.AppendSeq(slices.Grow(entries[:0], len(values)/width), slices.Chunk(values, width))
		if err := cancel.SortStable(w.stopped, entries, j.compare); err != nil {
			return err
		}

		joined := out.Scratch(0)
		for i, entry := range entries {
			if err := w.stopped(); err != nil {
				return err
			}
			if i > 0 {
				joined = append(joined, j.delimiter...)
			}
			keys.Decode(piece, 0, entry[0])
			joined = append(joined, vector.Values[string](piece)[0]...)
		}
		results[row] = out.Keep(joined)
	}
	return nil
}

func (j *joiner) compare(a, b [][]byte) int {
	for i, key := range j.order {
		x, y := a[1+i], b[1+i]
		order, reversed := keys.CompareEncoded(key.Expr.Type(), x, y), key.Descending
		if keys.IsNull(x) || keys.IsNull(y) {
			reversed = !key.NullsFirst
		}

		if order != 0 && reversed {
			return -order
		}
		if order != 0 {
			return order
		}
	}
	return 0
}
