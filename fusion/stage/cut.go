package stage

import (
	"fmt"
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/eval"
	"fuseline/engine/inline"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/fusion/program"
)

// Options are the choices in cutting that must not change the rows.
type Options struct {
	FuseUnions bool
	Outlet     *Outlet // may be nil
}

// Cut returns the stages of a resolved plan.
func Cut(root plan.Node, options Options) (*Graph, error) {
	c := &cutter{
		Options: options,
		graph:   &Graph{Subqueries: map[plan.Node]*Stage{}},
		shared:  map[*plan.Shared]*Stage{},
		rounds:  map[*plan.Rounds]*Stage{},
		params:  map[string]bool{},
		inlets:  map[*Step][]*Step{},
	}

	last := c.cutStage(Sink{Kind: Result, Name: "result"}, root, plan.Refs(root.Output()), flow{ordered: true})
	if o := options.Outlet; o != nil {
		last.Sink, last.Serial = Sink{Kind: Sent, Name: o.Name, Detail: o.Detail, Open: o.Open}, last.Serial || o.Serial
	}
	c.spool()
	c.finish()
	return c.graph, c.err
}

// cutter walks a plan from the top. So it knows, at each node, where the rows go and which columns are wanted.
type cutter struct {
	Options
	graph    *Graph
	programs program.Shapes
	shared   map[*plan.Shared]*Stage
	rounds   map[*plan.Rounds]*Stage
	params   map[string]bool
	inlets   map[*Step][]*Step // the steps that lead to each
	err      error
}

// flow is what lies above a node, in its stage.
type flow struct {
	stage *Stage
	next  *Step
	base  int // the number of the node's first partition

	ordered  bool            // something above can see the order of rows
	volatile bool            // and keeps state from row to row
	wanted   int64           // no more than so many rows are read, unless 0
	sieves   []program.Sieve // on the node's output
}

// throughState returns the flow below a nondeterministic expression, which must see all its rows, in order.
func (f flow) throughState() flow {
	f.stage.Serial, f.stage.Volatile = true, true
	f.ordered, f.volatile, f.sieves = true, true, nil
	return f
}

// cutStage adds a stage that sends the given expressions over node to a sink.
func (c *cutter) cutStage(sink Sink, node plan.Node, columns []plan.Expr, f flow) *Stage {
	f.stage = &Stage{Sink: sink, Serial: f.ordered && sink.Kind == Held}
	c.feed(program.Below(node, columns), f)
	c.graph.Stages = append(c.graph.Stages, f.stage)
	return f.stage
}

// feed adds the steps and branches that compute a run, and returns its number of partitions.
func (c *cutter) feed(run *program.Run, f flow) int {
	f = c.enter(run, f)

	switch node := run.Base.(type) {
	case *plan.Scan:
		return c.feedTable(run, node, f)
	case *plan.Range:
		return c.feedTable(run, &plan.Scan{Table: inline.NewRange(node), Fields: []int{0}, Columns: node.Output()}, f)
	case *plan.Values:
		return c.feedValues(run, node, f)
	case *plan.Reuse:
		return c.feedReuse(run, node, f)
	case *plan.Recursion:
		return c.feedHeld(run, c.cutRecursion(node, f), node.Columns, f)
	case *plan.LastRound:
		return c.feedHeld(run, c.rounds[node.Rounds], node.Columns, f)
	case *plan.Aggregate:
		return c.feedHeld(run, c.cutAggregate(node, f), node.Output(), f)
	case *plan.Sort:
		return c.feedHeld(run, c.cutSort(node, run.Inputs, f), run.Inputs, f)
	case *plan.Window:
		return c.feedHeld(run, c.cutWindow(node), node.Output(), f)
	case *plan.Union:
		return c.feedUnion(node, run.Inputs, c.through(run, f))
	case *plan.Join:
		return c.feedJoin(node, run.Inputs, c.through(run, f))
	case *plan.Expand:
		return c.feedExpand(node, run.Inputs, c.through(run, f))
	case *plan.Generate:
		return c.feedGenerate(run, node, f)
	case *plan.Limit:
		return c.feedLimit(node, run.Inputs, c.through(run, f))
	case *plan.Exchange:
		return c.feedExchange(run, node, f)
	default:
		c.refuse(fmt.Sprintf("A plan node of type %T", node))
		return 0
	}
}

// enter returns the flow as the base of a run sees it, apart from the run's own step.
func (c *cutter) enter(run *program.Run, f flow) flow {
	if run.IsVolatile() {
		f = f.throughState()
	}
	if slices.ContainsFunc(run.Steps, func(step plan.Node) bool { _, ok := step.(*plan.Filter); return ok }) {
		f.wanted = 0
	}

	f.sieves = guardSieves(moveSieves(f.sieves, run.Origin), run.Exprs()...)
	c.prepareConstants(run.Exprs()...)
	return f
}

// prepareConstants notes the parameters in some expressions, and adds a stage for each subquery.
func (c *cutter) prepareConstants(exprs ...plan.Expr) {
	for _, e := range exprs {
		plan.Walk(e, func(e plan.Expr) bool {
			switch e := e.(type) {
			case *plan.Param:
				if !c.params[e.Name] {
					c.params[e.Name], c.graph.Params = true, append(c.graph.Params, e)
				}
			case *plan.Subquery:
				c.cutSubquery(e)
			}
			return true
		})
	}
}

