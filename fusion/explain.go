package fusion

import (
	"fmt"
	"strings"
)

// The text is for people, so it leaves out what they would not read. The JSON form has it all.
const (
	maxBranchesShown = 16
	maxDetailShown   = 400
)

// text draws each stage from its sink down to its sources.
func (p *profile) text() string {
	w := &explainer{counted: p.counted}
	for _, s := range p.Stages {
		heading := fmt.Sprintf("Stage %d: %s %s", s.ID, s.Sink, s.Detail)
		if s.Serial {
			heading = strings.TrimSpace(heading) + ", on one thread"
		}
		w.line(0, heading, s.Rows, s.Seconds)

		for _, step := range s.Steps {
			if step.Next == nil {
				w.step(1, step)
			}
		}
	}
	if p.Spilled > 0 {
		fmt.Fprintf(w, "Spilled %d bytes, and held at most %d in memory\n", p.Spilled, p.PeakMemory)
	}
	return w.String()
}

type explainer struct {
	strings.Builder
	counted bool
}

func (w *explainer) step(depth int, step *stepProfile) {
	name := step.Kind
	switch {
	case step.Program != nil:
		name = fmt.Sprintf("program %d:", *step.Program)
	case step.Stage != nil:
		name = fmt.Sprintf("%s stage %d:", step.Kind, *step.Stage)
	}
	w.line(depth, name+" "+step.Detail, step.Rows, step.Seconds)

	for _, detour := range step.Detours {
		text := "detour " + detour.Detail
		if w.counted {
			text += fmt.Sprintf(", %d calls", detour.Calls)
		}
		w.line(depth+1, text, detour.Rows, detour.Seconds)
	}
	w.branches(depth+1, len(step.Branches), func(i int) {
		w.line(depth+1, fmt.Sprintf("branch %d: %s", i, step.Branches[i].Detail), step.Branches[i].Rows, 0)
	})

	if len(step.inputs) == 1 && step.Kind != "union" {
		w.step(depth, step.inputs[0])
		return
	}
	w.branches(depth+1, len(step.inputs), func(i int) {
		w.line(depth+1, fmt.Sprintf("branch %d", i), step.inputs[i].Rows, 0)
		w.step(depth+2, step.inputs[i])
	})
}

func (w *explainer) branches(depth, count int, show func(int)) {
	for i := range min(count, maxBranchesShown) {
		show(i)
	}
	if count > maxBranchesShown {
		fmt.Fprintf(w, "%s... and %d more\n", strings.Repeat("  ", depth), count-maxBranchesShown)
	}
}

func (w *explainer) line(depth int, text string, rows int64, seconds float64) {
	if len(text) > maxDetailShown {
		text = strings.ToValidUTF8(text[:maxDetailShown], "") + "..."
	}
	w.WriteString(strings.Repeat("  ", depth) + strings.TrimSpace(text))

	switch {
	case seconds > 0:
		fmt.Fprintf(w, "  (%d rows, %.2f ms)", rows, seconds*1000)
	case w.counted:
		fmt.Fprintf(w, "  (%d rows)", rows)
	}
	w.WriteByte('\n')
}
