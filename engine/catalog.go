// Package engine holds the catalog: the names that a query may use. The parts of the engine are its subpackages.
//
// A Catalog is a snapshot and never changes. Registering a name makes a new one, so a query that is being prepared, and
// a view that was defined earlier, go on seeing the names as they were.
package engine

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"fuseline/engine/plan"
	"fuseline/engine/source"
)

// Catalog maps names, in any case, to relations and host functions. The nil Catalog is empty.
type Catalog struct {
	relations *entry[Relation]
	functions *entry[Function]
}

// Relation is a table or a view. The two share their names.
type Relation struct {
	Name  string       // as it was registered
	Table source.Table // nil for a view
	View  *View        // nil for a table
}

// View is a query under a name. It is analyzed anew wherever it is used, among the names that it was defined with, so
// no view can come to refer to itself.
type View struct {
	Plan       plan.Node // unresolved
	Catalog    *Catalog
	Parameters map[string]plan.Expr
	Env        plan.Env // the settings that it was defined under; if zero, those of the query that uses it
}

// Function is a host function and its code, which only the host's side of the engine understands.
type Function struct {
	*plan.HostFunction
	Implementation any
}

// WithTable returns a catalog in which name is the given table.
func (c *Catalog) WithTable(name string, table source.Table) *Catalog {
	return c.withRelation(name, &Relation{Name: name, Table: table})
}

// WithView returns a catalog in which name is the given view.
func (c *Catalog) WithView(name string, view *View) *Catalog {
	return c.withRelation(name, &Relation{Name: name, View: view})
}

// WithoutRelation returns a catalog that has no table or view of the given name.
func (c *Catalog) WithoutRelation(name string) *Catalog { return c.withRelation(name, nil) }

// WithOnly returns a catalog that has c's functions, and no relations but the given ones.
func (c *Catalog) WithOnly(relations iter.Seq[*Relation]) *Catalog {
	only := &Catalog{functions: c.contents().functions}
	for relation := range relations {
		only = only.withRelation(relation.Name, relation)
	}
	return only
}

func (c *Catalog) withRelation(name string, relation *Relation) *Catalog {
	next := c.contents()
	next.relations = next.relations.with(strings.ToLower(name), relation)
	return &next
}

// WithFunction returns a catalog that has the given host function, in place of any other of its name.
func (c *Catalog) WithFunction(function *plan.HostFunction, implementation any) *Catalog {
	return c.withFunction(function.Name, &Function{function, implementation})
}

// WithoutFunction returns a catalog that has no host function of the given name.
func (c *Catalog) WithoutFunction(name string) *Catalog { return c.withFunction(name, nil) }

func (c *Catalog) withFunction(name string, function *Function) *Catalog {
	next := c.contents()
	next.functions = next.functions.with(strings.ToLower(name), function)
	return &next
}

// Relation returns the table or view of the given name, or nil.
func (c *Catalog) Relation(name string) *Relation {
	return c.contents().relations.find(strings.ToLower(name))
}

// Function returns the host function of the given name, or nil.
func (c *Catalog) Function(name string) *Function {
	return c.contents().functions.find(strings.ToLower(name))
}

// Relations returns the tables and views in order of name.
func (c *Catalog) Relations() []*Relation { return sorted(c.contents().relations) }

// Functions returns the host functions in order of name.
func (c *Catalog) Functions() []*Function { return sorted(c.contents().functions) }

func (c *Catalog) contents() Catalog {
	if c == nil {
		return Catalog{}
	}
	return *c
}

func sorted[T any](root *entry[T]) []*T {
	byName := map[string]*T{}
	root.collect(byName)

	values := make([]*T, 0, len(byName))
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		values = append(values, byName[name])
	}
	return values
}
