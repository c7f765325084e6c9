package fusion

import (
	"cmp"
	"fmt"
	"strings"

	"fuseline/engine/eval"
	"fuseline/engine/plan"
	"fuseline/fusion/program"
	"fuseline/fusion/schedule"
	"fuseline/fusion/stage"
)

// profile is a query's stages as data, with what a run has counted. Its JSON form is public, so it may only grow.
type profile struct {
	Stages []*stageProfile `json:"stages"`

	PeakMemory int64 `json:"peak_memory"` // in bytes, as Spilled is
	Spilled    int64 `json:"spilled"`

	counted bool
}

type stageProfile struct {
	ID      int            `json:"id"`
	Sink    string         `json:"sink"`
	Detail  string         `json:"detail"`
	Serial  bool           `json:"serial"`
	Rows    int64          `json:"rows"`
	Seconds float64        `json:"seconds"`
	Steps   []*stepProfile `json:"steps"` // each after the one that it leads to
}

// stepProfile is a step or a source. The list is flat, so that no depth of plan is too deep for a JSON parser.
type stepProfile struct {
	ID       int             `json:"id"`
	Next     *int            `json:"next"` // null before the sink
	Kind     string          `json:"kind"`
	Detail   string          `json:"detail"`
	Rows     int64           `json:"rows"`
	Seconds  float64         `json:"seconds"`
	Label    string          `json:"label,omitempty"`    // of a union, if its plan gave it one
	RowsIn   []int64         `json:"rows_in,omitempty"`  // of a union, from each branch
	Stage    *int            `json:"stage,omitempty"`    // the one that it reads
	Program  *int            `json:"program,omitempty"`  // the same for steps that share one
	Branches []armProfile    `json:"branches,omitempty"` // of a shared scan
	Detours  []detourProfile `json:"detours,omitempty"`

	inputs []*stepProfile
}

type armProfile struct {
	Detail string `json:"detail"`
	Rows   int64  `json:"rows"`
}

type detourProfile struct {
	Site     int     `json:"site"`
	Function string  `json:"function"`
	Detail   string  `json:"detail"`
	Calls    int64   `json:"calls"`
	Rows     int64   `json:"rows"`
	Seconds  float64 `json:"seconds"`
}

type describer struct {
	graph    *stage.Graph
	meters   *schedule.Meters
	steps    map[*stage.Step]*stepProfile
	programs map[*eval.Program]int
	sites    map[*eval.Site]int
}

// describe returns the profile of a graph. meters is nil if it has not run.
func describe(graph *stage.Graph, meters *schedule.Meters) *profile {
	d := &describer{
		graph: graph, meters: cmp.Or(meters, schedule.NewMeters(graph)),
		steps: map[*stage.Step]*stepProfile{}, programs: map[*eval.Program]int{}, sites: map[*eval.Site]int{},
	}
	for id, site := range graph.Sites {
		d.sites[site] = id
	}

	p := &profile{counted: meters != nil}
	for _, s := range graph.Stages {
		p.Stages = append(p.Stages, d.stage(s))
	}
	return p
}

func (d *describer) stage(s *stage.Stage) *stageProfile {
	p := &stageProfile{
		ID: s.ID, Sink: s.Sink.Name, Detail: cmp.Or(s.Sink.Detail, sinkDetail(s.Sink.Node)), Serial: s.Serial,
		Seconds: d.meters.Stages[s.ID].Seconds(),
	}
	for _, branch := range s.Branches {
		d.add(p, d.source(branch), d.step(p, branch.First))
	}
	return p
}

func (d *describer) add(p *stageProfile, step, next *stepProfile) {
	p.Steps = append(p.Steps, step)
	if next == nil {
		p.Rows += step.Rows
	} else {
		step.Next, next.inputs = &next.ID, append(next.inputs, step)
	}
}

func (d *describer) step(in *stageProfile, step *stage.Step) *stepProfile {
	if step == nil || d.steps[step] != nil {
		return d.steps[step]
	}

	meter := d.meters.Steps[step.ID]
	p := &stepProfile{ID: step.ID, Rows: meter.Rows, Seconds: meter.Time.Seconds()}
	switch op := step.Op.(type) {
	case *stage.Program:
		d.program(p, op, meter)
	case *stage.Union:
		p.Kind, p.Detail, p.Label = "union", fmt.Sprintf("of %d branches", len(op.Inlets)), op.Label
		p.RowsIn = d.rowsIn(op)
	case *stage.Probe:
		p.Kind, p.Detail, p.Stage, p.Detours = "probe", plan.Line(op.Node), &op.Build.ID, d.detours(op.Condition)
	case *stage.Generate:
		p.Kind, p.Detail = "generate", plan.Format(op.Node.Collection)
	case *stage.Scatter:
		p.Kind, p.Detail = "exchange", fmt.Sprintf("into %d partitions", op.Node.Partitions)
	case *stage.Limit:
		p.Kind, p.Detail = "limit", limitDetail(op)
	}

	d.steps[step] = p
	d.add(in, p, d.step(in, step.Next))
	return p
}

