// Package fusion takes a query from text to running stages. It is all that the C API needs of the engine.
//
//	SQL text ─ parse ─┐
//	                  ├─ plan ─ analyze ─ optimize ─ cut into stages ─ run ─ Arrow batches
//	plan as JSON ─────┘
//
// Its subpackages do the last two: stage cuts a plan and fuses its unions, sharing merges scans of one table, program
// compiles filters and projections, and schedule runs the result on workers.
package fusion

import (
	"sync"

	"fuseline/detour"
	"fuseline/engine"
	"fuseline/engine/cancel"
	"fuseline/engine/files"
	"fuseline/engine/memory"
	"fuseline/engine/plan"
	"fuseline/engine/planjson"
	"fuseline/engine/source"
	"fuseline/engine/sql"
)

// Connection is settings and names. It is safe for concurrent use, and a query that has been prepared no longer
// depends on it.
type Connection struct {
	*state
	cancel *cancel.Flag // of what is prepared through it
}

// state is what a connection shares with those that Until makes of it.
type state struct {
	initial settings

	mu      sync.Mutex
	current session
}

// session is a connection at one moment.
type session struct {
	settings
	catalog *engine.Catalog
	budget  *memory.Budget
	opened  *files.Memo
	remote  files.System // serves the paths that have a scheme; may be nil
	cancel  *cancel.Flag // set only in a snapshot
}

// Connect returns a connection with the given options, and the defaults for the rest.
func Connect(options map[string]string) (*Connection, error) {
	s := defaultSettings()
	for name, value := range options {
		if err := s.set(name, value); err != nil {
			return nil, err
		}
	}
	first := session{settings: s, budget: memory.NewBudget(s.memoryLimit), opened: new(files.Memo)}
	return &Connection{state: &state{initial: s, current: first}}, nil
}

// Until returns the same connection, on which preparing fails soon once a flag is raised. A statement that fails so has
// had no effect.
func (c *Connection) Until(flag *cancel.Flag) *Connection { return &Connection{c.state, flag} }

// Close forgets every name.
func (c *Connection) Close() {
	c.changeCatalog(func(*engine.Catalog) *engine.Catalog { return nil })
}

// RegisterTable names a table.
func (c *Connection) RegisterTable(name string, table source.Table) {
	c.changeCatalog(func(old *engine.Catalog) *engine.Catalog { return old.WithTable(name, table) })
}

// RegisterView names a query.
func (c *Connection) RegisterView(name string, query *Query) {
	c.changeCatalog(func(old *engine.Catalog) *engine.Catalog { return old.WithView(name, query.asView()) })
}

// RegisterFunction names a host function.
func (c *Connection) RegisterFunction(function *plan.HostFunction, code detour.Function) {
	c.changeCatalog(func(old *engine.Catalog) *engine.Catalog { return old.WithFunction(function, code) })
}

// Drop takes a name away from the table or view, and from the function, that has it.
func (c *Connection) Drop(name string) {
	c.changeCatalog(func(old *engine.Catalog) *engine.Catalog { return old.WithoutRelation(name).WithoutFunction(name) })
}

// Catalog returns the names as they are now.
func (c *Connection) Catalog() *engine.Catalog { return c.snapshot().catalog }

// PrepareSQL prepares one statement. A parameter that is a *plan.Literal is bound now, and one that is a *plan.Param
// by each run. A statement that changes the connection does so here.
func (c *Connection) PrepareSQL(text string, params map[string]plan.Expr) (*Query, error) {
	root, err := unless(c.cancel, len(text) > longText, func() (plan.Node, error) { return sql.Parse(text) })
	if err != nil {
		return nil, err
	}
	return c.Prepare(root, params)
}

// PreparePlan is PrepareSQL for a plan in its JSON form.
func (c *Connection) PreparePlan(text []byte, params map[string]plan.Expr) (*Query, error) {
	root, err := unless(c.cancel, len(text) > longText, func() (plan.Node, error) { return planjson.Decode(text) })
	if err != nil {
		return nil, err
	}
	return c.Prepare(root, params)
}

// Prepare is PrepareSQL for an unresolved plan.
func (c *Connection) Prepare(root plan.Node, params map[string]plan.Expr) (*Query, error) {
	statement, ok := root.(plan.Statement)
	if !ok {
		return c.snapshot().prepare(root, params)
	}

	answer, err := c.execute(statement, params)
	if err != nil {
		return nil, err
	}
	return c.Until(nil).snapshot().prepare(answer, params) // it is too late to cancel
}

func (c *Connection) snapshot() session {
	c.mu.Lock()
	defer c.mu.Unlock()

	now := c.current
	now.cancel = c.cancel
	return now
}

// change alters the session, unless the alteration fails.
func (c *Connection) change(alter func(*session) error) error {
	c.mu.Lock()
	defer c.mu.Unlock()

	next := c.current
	if err := alter(&next); err != nil {
		return err
	}
	if next.memoryLimit != c.current.memoryLimit {
		next.budget = memory.NewBudget(next.memoryLimit)
	}
	c.current = next
	return nil
}

func (c *Connection) changeCatalog(alter func(*engine.Catalog) *engine.Catalog) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.current.catalog = alter(c.current.catalog)
}
