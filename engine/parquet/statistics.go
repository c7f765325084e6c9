package parquet

import (
	"math"
	"strings"

	"github.com/parquet-go/parquet-go/format"

	"fuseline/engine/source"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// gauge reads a flat column's statistics as bounds on the values that it is converted to.
type gauge struct {
	*binding

	ordered bool // whether the file's minimum and maximum go by the order of the converted values
	scratch *vector.Vector
}

// newGauge returns nil for a nested column.
func newGauge(f *footer, b *binding) *gauge {
	switch {
	case b.node == nil:
		return &gauge{binding: b}
	case b.leaf == nil:
		return nil
	}

	g := &gauge{binding: b, ordered: !b.conversion.shuffles, scratch: vector.New(b.typ)}
	if i := b.leaf.index; i < len(f.ColumnOrders) {
		g.ordered = g.ordered && (f.ColumnOrders[i].TypeDefined.Valid || f.ColumnOrders[i].TotalFloats.Valid)
	}
	if b.leaf.typ.ID == types.DecimalID && !b.leaf.isNumber() && strings.HasPrefix(f.CreatedBy, "parquet-cpp version") {
		g.ordered = false // it compared the bytes after the first as signed
	}
	return g
}

// isNumber reports whether the leaf is stored as a number, and not as bytes.
func (l *leaf) isNumber() bool { return l.physical < format.ByteArray }

// ofChunk returns the column's bounds in a row group. A nil gauge knows nothing.
func (g *gauge) ofChunk(group *rowGroup) source.Bounds {
	switch {
	case g == nil:
		return source.Bounds{}
	case g.node == nil:
		return source.Exactly(nil)
	}

	stats := group.Chunks[g.leaf.index].Meta.Statistics
	if stats.Min == nil && stats.Max == nil && g.leaf.isNumber() && !g.leaf.unsigned {
		stats.Min, stats.Max = stats.SignedMin, stats.SignedMax
	}
	return g.of(&stats, group.Rows)
}

func (g *gauge) of(stats *statistics, rows int64) source.Bounds {
	bounds := source.Bounds{
		NoNulls:   g.leaf.maxDefinition == 0 || stats.Nulls.Valid && stats.Nulls.V == 0,
		OnlyNulls: g.leaf.maxDefinition > 0 && stats.Nulls.Valid && stats.Nulls.V == rows,
	}
	if !g.ordered || bounds.OnlyNulls {
		return bounds
	}

	least, most := g.box(stats.Min), g.box(stats.Max)
	if least == nil || most == nil || isNaN(least) || isNaN(most) || vector.CompareBoxed(least, most) > 0 {
		return bounds
	}

	// Writers leave NaN out of the maximum, but Spark puts it above every number.
	if g.leaf.typ.IsFloating() && (!stats.NaNs.Valid || stats.NaNs.V != 0) {
		most = nil
	}
	bounds.Min, bounds.Max = least, most
	return bounds
}

// box returns a minimum or a maximum as a boxed value, or nil if it is of no use.
func (g *gauge) box(stored []byte) any {
	values := batch{fixed: stored}
	switch {
	case stored == nil, g.leaf.width > 0 && len(stored) != g.leaf.width:
		return nil
	case g.leaf.physical == format.Boolean:
		return stored[0] != 0
	case g.leaf.width == 0:
		values = batch{strings: []string{vector.AsString(stored)}}
	}

	if g.conversion.set(g.scratch, values) != nil {
		return nil
	}
	return g.scratch.Get(0)
}

func isNaN(boxed any) bool {
	switch x := boxed.(type) {
	case float32:
		return math.IsNaN(float64(x))
	case float64:
		return math.IsNaN(x)
	default:
		return false
	}
}
