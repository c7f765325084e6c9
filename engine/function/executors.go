package function

import (
	"strings"

	"fuseline/engine/decimal"
	"fuseline/engine/vector"
)

// The executors turn an operation on one row into a kernel. An operation reads and returns a decimal of any precision
// as a decimal.Int128. It may call the batch's Null, Fail or Reject, and then what it returns is ignored. It builds a
// string in b.Out's Scratch, or returns part of an argument.
//
// They are not inlined because the compiler inlines nothing into the copy of a closure that inlining makes, which
// would cost three more calls for each row.

// Unary returns the kernel of an operation on one argument.
//
//go:noinline
func Unary[A, R vector.Value](op func(b *Batch, x A) R) Kernel {
	return func(b *Batch) {
		xs, out := Arg[A](b, 0), Results[R](b)
		for row := range b.Live.Rows() {
			b.Row = row
			if out[row] = op(b, xs.At(row)); !b.GoesOn() && b.StopsAfter(row) {
				return
			}
		}
	}
}

// Binary returns the kernel of an operation on two arguments.
//
//go:noinline
func Binary[A, B, R vector.Value](op func(b *Batch, x A, y B) R) Kernel {
	return func(b *Batch) {
		xs, ys, out := Arg[A](b, 0), Arg[B](b, 1), Results[R](b)
		for row := range b.Live.Rows() {
			b.Row = row
			if out[row] = op(b, xs.At(row), ys.At(row)); !b.GoesOn() && b.StopsAfter(row) {
				return
			}
		}
	}
}

// Ternary returns the kernel of an operation on three arguments.
//
//go:noinline
func Ternary[A, B, C, R vector.Value](op func(b *Batch, x A, y B, z C) R) Kernel {
	return func(b *Batch) {
		xs, ys, zs := Arg[A](b, 0), Arg[B](b, 1), Arg[C](b, 2)
		Fill(b, func(row int) R { return op(b, xs.At(row), ys.At(row), zs.At(row)) })
	}
}

// Pure1 is Unary for an operation that always has a result.
//
//go:noinline
func Pure1[A, R vector.Value](op func(A) R) Kernel {
	return func(b *Batch) {
		xs, out := Arg[A](b, 0), Results[R](b)
		mayBeLong := !b.Args[0].Kind.IsFixed()
		for row := range b.Live.Rows() {
			if out[row] = op(xs.At(row)); mayBeLong && !b.GoesOn() && b.StopsAfter(row) {
				return
			}
		}
	}
}

// Pure2 is Binary for an operation that always has a result.
//
//go:noinline
func Pure2[A, B, R vector.Value](op func(A, B) R) Kernel {
	return func(b *Batch) {
		xs, ys, out := Arg[A](b, 0), Arg[B](b, 1), Results[R](b)
		mayBeLong := !b.Args[0].Kind.IsFixed() || !b.Args[1].Kind.IsFixed()
		for row := range b.Live.Rows() {
			if out[row] = op(xs.At(row), ys.At(row)); mayBeLong && !b.GoesOn() && b.StopsAfter(row) {
				return
			}
		}
	}
}

// Fill is the loop of a kernel that reads its own arguments: it stores what op returns for each live row.
func Fill[R vector.Value](b *Batch, op func(row int) R) {
	out := Results[R](b)
	Each(b, func(row int) { out[row] = op(row) })
}

// Each is the loop of a kernel that writes its own results, such as nested ones, after resetting b.Out.
func Each(b *Batch, op func(row int)) {
	for row := range b.Live.Rows() {
		b.Row = row
		if op(row); !b.GoesOn() && b.StopsAfter(row) {
			return
		}
	}
}

// Operand reads a flat or constant argument by row.
type Operand[T vector.Value] struct {
	values []T
	stride int
}

// At returns the value in a row.
func (o Operand[T]) At(row int) T { return o.values[row&o.stride] }

// Arg returns an argument of a batch. A decimal may be read as decimal.Int128, whatever its kind.
func Arg[T vector.Value](b *Batch, i int) Operand[T] {
	v := b.Args[i]
	if isWide[T]() {
		v = v.Wide()
	}
	return Operand[T]{vector.Values[T](v), v.Stride()}
}

// Results resets b.Out and returns its values. A decimal may be written as decimal.Int128, whatever its precision.
func Results[T vector.Value](b *Batch) []T {
	if isWide[T]() {
		b.Out.ResetAs(vector.Int128, b.Len)
	} else {
		b.Out.Reset(b.Len)
	}
	return vector.Values[T](b.Out)
}

func isWide[T vector.Value]() bool {
	_, wide := any((*T)(nil)).(*decimal.Int128)
	return wide
}

// Memo keeps what was made from the last text that a kernel saw, such as a compiled pattern.
type Memo[T any] struct {
	text  string
	value T
	err   error
	made  bool
}

// Get returns what build makes of text, which it may keep.
func (m *Memo[T]) Get(text string, build func(string) (T, error)) (T, error) {
	if !m.made || text != m.text {
		m.text, m.made = strings.Clone(text), true
		m.value, m.err = build(m.text)
	}
	return m.value, m.err
}
