// Package vector holds columns while a query runs.
//
// A Vector is one column of a tile. It is a register: it keeps its buffers from one tile to the next, so whatever it
// holds, the bytes of its strings included, is good only until its owner fills it again. To keep a value, copy it.
//
// A row that is NULL, or that is not live, holds garbage. Fixed-width garbage may be computed on, and any garbage may
// be moved. A garbage string or Span must never be followed.
package vector

import (
	"runtime/debug"
	"slices"
	"sync/atomic"
	"unsafe"

	"fuseline/engine/checked"
	"fuseline/engine/decimal"
	"fuseline/engine/types"
)

// Form is how a vector stores its rows.
type Form uint8

const (
	// Flat has a value for each row.
	Flat Form = iota
	// Const is a flat vector of one row, which stands for every row of the tile.
	Const
	// Coded has a code for each row, an index into Dict.
	Coded
)

// Vector is a column of values.
type Vector struct {
	Type *types.Type
	Kind Kind
	Form Form
	Len  int

	// Nulls holds the rows that are NULL. It is nil when none is known to be, and may be borrowed: change it only
	// through the methods.
	Nulls Bits

	// Children are flat: a struct's fields, row for row, or what the Spans of an array (its elements) or a map (its
	// keys, its values) point into.
	Children []*Vector

	// Codes and Dict are the rows of a Coded vector. Every code is in range, in NULL and dead rows too. Dict is flat,
	// has no NULLs, has a Stamp, and is read-only.
	Codes []int32
	Dict  *Vector

	// Stamp identifies the contents of a dictionary or a constant, so that work on them can be kept from tile to tile.
	// A dictionary may grow under one stamp, but its values never change. Zero promises nothing.
	Stamp uint64

	data checked.Pointer // Len values of Kind
	own  buffers
}

// buffers is the memory that a vector reuses, whether or not it is borrowing another's at the moment.
type buffers struct {
	words    []uint64
	strings  []string
	text     []byte
	nulls    Bits
	codes    []int32
	children []*Vector

	made    *int // the counter of the outermost vector
	counter int

	flat      *Vector // what Flat returned
	flatFresh bool
	wide      *Vector // what Wide returned
}

// Span is the value of an array or a map: a run of rows in the vector's children.
type Span struct {
	Start, Len int32
}

// End returns the first row after the span.
func (s Span) End() int32 { return s.Start + s.Len }

// Value is a Go type that vectors store. KindOf says which one holds which SQL type.
type Value interface {
	bool | int8 | int16 | int32 | int64 | decimal.Int128 | float32 | float64 | string | Span
}

// New returns an empty flat vector.
func New(t *types.Type) *Vector { return newCounted(t, nil) }

func newCounted(t *types.Type, made *int) *Vector {
	v := &Vector{Type: t}
	if v.own.made = made; made == nil {
		v.own.made = &v.own.counter
	}
	for _, child := range t.Children() {
		v.own.children = append(v.own.children, newCounted(child, v.own.made))
	}
	v.Reset(0)
	return v
}

var stamps atomic.Uint64

// NewStamp returns a stamp that no vector has had.
func NewStamp() uint64 { return stamps.Add(1) }

// Values returns the values of a flat or constant vector. T must be the Go type of its Kind, or as wide as it.
func Values[T Value](v *Vector) []T {
	if v.Form == Coded || unsafe.Sizeof(*new(T)) != uintptr(v.Kind.Width()) {
		panic("vector: values read as the wrong type")
	}
	if checked.On {
		v.data.Reach(0, v.Len*v.Kind.Width())
	}
	return unsafe.Slice((*T)(v.data.Start), v.Len)
}

// Bytes returns the memory of a flat or constant vector of fixed-width values.
func (v *Vector) Bytes() []byte {
	if checked.On {
		v.data.Reach(0, v.Len*v.Kind.Width())
	}
	return unsafe.Slice((*byte)(v.data.Start), v.Len*v.Kind.Width())
}

// Reset makes v flat, with n undefined rows in its own memory and none NULL.
func (v *Vector) Reset(n int) { v.ResetAs(KindOf(v.Type), n) }

