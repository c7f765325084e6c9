// Package join pairs the rows of two inputs.
//
// The rows of the build side wait in a Table. Those of the probe side stream past it, through a step of their stage.
// What the build side gives only once every probe has ended, such as its outer rows, is the remainder.
//
// A table is indexed after all its rows have arrived, when its size and the range of its keys are known:
//
//	key ─ packing or hash ─ word ─ index ─ number ─ groups ─ build rows
//
// Integer keys are packed into one word, which stands for them exactly. Any other key is hashed, and what the hash
// finds is compared. The index gives each distinct key a number: it is a bitmap if the words lie close together, and
// otherwise a hash table. The groups list the rows that have each number. A join without keys is no special case: all
// its rows have the empty key, which packs into the word 0.
//
// A candidate is a pair of rows with equal keys, and a match is a candidate that passes the residual condition.
//
// A table that does not fit in memory is dealt into partitions on disk, by the hashes of its keys. Its probes then do
// the same with their rows, and give none. When they have ended, each Part is joined as a small table of its own.
package join

import (
	"slices"

	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// Side is where a column comes from.
type Side uint8

// The sides. The one column of MarkSide is the mark of an existence join.
const (
	ProbeSide Side = iota
	BuildSide
	MarkSide
)

// Column is a column of one side's tiles: a key, or after those a part of the payload.
type Column struct {
	Side  Side
	Index int
}

// Spec describes a join. The tiles of each side hold the keys and then that side's payload.
type Spec struct {
	Kind                 plan.JoinKind
	BuildLeft, NullAware bool // as in plan.Join

	Keys     []*types.Type
	NullSafe []bool // for each key, or nil

	Probe, Build []*types.Type // the payloads

	Condition []Column // what the residual condition reads
	Output    []Column
}

// HasRemainder reports whether the table gives rows of its own after the last probe.
func (s Spec) HasRemainder() bool {
	return s.keepsUnmatched(BuildSide) || s.BuildLeft && !s.givesPairs()
}

// givesPairs reports whether the join gives a row for each match, and not just rows of the left side.
func (s Spec) givesPairs() bool { return s.Kind < plan.Semi }

// keepsUnmatched reports whether a row of one side can be in the result without having a match.
func (s Spec) keepsUnmatched(side Side) bool {
	isLeft := s.BuildLeft == (side == BuildSide)
	switch s.Kind {
	case plan.Inner, plan.Semi:
		return false
	case plan.FullOuter:
		return true
	case plan.RightOuter:
		return !isLeft
	default:
		return isLeft
	}
}

// needsBuildRows reports whether it matters which build rows have a key, and not just whether one has.
func (s Spec) needsBuildRows() bool {
	return s.givesPairs() || s.BuildLeft || reads(s.Condition, BuildSide)
}

func (s Spec) isNullSafe(key int) bool { return key < len(s.NullSafe) && s.NullSafe[key] }

func (s Spec) typeOf(column Column) *types.Type {
	switch at := column.Index - len(s.Keys); {
	case column.Side == MarkSide:
		return types.Boolean
	case at < 0:
		return s.Keys[column.Index]
	case column.Side == ProbeSide:
		return s.Probe[at]
	default:
		return s.Build[at]
	}
}

func reads(columns []Column, side Side) bool {
	return slices.ContainsFunc(columns, func(column Column) bool { return column.Side == side })
}
