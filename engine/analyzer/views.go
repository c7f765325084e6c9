package analyzer

import (
	"cmp"
	"slices"

	"fuseline/engine"
	"fuseline/engine/errs"
	"fuseline/engine/limit"
	"fuseline/engine/plan"
)

// A view is analyzed anew at each use, so views that each read the last one twice double the work at every level. An
// outline tells what that would come to without doing it: it analyzes a large view once, and for each further use it
// counts the same work and puts in a stand-in, which has the view's columns and no rows.

// largeView is the work from which a view gets stand-ins. A query that has any is analyzed a second time, in full.
const largeView = 10_000

// viewUse is all that the analysis of a view depends on.
type viewUse struct {
	view   *engine.View
	around plan.Env
}

// viewOutline is what the first use of a large view gave and took.
type viewOutline struct {
	fields   []field
	branches int
	holdings
}

func (s *scope) view(view *engine.View, name string, pos errs.Pos) (*relation, error) {
	use := viewUse{view, s.resolver.Env}
	if known := s.outlines[use]; known != nil {
		return s.standIn(known, pos)
	}

	branches, before := s.branches, s.holdings
	result, err := s.viewInFull(view, name, pos)
	if err == nil && s.outlines != nil && s.work-before.work >= largeView {
		s.outlines[use] = &viewOutline{slices.Clone(result.fields), s.branches - branches, s.since(before)}
	}
	return result, err
}

func (s *scope) viewInFull(view *engine.View, name string, pos errs.Pos) (*relation, error) {
	// A plan has no text of its own, so under one the view's positions are the only ones.
	places := pos != (errs.Pos{}) && !s.isPlaced
	inner := &scope{session: s.session, catalog: view.Catalog, parameters: view.Parameters, isPlaced: s.isPlaced || places}

	result, err := inner.analyzeUnder(view.Env, view.Plan)
	if err != nil {
		return nil, err
	}
	if places {
		placeAt(result.node, pos, map[plan.Node]bool{})
	}
	return alias(result, name, nil, errs.AliasCountMismatch, pos)
}

func (s *scope) standIn(known *viewOutline, pos errs.Pos) (*relation, error) {
	s.hasStandIns = true
	s.branches += known.branches
	s.include(known.holdings)

	node, fields := &plan.Values{}, slices.Clone(known.fields)
	for i, column := range freshColumns(fields) {
		if fields[i].column = column; fields[i].supported() {
			node.Columns = append(node.Columns, column)
		}
	}
	return &relation{node: node, fields: fields}, placed(cmp.Or(limit.Branches.Check(s.branches), s.checkWork()), pos)
}
