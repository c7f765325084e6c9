// Package formatting holds the functions that write values by a format of Java's: a Formatter's or a DecimalFormat's.
// Both work from the digits that Java prints for a double, not from its exact value, so Go's fmt cannot stand in.
package formatting

import "slices"

// Functions is the family.
var Functions = slices.Concat(numberFormats, stringFormats)
