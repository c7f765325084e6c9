package parquet

import (
	"encoding/binary"
	"errors"
	"math/bits"

	"fuseline/engine/kernel"
	"fuseline/engine/vector"
)

var errShortPage = errors.New("a page ends before its values do")

// hybrid decodes the encoding of levels and dictionary codes: small integers in runs, each of which either repeats one
// value or packs several into width bits apiece.
type hybrid struct {
	data  []byte // the runs after the current one
	width int

	left   int    // values in the current run
	value  int32  // of a repeating run
	packed []byte // from the start of a packed run on, or nil in a repeating one
	at     int    // how many values of the packed run have been taken
}

// packedRun returns a decoder of bits that are packed without any header.
func packedRun(data []byte, width int) hybrid {
	return hybrid{width: width, left: len(data) * 8 / width, packed: data}
}

// advance starts the next run, if the current one is used up, and returns how many of n values the run can give.
func (h *hybrid) advance(n int) (int, error) {
	for h.left == 0 {
		header, size := binary.Uvarint(h.data)
		if size <= 0 || header > 1<<32 {
			return 0, errShortPage
		}
		count, data := int(header>>1), h.data[size:]

		switch valueSize := (h.width + 7) / 8; {
		case header&1 == 0 && len(data) < valueSize:
			return 0, errShortPage
		case header&1 == 0:
			h.left, h.value, h.packed, h.data = count, int32(wordAt(data[:valueSize], 0)), nil, data[valueSize:]
			if uint64(uint32(h.value))>>h.width != 0 {
				return 0, errors.New("a run repeats a value that is too wide for it")
			}
		case h.width == 0:
			h.left, h.value, h.packed, h.data = 8*count, 0, nil, data
		case count*h.width <= len(data):
			h.left, h.packed, h.at, h.data = 8*count, data, 0, data[count*h.width:]
		default:
			// Some writers leave out the padding of the last run.
			*h = packedRun(data, h.width)
		}
	}
	return min(n, h.left), nil
}

func (h *hybrid) consume(n int) { h.left, h.at = h.left-n, h.at+n }

func (h *hybrid) read(out []int32) error {
	for len(out) > 0 {
		if h.left == 0 {
			values, bytes := kernel.UnpackRuns(out, h.data, h.width)
			out, h.data = out[values:], h.data[bytes:]
		}

		n, err := h.advance(len(out))
		if err != nil {
			return err
		}

		if h.packed == nil {
			fill(out[:n], h.value)
		} else {
			h.unpack(out[:n])
		}
		h.consume(n)
		out = out[n:]
	}
	return nil
}

func fill(out []int32, value int32) {
	const byHand = 16

	for i := range min(len(out), byHand) {
		out[i] = value
	}
	for done := byHand; done < len(out); done *= 2 {
		copy(out[done:], out[:done])
	}
}

func (h *hybrid) unpack(out []int32) {
	// The kernel starts on a byte, as every eighth value does.
	head := min(-h.at&7, len(out))
	for i := range head {
		out[i] = h.packedValue(h.at + i)
	}
	if head < len(out) {
		kernel.Unpack(out[head:], h.packed[(h.at+head)/8*h.width:], h.width)
	}
}

func (h *hybrid) packedValue(i int) int32 {
	first := i * h.width
	return int32(wordAt(h.packed, first>>3) >> (first & 7) & (1<<h.width - 1))
}

func (h *hybrid) skip(count int) error {
	for count > 0 {
		n, err := h.advance(count)
		if err != nil {
			return err
		}
		h.consume(n)
		count -= n
	}
	return nil
}

// readZeros reads count values of one bit. It adds those that are 0 to a set, as rows from the given one on, and
// returns how many there were.
func (h *hybrid) readZeros(rows vector.Bits, row, count int) (zeros int, err error) {
	const step = 56 // the bits that a word is sure to hold, wherever in a byte they start

	for end := row + count; row < end; {
		n, err := h.advance(end - row)
		if err != nil {
			return 0, err
		}

		for done := 0; done < n && (h.packed != nil || h.value == 0); done += step {
			word := uint64(1)<<min(n-done, step) - 1
			if first := h.at + done; h.packed != nil {
				word &^= wordAt(h.packed, first>>3) >> (first & 7)
			}
			zeros += bits.OnesCount64(word)

			at := row + done
			rows[at>>6] |= word << (at & 63)
			if spill := word >> (64 - at&63); spill != 0 {
				rows[at>>6+1] |= spill
			}
		}
		h.consume(n)
		row += n
	}
	return zeros, nil
}

// wordAt reads eight bytes, with zeros for those past the end.
func wordAt(data []byte, offset int) uint64 {
	if offset+8 <= len(data) {
		return binary.LittleEndian.Uint64(data[offset:])
	}

	var word uint64
	for i := len(data) - 1; i >= offset; i-- {
		word = word<<8 | uint64(data[i])
	}
	return word
}
