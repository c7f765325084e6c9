// Package bitwise holds the functions that treat values as bits: the operators on integers, and Spark's two hashes.
package bitwise

import "slices"

// Functions is the family.
var Functions = slices.Concat(operators, shifts, bitTests, hashes)
