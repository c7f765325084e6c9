// Package sql reads Spark SQL and gives an unresolved plan.
//
// The lexer cuts text into tokens on demand. The parser descends recursively, with a function for each grammar rule and
// the rule written above it: [x] is optional, {x} repeats, and "x, ..." is one or more with commas between. It looks
// a few tokens ahead and never goes back, so its time is linear in the text.
//
// As in Spark, no word is reserved: a word is a keyword only where the tokens after it fit that reading.
//
// It is written by hand because no Go library parses Spark's dialect strictly.
package sql

import (
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

const (
	// MaxText is the most bytes of SQL that are read at once.
	MaxText = 64 << 20

	// MaxDepth bounds the height of what is parsed, so that no pass over it can run out of stack. An operator or a join
	// in a chain takes one level, and a subquery a few. Lists, and chains of AND, OR or one set operator, are flat.
	MaxDepth = 20_000
)

// Parse reads one statement, which may end in semicolons. The result is a query or a plan.Statement.
func Parse(text string) (plan.Node, error) { return parse(text, (*parser).singleStatement) }

// ParseExpr reads one expression, which may have an alias or be a star, like an item of a SELECT.
func ParseExpr(text string) (plan.Expr, error) { return parse(text, (*parser).namedExpr) }

// ParseType reads a data type, such as "array<decimal(9,2)>".
func ParseType(text string) (*types.Type, error) { return parse(text, (*parser).dataType) }

// ParseSchema reads columns and their types, as "a int, b string" or as a struct type.
func ParseSchema(text string) ([]types.Field, error) { return parse(text, (*parser).schema) }

// ParseInterval reads amounts of time, such as "1 hour 30 minutes".
func ParseInterval(text string) (*plan.Literal, error) {
	literal, err := intervalOfText(text)
	if err != nil {
		return nil, err
	}
	return literal, nil
}

func parse[T any](text string, rule func(*parser) T) (T, error) {
	var none T
	if len(text) > MaxText {
		return none, errs.LimitExceeded.New("The SQL text has %d bytes, and the limit is %d.", len(text), MaxText)
	}

	p := newParser(text)
	result := rule(p)
	p.finish()

	if p.err != nil {
		return none, p.err
	}
	return result, nil
}
