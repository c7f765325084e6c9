// Package snappy decompresses Snappy blocks, which is most of the time that a scan of most Parquet files takes.
//
// A block is its size and then elements. An element starts with a tag byte, and is either a literal, whose bytes
// follow, or a copy of earlier output, given by its length and its offset backwards.
//
// The libraries branch on each tag, and in real data the tags cannot be predicted. The routine here chooses without
// branching, and leaves the rare elements and both ends of the block to Go. Without it, klauspost's decoder is used.
// With AVX-512, batches take what they can before the routine does.
package snappy

import (
	"encoding/binary"
	"errors"

	library "github.com/klauspost/compress/snappy"

	"fuseline/engine/checked"
	"fuseline/engine/kernel"
)

// ErrCorrupt is the error for a block that is not Snappy, or not of the expected size.
var ErrCorrupt = errors.New("the block is damaged")

// The kinds of element, which are the low bits of a tag. A fourth is a copy whose offset takes four bytes.
const (
	literal = iota
	nearCopy
	farCopy
)

const (
	// maxShort is the longest literal whose length is in its tag.
	maxShort = 60
	// margin is how far the routine stays from the ends: it moves up to 64 bytes whatever an element's length.
	margin = 80
)

// element describes a tag to the routine. The offset of a copy is the next two bytes, masked, plus high.
type element struct {
	mask   uint32
	high   uint16
	length uint16
}

var elements = func() (table [256]element) {
	for tag := range table {
		switch length := uint16(tag>>2 + 1); {
		case tag&3 == nearCopy:
			table[tag] = element{0xff, uint16(tag >> 5 << 8), uint16(4 + tag>>2&7)}
		case tag&3 == farCopy:
			table[tag] = element{0xffff, 0, length}
		case tag&3 == literal && length <= maxShort:
			table[tag] = element{0, 64, length} // an offset that passes the checks on a copy
		default:
			table[tag] = element{0, 0, 1} // and one that fails them
		}
	}
	return table
}()

// Decode fills out from a block of just that size. words says that it holds numbers of about eight bytes. Those mostly
// take a literal and a copy each, which can be done as one; saying so of other data only costs time.
func Decode(out, block []byte, words bool) error {
	if checked.On {
		checked.Rehearse(checked.Buffers{out, block}, func(b checked.Buffers) { _ = decode(b[0], b[1], words) })
	}
	return decode(out, block, words)
}

func decode(out, block []byte, words bool) error {
	size, in := binary.Uvarint(block)
	if in <= 0 || size != uint64(len(out)) {
		return ErrCorrupt
	}
	if !kernel.Accelerated() {
		// Its usual decoder also takes S2's copies from offset zero, which in Snappy are damage.
		if _, err := library.DecodeStrict(out, block); err != nil {
			return ErrCorrupt
		}
		return nil
	}

	at, rest, nextBatch := 0, shortestRest, len(block)
	if hasAVX512 {
		nextBatch = 0
	}

	for in < len(block) {
		if at >= margin && at+margin < len(out) && in+margin < len(block) {
			if before := in; in >= nextBatch {
				at, in = decodeBatches(out, block, at, in)
				if rest = min(2*rest, longestRest); in-before > batchBytes/2 {
					rest = shortestRest
				}
				nextBatch = in + rest
			}
			at, in = decodeCommon(out[:len(out)-margin], block[:min(nextBatch, len(block)-margin)], at, in, &elements, words)
		}

		var ok bool
		if at, in, ok = decodeOne(out, block, at, in); !ok {
			return ErrCorrupt
		}
	}
	if at != len(out) {
		return ErrCorrupt
	}
	return nil
}

// Literal returns the contents of a block that is a single literal, as one that could not be compressed is, or nil.
func Literal(block []byte) []byte {
	size, in := binary.Uvarint(block)
	if in <= 0 || in == len(block) || block[in]&3 != literal {
		return nil
	}
	if length, start := literalAt(block, in); uint64(length) == size && start+length == len(block) {
		return block[start:]
	}
	return nil
}

// decodeOne decodes the element at block[in] to out[at], and returns both places after it.
func decodeOne(out, block []byte, at, in int) (newAt, newIn int, ok bool) {
	tag := int(block[in])
	if tag&3 == literal {
		length, start := literalAt(block, in)
		if length > len(block)-start || length > len(out)-at {
			return 0, 0, false
		}
		return at + copy(out[at:], block[start:start+length]), start + length, true
	}

	offsetSize := 1 << (tag&3 - 1)
	length, offset := tag>>2+1, littleEndian(block[in+1:], offsetSize)
	if tag&3 == nearCopy {
		length, offset = int(elements[tag].length), offset|int(elements[tag].high)
	}
	if in += 1 + offsetSize; in > len(block) || offset == 0 || offset > at || length > len(out)-at {
		return 0, 0, false
	}

	// A copy may run on into what it has written itself.
	for from, end := at-offset, at+length; at < end; {
		at += copy(out[at:end], out[from:at])
	}
	return at, in, true
}

// literalAt returns the length of the literal whose tag is block[in], and where its bytes start.
func literalAt(block []byte, in int) (length, start int) {
	length = int(block[in]>>2) + 1
	if length <= maxShort {
		return length, in + 1
	}
	return littleEndian(block[in+1:], length-maxShort) + 1, in + 1 + length - maxShort
}

// littleEndian reads as many of size bytes as there are.
func littleEndian(data []byte, size int) (n int) {
	for i, b := range data[:min(size, len(data))] {
		n |= int(b) << (8 * i)
	}
	return n
}
