// Package block turns tiles into bytes and back, for rows that leave the process or its memory.
//
// A block is one tile. It refers to nothing outside itself, but does not name its types: whoever reads it knows them.
// It lasts no longer than a query, so the layout may change from one version to the next.
//
//	block    = rows, the end of each column, columns, padding     (counts are 32 bits, lowest byte first)
//	column   = flags, [NULLs, a bit for each row], values
//	values   = integers | raw bytes                               for a type of fixed width
//	         | strings | count, strings, integers                 for text, or for its dictionary and codes
//	         | integers, a column for each child                  for the lengths and contents of arrays and maps
//	         | a column for each field
//	strings  = integers, bytes                                    the lengths, then the text
//	integers = width, least, each one's distance from the least   in the fewest whole bytes that hold them all
//
// That makes most columns a fraction of their size at the speed of a copy, and lets a reader skip those it does not need.
package block

import (
	"encoding/binary"
	"slices"

	"fuseline/engine/errs"
)

// MaxRows is the most rows in a block.
const MaxRows = 1 << 16

// The flags of a column.
const (
	hasNulls = 1 << iota
	isCoded  // text that is a dictionary and codes
	isNarrow // a wide decimal whose values all fit in 64 bits
)

const (
	countBytes = 4

	// wordBytes is what one load or store of an integer moves, whatever its width. A block's size is a multiple of it,
	// and at least so much padding follows the last column.
	wordBytes = 8
)

var errDamaged = errs.DamagedBlock.New("A block of rows is damaged, or was made with other column types.")

type integer interface{ int8 | int16 | int32 | int64 }

// appendIntegers appends values that are at least least, and no further than span from it.
func appendIntegers[T integer](out []byte, values []T, least T, span uint64) []byte {
	width := 1
	for width < wordBytes && span>>(8*width) != 0 {
		width++
	}
	out = binary.LittleEndian.AppendUint64(append(out, byte(width)), uint64(least))

	at := len(out)
	out = slices.Grow(out, len(values)*width+wordBytes)
	room := out[:cap(out)]
	for _, value := range values {
		binary.LittleEndian.PutUint64(room[at:at+wordBytes], uint64(value)-uint64(least))
		at += width
	}
	return out[:at]
}

// readIntegers fills values from the start of in, and returns the rest. The block's padding lies within in's capacity.
func readIntegers[T integer](values []T, in []byte) ([]byte, error) {
	if len(in) < 1+wordBytes {
		return nil, errDamaged
	}
	width, least, in := int(in[0]), binary.LittleEndian.Uint64(in[1:]), in[1+wordBytes:]
	if width < 1 || width > wordBytes || len(values)*width > len(in) {
		return nil, errDamaged
	}

	mask, at := ^uint64(0)>>(64-8*width), 0
	for i := range values {
		values[i] = T(binary.LittleEndian.Uint64(in[at:at+wordBytes])&mask + least)
		at += width
	}
	return in[at:], nil
}
