// Package text holds the functions of strings and binaries.
package text

import "slices"

// Functions is the family.
var Functions = slices.Concat(lengths, likes)
