package operator

import "fuseline/engine/memory"

// Serial returns a Runtime with one thread and no cancel, for using an operator outside a run.
func Serial(budget *memory.Budget) Runtime { return serial{budget} }

type serial struct{ budget *memory.Budget }

func (s serial) Budget() *memory.Budget { return s.budget }
func (serial) Threads() int             { return 1 }
func (serial) Err() error               { return nil }

func (serial) Parallel(n int, task func(int) error) error {
	for i := range n {
		if err := task(i); err != nil {
			return err
		}
	}
	return nil
}