func (d *describer) rowsIn(union *stage.Union) []int64 {
	rows := make([]int64, len(union.Inlets))
	for branch, inlets := range union.Inlets {
		for _, inlet := range inlets {
			meter := &d.meters.Steps[inlet.Step.ID]
			if program, ok := inlet.Step.Op.(*stage.Program); !ok || len(program.Runs) == 1 {
				rows[branch] += meter.Rows
			} else if meter.Arms != nil {
				rows[branch] += meter.Arms[inlet.Arm]
			}
		}
	}
	return rows
}

func (d *describer) program(p *stepProfile, op *stage.Program, meter schedule.StepMeter) {
	number, ok := d.programs[op.Code.Program]
	if !ok {
		number = len(d.programs)
		d.programs[op.Code.Program] = number
	}
	p.Kind, p.Program, p.Detours = "program", &number, d.detours(op.Code)

	if len(op.Runs) == 1 {
		p.Detail = runDetail(op.Runs[0])
		return
	}

	p.Detail = fmt.Sprintf("shared scan for %d branches", len(op.Runs))
	for i, run := range op.Runs {
		p.Branches = append(p.Branches, armProfile{Detail: runDetail(run)})
		if meter.Arms != nil {
			p.Branches[i].Rows = meter.Arms[i]
		}
	}
}

func (d *describer) detours(code *eval.Code) (detours []detourProfile) {
	if code == nil {
		return nil
	}

	for _, site := range code.Sites {
		meter := &d.meters.Sites[d.sites[site]]
		detours = append(detours, detourProfile{
			Site: d.sites[site], Function: site.Detour.Function.Name, Detail: plan.Format(site.Detour),
			Calls: meter.Calls.Load(), Rows: meter.Rows.Load(), Seconds: meter.Time().Seconds(),
		})
	}
	return detours
}

func (d *describer) source(branch *stage.Branch) *stepProfile {
	from := branch.Source
	p := &stepProfile{ID: len(d.graph.Steps) + branch.ID, Kind: "read", Rows: d.meters.Branches[branch.ID].Load()}

	var what string
	switch {
	case from.Table != nil:
		p.Kind, what = "scan", from.Table.String()
	case from.Scatter != nil:
		what = "the last blocks of the exchange"
	case from.Remainder:
		p.Stage, what = &from.Stage.ID, "what the probes left of the join table"
	default:
		p.Stage, what = &from.Stage.ID, from.Stage.Sink.Name
	}
	if from.Name != "" {
		what = from.Name + ": " + what
	}

	p.Detail = what + " [" + list(plan.Refs(from.Columns), plan.Format) + "]"
	return p
}

func runDetail(run *program.Run) string {
	var parts []string
	for _, step := range run.Steps {
		switch step := step.(type) {
		case *plan.Filter:
			parts = append(parts, "filter "+plan.Format(step.Condition))
		case *plan.Project:
			parts = append(parts, "project "+list(step.Items, func(item plan.Item) string {
				if text := plan.Format(item.Expr); text != item.As.Name {
					return text + " AS " + plan.Format(item.As)
				}
				return item.As.Name
			}))
		}
	}

	if len(run.Sieves) > 0 {
		parts = append(parts, "sieve "+list(run.Sieves, func(sieve program.Sieve) string {
			if key, ok := sieve.Token.(stage.Key); ok {
				return fmt.Sprintf("%s by stage %d", plan.Format(sieve.Column), key.Build.ID)
			}
			return plan.Format(sieve.Column) + " by the first rows so far"
		}))
	}
	return strings.Join(append(parts, "give "+list(run.Exits, func(exit []plan.Expr) string {
		return "[" + list(exit, plan.Format) + "]"
	})), "; ")
}

// sinkDetail is a node's line of text without the first word, which is the sink's name.
func sinkDetail(node plan.Node) string {
	if node == nil {
		return ""
	}
	_, detail, _ := strings.Cut(plan.Line(node), " ")
	return detail
}

func limitDetail(op *stage.Limit) string {
	parts := []string{}
	if op.Count != plan.NoLimit {
		parts = append(parts, fmt.Sprint(op.Count))
	}
	if op.Offset > 0 {
		parts = append(parts, fmt.Sprint("offset ", op.Offset))
	}
	return strings.Join(parts, " ")
}

func list[T any](values []T, format func(T) string) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = format(value)
	}
	return strings.Join(texts, ", ")
}
