// Package json holds the functions of JSON text.
//
// It has its own parser because Spark's is not the standard one: it takes single quotes, sometimes NaN and raw control
// characters, keeps repeated keys, and ignores what follows the first value. A text is parsed to a document, a flat list
// of nodes that point into it, which is reused from row to row.
package json

import "slices"

// Functions is the family.
var Functions = slices.Concat(lookups, readers, writers, inferences)
