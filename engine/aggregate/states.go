package aggregate

import (
	"fuseline/engine/aggregate/arena"
	"fuseline/engine/memory"
	"fuseline/engine/plan"
	"fuseline/engine/vector"
)

// States is a numbered row of states of one measure, for an operator that decides for itself which rows go together, as
// a window does. A running total is a chain of merges, and a sliding frame a tree of them. A worker has its own.
//
// The measure's Filter and Distinct are the caller's business.
type States struct {
	fold    fold
	account *memory.Account
	words   []uint64
	rows    rows
	all     vector.Bits
}

// NewStates returns an empty row of states for a resolved measure. The account is theirs alone. Results fails
// once stopped does.
func NewStates(account *memory.Account, m *plan.Measure, stopped func() error) *States {
	r := Lookup(m.Call.Name).bind(m)
	buffers := &arena.Writer{Arena: arena.New(account, stopped)}
	w := &workspace{account: account, buffers: buffers, stopped: stopped, ofWindow: true}
	return &States{
		fold:    fold{recipe: &r, columns: r.inputs, filter: noFilter},
		account: account,
		rows:    rows{workspace: w},
	}
}

// Reset drops all the states, and makes n that have seen no row.
func (s *States) Reset(n int) error {
	s.Close()
	s.rows.buffers = &arena.Writer{Arena: arena.New(s.account, s.rows.stopped)}
	return s.Grow(n)
}

// Grow adds states that have seen no row, until there are n.
func (s *States) Grow(n int) (err error) {
	s.words, err = memory.Grow(s.account, s.words, max(n*s.fold.accumulator.words(), len(s.words)))
	return err
}

// Clear makes n states, from the given one on, forget their rows. What they held in buffers is freed only by Reset.
func (s *States) Clear(from, n int) {
	words := s.fold.accumulator.words()
	clear(s.words[from*words:][:n*words])
}

// Update adds each live row of a tile, in order, to the state that targets names for it. args are the measure's
// arguments, in any form, and targets has an entry for every row of the tile.
func (s *States) Update(targets []int32, args []*vector.Vector, live vector.Bits) error {
	s.rows.groups = targets
	if !s.rows.prepare(&s.fold, args, live) {
		return nil
	}
	return s.fold.accumulator.update(s.states(), &s.rows)
}

// Merge adds state from[i] to state to[i], another one, for each i in turn, as if its rows came after that one's. State
// from[i] stays as it was.
func (s *States) Merge(to, from []int32) error {
	return s.fold.accumulator.merge(s.states(), to, s.states(), from, s.rows.workspace)
}

// Results resets out, a vector of the measure's type, to the results of n states from the given one on. The states stay
// as they are, and out is good until they next change.
func (s *States) Results(out *vector.Vector, from, n int) error {
	s.all = s.all.All(n)
	return s.fold.finish(out, s.states().from(from), n, s.all, s.rows.workspace)
}

// Close frees the states.
func (s *States) Close() {
	s.account.Close()
	s.words = nil
}

func (s *States) states() states { return states{s.words, s.fold.accumulator.words()} }
