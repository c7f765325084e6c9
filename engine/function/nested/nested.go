// Package nested holds the functions of arrays, maps and structs.
package nested

import "slices"

// Functions is the family.
var Functions = slices.Concat(constructors, accessors, repeaters)
