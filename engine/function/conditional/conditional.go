// Package conditional holds logic, the tests for NULL, and the functions that choose between their arguments.
//
// AND, OR, CASE and COALESCE have no kernels: they guard their arguments, so the evaluator runs them itself.
package conditional

import "slices"

// Functions is the family.
var Functions = slices.Concat(logic, choices, assertions, attempts)
