// Command capi is libfuseline.so: the functions of include/fuseline.h, on top of package fusion. It has no query logic.
//
// A call enters in C (entries.c), which turns a forked child away before it can touch Go. Its twin here runs under
// serve, finds the objects behind its handles, and moves Arrow structs in (imports.go) or out (exports.go). Whatever
// is the host's to free is a loan: counted, and given back once, on a thread that the host expects.
package main

/*
#cgo CFLAGS: -std=gnu11 -Wall
#include "bridge.h"
*/
import "C"

import (
	"bytes"
	"errors"
	"runtime/debug"
	"strings"
	"unsafe"

	"fuseline/engine/errs"
)

func main() {}

// serve runs the body of an export, and returns how it failed, or nil.
func serve(body func() error) *C.failure {
	// A bad address in a host's struct becomes a panic, and so an error.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))

	err := recovering(body)
	if late := recovering(settleLoans); err == nil {
		err = late
	}
	if err == nil {
		return nil
	}
	return failureOf(err)
}

func recovering(body func() error) (err error) {
	defer errs.Recover(&err)
	return body()
}

func failureOf(err error) *C.failure {
	e := errs.From(err)

	f := allocate[C.failure]()
	f.condition, f.sqlstate, f.message = cText(e.Condition.Name), cText(e.Condition.SQLState), cText(e.Message)
	f.line, f.column = C.int32_t(e.Pos.Line), C.int32_t(e.Pos.Column)
	if cause, ok := errors.AsType[*hostFailure](err); ok {
		f.exception = cause.exception
	}

	switch e.Condition {
	case errs.Canceled:
		f.status = C.FUSELINE_CANCELED
	case errs.InvalidHandle, errs.InvalidCall:
		f.status = C.FUSELINE_MISUSE
	default:
		f.status = C.FUSELINE_FAILED
	}
	return f
}

// hostFailure is how a callback failed. It travels through the engine as the cause of an error.
type hostFailure struct {
	message   string
	exception C.uint64_t
}

func (f *hostFailure) Error() string { return f.message }

// errorOf returns nil if a callback succeeded.
func errorOf(outcome *C.fuseline_outcome) error {
	if outcome.succeeded != 0 {
		return nil
	}

	text := unsafe.Slice((*byte)(unsafe.Pointer(&outcome.message)), len(outcome.message))
	if text, _, _ = bytes.Cut(text, []byte{0}); len(text) == 0 {
		text = []byte("it did not report success, and gave no reason.")
	}
	return &hostFailure{string(text), outcome.exception}
}

// cText returns text for C to free. A message may quote data, so it is made valid UTF-8 without NULs.
func cText(text string) *C.char {
	return C.CString(strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", `\0`))
}

// allocate returns a zeroed T in C's memory.
func allocate[T any]() *T {
	size := unsafe.Sizeof(*new(T))
	block := C.malloc(C.size_t(size))
	clear(unsafe.Slice((*byte)(block), size))
	return (*T)(block)
}

func free[T any](block *T) { C.free(unsafe.Pointer(block)) }

// need is the error for an argument that may not be NULL, or nil.
func need[T any](argument *T, name string) error {
	if argument == nil {
		return errs.InvalidCall.New("The %s is NULL.", name)
	}
	return nil
}

func textOf(argument *C.char, name string) (string, error) {
	return C.GoString(argument), need(argument, name)
}

func giveText(out **C.char, text string) error {
	if out != nil {
		*out = cText(text)
	}
	return need(out, "output")
}

// listOf views an array that the host passed with a count.
func listOf[T any](first *T, count C.int32_t, name string) ([]T, error) {
	switch {
	case count == 0:
		return nil, nil
	case count < 0:
		return nil, errs.InvalidCall.New("The count of %s is negative.", name)
	case first == nil:
		return nil, errs.InvalidCall.New("The array of %s is NULL, but its count is %d.", name, count)
	}
	return unsafe.Slice(first, count), nil
}

// maxStructSize is far more than any version of the header will need. A larger size was never set.
const maxStructSize = 4096

// checkSize checks a struct that starts with its size. One from a later header will do if it uses nothing new.
func checkSize[T any](filled *T, name string) error {
	if filled == nil {
		return need(filled, name)
	}

	size, known := uintptr(*(*C.size_t)(unsafe.Pointer(filled))), unsafe.Sizeof(*filled)
	if size < known || size > maxStructSize {
		return errs.InvalidCall.New("The size of the %s is %d; set it to the struct's sizeof, %d.", name, size, known)
	}
	if len(bytes.Trim(unsafe.Slice((*byte)(unsafe.Pointer(filled)), size)[known:], "\x00")) > 0 {
		return errs.InvalidCall.New("The %s uses fields that version %s does not have.", name, C.FUSELINE_VERSION)
	}
	return nil
}
