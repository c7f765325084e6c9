package parquet

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"fuseline/engine/errs"
	"fuseline/engine/vector"
)

// A section starts with its numbers of entries, of values, and of the bytes of those.
const sectionHeader = 12

// maxSection leaves a page, whose size is 31 bits, room for the sections before its last and for compression's overhead.
const maxSection = math.MaxInt32 / 4 * 3

// section is one leaf in one piece.
type section struct {
	entries, count int
	repetitions    []byte // empty outside lists
	definitions    []byte // empty if every entry has a value
	values         []byte // plain, except that a boolean is a byte
}

// nextSection takes a leaf's section off the front of a piece.
func nextSection(piece *[]byte, l *leaf) section {
	take := func(n int) []byte {
		taken := (*piece)[:n]
		*piece = (*piece)[n:]
		return taken
	}
	number := func() int { return int(binary.LittleEndian.Uint32(take(4))) }

	s := section{entries: number(), count: number()}
	size := number()
	if l.maxRepetition > 0 {
		s.repetitions = take(s.entries)
	}
	if s.count < s.entries {
		s.definitions = take(s.entries)
	}
	s.values = take(size)
	return s
}

// shredder finds the entries of one leaf.
type shredder struct {
	definitions, repetitions []byte
	present                  []int32 // the rows of the leaf's vector that hold its values
}

// Pack appends a piece of the given rows of a tile.
func (e *Encoder) Pack(out []byte, tile *vector.Tile, rows []int32) ([]byte, error) {
	s := &e.shredder
	for _, l := range e.leaves {
		v, present := tile.Columns[l.route[0]].Flat(tile.Len), rows
		s.definitions, s.repetitions, s.present = s.definitions[:0], s.repetitions[:0], s.present[:0]

		entries := len(rows)
		if v.Nulls != nil || len(l.route) > 1 {
			for _, row := range rows {
				s.shred(v, row, l.route[1:], levels{}, true)
			}
			entries, present = len(s.definitions), s.present
		}
		for _, child := range l.route[1:] {
			v = v.Children[child]
		}

		start := len(out)
		out = append(out, make([]byte, sectionHeader)...)
		if l.maxRepetition > 0 {
			out = append(out, s.repetitions...)
		}
		if len(present) < entries {
			out = append(out, s.definitions...)
		}

		first := len(out)
		if out = appendValues(out, l, v, present); len(out)-start > maxSection {
			return nil, errs.LimitExceeded.New("The values of %s are too large for a page of Parquet.", l.names[0])
		}
		for i, n := range [...]int{entries, len(present), len(out) - first} {
			binary.LittleEndian.PutUint32(out[start+4*i:], uint32(n))
		}
	}
	return out, nil
}

// levels are those of the next entry, as far down as shred has come.
type levels struct {
	definition, repetition byte
	lists                  byte // how many lie above
}

// shred adds the entries that one value has for the leaf at the end of a route.
func (s *shredder) shred(v *vector.Vector, row int32, route []int, at levels, isOptional bool) {
	if v.IsNull(int(row)) {
		s.add(at)
		return
	}
	if isOptional {
		at.definition++
	}

	switch {
	case len(route) == 0:
		s.add(at)
		s.present = append(s.present, row)
	case v.Kind == vector.Struct:
		s.shred(v.Children[route[0]], row, route[1:], at, true)
	default:
		span := vector.Values[vector.Span](v)[row]
		if span.Len == 0 {
			s.add(at)
		}

		at.definition++
		at.lists++
		for member := span.Start; member < span.End(); member++ {
			s.shred(v.Children[route[0]], member, route[1:], at, !isKey(v.Type, route[0]))
			at.repetition = at.lists
		}
	}
}

func (s *shredder) add(at levels) {
	s.definitions, s.repetitions = append(s.definitions, at.definition), append(s.repetitions, at.repetition)
}

// appendValues appends some rows of a flat vector, none of them NULL.
func appendValues(out []byte, l *leaf, v *vector.Vector, rows []int32) []byte {
	switch {
	case len(rows) == 0:
	case l.physical == format.Boolean:
		for _, row := range rows {
			out = append(out, v.Bytes()[row])
		}
	case l.physical == format.ByteArray:
		values := vector.Values[string](v)
		for _, row := range rows {
			out = append(binary.LittleEndian.AppendUint32(out, uint32(len(values[row]))), values[row]...)
		}
	case l.physical == format.FixedLenByteArray:
		for _, row := range rows {
			x := v.Decimal(int(row))
			out = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(out, uint64(x.Hi)), x.Lo)
		}
	case v.Kind.Width() == 1:
		return appendNumbers(out, vector.Values[int8](v), rows, l.width)
	case v.Kind.Width() == 2:
		return appendNumbers(out, vector.Values[int16](v), rows, l.width)
	case v.Kind.Width() == 4:
		return appendNumbers(out, vector.Values[int32](v), rows, l.width)
	default:
		return appendNumbers(out, vector.Values[int64](v), rows, l.width)
	}
	return out
}

func appendNumbers[T int8 | int16 | int32 | int64](out []byte, values []T, rows []int32, width int) []byte {
	start := len(out)
	out = slices.Grow(out, width*len(rows))[:start+width*len(rows)]

	if width == 4 {
		for i, row := range rows {
			binary.LittleEndian.PutUint32(out[start+4*i:], uint32(values[row]))
		}
		return out
	}
	for i, row := range rows {
		binary.LittleEndian.PutUint64(out[start+8*i:], uint64(values[row]))
	}
	return out
}

// nextValue returns the first of some plain values, without its length, and those after it.
func nextValue(values []byte, width int) (value string, rest []byte) {
	if width == 0 {
		width, values = int(binary.LittleEndian.Uint32(values)), values[4:]
	}
	return vector.AsString(values[:width]), values[width:]
}
