// Package analyzer resolves a plan by Spark's rules: it gives names their columns and expressions their types, and
// lowers everything that SQL and dataframes can say to the few nodes that run.
//
// It makes one pass, from the leaves up, and builds a new plan as it goes. The words:
//
//	relation  a resolved node, and the fields that the query above it can see
//	field     a column under a name and a qualifier
//	scope     what is in reach besides the input: the catalog, parameters, WITH definitions, the query around a subquery
//	binder    resolves the expressions of one clause
//	block     one SELECT: its items, its grouping, and the steps between its input and its output
//	outline   an analysis in which a stand-in takes the place of a large view that has been analyzed before
//	lift      to restate an expression over an aggregate's input as one over its keys and measures
//
// Calls get their types from their functions, in packages library, aggregate and window.
package analyzer

import (
	"cmp"

	"fuseline/engine"
	"fuseline/engine/cancel"
	"fuseline/engine/errs"
	"fuseline/engine/eval"
	"fuseline/engine/function"
	"fuseline/engine/library"
	"fuseline/engine/limit"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/types"
)

// Config is all that a plan's meaning depends on.
type Config struct {
	Catalog *engine.Catalog
	Env     plan.Env // ANSI and UTC where it is not set
	Now     int64    // when the query started, in microseconds since the epoch

	Cancel *cancel.Flag // ends the analysis once it is raised; may be nil

	// Parameters gives each parameter a *plan.Literal, or a typed *plan.Param to leave its value to each run.
	Parameters map[string]plan.Expr

	// OpenFiles finds the table that a plan.Files reads. If it is nil, such a plan is refused.
	OpenFiles func(files *plan.Files) (source.Table, error)

	// UseRelation, if set, is told each time that the plan itself, and not a view in it, names a relation of Catalog.
	UseRelation func(*engine.Relation)

	// UseFunction, if set, is told once of each function of a catalog that the plan calls. A view may hold an older
	// function of the same name as the query's, so it is the HostFunction pointer that tells them apart.
	UseFunction func(function *plan.HostFunction, implementation any)
}

// Analyze returns the resolved form of a query, whose output has the names that Spark would give it. It does not change
// root. In the result each node has one parent, and each column is defined in one place. An expression may be in
// several places of one node, though, and with it the plan of a subquery: nullif((SELECT ...), 0) holds one twice.
func Analyze(root plan.Node, config Config) (plan.Node, error) {
	s := newSession(config)
	outline, err := s.outline(root)
	if err != nil || !s.hasStandIns {
		return outline, err
	}
	return s.inFull(root)
}

// Check is Analyze for a query that is not going to run. It takes little time however often the query reads its views.
func Check(root plan.Node, config Config) error {
	_, err := newSession(config).outline(root)
	return err
}

func newSession(config Config) *session {
	config.Env = plan.Env{Mode: cmp.Or(config.Env.Mode, plan.ANSI), Zone: cmp.Or(config.Env.Zone, "UTC")}

	return &session{
		config:    config,
		tables:    map[string]source.Table{},
		functions: map[*plan.HostFunction]bool{},
		setJoins:  map[plan.Node]bool{},
		unioned:   map[*plan.Column]*plan.Column{},
		outlines:  map[viewUse]*viewOutline{},
	}
}

// outline analyzes a query with stand-ins for large views. A name can need more of a view than a stand-in has, so only
// a limit is taken at its word.
func (s *session) outline(root plan.Node) (plan.Node, error) {
	node, err := s.pass(root)
	if err != nil && s.hasStandIns && !errs.LimitExceeded.Matches(err) {
		return s.inFull(root)
	}
	return node, err
}

func (s *session) inFull(root plan.Node) (plan.Node, error) {
	s.outlines = nil
	return s.pass(root)
}

// pass analyzes a query from the start.
func (s *session) pass(root plan.Node) (plan.Node, error) {
	clear(s.outlines)
	s.hasStandIns, s.trail, s.extent, s.holdings = false, nil, extent{}, holdings{}
	s.resolver = function.Resolver{
		Env: s.config.Env, Now: s.config.Now,
		Lookup: s.lookupFunction, BindLambda: bindLambda,
		Evaluate: func(e plan.Expr) (*plan.Literal, error) { return eval.ConstantUntil(s.config.Cancel, e) },
	}

	top := &scope{session: s, catalog: s.config.Catalog, parameters: s.config.Parameters}
	switch result, err := top.analyze(root); {
	case s.missedTrail:
		s.keepsTrail, s.missedTrail = true, false
		return s.pass(root)
	case err != nil:
		return nil, err
	default:
		return result.settle()
	}
}

// session is the state of one call of Analyze.
type session struct {
	config    Config
	resolver  function.Resolver
	tables    map[string]source.Table // the inputs and files met so far, so that two scans of one are seen to be so
	functions map[*plan.HostFunction]bool
	setJoins  map[plan.Node]bool // those that stand for INTERSECT and EXCEPT, where a recursion may be on either side

	// A name that says which node it means needs the trail, which keeps every relation alive. SQL has no such names, so
	// the analysis starts without a trail, and starts again if it misses one.
	keepsTrail, missedTrail bool
	trail                   []visit
	unioned                 map[*plan.Column]*plan.Column // from the columns of each union's first branch to its own

	outlines    map[viewUse]*viewOutline // nil if every use of a view is to be analyzed
	hasStandIns bool

	extent
	holdings
}

// holdings counts what has been analyzed. What a WITH definition holds is the change while it is analyzed.
type holdings struct {
	work     int // nodes, columns and expressions made
	costly   int // aggregates, joins and windows
	fallible int // aggregate functions whose arguments can fail
	volatile int // calls that may answer differently when asked again
	varying  int // uses of the row of an outer query, or of the last round of a recursion
}

