package source

import (
	"fuseline/engine/errs"
	"fuseline/engine/types"
)

// Placeholder stands in a prepared query for a table that each run supplies.
type Placeholder struct {
	Name   string
	Fields []types.Field

	Blocks  bool // the table that is supplied holds the blocks of an exchange, and Fields are what is in those
	Lasting bool // it can be read again, and many runs are given the same one
}

func (p *Placeholder) String() string        { return "input " + p.Name }
func (p *Placeholder) Schema() []types.Field { return p.Fields }
func (p *Placeholder) Partitions() int       { return 1 }
func (p *Placeholder) OneShot() bool         { return !p.Lasting }
func (p *Placeholder) Stats() Stats          { return Stats{Rows: -1} }

// Scan fails: a run scans the table that it was given instead.
func (p *Placeholder) Scan(Request) (Scan, error) {
	return nil, errs.InvalidPlan.New("The run was given no table for the input %s.", types.QuoteName(p.Name))
}
