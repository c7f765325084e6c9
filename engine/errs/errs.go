// Package errs is the catalogue of everything that can go wrong.
//
// Every error has a condition, which is Spark's name for it where Spark has one. The conditions are declared in this
// package alone, in a file for each topic.
package errs

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
)

// Condition is one kind of error.
type Condition struct {
	Name     string
	SQLState string
}

// Sub returns a sub-condition, whose name follows its parent's after a dot.
func (c Condition) Sub(name string) Condition { return Condition{c.Name + "." + name, c.SQLState} }

// New returns an error of this condition. The message names the cause; a %w verb records the error behind it.
func (c Condition) New(format string, args ...any) *Error {
	formatted := fmt.Errorf(format, args...)
	return &Error{Condition: c, Message: formatted.Error(), Cause: errors.Unwrap(formatted)}
}

// Matches reports whether err has this condition or one of its sub-conditions.
func (c Condition) Matches(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && (e.Condition.Name == c.Name || strings.HasPrefix(e.Condition.Name, c.Name+"."))
}

// Pos is a place in SQL text. Lines and columns count from 1, columns in characters. The zero Pos is nowhere.
type Pos struct {
	Line, Column int32
}

// Error is the one error type that leaves the engine.
type Error struct {
	Condition Condition
	Message   string
	Pos       Pos
	Cause     error
}

func (e *Error) Error() string {
	text := fmt.Sprintf("[%s] %s SQLSTATE: %s", e.Condition.Name, e.Message, e.Condition.SQLState)
	if e.Pos != (Pos{}) {
		text += fmt.Sprintf("; line %d, column %d", e.Pos.Line, e.Pos.Column)
	}
	return text
}

func (e *Error) Unwrap() error { return e.Cause }

// At returns the error placed at pos, unless it has a place already: the innermost is the most precise.
func (e *Error) At(pos Pos) *Error {
	if e.Pos != (Pos{}) {
		return e
	}
	placed := *e
	placed.Pos = pos
	return &placed
}

// From returns the Error in err's chain. An error without one is a fault of ours.
func From(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return Internal.New("%w", err)
}

// Recover turns a panic into an internal error in *err. Defer it at the root of every goroutine and every export,
// because a panic that escapes ends the host. A panic with an Error is no bug, but how an allocator that has no other
// way says that it has failed.
func Recover(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *Error:
		*err = cause
	default:
		*err = Internal.New("Fuseline hit a bug: %v\n%s", cause, debug.Stack())
	}
}
