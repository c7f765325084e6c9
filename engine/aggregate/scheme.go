package aggregate

import (
	"slices"

	"fuseline/engine/library"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

const noFilter = -1

// scheme says which states an aggregate keeps, what feeds them, and how they become its result.
type scheme struct {
	keyTypes   []*types.Type
	stateWords int

	folds     []*fold     // all of them
	plain     []*fold     // those that the input feeds
	distincts []*distinct // those that see each value once
	outputs   []output    // by measure
}

// fold is one state in each record, and what feeds it.
type fold struct {
	*recipe
	offset  int   // of its state among those of a record, in words
	columns []int // of its inputs, in the tiles that it is fed
	filter  int   // a column of those tiles, or noFilter
}

// in returns the fold's part of some records' states.
func (f *fold) in(all states) states { return states{all.words[f.offset:], all.stride} }

// distinct is the folds that see each value of the same arguments once for each group. The tiles that feed them have
// the keys and then those arguments.
type distinct struct {
	columns []int // of the arguments, in the aggregate's input
	types   []*types.Type
	filter  int
	folds   []*fold
}

type output struct {
	t      *types.Type
	fold   *fold
	finish finisher
}

// feed is the values that reach a measure, and the folds that take just those.
type feed struct {
	exprs    []plan.Expr // the inputs, and then the filter or nil
	nullable int
	distinct *distinct // nil unless each value counts once
	folds    []*fold
}

func newScheme(node *plan.Aggregate) *scheme {
	s := &scheme{outputs: make([]output, len(node.Measures))}
	for _, key := range node.Keys {
		s.keyTypes = append(s.keyTypes, key.Expr.Type())
	}

	recipes, firstColumns := make([]recipe, len(node.Measures)), make([]int, len(node.Measures))
	column := len(node.Keys)
	for i := range node.Measures {
		m := &node.Measures[i]
		recipes[i], firstColumns[i] = Lookup(m.Call.Name).bind(m), column
		if column += len(m.Call.Args); m.Filter != nil {
			column++
		}
	}

	// The counts come last, so that each can read the count that a sum of the same values keeps.
	feeds := map[uint64][]*feed{}
	for _, counts := range []bool{false, true} {
		for i := range node.Measures {
			if m, r := &node.Measures[i], &recipes[i]; counts == (r.accumulator == counter{}) {
				s.outputs[i] = output{m.Call.T, s.place(m, r, firstColumns[i], feeds), r.finish}
			}
		}
	}
	return s
}

// place returns the fold that holds a measure's state, which is a new one unless another's will do.
func (s *scheme) place(m *plan.Measure, r *recipe, firstColumn int, feeds map[uint64][]*feed) *fold {
	f := &fold{recipe: r, offset: s.stateWords, filter: noFilter}
	for _, input := range r.inputs {
		f.columns = append(f.columns, firstColumn+input)
	}
	if m.Filter != nil {
		f.filter = firstColumn + len(m.Call.Args)
	}

	source := s.feedOf(m, f, feeds)
	for _, other := range source.folds {
		if other.accumulator == r.accumulator || r.accumulator == (counter{}) && startsWithCount(other.accumulator) {
			return other
		}
	}

	s.stateWords += r.accumulator.words()
	s.folds, source.folds = append(s.folds, f), append(source.folds, f)
	if source.distinct == nil {
		s.plain = append(s.plain, f)
		return f
	}

	f.columns, f.filter = nil, noFilter
	for i := range r.inputs {
		f.columns = append(f.columns, len(s.keyTypes)+i)
	}
	source.distinct.folds = append(source.distinct.folds, f)
	return f
}

func startsWithCount(a accumulator) bool {
	switch a.(type) {
	case exactAdder, floatAdder:
		return true
	default:
		return false
	}
}

// feedOf returns the feed of a measure, from among feeds if it is there. f has the measure's columns.
func (s *scheme) feedOf(m *plan.Measure, f *fold, feeds map[uint64][]*feed) *feed {
	wanted := &feed{nullable: f.nullable}
	for _, input := range f.inputs {
		wanted.exprs = append(wanted.exprs, m.Call.Args[input])
	}
	wanted.exprs = append(wanted.exprs, m.Filter)

	var hash uint64
	volatile, once := false, m.Distinct || f.ignoresRepeats
	for _, e := range wanted.exprs {
		if e != nil {
			hash, volatile = hash*31+plan.Hash(e), volatile || library.IsVolatile(e)
		}
	}

	for _, known := range feeds[hash] {
		if !volatile && known.nullable == f.nullable && (known.distinct != nil) == once &&
			slices.EqualFunc(known.exprs, wanted.exprs, plan.Equal) {
			return known
		}
	}

	if once {
		inputs := wanted.exprs[:len(f.inputs)]
		wanted.distinct = &distinct{columns: f.columns, types: plan.Types(inputs), filter: f.filter}
		s.distincts = append(s.distincts, wanted.distinct)
	}
	feeds[hash] = append(feeds[hash], wanted)
	return wanted
}
