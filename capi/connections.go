package main

// #include "bridge.h"
import "C"

import (
	"maps"
	"slices"
	"sync"
	"unsafe"

	"fuseline/engine"
	"fuseline/engine/errs"
	"fuseline/fusion"
)

// connection is what a fuseline_connection stands for.
//
// It holds the host's tables and functions for as long as its catalog can reach them: by name, or through a view that
// was defined while they had one. A query holds all that its connection held when it was prepared.
type connection struct {
	holders
	engine *fusion.Connection

	mu        sync.Mutex
	lent      lent
	files     holdings        // its file system, if it has one
	snapshot  *snapshot       // of lent, or nil
	checked   *engine.Catalog // a catalog that reaches all of lent
	preparing int             // while a query is being prepared it may use anything, so nothing is let go
	drops     int             // how many of the latest calls have only taken a name away
}

// lent is the host's tables and functions, under the source.Table or *plan.HostFunction by which a catalog knows each.
type lent map[any]held

// snapshot holds what a connection held at one time. The queries of that time share it.
type snapshot struct {
	holders
	lent lent
}

func (*connection) kind() string { return "connection" }

//export goConnect
func goConnect(options **C.char, out *C.uintptr_t) *C.failure {
	return serve(func() error {
		settings, err := optionsOf(options)
		if err != nil {
			return err
		}
		opened, err := fusion.Connect(settings)
		if err != nil {
			return err
		}

		c := &connection{engine: opened, lent: lent{}}
		c.end = c.close
		return issueTo(out, c)
	})
}

func optionsOf(list **C.char) (map[string]string, error) {
	options := map[string]string{}
	for i := 0; list != nil && unsafe.Slice(list, i+1)[i] != nil; i += 2 {
		pair := unsafe.Slice(list, i+2)[i:]
		name := C.GoString(pair[0])
		if pair[1] == nil {
			return nil, errs.InvalidCall.New("The option %s has no value.", name)
		}
		options[name] = C.GoString(pair[1])
	}
	return options, nil
}

//export goConnectionClose
func goConnectionClose(h C.uintptr_t) *C.failure { return closeHandle[*connection](h) }

func (c *connection) close() {
	c.engine.Close()
	c.forgetSnapshot().drop()
	holdings(slices.Collect(maps.Values(c.lent))).drop()
	c.files.drop()
}

//export goRegisterTable
func goRegisterTable(h C.uintptr_t, name *C.char, tableHandle C.uintptr_t) *C.failure {
	return serveWith(h, func(c *connection) error {
		return using(tableHandle, func(t *table) error {
			return c.name(name, lent{t.rows: t}, func(name string) { c.engine.RegisterTable(name, t.rows) })
		})
	})
}

//export goRegisterView
func goRegisterView(h C.uintptr_t, name *C.char, queryHandle C.uintptr_t) *C.failure {
	return serveWith(h, func(c *connection) error {
		return using(queryHandle, func(q *query) error {
			return c.name(name, q.snapshot.lent, func(name string) { c.engine.RegisterView(name, q.engine) })
		})
	})
}

//export goRegisterFunction
func goRegisterFunction(h C.uintptr_t, described *C.fuseline_function) *C.failure {
	return serve(func() error {
		f, err := importFunction(described)
		if err != nil {
			return err
		}
		defer f.drop()

		return using(h, func(c *connection) error {
			return c.name(described.name, lent{f.declaration: f}, func(string) {
				c.engine.RegisterFunction(f.declaration, f)
			})
		})
	})
}

//export goDrop
func goDrop(h C.uintptr_t, name *C.char) *C.failure {
	return serveWith(h, func(c *connection) error { return c.name(name, nil, c.unname) })
}

func (c *connection) unname(name string) {
	c.engine.Drop(name)
	c.drops++
}

// name changes what a name means. The new meaning uses the given things of the host's.
func (c *connection) name(argument *C.char, uses lent, change func(name string)) error {
	name, err := textOf(argument, "name")
	if err != nil {
		return err
	}

	c.update(func() (spare holdings) {
		for key, thing := range uses {
			if c.lent[key] == nil {
				thing.hold()
				c.lent[key], spare = thing, append(spare, c.forgetSnapshot()...)
			}
		}

		before := c.engine.Catalog()
		change(name)

		// A new name loses nothing, which saves a search for each of many tables.
		if before == c.checked && before.Relation(name) == nil && before.Function(name) == nil {
			c.checked = c.engine.Catalog()
		}
		return spare
	})
	return nil
}

// preparation runs prepare, which may change the catalog and may call the host, and returns a hold on all that it can
// have used.
func (c *connection) preparation(prepare func() error) (used *snapshot, err error) {
	c.mu.Lock()
	c.preparing++
	c.mu.Unlock()

	err = recovering(prepare)

	c.update(func() holdings {
		if c.preparing--; err == nil {
			used = c.holdSnapshot()
		}
		return nil
	})
	return used, err
}

// update runs change under the lock, and then drops what it returns and what is no longer reachable. That comes after
// the unlock, because a release callback may call the library.
func (c *connection) update(change func() holdings) {
	var spare holdings
	defer func() { spare.drop() }()

	c.mu.Lock()
	defer c.mu.Unlock()

	drops := c.drops
	if spare = change(); c.drops == drops {
		c.drops = 0
	}

	// A search for each of thousands of drops in a row would be quadratic. One at each power of two is not, and the next
	// call of another kind finds the rest.
	const many = 256
	if len(c.lent) > many && c.drops&(c.drops-1) != 0 {
		return
	}

	catalog := c.engine.Catalog()
	if catalog == c.checked || c.preparing > 0 {
		return
	}
	c.checked = catalog
	for key, thing := range unreachable(c.lent, catalog) {
		delete(c.lent, key)
		spare = append(append(spare, thing), c.forgetSnapshot()...)
	}
}

func (c *connection) holdSnapshot() *snapshot {
	if c.snapshot == nil {
		things := holdings(slices.Collect(maps.Values(c.lent)))
		for _, thing := range things {
			thing.hold()
		}
		c.snapshot = &snapshot{holders: holders{end: things.drop}, lent: maps.Clone(c.lent)}
	}

	c.snapshot.hold()
	return c.snapshot
}

// forgetSnapshot gives the connection's hold on its snapshot, if it has one, to the caller.
func (c *connection) forgetSnapshot() holdings {
	old := c.snapshot
	if old == nil {
		return nil
	}
	c.snapshot = nil
	return holdings{old}
}

// unreachable returns those of the things that a catalog does not lead to.
func unreachable(things lent, root *engine.Catalog) lent {
	missing := maps.Clone(things)
	queue, seen := []*engine.Catalog{root}, map[*engine.Catalog]bool{root: true}

	for ; len(queue) > 0 && len(missing) > 0; queue = queue[1:] {
		for _, f := range queue[0].Functions() {
			delete(missing, f.HostFunction)
		}
		for _, relation := range queue[0].Relations() {
			if view := relation.View; view == nil {
				delete(missing, relation.Table)
			} else if !seen[view.Catalog] {
				queue, seen[view.Catalog] = append(queue, view.Catalog), true
			}
		}
	}
	return missing
}
