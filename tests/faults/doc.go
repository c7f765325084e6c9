// Package faults has the tests that make a query fail at each point where it can, or cancel it.
//
//	site      a kind of call that can fail: an allocation, a read, a write, an input's batch, a detour
//	scenario  a small query and its settings; together they reach every operator, reader and writer
//	trial     one run of a scenario, in which the nth call at one site fails
//
// A trial must end in an error that names the cause, or else in the right answer. It must leave no memory, batch,
// stream, file or goroutine behind, and its connection must go on working.
//
// A site is tried at the first call from each stack and, on one thread, at the last. With -every it is tried at every
// call, which takes minutes.
package faults
