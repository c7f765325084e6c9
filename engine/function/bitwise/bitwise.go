// Package bitwise holds the functions that treat values as bits: operators, bitmaps and Spark's two hashes.
package bitwise

import "slices"

// Functions is the family.
var Functions = slices.Concat(operators, shifts, bitTests, bitmaps, hashes)
