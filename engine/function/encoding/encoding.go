// Package encoding holds the functions that turn bytes into other bytes: digests, ciphers, bases and character sets.
package encoding

import "slices"

// Functions is the family.
var Functions = slices.Concat(digests, bases, charsets, ciphers)
