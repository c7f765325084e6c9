package fusion

import (
	"maps"
	"time"

	"fuseline/detour"
	"fuseline/engine"
	"fuseline/engine/analyzer"
	"fuseline/engine/cancel"
	"fuseline/engine/optimizer"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/fusion/stage"
)

// Query is a prepared query. It never changes, and any number of runs may use it at once.
type Query struct {
	session   session
	root      plan.Node // unresolved
	params    map[string]plan.Expr
	relations map[*engine.Relation]bool // those that it names
	schema    []types.Field
	graph     *stage.Graph
	functions map[*plan.HostFunction]detour.Function // the registered ones that it calls
}

func (s session) prepare(root plan.Node, params map[string]plan.Expr) (*Query, error) {
	optimize := optimizer.Optimize
	if planned, ok := root.(*plan.Planned); ok {
		root, optimize = planned.Input, optimizer.Polish
	}

	start := time.Now()
	q, config := s.newQuery(root, params)
	resolved, err := analyzer.Analyze(rowsOf(root), config)
	if err != nil {
		return nil, err
	}
	q.schema = plan.Schema(resolved.Output())

	return unless(s.cancel, time.Since(start) > longAnalysis, func() (*Query, error) {
		optimized, err := optimize(resolved, s.cancel)
		if err != nil {
			return nil, err
		}
		if q.graph, err = q.cut(optimized); err != nil {
			return nil, err
		}
		return q, nil
	})
}

// newQuery returns a query without its schema and its stages, which a view does not need, and the configuration of an
// analysis that notes in it what it uses.
func (s session) newQuery(root plan.Node, params map[string]plan.Expr) (*Query, analyzer.Config) {
	q := &Query{
		session: s,
		root:    root, params: maps.Clone(params), relations: map[*engine.Relation]bool{},
		functions: map[*plan.HostFunction]detour.Function{},
	}

	return q, analyzer.Config{
		Catalog: s.catalog, Parameters: params, Env: s.env(), Now: time.Now().UnixMicro(),
		OpenFiles: s.openFiles, Cancel: s.cancel,
		UseRelation: func(relation *engine.Relation) { q.relations[relation] = true },
		UseFunction: func(function *plan.HostFunction, code any) { q.functions[function] = code.(detour.Function) },
	}
}

// These are the signs of a plan so large that a single pass over it may keep a cancel waiting.
const (
	longText     = 64 << 10
	longAnalysis = 2 * time.Millisecond
)

// unless does a part of preparing that uses only the plan, unless it is canceled. One that may be long is not waited
// for after a cancel. A short one is spared the change of threads.
func unless[T any](flag *cancel.Flag, mayBeLong bool, work func() (T, error)) (T, error) {
	if mayBeLong {
		return cancel.Aside(flag.Err, work)
	}
	return work()
}

// asView returns the query as a view. That keeps only the relations that it names, so that replacing tables and views
// in a loop does not pile the old ones up.
func (q *Query) asView() *engine.View {
	catalog := q.session.catalog.WithOnly(maps.Keys(q.relations))
	return &engine.View{Plan: q.root, Catalog: catalog, Parameters: q.params, Env: q.Env()}
}

// Schema returns the columns of the result.
func (q *Query) Schema() []types.Field { return q.schema }

// Explain describes the query's stages, branches, shared scans and detours.
func (q *Query) Explain() string { return describe(q.graph, nil).text() }

// Env returns the settings that the query was prepared under.
func (q *Query) Env() plan.Env { return q.session.env() }
