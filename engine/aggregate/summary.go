package aggregate

import (
	"math"
	"slices"
)

// The sizes at which Spark adds the values that are waiting to a summary, and at which it then thins that out.
const (
	summaryBatch = 50_000
	summaryLimit = 10_000
)

// summary is Greenwald and Khanna's digest of a sample ("Space-efficient online computation of quantile summaries"). It
// saves nothing here, where the whole sample is at hand: it is built so that the answer is Spark's for one partition.
type summary struct {
	tolerance float64 // the error allowed in a rank, as a fraction of the count
	count     int64
	marks     []mark
}

// mark is a value that a summary keeps. Its rank is at least the sum of the gaps so far, and at most doubt more.
type mark struct {
	value      ordinal
	gap, doubt int64
}

func summarize(sample []ordinal, tolerance float64, stopped func() error) *summary {
	s := &summary{tolerance: tolerance}
	for len(sample) >= summaryBatch {
		if s.add(sample[:summaryBatch]); stopped() != nil {
			return s
		}
		if sample = sample[summaryBatch:]; len(s.marks) >= summaryLimit && len(sample) > 0 {
			s.thin()
		}
	}

	s.add(sample)
	s.thin()
	return s
}

func (s *summary) add(batch []ordinal) {
	slices.Sort(batch)

	older, marks := s.marks, make([]mark, 0, len(s.marks)+len(batch))
	for i, value := range batch {
		for len(older) > 0 && older[0].value <= value {
			marks, older = append(marks, older[0]), older[1:]
		}

		// The ranks of the least and the greatest are known exactly.
		s.count++
		next := mark{value: value, gap: 1}
		if len(marks) > 0 && (len(older) > 0 || i < len(batch)-1) {
			next.doubt = int64(2 * s.tolerance * float64(s.count))
		}
		marks = append(marks, next)
	}
	s.marks = append(marks, older...)
}

// thin folds each mark but the first into the one after it, from the last down, wherever the tolerance allows.
func (s *summary) thin() {
	if len(s.marks) < 2 {
		return
	}

	allowed, kept := 2*s.tolerance*float64(s.count), len(s.marks)-1
	for i := kept - 1; i > 0; i-- {
		if after := &s.marks[kept]; float64(s.marks[i].gap+after.gap+after.doubt) < allowed {
			after.gap += s.marks[i].gap
		} else {
			kept--
			s.marks[kept] = s.marks[i]
		}
	}

	// Spark keeps the first mark if it is at most the next, which nothing is beside a NaN.
	first := 1
	if math.IsNaN(s.marks[kept].value.float()) {
		first = 0
	}
	s.marks = slices.Delete(s.marks, first, kept)
}

func (s *summary) percentile(fraction float64) ordinal {
	last := s.marks[len(s.marks)-1].value
	switch {
	case fraction <= s.tolerance:
		return s.marks[0].value
	case fraction >= 1-s.tolerance:
		return last
	}

	var widest int64
	for _, m := range s.marks {
		widest = max(widest, m.gap+m.doubt)
	}

	wanted, slack, rank := int64(math.Ceil(fraction*float64(s.count))), widest/2, int64(0)
	for _, m := range s.marks {
		if rank += m.gap; rank+m.doubt-slack <= wanted && wanted <= rank+slack {
			return m.value
		}
	}
	return last
}
