package operator

import (
	"fuseline/engine/memory"
	"fuseline/engine/spill"
)

// Serial returns a Runtime with one thread and no cancel, for using an operator outside a run.
func Serial(budget *memory.Budget) Runtime { return OneThread(outside{budget, spill.NewFolder("")}) }

type outside struct {
	budget *memory.Budget
	folder *spill.Folder
}

func (o outside) Budget() *memory.Budget { return o.budget }
func (o outside) Folder() *spill.Folder  { return o.folder }
func (outside) Err() error               { return nil }

// Resources is the part of a Runtime that has nothing to do with threads.
type Resources interface {
	Budget() *memory.Budget
	Folder() *spill.Folder
	Err() error
}

// OneThread returns a Runtime whose tasks run on the goroutine that asks. With it a worker can use a whole operator.
func OneThread(resources Resources) Runtime { return oneThread{resources} }

type oneThread struct{ Resources }

func (oneThread) Threads() int { return 1 }

func (o oneThread) Parallel(n int, task func(int) error) error {
	for i := range n {
		if err := o.Err(); err != nil {
			return err
		}
		if err := task(i); err != nil {
			return err
		}
	}
	return nil
}
