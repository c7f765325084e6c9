package nested

import (
	"cmp"
	"math"

	"fuseline/engine/coerce"
	"fuseline/engine/datetime"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/limit"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var sequences = []function.Function{{
	Name:    "sequence",
	Doc:     "The integers, dates or timestamps from one to another by a step, which is 1 or a day if it is not given.",
	Example: function.Example{SQL: "sequence(7, 1, -3)", Result: "[7, 4, 1]"},
	Resolve: taking(2, 3, resolveSequence), Bind: bindSequence, Fails: function.Always,
}}

func resolveSequence(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	alike := call.Args
	hasInterval := len(alike) == 3 && alike[2].Type().IsInterval()
	if hasInterval {
		alike = alike[:2]
	}

	t := coerce.Common(plan.Types(alike), r.ANSI())
	fits := t != nil && (t.IsInteger() && !hasInterval || t.IsDatetime() && len(alike) == 2)
	if !fits {
		return nil, errs.TypeMismatch.Sub("SEQUENCE_WRONG_INPUT_TYPES").New(
			"`sequence` takes integers, or two dates or timestamps and an interval as the step.")
	}

	for i, arg := range alike {
		alike[i] = r.Cast(arg, t)
	}
	call.T = types.Array(t)
	return call, nil
}

func bindSequence(s function.Signature) function.Kernel {
	switch element := s.Result.Elem; {
	case element.ID == types.DateID:
		return newCalendar[int32](s).kernel
	case element.IsDatetime():
		return newCalendar[int64](s).kernel
	case element.ID == types.TinyIntID:
		return integerSequence[int8]
	case element.ID == types.SmallIntID:
		return integerSequence[int16]
	case element.ID == types.IntID:
		return integerSequence[int32]
	default:
		return integerSequence[int64]
	}
}

type integer interface {
	int8 | int16 | int32 | int64
}

func integerSequence[T integer](b *function.Batch) {
	starts, stops := function.Arg[T](b, 0), function.Arg[T](b, 1)
	assemble(b, func(out assembly, row int) {
		start, stop := int64(starts.At(row)), int64(stops.At(row))
		step := toward(start, stop)
		if len(b.Args) == 3 {
			step = int64(vector.At[T](b.Args[2], row))
		}
		addEvenly[T](out, start, stop, step)
	})
}

// toward returns the step of size 1 that leads from start to stop.
func toward(start, stop int64) int64 { return int64(cmp.Or(cmp.Compare(stop, start), 1)) }

func addEvenly[T integer](out assembly, start, stop, step int64) {
	length, ok := sequenceLength(out, start, stop, step)
	if !ok {
		return
	}

	elements := out.Out.Children[0]
	first := elements.Grow(length)
	values := vector.Values[T](elements)[first:]
	for i := range values {
		values[i] = T(start + int64(i)*step)
	}
}

// sequenceLength returns the length of a sequence of even steps, or else fails the row.
func sequenceLength(out assembly, start, stop, step int64) (int, bool) {
	steps, leads := countSteps(start, stop, step)
	if !leads {
		out.Fail(errs.SequenceBounds.New("The step of a sequence must lead from its start towards its end."))
		return 0, false
	}

	if steps >= maxLength {
		out.Fail(tooLong("PARAMETER", "sequence"))
		return 0, false
	}
	return int(steps) + 1, allows(out.Batch, limit.CountedValues, int64(steps)+1)
}

// countSteps returns how many steps fit between start and stop, and whether they lead that way.
func countSteps(start, stop, step int64) (uint64, bool) {
	switch {
	case start < stop && step > 0:
		return uint64(stop-start) / uint64(step), true
	case start > stop && step < 0:
		return uint64(start-stop) / uint64(-step), true
	default:
		return 0, start == stop
	}
}

// stride is the step of a sequence of dates or timestamps. Months and days are counted on the calendar, and then
// microseconds on a stopwatch.
type stride struct {
	months, days, micros int64
}

// calendar makes sequences of dates, which are int32, or of timestamps.
type calendar[T int32 | int64] struct {
	zone   *datetime.Zone
	ofDays bool
}

func newCalendar[T int32 | int64](s function.Signature) calendar[T] {
	if s.Result.Elem.ID == types.TimestampNTZID {
		return calendar[T]{zone: datetime.UTC}
	}
	return calendar[T]{zone: datetime.SessionZone(s.Zone), ofDays: s.Result.Elem.ID == types.DateID}
}

func (c calendar[T]) kernel(b *function.Batch) {
	starts, stops := function.Arg[T](b, 0), function.Arg[T](b, 1)

	assemble(b, func(out assembly, row int) {
		start, stop := int64(starts.At(row)), int64(stops.At(row))
		step := stride{days: toward(start, stop)}
		if len(b.Args) == 3 {
			step = strideAt(b.Args[2], row)
		}

		switch underADay := step.months == 0 && step.days == 0; {
		case underADay && c.ofDays:
			b.Fail(errs.SequenceOfDatesStep.New("The step of a sequence of dates must be at least a day."))
		case underADay:
			addEvenly[T](out, start, stop, step.micros)
		case c.ofDays && step.months == 0 && step.micros == 0:
			addEvenly[T](out, start, stop, step.days)
		default:
			c.addUnevenly(out, start, stop, step)
		}
	})
}

func strideAt(intervals *vector.Vector, row int) stride {
	if intervals.Type.ID == types.YearMonthID {
		return stride{months: int64(vector.At[int32](intervals, row))}
	}
	micros := vector.At[int64](intervals, row)
	return stride{days: micros / datetime.Day, micros: micros % datetime.Day}
}

// addUnevenly counts each element from the start, so that the 31st comes back after a short month.
func (c calendar[T]) addUnevenly(out assembly, start, stop int64, step stride) {
	if c.ofDays {
		var startFits, stopFits bool
		start, startFits = c.zone.Midnight(start)
		if stop, stopFits = c.zone.Midnight(stop); !startFits || !stopFits {
			out.Fail(errs.DatetimeOverflow.New("A sequence by this step needs dates that a timestamp can hold."))
			return
		}
	}

	const shortestMonth, mostMonths = 28 * datetime.Day, math.MaxInt64 / (28 * datetime.Day)
	shortest := min(max(step.months, -mostMonths), mostMonths)*shortestMonth + step.days*datetime.Day + step.micros
	if _, ok := sequenceLength(out, start, stop, shortest); !ok {
		return
	}

	elements, beyond := out.Out.Children[0], cmp.Compare(shortest, 0)
	for i, instant, fits := int64(1), start, true; fits && cmp.Compare(instant, stop) != beyond && !out.Stops(); i++ {
		if c.ofDays {
			instant = c.zone.Date(instant)
		}
		at := elements.Grow(1)
		vector.Values[T](elements)[at] = T(instant)

		instant, fits = c.after(start, stride{i * step.months, i * step.days, i * step.micros})
	}
}

func (c calendar[T]) after(start int64, step stride) (int64, bool) {
	wall := c.zone.Wall(start)
	wall.Date = datetime.AddMonths(wall.Date, int32(step.months)) + step.days

	instant, fits := c.zone.InstantLike(wall, start)
	instant, stillFits := datetime.MulAdd(instant, 1, step.micros)
	return instant, fits && stillFits
}
