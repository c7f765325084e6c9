package csv

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/function/record"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

var inferences = []function.Function{{
	Name:    "schema_of_csv",
	Doc:     "The type of a constant line of CSV, in DDL. Options may follow.",
	Example: function.Example{SQL: "schema_of_csv('1,abc')", Result: "STRUCT<_c0: INT, _c1: STRING>"},
	Resolve: resolveInference,
}}

func resolveInference(r *function.Resolver, call *plan.Call) (plan.Expr, error) {
	if err := function.Count(call, 1, 2); err != nil {
		return nil, err
	}
	o, err := record.ResolveOptions(r, call, 1, readerOptions)
	if err != nil {
		return nil, err
	}
	text, err := record.ResolveSample(r, call)
	if err != nil {
		return nil, err
	}
	if text == "" {
		return nil, errs.MalformedRecord.New("The text of `schema_of_csv` is empty, so it has no cells.")
	}
	reader, err := newReader(types.Struct(), o, call.Zone)
	if err != nil {
		return nil, err
	}

	var fields []string
	for i, cell := range reader.split(nil, text) {
		fields = append(fields, fmt.Sprintf("_c%d: %s", i, reader.typeOf(cell).SQL()))
	}
	return plan.NewLiteral("STRUCT<"+strings.Join(fields, ", ")+">", types.String), nil
}

var (
	wholeNumber = regexp.MustCompile(`^[+-]?0*(\d{1,38})\.?(?:[eE][+-]?0+)?$`)
	plainDate   = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)
)

// typeOf returns the first type that a cell fits, in the order in which Spark tries them.
func (r *reader) typeOf(cell string) *types.Type {
	isTime := func(t *types.Type) bool { _, ok, _ := r.ParseTime(cell, t); return ok }
	integer, err := strconv.ParseInt(cell, 10, 64)
	_, isFloating := r.floating(cell, 64)

	switch whole := wholeNumber.FindStringSubmatch(cell); {
	case cell == "" || cell == r.null:
		return types.String
	case err == nil && integer == int64(int32(integer)):
		return types.Int
	case err == nil:
		return types.BigInt
	case whole != nil:
		return types.Decimal(len(whole[1]), 0)
	case isFloating:
		return types.Double
	case (r.HasPattern(types.Date) || plainDate.MatchString(cell)) && isTime(types.Date):
		return types.Date
	case isTime(types.Timestamp):
		return types.Timestamp
	case isBoolean(cell):
		return types.Boolean
	default:
		return types.String
	}
}
