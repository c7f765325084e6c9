package parquet

import (
	"encoding/binary"
	"errors"
	"math"
)

var errDelta = errors.New("a page's delta encoding is damaged")

// deltas decodes DELTA_BINARY_PACKED: a first value, and then blocks of differences. A block gives its least
// difference, and then what each is above that, in miniblocks that are packed to a width of their own.
type deltas struct {
	data []byte // after the current miniblock

	miniblocks, miniblockSize int

	left    int // values not yet read
	last    int64
	started bool

	least  int64
	widths []byte // of the block's miniblocks after the current one

	packed []byte
	width  int
	at     int // in the miniblock
}

func (d *deltas) start(data []byte) error {
	var header [3]int
	for i := range header {
		value, size := binary.Uvarint(data)
		if size <= 0 || value > math.MaxInt32 {
			return errDelta
		}
		header[i], data = int(value), data[size:]
	}

	blockSize, miniblocks, count := header[0], header[1], header[2]
	first, size := binary.Varint(data)
	if size <= 0 || blockSize == 0 || miniblocks == 0 || blockSize%(8*miniblocks) != 0 {
		return errDelta
	}

	*d = deltas{data: data[size:], miniblocks: miniblocks, left: count, last: first}
	d.miniblockSize = blockSize / miniblocks
	d.at = d.miniblockSize
	return nil
}

// nextMiniblock moves to a miniblock that holds at least one of the given number of differences.
func (d *deltas) nextMiniblock(differences int) error {
	if len(d.widths) == 0 {
		least, size := binary.Varint(d.data)
		if size <= 0 || d.miniblocks > len(d.data)-size {
			return errShortPage
		}
		d.least, d.widths, d.data = least, d.data[size:][:d.miniblocks], d.data[size+d.miniblocks:]
	}

	d.width, d.widths = int(d.widths[0]), d.widths[1:]
	if d.width > 64 {
		return errDelta
	}
	if min(differences, d.miniblockSize)*d.width > 8*len(d.data) {
		return errShortPage
	}
	d.packed, d.at, d.data = d.data, 0, d.data[min(d.miniblockSize/8*d.width, len(d.data)):]
	return nil
}

// rest returns what follows the encoded values, none of which has been read.
func (d deltas) rest() ([]byte, error) {
	for differences := d.left - 1; differences > 0; differences -= d.miniblockSize {
		if err := d.nextMiniblock(differences); err != nil {
			return nil, err
		}
	}
	return d.data, nil
}

// readDeltas fills out. Sums wrap around, as the writer's differences did.
func readDeltas[T int32 | int64](d *deltas, out []T) error {
	if len(out) > d.left {
		return errShortPage
	}
	if !d.started && len(out) > 0 {
		out[0], out, d.started = T(d.last), out[1:], true
		d.left--
	}

	for len(out) > 0 {
		if d.at == d.miniblockSize {
			if err := d.nextMiniblock(d.left); err != nil {
				return err
			}
		}

		n := min(len(out), d.miniblockSize-d.at)
		last, least, packed, width := d.last, d.least, d.packed, d.width
		bit, mask := d.at*width, uint64(1)<<width-1
		for i := range out[:n] {
			word := wordAt(packed, bit>>3) >> (bit & 7)
			if width > 56 {
				word |= wordAt(packed, bit>>3+8) << (64 - bit&7)
			}
			last += least + int64(word&mask)
			out[i], bit = T(last), bit+width
		}
		d.last, d.at, d.left, out = last, d.at+n, d.left-n, out[n:]
	}
	return nil
}

type deltaIntegers struct {
	deltas

	width int
}

func (d *deltaIntegers) next(n int, buffers *lease) (batch, error) {
	out := buffers.bytes(n * d.width)
	if d.width == 4 {
		return batch{fixed: out}, readDeltas(&d.deltas, viewAs[int32](out))
	}
	return batch{fixed: out}, readDeltas(&d.deltas, viewAs[int64](out))
}

// deltaLengths decodes DELTA_LENGTH_BYTE_ARRAY: the lengths of all the strings, and then their bytes.
type deltaLengths struct {
	lengths deltas
	text    []byte
}

func (d *deltaLengths) start(data []byte) (err error) {
	if err = d.lengths.start(data); err == nil {
		d.text, err = d.lengths.rest()
	}
	return err
}

func (d *deltaLengths) next(n int, buffers *lease) (batch, error) {
	lengths := leased[int32](buffers, n)
	if err := readDeltas(&d.lengths, lengths); err != nil {
		return batch{}, err
	}

	out, at := buffers.strings(n), 0
	for i, length := range lengths {
		if length < 0 || int(length) > len(d.text)-at {
			return batch{}, errShortPage
		}
		out[i] = viewString(d.text, at, int(length))
		at += int(length)
	}
	d.text = d.text[at:]
	return batch{strings: out}, nil
}

// deltaStrings decodes DELTA_BYTE_ARRAY: how much each string shares with the one before, and then the rest of each.
type deltaStrings struct {
	prefixes deltas
	suffixes deltaLengths
	previous []byte
	width    int // of every string, or 0
}

func (d *deltaStrings) start(data []byte) error {
	if err := d.prefixes.start(data); err != nil {
		return err
	}
	rest, err := d.prefixes.rest()
	if err != nil {
		return err
	}
	return d.suffixes.start(rest)
}

func (d *deltaStrings) next(n int, buffers *lease) (batch, error) {
	prefixes := leased[int32](buffers, n)
	if err := readDeltas(&d.prefixes, prefixes); err != nil {
		return batch{}, err
	}
	suffixes, err := d.suffixes.next(n, buffers)
	if err != nil {
		return batch{}, err
	}

	out := suffixes.strings
	total, length := 0, len(d.previous)
	for i, prefix := range prefixes {
		if prefix < 0 || int(prefix) > length {
			return batch{}, errDelta
		}
		if length = int(prefix) + len(out[i]); d.width > 0 && length != d.width {
			return batch{}, errDelta
		}
		total += length
	}

	if err := buffers.meter.admit(total); err != nil {
		return batch{}, err
	}
	text, previous := buffers.bytes(total)[:0], d.previous
	for i, prefix := range prefixes {
		start := len(text)
		text = append(append(text, previous[:prefix]...), out[i]...)
		previous, out[i] = text[start:], viewString(text, start, len(text)-start)
	}
	d.previous = append(d.previous[:0], previous...)

	if d.width > 0 {
		return batch{fixed: text}, nil
	}
	return batch{strings: out}, nil
}
