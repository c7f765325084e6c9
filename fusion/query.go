package fusion

import (
	"maps"
	"time"

	"fuseline/detour"
	"fuseline/engine"
	"fuseline/engine/analyzer"
	"fuseline/engine/optimizer"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/fusion/stage"
)

// Query is a prepared query. It never changes, and any number of runs may use it at once.
type Query struct {
	session   session
	view      *engine.View
	schema    []types.Field
	graph     *stage.Graph
	functions map[*plan.HostFunction]detour.Function // the registered ones that it calls
}

func (s session) prepare(root plan.Node, params map[string]plan.Expr) (*Query, error) {
	q := &Query{
		session:   s,
		view:      &engine.View{Plan: root, Catalog: s.catalog, Parameters: maps.Clone(params)},
		functions: map[*plan.HostFunction]detour.Function{},
	}

	resolved, err := q.analyze()
	if err != nil {
		return nil, err
	}
	q.schema = plan.Schema(resolved.Output())

	optimized, err := optimizer.Optimize(resolved)
	if err != nil {
		return nil, err
	}
	if q.graph, err = stage.Cut(optimized, stage.Options{FuseUnions: s.unionFusion}); err != nil {
		return nil, err
	}
	return q, nil
}

func (q *Query) analyze() (plan.Node, error) {
	return analyzer.Analyze(q.view.Plan, analyzer.Config{
		Catalog: q.view.Catalog, Parameters: q.view.Parameters, Env: q.session.env(), Now: time.Now().UnixMicro(),
		OpenFiles:   openFiles,
		UseFunction: func(function *plan.HostFunction, code any) { q.functions[function] = code.(detour.Function) },
	})
}

// Schema returns the columns of the result.
func (q *Query) Schema() []types.Field { return q.schema }

// Explain describes the query's stages, branches, shared scans and detours.
func (q *Query) Explain() string { return describe(q.graph, nil).text() }

// Env returns the settings that the query was prepared under.
func (q *Query) Env() plan.Env { return q.session.env() }
