package keys

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"

	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// CompareEncoded orders the values of one type that two encodings start with, as vector.Compare would.
func CompareEncoded(t *types.Type, a, b []byte) int {
	pair := encodedPair{a, b}
	return pair.compare(t)
}

// encodedPair is what is left of two encodings that have been equal so far.
type encodedPair struct{ a, b []byte }

func (p *encodedPair) take(aSize, bSize int) (a, b []byte) {
	a, b, p.a, p.b = p.a[:aSize], p.b[:bSize], p.a[aSize:], p.b[bSize:]
	return a, b
}

func (p *encodedPair) lengths() (a, b int) {
	x, aSize := binary.Uvarint(p.a)
	y, bSize := binary.Uvarint(p.b)
	p.take(aSize, bSize)
	return int(x), int(y)
}

func (p *encodedPair) compare(t *types.Type) int {
	if a, b := p.take(1, 1); a[0] == nullMark || b[0] == nullMark {
		return cmp.Compare(a[0], b[0])
	}

	switch kind := vector.KindOf(t); kind {
	case vector.Struct:
		return p.compareChildren(t.Children(), 1, 1)
	case vector.List:
		aLen, bLen := p.lengths()
		return p.compareChildren(t.Children(), aLen, bLen)
	case vector.String:
		return bytes.Compare(p.take(p.lengths()))
	default:
		a, b := p.take(kind.Width(), kind.Width())
		return compareFixed(kind, a, b)
	}
}

func (p *encodedPair) compareChildren(children []*types.Type, aLen, bLen int) int {
	for range min(aLen, bLen) {
		for _, child := range children {
			if order := p.compare(child); order != 0 {
				return order
			}
		}
	}
	return cmp.Compare(aLen, bLen)
}

func compareFixed(kind vector.Kind, a, b []byte) int {
	read := binary.LittleEndian
	switch kind {
	case vector.Float32:
		return vector.CompareFloats(math.Float32frombits(read.Uint32(a)), math.Float32frombits(read.Uint32(b)))
	case vector.Float64:
		return vector.CompareFloats(math.Float64frombits(read.Uint64(a)), math.Float64frombits(read.Uint64(b)))
	}

	// An integer's last byte is its highest, and the only one with a sign.
	last := len(a) - 1
	order := cmp.Compare(int8(a[last]), int8(b[last]))
	for i := last - 1; order == 0 && i >= 0; i-- {
		order = cmp.Compare(a[i], b[i])
	}
	return order
}
