// Package stage cuts a resolved plan into stages.
//
// A stage is everything between two points where rows must wait. Its steps form a tree whose root is the sink, and
// whose leaves are the branches: a tile enters at a branch's source and follows Next until it reaches the sink. A union
// is no more than a step that several others lead to, so rows go straight through it, and whatever is above it is
// compiled once.
//
// What Cut returns never changes, and any number of runs may use it at once.
package stage

import (
	"fuseline/engine/eval"
	"fuseline/engine/join"
	"fuseline/engine/operator"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/fusion/program"
)

// Graph is a query as stages.
type Graph struct {
	// Stages are numbered by their places here, each after those that it needs. The last gives the result.
	Stages []*Stage

	// Steps, Branches and Sites are those of all the stages, numbered by their places here.
	Steps    []*Step
	Branches []*Branch
	Sites    []*eval.Site

	Subqueries map[plan.Node]*Stage // where each scalar subquery is computed
	Params     []*plan.Param
	Inputs     []*source.Placeholder
}

// Stage is one loop over tiles.
type Stage struct {
	ID       int
	Branches []*Branch // in the order of their rows
	Sink     Sink

	Serial   bool // something in it counts rows or has state, so one worker runs it all
	Volatile bool // it has a nondeterministic expression
	Wide     bool // it has a detour, whose crossings are worth spreading over more rows

	// Loop is set in a stage that has no branches, but collects the rounds of a recursion. InLoop is set in the stages
	// that it runs for that.
	Loop   *Loop
	InLoop bool

	Keeping *Keeping // nil unless other runs may use the join table that it builds

	// Frees are the stages whose sinks no stage after this one needs.
	Frees []*Stage
}

// SinkKind says what becomes of a stage's rows.
type SinkKind uint8

const (
	// Result rows go to the host.
	Result SinkKind = iota
	// HandOver rows go, a tile at a time, to the stage above an unfused union, which drives this one.
	HandOver
	// Held rows go into an operator.
	Held
	// Sent rows go, in order, through an operator.Outlet. Only the last stage sends them, in place of a Result.
	Sent
)

// Sink is the end of a stage.
type Sink struct {
	Kind SinkKind
	Name string    // such as "aggregate"
	Node plan.Node // what it was made from, if explain has something to say of it

	Detail string // what explain says in place of that

	Open func(operator.Runtime) operator.Sink // if Held or Sent
}

// Outlet is where the rows of a query go, if not to the host.
type Outlet struct {
	Name, Detail string
	Serial       bool // one worker must pack all the rows
	Open         func(operator.Runtime) operator.Sink
}

// Branch is one way into a stage.
type Branch struct {
	ID     int
	Source Source
	First  *Step // always a Program, which asks the source for columns as it needs them

	// Base is the number of the source's first partition, among all of the stage's.
	Base int
}

// Source is a table, or the sink of another stage.
type Source struct {
	Table source.Table
	Name  string
	Stage *Stage

	Columns []*plan.Column
	Fields  []int // where Columns are in the table or the buffer; nil if they are all that the sink gives

	// Condition and Sieves say which rows of a table the branch will drop, so that it need not read them.
	Condition plan.Expr
	Sieves    []program.Sieve

	// Remainder marks the rows that a join's table gives after all the probes, so after the branches before this one.
	Remainder bool

	// Scatter is the step whose last rows these are, in place of a table or a stage.
	Scatter *Step
}

// Step is one thing that happens to tiles.
type Step struct {
	ID    int
	Op    Op
	Next  *Step // nil before the sink
	Depth int   // how many steps follow

	// Base is the number, among all of the stage's, of what this step calls partition 0. Below a union that is the
	// first partition of its own branch, so it sees the numbers that it would see alone.
	Base int
}

// PartitionAfter returns the number of the partition that rows are in after the step, given the one before it.
func (s *Step) PartitionAfter(partition int) int {
	if _, isLimit := s.Op.(*Limit); isLimit {
		return s.Base
	}
	return partition
}

// Op is a Program, a Union, a Probe, a Generate, a Limit or a Scatter.
type Op interface{ isOp() }

// Program is a run of filters and projections, or in a shared scan several.
type Program struct {
	Code *eval.Code
	Runs []*program.Run
}

// Union is where branches meet. It only counts rows.
type Union struct {
	Inlets [][]Inlet // for each branch
	Label  string
}

// Inlet is a step whose rows go into a union: all of them, or those of one arm of a shared scan.
type Inlet struct {
	Step *Step
	Arm  int
}

// Probe looks rows up in a join's table.
type Probe struct {
	Node      *plan.Join
	Spec      join.Spec
	Build     *Stage
	Condition *eval.Code // nil if the keys are all

	// LastPartition is the number, among all of the stage's, of the last partition that reaches the probe. The rows
	// that a table on disk has deferred continue it.
	LastPartition int
}

// Generate repeats rows for the elements of a collection.
type Generate struct {
	Node     *plan.Generate
	Repeated []*plan.Column
}

// Limit counts rows, and ends the branches below it when it has enough.
type Limit struct {
	Offset, Count int64
}

func (*Program) isOp()  {}
func (*Union) isOp()    {}
func (*Probe) isOp()    {}
func (*Generate) isOp() {}
func (*Limit) isOp()    {}

// Cutoff is the token of a sieve that a sort with a limit tightens while its own stage runs.
type Cutoff struct {
	Sort *Stage
}

// Key is the token of a sieve: one key of the table that a stage builds.
type Key struct {
	Build *Stage
	Index int
}
