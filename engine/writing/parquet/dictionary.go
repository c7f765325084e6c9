package parquet

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"fuseline/engine/keys"
)

// A chunk gets a dictionary if its values come at least so many times on average, and the dictionary is no larger than so.
const (
	leastRepeats  = 4
	maxDictionary = 1 << 20
)

// dictionary numbers the values of a chunk. It compares bytes, so both zeros and every NaN stay what they are.
type dictionary struct {
	values []string // views of the pieces
	plain  []byte   // the values as their page holds them
	codes  []int32  // for each value of the chunk
	slots  []int32  // a hash table of codes plus one
}

// build reports whether a dictionary is worth having, and makes it if so.
func (d *dictionary) build(sections []section, width int) bool {
	count := 0
	for _, s := range sections {
		count += s.count
	}

	most := min(count/leastRepeats, maxDictionary/max(width, 4))
	size := 2 << bits.Len(uint(most))
	d.slots = slices.Grow(d.slots[:0], size)[:size]
	clear(d.slots)
	d.values, d.plain, d.codes = d.values[:0], d.plain[:0], d.codes[:0]

	for _, s := range sections {
		for rest := s.values; len(rest) > 0; {
			var value string
			value, rest = nextValue(rest, width)

			slot := d.find(value)
			if *slot == 0 {
				if len(d.values) == most || len(d.plain)+len(value) > maxDictionary {
					return false
				}
				d.add(value, width)
				*slot = int32(len(d.values))
			}
			d.codes = append(d.codes, *slot-1)
		}
	}
	return count > 0
}

// find returns the slot that has a value's code, or the empty one where it belongs.
func (d *dictionary) find(value string) *int32 {
	mask := uint64(len(d.slots) - 1)
	for i := keys.HashString(value) & mask; ; i = (i + 1) & mask {
		if slot := &d.slots[i]; *slot == 0 || d.values[*slot-1] == value {
			return slot
		}
	}
}

func (d *dictionary) add(value string, width int) {
	if width == 0 {
		d.plain = binary.LittleEndian.AppendUint32(d.plain, uint32(len(value)))
	}
	d.values, d.plain = append(d.values, value), append(d.plain, value...)
}
