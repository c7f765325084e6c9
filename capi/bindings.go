package main

// #include "bridge.h"
import "C"

import (
	"cmp"
	"unsafe"

	"fuseline/detour"
	"fuseline/engine/errs"
	"fuseline/engine/source"
	"fuseline/engine/types"
	"fuseline/fusion"
)

// bindings is a fuseline_bindings, with a hold on each table and function in it.
type bindings struct {
	fusion.Bindings
	holdings
}

// load fills b. It consumes all that the struct hands over, whichever part is at fault, and the caller drops b even
// after an error.
func (b *bindings) load(c *C.fuseline_bindings) error {
	if c == nil {
		return nil
	}
	if err := checkSize(c, "fuseline_bindings"); err != nil {
		return err
	}

	var err error
	b.Parameters, err = parameterBatch{c.parameter_schema, c.parameters}.literals()
	return cmp.Or(err, b.loadFunctions(c), b.loadManager(c.memory_manager), b.loadInputs(c), b.loadNumbers(c))
}

func (b *bindings) loadFunctions(c *C.fuseline_bindings) error {
	described, firstError := listOf(c.functions, c.function_count, "functions")

	b.Functions = map[string]detour.Function{}
	for _, one := range described {
		f, err := importFunction(one)
		if err == nil {
			b.holdings = append(b.holdings, f)
			err = bindOnce[detour.Function](b.Functions, "function", f.declaration.Name, f)
		}
		firstError = cmp.Or(firstError, err)
	}
	return firstError
}

func (b *bindings) loadInputs(c *C.fuseline_bindings) error {
	names, err := listOf(c.input_names, c.input_count, "input names")
	if err != nil {
		return err
	}
	tables, err := listOf((*handle)(unsafe.Pointer(c.inputs)), c.input_count, "inputs")
	if err != nil {
		return err
	}

	b.Inputs = map[string]source.Table{}
	for i, h := range tables {
		name, err := textOf(names[i], "name of an input")
		if err != nil {
			return err
		}
		t, err := find[*table](h)
		if err != nil {
			return err
		}

		b.holdings = append(b.holdings, t)
		if err := bindOnce(b.Inputs, "input", name, t.rows); err != nil {
			return err
		}
	}
	return nil
}

func bindOnce[T any](bound map[string]T, what, name string, value T) error {
	if _, taken := bound[name]; taken {
		return errs.InvalidCall.New("The %s %s is given twice.", what, types.QuoteName(name))
	}
	bound[name] = value
	return nil
}

func (b *bindings) loadNumbers(c *C.fuseline_bindings) error {
	if c.partition < 0 || c.threads < 0 || c.memory_limit < 0 {
		return errs.InvalidCall.New("The bindings have partition %d, threads %d and memory_limit %d; none may be negative.",
			c.partition, c.threads, c.memory_limit)
	}

	b.Partition, b.Threads, b.MemoryLimit = int(c.partition), int(c.threads), int64(c.memory_limit)
	b.Timed = c.timed != 0
	return nil
}
