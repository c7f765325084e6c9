package schedule

import (
	"slices"
	"time"

	"fuseline/engine/join"
	"fuseline/engine/source"
	"fuseline/fusion/stage"
)

// patience is how long a run waits for another to build a table before it looks whether it has been canceled.
const patience = 10 * time.Millisecond

// Keeper is a table whose rows never change, with the join tables that runs have built of them. So a broadcast is
// hashed once for all the tasks of a process. It is safe for concurrent use.
type Keeper struct {
	source.Table

	turn chan struct{} // holds a token while a run looks at kept, or builds
	kept []keptTable
}

type keptTable struct {
	recipe *stage.Keeping
	table  *join.Table
}

// NewKeeper returns a keeper that has no join tables yet.
func NewKeeper(rows source.Table) *Keeper { return &Keeper{Table: rows, turn: make(chan struct{}, 1)} }

// Close frees the join tables, once no run has the keeper.
func (k *Keeper) Close() {
	for _, kept := range k.kept {
		kept.table.Close()
	}
	k.kept = nil
}

// borrow gives a stage the table that its keeper has for it, after building that if no run has.
func (r *Run) borrow(s *stage.Stage, k *Keeper) error {
	for mine := false; !mine; {
		select {
		case k.turn <- struct{}{}:
			mine = true
		case <-time.After(patience):
			if err := r.Err(); err != nil {
				return err
			}
		}
	}
	defer func() { <-k.turn }()

	i := slices.IndexFunc(k.kept, func(kept keptTable) bool { return kept.recipe.BuildsAlike(s.Keeping) })
	if i < 0 {
		if err := r.fill(s); err != nil {
			return err
		}
		built := r.joinTable(s)
		built.Detach()
		i, k.kept = len(k.kept), append(k.kept, keptTable{s.Keeping, built})
	}

	r.sinks[s.ID] = k.kept[i].table.Lend(r, s.Keeping.Probe.Spec)
	return nil
}

// keeperOf returns nil if the stage's table is the run's own.
func (r *Run) keeperOf(s *stage.Stage) *Keeper {
	if s.Keeping == nil {
		return nil
	}
	return r.config.Keepers[s.Keeping.Input]
}
