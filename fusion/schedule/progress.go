package schedule

import (
	"sync"
	"sync/atomic"

	"fuseline/fusion/stage"
)

// progress is what a run keeps only to say how far it is.
type progress struct {
	passed []atomic.Bool // by branch: its stage has ended

	weigh   sync.Once
	weights []int64 // by branch: the rows of its table, or negative if they are unknown
}

// reportedRows is how many rows a lane reads before it tells the meters, which all the workers share.
const reportedRows = 16 << 10

// heldShare is the part of the whole that is put down to reading operators, whose sizes nobody knows beforehand.
const heldShare = 0.2

// Progress returns the rows read from tables so far, and an estimate of the part of the work that is done, which is
// negative if a table's size is unknown. It is safe from any goroutine.
func (r *Run) Progress() (rows int64, fraction float64) {
	r.progress.weigh.Do(r.weighBranches)

	var read, total, heldRead, held float64
	for id, branch := range r.graph.Branches {
		count, passed := r.meters.Branches[id].Load(), r.progress.passed[id].Load()

		if branch.Source.Table == nil {
			held++
			heldRead += r.heldFraction(branch, count, passed)
			continue
		}

		rows += count
		switch weight := r.progress.weights[id]; {
		case passed: // what was skipped is done too
			read, total = read+float64(max(weight, count)), total+float64(max(weight, count))
		case weight < 0:
			fraction = -1
		default:
			read, total = read+float64(min(count, weight)), total+float64(weight)
		}
	}

	switch {
	case fraction < 0 || total == 0:
		return rows, -1
	case held == 0:
		return rows, read / total
	default:
		return rows, (1-heldShare)*read/total + heldShare*heldRead/held
	}
}

// heldFraction supposes that an operator gives as many rows as it took, which a sort and a window do.
func (r *Run) heldFraction(branch *stage.Branch, count int64, passed bool) float64 {
	if passed {
		return 1
	}

	var taken int64
	if count > 0 {
		for _, below := range branch.Source.Stage.Branches {
			taken += r.meters.Branches[below.ID].Load()
		}
	}
	return float64(count) / float64(max(taken, count, 1))
}

func (r *Run) weighBranches() {
	r.progress.weights = make([]int64, len(r.graph.Branches))
	for id, branch := range r.graph.Branches {
		table := branch.Source.Table
		if bound, ok := r.config.Tables[table]; ok {
			table = bound
		}
		if table != nil {
			r.progress.weights[id] = table.Stats().Rows
		}
	}
}