// through adds the step of a run whose input is tiles of just its Inputs, unless it would do nothing.
func (c *cutter) through(run *program.Run, f flow) flow {
	if run.IsIdentity() {
		return f
	}
	return c.addRun(run, run.Inputs, f)
}

// addRun adds the step of a run whose input has the given columns.
func (c *cutter) addRun(run *program.Run, columns []*plan.Column, f flow) flow {
	if c.FuseUnions {
		return c.addProgram(c.programs.Compile(run, columns), f, run)
	}
	return c.addProgram(program.Compile(run, columns), f, run)
}

func (c *cutter) addProgram(code *eval.Code, f flow, runs ...*program.Run) flow {
	c.addSites(code, f)
	return c.addStep(&Program{code, runs}, f)
}

func (c *cutter) addSites(code *eval.Code, f flow) {
	c.graph.Sites = append(c.graph.Sites, code.Sites...)
	f.stage.Wide = f.stage.Wide || len(code.Sites) > 0
}

// addStep puts a step below those of f, and returns the flow into it.
func (c *cutter) addStep(op Op, f flow) flow {
	step := &Step{ID: len(c.graph.Steps), Op: op, Next: f.next, Base: f.base}
	if f.next != nil {
		step.Depth, c.inlets[f.next] = f.next.Depth+1, append(c.inlets[f.next], step)
	}

	c.graph.Steps, f.next = append(c.graph.Steps, step), step
	return f
}

// addBranch adds a branch that starts with a run.
func (c *cutter) addBranch(from Source, run *program.Run, f flow) {
	c.attach(from, c.addRun(run, from.Columns, f))
}

func (c *cutter) attach(from Source, f flow) {
	branch := &Branch{ID: len(c.graph.Branches), Source: from, First: f.next, Base: f.base}
	c.graph.Branches, f.stage.Branches = append(c.graph.Branches, branch), append(f.stage.Branches, branch)
}

func (c *cutter) feedTable(run *program.Run, scan *plan.Scan, f flow) int {
	run.Sieves = f.sieves
	from := Source{
		Table: scan.Table, Name: scan.Name,
		Columns: run.Inputs, Fields: pick(scan.Fields, positions(scan.Columns, run.Inputs)),
	}
	if _, made := scan.Table.(*inline.Range); !made { // a range has nothing to read, and so nothing to skip
		from.Condition, from.Sieves = run.Condition(), f.sieves
	}

	c.addBranch(from, run, f)
	return scan.Table.Partitions()
}

func (c *cutter) feedValues(run *program.Run, node *plan.Values, f flow) int {
	if table := inline.NewValues(node); table != nil {
		return c.feedTable(run, scanOf(table, node.Columns), f)
	}

	// Rows that hold parameters or calls are projections of a single empty row.
	expand := &plan.Expand{Input: &plan.Values{Rows: [][]plan.Expr{{}}}, Projections: node.Rows, Columns: node.Columns}
	return c.feedExpand(expand, run.Inputs, c.through(run, f))
}

func scanOf(table source.Table, columns []*plan.Column) *plan.Scan {
	return &plan.Scan{Table: table, Fields: positions(columns, columns), Columns: columns}
}

func (c *cutter) feedExpand(node *plan.Expand, wanted []*plan.Column, f flow) int {
	places := positions(node.Columns, wanted)
	exits := make([][]plan.Expr, len(node.Projections))
	for i, projection := range node.Projections {
		exits[i] = pick(projection, places)
	}

	f.wanted, f.sieves = 0, nil
	return c.feed(program.Below(node.Input, exits...), f)
}

func (c *cutter) feedGenerate(run *program.Run, node *plan.Generate, f flow) int {
	input := node.Input.Output()
	repeated := plan.SetOf(run.Inputs).Keep(input)
	run.Inputs = slices.Concat(repeated, node.Output()[len(input):])

	f = c.addStep(&Generate{node, repeated}, c.through(run, f))
	f.wanted, f.sieves = 0, keepSieves(f.sieves, repeated)
	return c.feed(program.Below(node.Input, append([]plan.Expr{node.Collection}, plan.Refs(repeated)...)), f)
}

// feedLimit adds a limit. Its rows are one partition, and the steps below it keep their own numbers.
func (c *cutter) feedLimit(node *plan.Limit, wanted []*plan.Column, f flow) int {
	f = c.addStep(&Limit{node.Offset, node.Count}, f)
	f.stage.Serial, f.ordered, f.sieves, f.wanted = true, true, nil, 0
	if node.Count != plan.NoLimit {
		f.wanted = max(node.Offset+node.Count, 0)
	}

	c.feed(program.Below(node.Input, plan.Refs(wanted)), f)
	return 1
}

func (c *cutter) refuse(what string) {
	if c.err == nil {
		c.err = errs.UnsupportedFeature.New("%s is not supported.", what)
	}
}

func indexOf(columns []*plan.Column, column *plan.Column) int {
	return slices.IndexFunc(columns, func(other *plan.Column) bool { return other.ID == column.ID })
}

// positions returns where each wanted column is among all.
func positions(all, wanted []*plan.Column) []int {
	index := make(map[plan.ColumnID]int, len(all))
	for i, column := range all {
		index[column.ID] = i
	}

	places := make([]int, len(wanted))
	for i, column := range wanted {
		places[i] = index[column.ID]
	}
	return places
}

func pick[T any](values []T, places []int) []T {
	picked := make([]T, len(places))
	for i, place := range places {
		picked[i] = values[place]
	}
	return picked
}
