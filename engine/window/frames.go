package window

import (
	"cmp"
	"math"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/sorting"
	"fuseline/engine/vector"
)

// framer finds the frames of a job's rows, a tile at a time.
type framer struct {
	start, end edge
	found      []run
}

func newFramer(j *job) *framer {
	return &framer{start: newEdge(j, j.Frame.Start, j.start, 0), end: newEdge(j, j.Frame.End, j.end, 1)}
}

// frames returns the frame of each place, good until the next call.
func (f *framer) frames(places []place) ([]run, error) {
	f.start.begin(places)
	f.end.begin(places)

	f.found = f.found[:0]
	for i := range places {
		p := &places[i]
		end := f.end.find(i, p, p.partition.end)
		f.found = append(f.found, run{f.start.find(i, p, end), end})
	}
	return f.found, cmp.Or(f.start.err(), f.end.err())
}

// edge follows one end of the frames.
type edge struct {
	kind   plan.BoundKind
	isRows bool
	past   int // 1 for the end of a frame, which lies past the row that its bound names, and 0 for the start

	distance int64   // from the current row, in a ROWS frame
	seeker   *seeker // in a RANGE frame with a distance
}

func newEdge(j *job, bound plan.Bound, at operand, past int) edge {
	e := edge{kind: bound.Kind, isRows: j.Frame.Rows, past: past}

	switch {
	case bound.Kind != plan.Preceding && bound.Kind != plan.Following:
	case !e.isRows:
		e.seeker = newSeeker(j, at)
	default:
		e.distance = max(min(at.constant.Value.(int64), math.MaxInt32), -math.MaxInt32)
		if bound.Kind == plan.Preceding {
			e.distance = -e.distance
		}
	}
	return e
}

func (e *edge) begin(places []place) {
	if s := e.seeker; s != nil {
		s.rows = s.job.rowsAt(places)
		s.job.gather(s.sought, s.at, s.rows)
	}
}

func (e *edge) err() error {
	if e.seeker == nil || !e.seeker.overflowed {
		return nil
	}
	return errs.ArithmeticOverflow.New("An end of a RANGE frame overflows %s.", e.seeker.sought.Type.SQL())
}

// find returns where the edge is for row i of the tile, or limit if that is less.
func (e *edge) find(i int, p *place, limit int32) int32 {
	switch {
	case e.kind == plan.UnboundedPreceding:
		return p.partition.start
	case e.kind == plan.UnboundedFollowing:
		return limit
	case e.isRows:
		position := int64(p.position) + e.distance + int64(e.past)
		return int32(min(max(position, int64(p.partition.start)), int64(limit)))
	case e.seeker != nil:
		return e.seeker.seek(i, run{p.partition.start, limit}, e.past)
	case e.past == 0:
		return min(p.peers.start, limit)
	default:
		return p.peers.end
	}
}

// seeker moves along the order key to the value that an edge has for each row. Like Spark's it never moves back, even
// if that value has wrapped around.
type seeker struct {
	job   *job
	order sorting.Key
	at    operand

	rows       []int32        // of the current tile
	sought     *vector.Vector // at, for those rows
	overflowed bool

	position   int32
	keys       *vector.Vector
	loaded     run // the positions in keys
	loadedRows []int32
}

func newSeeker(j *job, at operand) *seeker {
	key := j.node.OrderBy[0]
	return &seeker{
		job: j, order: sorting.Key{Descending: key.Descending, NullsFirst: key.NullsFirst}, at: at,
		sought: vector.New(key.Expr.Type()), keys: vector.New(key.Expr.Type()),
	}
}

// seek returns the first position within a run whose key, compared with what row i seeks, gives at least least.
func (s *seeker) seek(i int, within run, least int) int32 {
	s.position = max(s.position, within.start)
	if s.position < within.end && s.sought.IsNull(i) && !s.job.isNull(s.job.orderKey, s.rows[i]) {
		s.overflowed = s.sought.Type.IsInteger()
	}

	for ; s.position < within.end; s.position++ {
		if j := s.job; s.position >= s.loaded.end {
			s.loaded = run{s.position, min(s.position+vector.TileRows, j.section.end)}
			j.gather(s.keys, j.orderKey, j.rowsIn(s.loaded, &s.loadedRows))
		}
		if s.compare(int(s.position-s.loaded.start), i) >= least {
			break
		}
	}
	return s.position
}

func (s *seeker) compare(key, sought int) int {
	a, b := s.keys, s.sought
	if a.Form != vector.Flat || b.Form != vector.Flat || a.Kind != b.Kind || a.IsNull(key) || b.IsNull(sought) {
		return s.order.Compare(a, key, b, sought)
	}

	var order int
	switch a.Kind {
	case vector.Int32:
		order = cmp.Compare(vector.Values[int32](a)[key], vector.Values[int32](b)[sought])
	case vector.Int64:
		order = cmp.Compare(vector.Values[int64](a)[key], vector.Values[int64](b)[sought])
	default:
		order = vector.Compare(a, key, b, sought)
	}

	if s.order.Descending {
		return -order
	}
	return order
}
