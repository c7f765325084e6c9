package window

import "fuseline/engine/vector"

// slider is the aggregator for states that are cheap to merge. It cuts a frame at a pivot:
//
//	start ── front ── pivot ── back ── end
//
// The back is one state, which grows as the end moves on. The front has a state for each position, of the rows from
// there to the pivot, so the start moves on for nothing. When the start passes the pivot, the whole frame becomes the
// new front. No row gets into more than one back and one front, and a frame whose start stays has no front at all.
//
// A long front is cut into spans. It has a state for the start of each, and for each position of just one.
//
// The first states are the results of a tile's frames, and the next as many are what each of those adds to the back.
type slider struct {
	feeder
	tileRows int32
	used     int32 // how many states there are

	origin, pivot, end int32 // the front starts at the origin
	span               run   // the part of it that has a state for each position

	// The states: the first of those of the span, the first of those of the spans after the origin's, and the back's.
	front, spans, back int32
}

func newSlider(j *job) *slider {
	return &slider{feeder: newFeeder(j), tileRows: min(j.section.len(), vector.TileRows)}
}

func (s *slider) aggregate(out *vector.Vector, frames []run) error {
	// Old fronts and backs are dropped once it has cost more to make them than it will to start again.
	if s.used == 0 || s.used/4 > frames[0].len()+s.tileRows {
		s.used, s.end = 2*s.tileRows, -1
		if err := s.states.Reset(int(s.used)); err != nil {
			return err
		}
	}
	s.states.Clear(0, len(frames))
	s.states.Clear(int(s.tileRows), len(frames))

	for i, frame := range frames {
		result := int32(i)
		switch {
		case frame.start >= s.end:
			s.cut(frame, frame.start)
		case frame.start > s.pivot:
			s.cut(frame, frame.end)
		case frame.end > s.end:
			s.add(s.tileRows+result, run{s.end, frame.end})
			s.merge(s.back, s.tileRows+result)
			s.end = frame.end
		}

		if frame.start < s.pivot {
			if frame.start >= s.span.end {
				if s.flush(); s.err != nil {
					return s.err
				}
				s.states.Clear(int(s.front), int(s.spanRows))
				s.enterSpan((frame.start - s.origin) / s.spanRows)
			}
			s.merge(result, s.front+frame.start-s.span.start)
		}
		if s.pivot < frame.end {
			s.merge(result, s.back)
		}
	}
	return s.results(out, len(frames))
}

// cut makes a new front and a new back of a frame.
func (s *slider) cut(frame run, pivot int32) {
	length := pivot - frame.start
	later := max(length-1, 0) / s.spanRows

	s.origin, s.pivot, s.end = frame.start, pivot, frame.end
	s.front, s.spans = s.used, s.used+min(length, s.spanRows)
	s.back = s.spans + later
	if s.used = s.back + 1; s.err == nil {
		s.err = s.states.Grow(int(s.used))
	}

	for i := range later {
		s.add(s.spans+i, s.spanAt(i+1))
	}
	s.chain(s.spans, s.back)
	s.enterSpan(0)
	s.add(s.back, run{pivot, frame.end})
}

func (s *slider) spanAt(i int32) run {
	start := s.origin + i*s.spanRows
	return run{start, start + min(s.spanRows, s.pivot-start)}
}

// enterSpan makes the states of the positions of a span, of states that have seen no row.
func (s *slider) enterSpan(i int32) {
	s.span = s.spanAt(i)
	for position := s.span.start; position < s.span.end; position++ {
		s.add(s.front+position-s.span.start, run{position, position + 1})
	}

	end := s.front + s.span.len()
	if s.span.end < s.pivot {
		s.merge(end-1, s.spans+i)
	}
	s.chain(s.front, end)
}

// chain adds to each of the states from first up to end all those after it.
func (s *slider) chain(first, end int32) {
	for state := end - 2; state >= first; state-- {
		s.merge(state, state+1)
	}
}
