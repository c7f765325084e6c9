package window

import (
	"math"
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var offsetFunctions = []Function{
	{
		Name: "lag", Doc: "The value n rows before this one (1 unless given), or a default where there is no such row.",
		Example: function.Example{SQL: "lag(x, 3, 0)" + lastOfFour, Result: "1"},
		resolve: resolveShift, bind: bindShift(-1), takesIgnoreNulls: true,
	},
	{
		Name: "lead", Doc: "The value n rows after this one (1 unless given), or a default where there is no such row.",
		Example: function.Example{SQL: "lead(x, 1, 0)" + lastOfFour, Result: "0"},
		resolve: resolveShift, bind: bindShift(1), takesIgnoreNulls: true,
	},
	{
		Name: "nth_value", Doc: "The value in row n of the frame, from 1, or NULL if there are fewer.",
		Example: function.Example{SQL: "nth_value(x, 2)" + lastOfFour, Result: "2"},
		Framed:  true, resolve: resolveNth, bind: bindNth, takesIgnoreNulls: true,
	},
}

// resolveShift leaves three arguments: the value, the distance and the default.
func resolveShift(r *function.Resolver, m *plan.Measure) error {
	if err := resolveIgnoreNulls(m, 1, 3); err != nil {
		return err
	}

	call := &m.Call
	call.T = call.Args[0].Type()
	defaults := []plan.Expr{plan.NewLiteral(int32(1), types.Int), plan.Null(call.T)}
	call.Args = append(call.Args, defaults[len(call.Args)-1:]...)

	if err := resolveCount(r, call, 1, math.MinInt32); err != nil {
		return err
	}
	return r.Expect(call, 2, call.T)
}

func resolveNth(r *function.Resolver, m *plan.Measure) error {
	if err := resolveIgnoreNulls(m, 2, 2); err != nil {
		return err
	}
	m.Call.T = m.Call.Args[0].Type()
	return resolveCount(r, &m.Call, 1, 1)
}

// resolveIgnoreNulls checks the number of arguments. One more than the most is another way to say IGNORE NULLS.
func resolveIgnoreNulls(m *plan.Measure, least, most int) error {
	call := &m.Call
	if err := function.Count(call, least, most+1); err != nil || len(call.Args) <= most {
		return err
	}

	flag, ok := call.Args[most].(*plan.Literal)
	if !ok || flag.T.ID != types.BooleanID {
		return errs.InvalidParameter.Sub("BOOLEAN").New("Argument %d of `%s` must be TRUE or FALSE.", most+1, call.Name)
	}
	m.IgnoreNulls, call.Args = m.IgnoreNulls || flag.Value == true, call.Args[:most]
	return nil
}

// stepper counts along the rows of a section: all of them, or with IGNORE NULLS those that have a value.
type stepper struct {
	job          *job
	passed, goal tally // up to the last position asked about, and up to just after the last answer
}

// tally is how many rows that have a value lie before a position.
type tally struct {
	position int32
	count    int
}

func newStepper(j *job) *stepper {
	return &stepper{job: j, passed: tally{position: j.section.start}, goal: tally{position: j.section.start}}
}

func (s *stepper) advance(t *tally) {
	if !s.job.isNull(s.job.args[0], s.job.rowAt(t.position)) {
		t.count++
	}
	t.position++
}

// step returns the position that is n counted rows on from the first at or after a position, or -1 if that is outside
// within. Every call has the same n, and none starts from an earlier position than the call before.
func (s *stepper) step(from int32, n int, within run) int32 {
	to := int(from) + n
	if s.job.IgnoreNulls {
		for s.passed.position < from {
			s.advance(&s.passed)
		}
		wanted := s.passed.count + n + 1
		for s.goal.count < wanted && s.goal.position < s.job.section.end {
			s.advance(&s.goal)
		}
		if wanted < 1 || s.goal.count < wanted {
			return -1
		}
		to = int(s.goal.position) - 1
	}

	if to < int(within.start) || to >= int(within.end) {
		return -1
	}
	return int32(to)
}

func bindShift(direction int) func(*job) evaluator {
	return func(j *job) evaluator {
		distance, p := direction*count(&j.Call, 1), newPicker(j, j.args[2])
		steps := newStepper(j)

		return func(out *vector.Vector, places []place) error {
			p.pick(out, places, func(i int) int32 {
				switch here := &places[i]; {
				case distance > 0:
					return steps.step(here.position+1, distance-1, here.partition)
				case distance < 0:
					return steps.step(here.position, distance, here.partition)
				default:
					return here.position
				}
			})
			return nil
		}
	}
}

func bindNth(j *job) evaluator {
	n, framer, p := count(&j.Call, 1), newFramer(j), newPicker(j, operand{constant: plan.Null(j.Call.T)})
	steps := newStepper(j)

	return func(out *vector.Vector, places []place) error {
		frames, err := framer.frames(places)
		p.pick(out, places, func(i int) int32 { return steps.step(frames[i].start, n-1, frames[i]) })
		return err
	}
}

// picker gives rows the first argument of other rows.
type picker struct {
	job              *job
	fallback         operand // what a row gets from itself if there is no other row
	rows             []int32
	picked, defaults *vector.Vector
}

func newPicker(j *job, fallback operand) *picker {
	return &picker{job: j, fallback: fallback, picked: vector.New(j.Call.T), defaults: vector.New(j.Call.T)}
}

// pick sets out to the value at the position that source gives for each place, or to the fallback where it gives -1.
func (p *picker) pick(out *vector.Vector, places []place, source func(i int) int32) {
	j, value := p.job, p.job.args[0]

	p.rows = slices.Grow(p.rows[:0], len(places))[:len(places)]
	for i := range p.rows {
		if p.rows[i] = source(i); p.rows[i] >= 0 {
			p.rows[i] = j.rowAt(p.rows[i])
		}
	}

	if value.constant == nil && p.fallback.isNull() {
		j.gather(out, value, p.rows)
		return
	}

	j.gather(p.picked, value, p.rows)
	j.gather(p.defaults, p.fallback, j.rowsAt(places))
	out.Reset(len(places))
	for i, row := range p.rows {
		if row >= 0 {
			out.Set(i, p.picked, i)
		} else {
			out.Set(i, p.defaults, i)
		}
	}
}
