package parquet

import (
	"errors"
	"fmt"
	"slices"

	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// maxTileEntries keeps the elements of a tile within what a Span can count, with room to spare.
const maxTileEntries = 1 << 28

// entryBytes is about what an element takes in a tile: its two levels and its value.
const entryBytes = 16

var errLevels = errors.New("its levels do not fit together")

// nestedColumn reads an array, a map or a struct: first each leaf by itself, and then the vectors above them from the
// leaves' levels.
type nestedColumn struct {
	binding *binding
	leaves  map[*binding]*nestedLeaf
	order   []*nestedLeaf
	out     *vector.Vector
}

// nestedLeaf holds the levels and the values of one leaf for the rows of a tile.
type nestedLeaf struct {
	*chunkReader

	tileRepetitions, tileDefinitions []int32

	// ahead is repetition levels of the page that are decoded but not taken: only the next row tells where one ends.
	ahead, aheadBuffer []int32
}

func newNestedColumn(b *binding, open func(*binding) *chunkReader) *nestedColumn {
	c := &nestedColumn{binding: b, leaves: map[*binding]*nestedLeaf{}, out: vector.New(b.typ)}
	b.eachLeaf(func(b *binding) {
		c.leaves[b] = &nestedLeaf{chunkReader: open(b)}
		c.order = append(c.order, c.leaves[b])
	})
	return c
}

func (c *nestedColumn) close() {
	for _, l := range c.order {
		l.close()
	}
}

func (c *nestedColumn) skip(rows int64) error {
	for _, l := range c.order {
		if err := l.skip(rows); err != nil {
			return err
		}
	}
	return nil
}

func (c *nestedColumn) read(rows int, _ vector.Bits) (*vector.Vector, error) {
	for _, l := range c.order {
		if err := l.readRows(rows, l.take); err != nil {
			return nil, err
		}
	}
	return c.out, c.assemble(c.out, c.binding, scope{slots: rows})
}

func (l *nestedLeaf) skip(rows int64) error {
	if l.leaf.maxRepetition == 0 {
		left, err := l.skipPages(rows)
		if err != nil {
			return err
		}
		rows = int64(left)
	}

	for ; rows > 0; rows -= vector.TileRows {
		if err := l.readRows(int(min(rows, vector.TileRows)), l.drop); err != nil {
			return err
		}
	}
	return nil
}

// readRows reads the levels of some rows, and has their values taken or dropped.
func (l *nestedLeaf) readRows(rows int, consume func(values int) error) error {
	l.startTile()
	l.tileRepetitions, l.tileDefinitions = l.tileRepetitions[:0], l.tileDefinitions[:0]

	for rows > 0 || l.leaf.maxRepetition > 0 && (l.left > 0 || l.pages.unread > 0) {
		if err := l.lookAhead(); err != nil {
			return err
		}

		n := 0
		for ; n < len(l.ahead) && (rows > 0 || l.ahead[n] != 0); n++ {
			if l.ahead[n] == 0 {
				rows--
			}
		}
		if n == 0 {
			break
		}

		values, err := l.readLevels(n)
		if err == nil {
			err = consume(values)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *nestedLeaf) lookAhead() error {
	// Skipping whole pages leaves levels behind, but only where all are 0.
	if l.ahead = l.ahead[:min(len(l.ahead), l.left)]; len(l.ahead) > 0 {
		return nil
	}

	n, err := l.available(vector.TileRows)
	if err != nil {
		return err
	}
	l.aheadBuffer = slices.Grow(l.aheadBuffer[:0], n)[:n]
	if l.ahead = l.aheadBuffer; l.leaf.maxRepetition == 0 {
		return nil
	}
	return l.repetitions.read(l.ahead)
}

// readLevels adds n entries to those of the tile, and returns how many have values.
func (l *nestedLeaf) readLevels(n int) (values int, err error) {
	start := len(l.tileDefinitions)
	if start+n > maxTileEntries {
		return 0, fmt.Errorf("a few of its rows hold more than the %d elements that are supported", maxTileEntries)
	}

	if more := start + n - max(l.mostEntries, vector.TileRows); more > 0 {
		if err := l.tile.meter.admit(more * entryBytes); err != nil {
			return 0, err
		}
		l.mostEntries = start + n
	}

	l.tileRepetitions, l.ahead, l.left = append(l.tileRepetitions, l.ahead[:n]...), l.ahead[n:], l.left-n
	l.tileDefinitions = append(l.tileDefinitions, make([]int32, n)...)
	if l.leaf.maxDefinition == 0 {
		return n, nil
	}

	err = l.definitions.read(l.tileDefinitions[start:])
	for i := start; i < start+n; i++ {
		switch definition := l.tileDefinitions[i]; {
		case definition > l.leaf.maxDefinition, l.tileRepetitions[i] > l.leaf.maxRepetition:
			return 0, errLevels
		case definition == l.leaf.maxDefinition:
			values++
		}
	}
	return values, err
}

// scope is the rows of a tile, or the elements of the lists at one depth in it. Each of those is a slot.
type scope struct {
	slots                  int
	repetition, definition int32
}

// starts reports whether an entry with the given levels is the first of a slot.
func (s scope) starts(repetition, definition int32) bool {
	return repetition <= s.repetition && definition >= s.definition
}

// assemble gives v a row for each slot.
func (c *nestedColumn) assemble(v *vector.Vector, b *binding, in scope) error {
	v.Reset(in.slots)
	if b.node == nil {
		v.OwnNulls().All(in.slots)
		return nil
	}

	l := c.leaves[b.guide]
	if err := l.markNulls(v, b.node.definition, in); err != nil {
		return err
	}

	switch v.Kind {
	case vector.Struct:
	case vector.List:
		var err error
		if in, err = l.findSpans(vector.Values[vector.Span](v), b.node.definition, in); err != nil {
			return err
		}
	default:
		return l.placeValues(v)
	}

	for i, child := range v.Children {
		if err := c.assemble(child, b.children[i], in); err != nil {
			return err
		}
	}
	if b.typ.ID == types.MapID && v.Children[0].Nulls.Any() {
		return errors.New("a map has a NULL key")
	}
	return nil
}

func (l *nestedLeaf) markNulls(v *vector.Vector, defined int32, in scope) error {
	slot := 0
	for i, definition := range l.tileDefinitions {
		if !in.starts(l.tileRepetitions[i], definition) {
			continue
		}
		if definition < defined && slot < in.slots {
			v.SetNull(slot)
		}
		slot++
	}

	if slot != in.slots {
		return errLevels
	}
	return nil
}

// findSpans gives each list of a scope its elements, and returns the scope of those.
func (l *nestedLeaf) findSpans(spans []vector.Span, defined int32, in scope) (scope, error) {
	elements := scope{repetition: in.repetition + 1, definition: defined + 1}

	slot := -1
	for i, definition := range l.tileDefinitions {
		repetition := l.tileRepetitions[i]
		if in.starts(repetition, definition) {
			slot++
			spans[slot] = vector.Span{Start: int32(elements.slots)}
		}
		if elements.starts(repetition, definition) {
			if slot < 0 {
				return scope{}, errLevels
			}
			spans[slot].Len++
			elements.slots++
		}
	}
	return elements, nil
}

// placeValues gives the values to the rows of v that are not NULL.
func (l *nestedLeaf) placeValues(v *vector.Vector) error {
	l.lookUpPending()
	nulls, values := v.Nulls, l.out.Len
	if values+nulls.Count() != v.Len {
		return errLevels
	}

	l.out.Grow(v.Len - values)
	layouts[v.Kind].spread(l.out, values, nulls)
	v.Alias(l.out)
	v.Nulls = nulls
	return nil
}