// ResetAs is Reset with a choice of Kind, for a wide decimal whose values all fit in an Int64.
func (v *Vector) ResetAs(kind Kind, n int) {
	v.become(Flat, kind, n)
	if checked.On {
		checked.Scribble(v.own.text)
	}
	v.own.text = v.own.text[:0]
	v.own.words, v.own.strings = v.own.words[:0], v.own.strings[:0]
	v.reserve(n)

	for _, child := range v.Children {
		if kind == Struct {
			child.Reset(n)
		} else {
			child.Reset(0)
		}
	}
}

// Borrow makes v a flat view of values that live elsewhere, none NULL.
func Borrow[T Value](v *Vector, values []T) {
	v.become(Flat, kindOfValue[T](), len(values))
	v.data.Start = unsafe.Pointer(unsafe.SliceData(values))
	if checked.On {
		checked.Limit(&v.data, values)
	}
}

// ResetCoded makes v a coded vector of n rows, none NULL, and returns its codes for the caller to fill.
func (v *Vector) ResetCoded(dict *Vector, n int) []int32 {
	v.become(Coded, dict.Kind, n)
	v.own.codes = slices.Grow(v.own.codes[:0], n)[:n]
	v.Codes, v.Dict = v.own.codes, dict
	return v.Codes
}

// Alias makes v a view of src, which has the same layout. v keeps its own Type.
func (v *Vector) Alias(src *Vector) {
	v.become(src.Form, src.Kind, src.Len)
	v.data, v.Nulls, v.Children = src.data, src.Nulls, src.Children
	v.Codes, v.Dict, v.Stamp = src.Codes, src.Dict, src.Stamp
}

func (v *Vector) become(form Form, kind Kind, n int) {
	v.Form, v.Kind, v.Len = form, kind, n
	v.Nulls, v.Codes, v.Dict, v.Stamp = nil, nil, nil, 0
	v.Children = v.own.children
	v.own.flatFresh = false
}

// reserve points v at its own memory for n values, keeping those that it has.
func (v *Vector) reserve(n int) {
	if v.Kind == String {
		had := len(v.own.strings)
		v.own.strings = grown(v.own.strings, n)
		v.data.Start = unsafe.Pointer(unsafe.SliceData(v.own.strings))
		if checked.On {
			checked.Limit(&v.data, v.own.strings)
			checked.Scribble(v.own.strings[min(had, n):])
		}
		return
	}

	had := len(v.own.words)
	v.own.words = grown(v.own.words, (n*v.Kind.Width()+7)/8)
	v.data.Start = unsafe.Pointer(unsafe.SliceData(v.own.words))
	if checked.On {
		checked.Limit(&v.data, v.own.words)
		checked.Scribble(v.own.words[min(had, len(v.own.words)):])
	}
}

// grown doubles a buffer that is too small. append would add only a quarter to a large one, and touch all of that.
func grown[S ~[]T, T any](s S, n int) S {
	if n > cap(s) {
		s = doubled(s, n)
	}
	return s[:n]
}

func doubled[T any](s []T, n int) []T { return append(newBuffer[T](max(n, 2*cap(s))), s[:cap(s)]...) }

const hugeBuffer = 64 << 20

// newBuffer returns an empty buffer. A huge one has outgrown others, and would not fit in their place, so those go back
// to the system first: the collector would let them grow to as much as all that is in use.
func newBuffer[T any](room int) []T {
	if room*int(unsafe.Sizeof(*new(T))) >= hugeBuffer {
		debug.FreeOSMemory()
	}
	return make([]T, 0, room)
}

// Grow adds n undefined rows to a vector that was Reset, and returns the first. It outdates what Values returned.
func (v *Vector) Grow(n int) int {
	first := v.Len
	v.Len += n
	*v.own.made += n * v.Kind.Width()
	v.reserve(v.Len)

	if v.Nulls != nil {
		had := len(v.OwnNulls())
		v.own.nulls = grown(v.own.nulls, Words(v.Len))
		clear(v.own.nulls[had:])
		v.Nulls = v.own.nulls
	}
	if v.Kind == Struct {
		for _, child := range v.Children {
			child.Grow(n)
		}
	}
	return first
}

// Locate returns the vector and the index that store a row's value, whatever v's form.
func (v *Vector) Locate(row int) (*Vector, int) {
	switch v.Form {
	case Const:
		return v, 0
	case Coded:
		return v.Dict, int(v.Codes[row])
	default:
		return v, row
	}
}

// Stride returns -1 for a flat vector and 0 for a constant, so that values[row&stride] reads either without a branch.
func (v *Vector) Stride() int {
	if v.Form == Const {
		return 0
	}
	return -1
}
