// Package nested holds the functions of arrays, maps and structs, those that take a lambda included.
//
// An array or a map is a list: a span of rows in its vector's children. A kernel makes its lists in the cheapest of
// three ways that will do. It may point new spans at an argument's children, as slice does. It may pick rows of one
// argument's children, which are gathered once for the whole tile, as sort_array does. Or it may assemble them, by
// copying from several places, as concat does.
//
// A few bytes of data can ask for billions of elements, so a list is held to a limit before it is made. A kernel that
// picks rows counts them against its batch's room, since nothing shows in the result until the end.
package nested

import "slices"

// Functions is the family of those that take only values.
var Functions = slices.Concat(constructors, accessors, searches, reshapers, inserters, sets, orders, sequences, maps)

// HigherOrder is the family of those that take a lambda.
var HigherOrder = slices.Concat(mappers, folds, comparators)
