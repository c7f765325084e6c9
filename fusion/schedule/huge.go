package schedule

import "fuseline/engine/errs"

// hugeRows lets one of a stage's lanes at a time go on from a huge value, until it has a tile for the sink. A value that
// doubles until it is refused takes a few hundred MB on the way, and every worker would meet one at the same moment.
//
// It is under the crew's lock.
type hugeRows struct {
	holder  *lane
	refusal error // of a lane that passed a limit, after which the run will fail whatever the others make
}

// enterHuge waits until the lane may go on.
func (l *lane) enterHuge() (err error) {
	run, huge := l.worker.run, &l.task.from.huge
	run.crew.await(l.worker.isCaller, func() bool {
		if err = run.Err(); err == nil {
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
	huge := &l.task.from.huge
	l.worker.run.crew.announce(func() {
		if huge.holder == l {
			huge.holder = nil
		}
		if huge.refusal == nil && errs.LimitExceeded.Matches(err) {
			huge.refusal = err
		}
	})
	l.holdsHuge = false
}
