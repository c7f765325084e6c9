package json

import (
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/function/record"
	"fuseline/engine/limit"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var readers = []function.Function{{
	Name:    "from_json",
	Doc:     "A JSON text as the struct, array or map that a schema, in DDL or JSON, describes. What does not fit is NULL. Options may follow.",
	Example: function.Example{SQL: `from_json('{"a": 1, "b": "x"}', 'a INT, b INT')`, Result: "{1, null}"},
	Resolve: resolveReader, Bind: bindReader, Fails: record.WithOptions(2),
}}

// idleOptions are those of files and of inference, which Spark takes here too, to no effect.
const idleOptions = "multiLine primitivesAsString prefersDecimal inferTimestamp dropFieldIfAllNull samplingRatio"

func resolveReader(r *function.Resolver, call *plan.Call) (_ plan.Expr, err error) {
	if err := function.Count(call, 2, 3); err != nil {
		return nil, err
	}
	if call.T, err = resolveSchema(r, call); err != nil {
		return nil, err
	}

	o, err := record.ResolveOptions(r, call, 2, record.ReadingOptions+idleOptions)
	if err != nil {
		return nil, err
	}
	if _, err := newReader(call.T, o, call.Zone); err != nil {
		return nil, err
	}
	return call, r.Require(call, 0, types.String)
}

func resolveSchema(r *function.Resolver, call *plan.Call) (*types.Type, error) {
	t, err := record.ResolveSchema(r, call)
	switch {
	case err != nil:
		return nil, err
	case !t.IsNested():
		return nil, notNested(call, t)
	case hasKey(t, func(key *types.Type) bool { return key.ID != types.StringID }):
		return nil, errs.TypeMismatch.Sub("INVALID_JSON_MAP_KEY_TYPE").New("The keys of JSON are strings, unlike those in %s.", t.SQL())
	default:
		return t, nil
	}
}

func notNested(call *plan.Call, t *types.Type) error {
	return errs.TypeMismatch.Sub("INVALID_JSON_SCHEMA").New("`%s` is for a struct, an array or a map, not %s.", call.Name, t.SQL())
}

// hasKey reports whether the key of some map in t passes a test.
func hasKey(t *types.Type, test func(*types.Type) bool) bool {
	return t.ID == types.MapID && test(t.Key) ||
		slices.ContainsFunc(t.Children(), func(child *types.Type) bool { return hasKey(child, test) })
}

// reader stores a document in vectors. A value that does not fit its type makes NULL of the nearest field around it.
type reader struct {
	document
	record.Reading

	isPartial bool
	err       error
	before    int // what had been made in the result before this text
}

func newReader(t *types.Type, o record.Options, zone string) (*reader, error) {
	reading, err := o.Reading(t, zone)
	return &reader{document: document{dialect: nonNumbers}, Reading: reading}, err
}

func bindReader(signature function.Signature) function.Kernel {
	return record.Reader(func(o record.Options) record.ReadFunc {
		r, _ := newReader(signature.Result, o, signature.Zone) // checked when the call was resolved
		return r.readText
	})
}

func (r *reader) readText(v *vector.Vector, row int, s string) error {
	record.Blank(v, row)
	if strings.TrimLeft(s, whiteSpace) == "" {
		return nil
	}

	r.isPartial, r.err, r.before = false, nil, v.Made()
	isWhole := r.parse(s)
	if isWhole {
		isWhole = r.readRoot(v, row) && !r.isPartial
	} else if kept, ok := salvage(s, v.Type); ok && r.parse(kept) {
		r.readRoot(v, row)
	}

	if !isWhole && r.FailsFast && r.err == nil {
		return errs.MalformedRecord.New("%.200q is not JSON that fits %s.", s, v.Type.SQL())
	}

	if v.Kind == vector.Struct {
		v.OwnNulls().Clear(row)
		if r.Corrupt >= 0 && !isWhole {
			record.Store(v.Children[r.Corrupt], row, s)
		}
	}
	return r.err
}

// readRoot lets one object stand for an array of it.
func (r *reader) readRoot(v *vector.Vector, row int) bool {
	switch root := r.nodes[0].kind; {
	case root == objectKind && v.Type.ID == types.ArrayID && v.Type.Elem.ID == types.StructID:
		return r.add(v.Children[0], 0) && record.Store(v, row, vector.Span{Start: int32(v.Children[0].Len - 1), Len: 1})
	case root == objectKind && v.Kind == vector.Struct:
		return r.readStruct(v, row, 0, r.Corrupt)
	default:
		return root != nullKind && r.read(v, row, 0)
	}
}

func (r *reader) add(v *vector.Vector, i int) bool {
	row := v.Grow(1)
	record.Blank(v, row)
	return r.read(v, row, i)
}

// read stores a node in a row. If the node does not fit, it leaves the row as it was.
func (r *reader) read(v *vector.Vector, row, i int) bool {
	switch n := &r.nodes[i]; {
	case n.kind == nullKind:
		record.Blank(v, row)
		return true
	case v.Type.ID == types.StringID:
		return record.Store(v, row, r.asText(v, i))
	case v.Type.ID == types.StructID:
		return n.kind == objectKind && r.readStruct(v, row, i, -1)
	case v.Type.ID == types.ArrayID:
		return n.kind == arrayKind && r.readList(v, row, i)
	case v.Type.ID == types.MapID:
		return n.kind == objectKind && r.readList(v, row, i)
	default:
		return r.readScalar(v, row, n)
	}
}

func (r *reader) readStruct(v *vector.Vector, row, object, ignored int) bool {
	record.Blank(v, row)
	v.OwnNulls().Clear(row)

	for key, value := range r.members(object) {
		if field := record.FieldIndex(v.Type, key); field >= 0 && field != ignored && !r.read(v.Children[field], row, value) {
			r.isPartial = true
		}
	}
	return true
}

// readList deals the children of a node to those of the vector in turn, which suits an array and a map alike.
func (r *reader) readList(v *vector.Vector, row, parent int) bool {
	start, count := v.Children[0].Len, 0
	for child := range r.elements(parent) {
		// Each {} may stand for thousands of NULL fields.
		if err := limit.ParsedBytes.Check(v.Made() - r.before); err != nil {
			r.err = err
			return false
		}
		if !r.add(v.Children[count%len(v.Children)], child) {
			return false
		}
		count++
	}
	return record.Store(v, row, vector.Span{Start: int32(start), Len: int32(count / len(v.Children))})
}
