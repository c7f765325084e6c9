// Package formatting holds the functions that write values by a format of Java's: a Formatter's or a DecimalFormat's.
// Both work from the digits that Java prints for a double, not from its exact value, so Go's fmt cannot stand in.
package formatting

import (
	"slices"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
)

// Functions is the family.
var Functions = slices.Concat(numberFormats, stringFormats)

// refusal returns the error of checking a format, if the format is constant and the fault is ours. Spark raises its
// own errors only when a row reaches them.
func refusal(format *plan.Literal, check func(string) error) error {
	if format == nil {
		return nil
	}
	if text, ok := format.Value.(string); ok {
		if err := check(text); errs.UnsupportedFeature.Matches(err) {
			return err
		}
	}
	return nil
}
