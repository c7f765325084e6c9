// Package eval is the expression evaluator: the only one, for stages, folding, pruning, lambdas and join conditions.
//
// A Builder compiles a run of filters and projections into a Program, a flat list of instructions over registers. A
// Machine runs one, a tile at a time, allocating nothing and looking nothing up.
//
// Rows are never moved. Each instruction runs under a mask, the set of rows that have passed its guards: the filters
// before it, the AND, OR, CASE and COALESCE around it, and the NULL operands beside it. A value computed under one
// mask is reused under any narrower one. One that cannot fail may be computed under a wider mask, to be shared.
//
// An error belongs to a row. When a row fails, it and those after it leave every mask, the program goes on with the
// rest, and the error is reported after they have been delivered.
//
// Large values take the same way. A call that has used up its room leaves the remaining rows, and the machine comes back
// to that call once the others have been delivered. So memory goes with the largest row, not with the tile.
package eval

import (
	"slices"

	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// Program is instructions with no literal, position or detour site in them, so that many branches can share it.
type Program struct {
	code      []instruction
	registers []*types.Type // nil for one that points at an input's vector
	reused    []int         // the registers that more than one instruction fills
	masks     int
}

// Code is a program and what one use of it fills in.
type Code struct {
	Program *Program
	Sites   []*Site // the detours, those inside lambdas included

	constants []constant
	origins   []origin
}

// Site is one place where a detour is taken.
type Site struct {
	Detour *plan.Detour
}

// constant is a register that is filled once: a literal, a parameter or a subquery's value.
type constant struct {
	register int
	expr     plan.Expr
}

// origin is what an instruction was compiled from.
type origin struct {
	instruction int

	call    *plan.Call
	site    *Site
	lambdas []*lambda
	sieve   any
}

type opcode uint8

// In the comments, mask and other are the instruction's masks, and x is its first argument.
const (
	opLoad     opcode = iota // out = the input's column
	opCall                   // out = function(args), for a built-in or a detour
	opMerge                  // out = args[i] in the rows of cases[i]
	opConclude               // out = AND or OR, given the undecided rows in mask and the NULL ones in other
	opCopy                   // other = mask
	opClear                  // mask = no rows
	opFilter                 // mask keeps the rows where x is true
	opPresent                // mask keeps the rows where x is not NULL
	opSieve                  // mask keeps the rows where x may find a match in a join
	opTakeTrue               // the rows where x is true move from mask to other
	opTakeSome               // the rows where x is not NULL move from mask to other
	opDecide                 // the rows where x settles an AND or OR leave mask; those where it is NULL join other
	opExit                   // args leave the program as a tile, with mask as its live rows
)

const (
	none     = -1 // the out of an instruction that fills no register
	rootMask = 0  // the input's live rows, less those that the program's filters have dropped so far
)

type instruction struct {
	op          opcode
	mask, other int
	out         int
	args        []int

	column   int   // opLoad
	cases    []int // opMerge
	settling bool  // opDecide, opConclude: the value that settles the result, true for OR
	callee   *callee
}

// callee is what an opCall calls.
type callee struct {
	function  *function.Function // nil for a detour
	signature function.Signature

	strict   bool // a NULL argument makes the result NULL
	guarded  bool // it must see live rows only
	everyRow bool // it must see each of them
	volatile bool
	cheap    bool

	repeatable bool // its lambdas take no detour, and are not volatile
	oneByOne   bool // it is to see a row at a time, or its rounds would show in what a volatile lambda gives
}

// Like returns code for other steps of the very same shape, without compiling them. counterpart gives what they have in
// the place of each constant, call and detour, and token their sieve's token.
func (c *Code) Like(counterpart func(plan.Expr) plan.Expr, token func(any) any) *Code {
	like := &Code{Program: c.Program, constants: slices.Clone(c.constants), origins: slices.Clone(c.origins)}
	for i := range like.constants {
		like.constants[i].expr = counterpart(like.constants[i].expr)
	}

	for i := range like.origins {
		switch o := &like.origins[i]; {
		case o.call != nil:
			o.call, o.lambdas = counterpart(o.call).(*plan.Call), slices.Clone(o.lambdas)
			for j, original := range o.lambdas {
				l := *original
				l.code = l.code.Like(counterpart, token)
				o.lambdas[j], like.Sites = &l, append(like.Sites, l.code.Sites...)
			}
		case o.site != nil:
			o.site = &Site{counterpart(o.site.Detour).(*plan.Detour)}
			like.Sites = append(like.Sites, o.site)
		default:
			o.sieve = token(o.sieve)
		}
	}
	return like
}
