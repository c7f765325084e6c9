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
// The first states are the results of a tile's frames, and the next as many are what each of those adds to the back.
type slider struct {
	feeder
	tileRows int32
	used     int32 // how many states there are

	pivot, end int32
	back       int32 // the state of the back; those of the front come just before it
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
			s.merge(result, s.back-(s.pivot-frame.start))
		}
		if s.pivot < frame.end {
			s.merge(result, s.back)
		}
	}
	return s.results(out, len(frames))
}

// cut makes a new front and a new back of a frame.
func (s *slider) cut(frame run, pivot int32) {
	front := s.used
	s.pivot, s.end, s.back = pivot, frame.end, front+pivot-frame.start
	if s.used = s.back + 1; s.err == nil {
		s.err = s.states.Grow(int(s.used))
	}

	for position := frame.start; position < pivot; position++ {
		s.add(front+position-frame.start, run{position, position + 1})
	}
	for state := s.back - 2; state >= front; state-- {
		s.merge(state, state+1)
	}
	s.add(s.back, run{pivot, frame.end})
}
