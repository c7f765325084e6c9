package fusion

import (
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/files"
	"fuseline/engine/plan"
	"fuseline/engine/writing"
	"fuseline/fusion/stage"
)

// ServeFiles has a file system of the host's serve the paths with a scheme, in queries prepared from now on. It can
// write them if it is a writing.System.
func (c *Connection) ServeFiles(system files.System) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.current.remote = system
}

// systemFor returns the file system that some paths are in, which is nil for the local one.
func (s session) systemFor(paths ...string) (files.System, error) {
	if !s.files {
		return nil, errs.UnsupportedFeature.New("A query cannot name files while internal.files is false.")
	}

	remote := slices.IndexFunc(paths, files.IsRemote)
	if remote < 0 {
		return nil, nil
	}
	if local := slices.IndexFunc(paths, func(path string) bool { return !files.IsRemote(path) }); local >= 0 {
		return nil, errs.InvalidOption.New("One table cannot have both the local %s and the remote %s.",
			paths[local], paths[remote])
	}
	return s.remote, nil
}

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
