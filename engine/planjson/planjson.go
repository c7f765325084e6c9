// Package planjson reads and writes the JSON form of unresolved plans, which docs/plan-format.md specifies.
//
// A document is a flat list of entries, relations and expressions alike. An entry refers to earlier ones by index,
// and the last is the root. Each kind of JSON object has a shape, which says what its fields are called and where they
// live in the plan's own structs. The shapes are the format: the decoder and the encoder only follow them.
package planjson

import "fuseline/engine/sql"

// Version is the version of the format. Ops and optional fields may be added to a version; nothing in it may change.
const Version = 1

const (
	// MaxText is the most bytes of a document.
	MaxText = sql.MaxText

	// MaxDepth is the longest chain of references.
	MaxDepth = sql.MaxDepth

	// MaxSize bounds the entries of a plan, each counted once for every path that leads to it. The analyzer works on
	// that tree, and forty entries that each use the one before twice would stand for a trillion.
	MaxSize = 1 << 23
)
