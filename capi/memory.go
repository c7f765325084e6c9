package main

// #include "bridge.h"
import "C"

import "fuseline/engine/errs"

// manager is a fuseline_memory_manager as a memory.Lender.
type manager struct {
	holders
	c *C.fuseline_memory_manager
}

func (m *manager) Reserve(bytes int64) int64 { return int64(C.reserve_memory(m.c, C.int64_t(bytes))) }
func (m *manager) Unreserve(bytes int64)     { C.unreserve_memory(m.c, C.int64_t(bytes)) }

// loadManager takes charge of the user data even if it fails, provided that the struct can be read.
func (b *bindings) loadManager(c *C.fuseline_memory_manager) error {
	if c == nil {
		return nil
	}
	if err := checkSize(c, "fuseline_memory_manager"); err != nil {
		return err
	}

	m := &manager{c: keepCopy(c)}
	m.end = func() { releaseCopy(m.c, m.c.release, &m.c.user_data) }
	b.Lender, b.holdings = m, append(b.holdings, m)
	if c.reserve == nil || c.unreserve == nil {
		return errs.InvalidCall.New("A fuseline_memory_manager lacks reserve or unreserve.")
	}
	return nil
}

//export goRunSpill
func goRunSpill(h C.uintptr_t, bytes C.int64_t, freed *C.int64_t) *C.failure {
	return serveWith(h, func(r *run) error {
		if bytes < 0 {
			return errs.InvalidCall.New("The bytes to spill are %d; they may not be negative.", bytes)
		}
		if !r.holdWork() {
			return nil
		}
		defer r.work.drop()

		given, err := r.engine.Spill(int64(bytes))
		if freed != nil {
			*freed = C.int64_t(given)
		}
		return err
	})
}