func (h *holdings) since(before holdings) holdings {
	return holdings{
		h.work - before.work, h.costly - before.costly, h.fallible - before.fallible,
		h.volatile - before.volatile, h.varying - before.varying,
	}
}

func (h *holdings) include(more holdings) {
	*h = holdings{
		h.work + more.work, h.costly + more.costly, h.fallible + more.fallible,
		h.volatile + more.volatile, h.varying + more.varying,
	}
}

// scope is what a node can refer to, besides its inputs.
type scope struct {
	*session
	catalog     *engine.Catalog
	parameters  map[string]plan.Expr
	definitions *definition  // the innermost of a list
	outer       *correlation // nil outside a subquery
	isPlaced    bool         // it is inside a view, all of which will get the position of that view's name
}

func (s *scope) analyze(node plan.Node) (*relation, error) {
	defer s.resume(s.begin(node))
	if err := s.enter(); err != nil {
		return nil, err
	}

	start := len(s.trail)
	result, err := s.dispatch(node)
	if err == nil {
		err = limit.Columns.Check(len(result.fields))
	}
	if err != nil {
		return nil, err
	}

	if s.keepsTrail {
		result.trailStart = start
		s.trail = append(s.trail, visit{node, result, s.depth})
	}
	s.depth--
	return result, nil
}

func (s *scope) dispatch(node plan.Node) (*relation, error) {
	switch n := node.(type) {
	case *plan.Table:
		return s.table(n)
	case *plan.Files:
		return s.files(n)
	case *plan.Input:
		return s.input(n)
	case *plan.Range:
		return newRange(*n)
	case *plan.Values:
		return s.values(n)
	case *plan.TableFunction:
		return s.tableFunction(n)
	case *plan.With:
		return s.with(n)
	case *plan.SetOp:
		return s.setOp(n)
	case *plan.Join:
		return s.join(n)
	case *plan.UsingJoin:
		return s.usingJoin(n)
	case *plan.Settings:
		return s.settings(n)
	}

	if node == nil || len(node.Inputs()) != 1 {
		return nil, misplaced(node)
	}
	input, err := s.analyze(*node.Inputs()[0])
	if err != nil {
		return nil, err
	}
	return s.dispatchUnary(node, input)
}

func (s *scope) dispatchUnary(node plan.Node, input *relation) (*relation, error) {
	switch n := node.(type) {
	case *plan.Aliased:
		return aliased(n, input)
	case *plan.Select:
		return s.selectBlock(n, input)
	case *plan.Filter:
		return s.filter(n, input)
	case *plan.Sort:
		return s.sort(n.Keys, input)
	case *plan.Arrange:
		return s.arrange(n, input)
	case *plan.Slice:
		return s.slice(n, input)
	case *plan.Sample:
		return s.sample(n, input)
	case *plan.LateralView:
		return s.lateralView(n, input)
	case *plan.Pivot:
		return s.pivot(n, input)
	case *plan.Unpivot:
		return s.unpivot(n, input)

	case *plan.WithColumns:
		return s.withColumns(n, input)
	case *plan.Drop:
		return s.drop(n, input)
	case *plan.Rename:
		return rename(n, input), nil
	case *plan.Deduplicate:
		return s.deduplicate(n, input)
	case *plan.Melt:
		return s.melt(n, input)
	case *plan.FillNulls:
		return s.fillNulls(n, input)
	case *plan.DropNulls:
		return s.dropNulls(n, input)
	case *plan.Replace:
		return s.replace(n, input)
	case *plan.Summary:
		return s.summary(n, input)

	case *plan.Project:
		return s.hostProject(n, input)
	case *plan.Aggregate:
		return s.hostAggregate(n, input)
	case *plan.Expand:
		return s.hostExpand(n, input)
	case *plan.Generate:
		return s.hostGenerate(n, input)
	case *plan.Window:
		return s.hostWindow(n, input)
	case *plan.Exchange:
		return s.hostExchange(n, input)
	default:
		return nil, misplaced(node)
	}
}

func misplaced(part any) error {
	return errs.InvalidPlan.New("A query cannot hold a %T in this place.", part)
}

// lookupFunction sees every function that is resolved, also those that another is rewritten to.
func (s *session) lookupFunction(name string) *function.Function {
	f := library.Lookup(name)
	if f != nil && f.Volatile {
		s.volatile++
	}
	return f
}

// call resolves a call of a built-in function on resolved arguments.
func (s *session) call(pos errs.Pos, name string, args ...plan.Expr) (plan.Expr, error) {
	return s.resolver.Resolve(&plan.Call{Name: name, Args: args, Pos: pos})
}

// cast resolves a cast that may not be allowed.
func (s *session) cast(pos errs.Pos, e plan.Expr, to *types.Type) (plan.Expr, error) {
	if e.Type().Equal(to) {
		return e, nil
	}
	return s.resolver.Resolve(&plan.Call{Name: plan.Cast, Args: []plan.Expr{e}, T: to, Pos: pos})
}

// placed gives an error a position, unless it has one.
func placed(err error, pos errs.Pos) error {
	if err == nil {
		return nil
	}
	return errs.From(err).At(pos)
}

// each applies a function that can fail to every element.
func each[From, To any](from []From, apply func(From) (To, error)) ([]To, error) {
	to := make([]To, len(from))
	for i, element := range from {
		var err error
		if to[i], err = apply(element); err != nil {
			return nil, err
		}
	}
	return to, nil
}
