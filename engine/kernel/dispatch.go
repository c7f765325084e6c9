package kernel

import (
	"math/bits"
	"sync/atomic"
	"unsafe"
)

//go:generate go run ./generate

// family is the routines that do one thing, one for each of some lane types. generate/routines.go describes them.
type family int

const (
	// block is the lanes that a routine's work is a multiple of.
	block = 64
	// turnBytes is the most of an operand that a routine reads before moving on in it.
	turnBytes = 128
	laneTypes = 6
)

// disabled counts the calls of Disable that are in force.
var disabled atomic.Int32

// Disable makes the whole process use the twins until restore is called, once. Calls may overlap. Others who are
// running meanwhile lose speed and nothing else.
func Disable() (restore func()) {
	disabled.Add(1)
	return func() { disabled.Add(-1) }
}

// Accelerated reports whether the AVX2 routines are in use.
func Accelerated() bool { return hasAVX2 && disabled.Load() == 0 }

// laneType numbers the types in Number, the integers first and the narrower first. It is known when compiling.
func laneType[T Number]() int {
	size := bits.TrailingZeros(uint(unsafe.Sizeof(T(0))))
	if isFloat[T]() {
		return size + 2
	}
	return size
}

func isFloat[T Number]() bool { return T(1)/2 != 0 }

func routineOf[T Number](f family) int { return int(f)*laneTypes + laneType[T]() }

// covered returns how many of n lanes a routine will do: the whole blocks, or none if there is no routine to use.
func covered[T Number](f family, n int) int {
	if written[f]>>laneType[T]()&1 == 0 || !Accelerated() {
		return 0
	}
	return n &^ (block - 1)
}

// run calls a routine on as many lanes as covered allows, if any. The caller has checked that its slices have them.
func run[T Number](f family, lanes int, out, xs, ys area, further uint64) uint64 {
	if lanes == 0 {
		return 0
	}
	return invoke(routineOf[T](f), out, xs, ys, -1, -1, lanes, further)
}

// runOperands is run for two operands, either of which may be a constant. It checks them itself.
func runOperands[T Number](f family, lanes int, out area, xs, ys []T, further uint64) uint64 {
	if lanes == 0 {
		return 0
	}
	var xTurn, yTurn turn
	return invoke(routineOf[T](f), out, operand(xs, lanes, &xTurn), operand(ys, lanes, &yTurn),
		stride(xs), stride(ys), lanes, further)
}

// turn holds a constant, repeated. A routine reads it again and again, so that one loop serves columns and constants.
type turn [turnBytes / 8]uint64

func operand[T Number](xs []T, lanes int, constant *turn) area {
	if len(xs) != 1 {
		return start(xs[:lanes:len(xs)])
	}

	word := unsafe.Slice((*T)(unsafe.Pointer(constant)), 8/unsafe.Sizeof(xs[0]))
	for i := range word {
		word[i] = xs[0]
	}
	for i, first := 1, constant[0]; i < len(constant); i++ {
		constant[i] = first
	}
	return start(constant[:])
}

func address[T any](xs []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(xs)) }

// view reads a slice as another type of the same size.
func view[To, From any](xs []From) []To { return unsafe.Slice((*To)(address(xs)), len(xs)) }
