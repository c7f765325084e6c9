package schedule

import (
	"runtime/debug"

	"fuseline/engine/errs"
)

// hugeRows lets one of a stage's lanes at a time go on from a huge value, until it has a tile for the sink. A value that
// doubles until it is refused takes a few hundred MB on the way, and every worker would meet one at the same moment.
//
// It is under the crew's lock.
type hugeRows struct {
	holder *lane

	// Of the earliest task that has passed a limit. Nobody will see the rows of those after it.
	refusal error
	refused int
}

// enterHuge waits until the lane may go on.
func (l *lane) enterHuge() (err error) {
	run, huge := l.worker.run, &l.task.from.huge
	l.metHuge = true
	run.crew.await(l.worker.isCaller, func() bool {
		if err = run.Err(); err == nil && l.task.number > huge.refused {
			err = huge.refusal
		}
		if err == nil && huge.holder == nil {
			huge.holder, l.holdsHuge = l, true
		}
		return err != nil || huge.holder == l
	})
	return err
}

// leaveHuge is told what came of the lane's work.
func (l *lane) leaveHuge(err error) {
	isRefused := errs.LimitExceeded.Matches(err)
	if isRefused && l.metHuge {
		// An earlier task has yet to make as much.
		for _, m := range l.machines {
			m.Clear()
		}
		debug.FreeOSMemory()
	}

	huge := &l.task.from.huge
	l.worker.run.crew.announce(func() {
		if huge.holder == l {
			huge.holder = nil
		}
		if isRefused && (huge.refusal == nil || l.task.number < huge.refused) {
			huge.refusal, huge.refused = err, l.task.number
		}
	})
	l.holdsHuge = false
}
