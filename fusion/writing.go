package fusion

import (
	"fuseline/engine/plan"
	"fuseline/engine/writing"
	"fuseline/fusion/stage"
)

// Writes reports whether each run of the query writes files.
func (q *Query) Writes() bool {
	_, writes := q.root.(*plan.Write)
	return writes
}

// rowsOf returns the query whose rows a plan gives or writes.
func rowsOf(root plan.Node) plan.Node {
	if write, ok := root.(*plan.Write); ok {
		return write.Query
	}
	return root
}

// cut returns the stages of the optimized rowsOf(q.root). A query that writes its rows gives none.
func (q *Query) cut(rows plan.Node) (*stage.Graph, error) {
	options := stage.Options{FuseUnions: q.session.unionFusion}
	write, writes := q.root.(*plan.Write)
	if !writes {
		return stage.Cut(rows, options)
	}

	system, err := q.session.systemFor(write.Path)
	if err != nil {
		return nil, err
	}
	target, err := writing.Prepare(write, q.schema, q.Env(), system)
	if err != nil {
		return nil, err
	}

	q.schema = nil
	options.Outlet = &stage.Outlet{Name: "write", Detail: target.String(), Serial: target.CountsRows(), Open: target.Open}
	return stage.Cut(rows, options)
}
