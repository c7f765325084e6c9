package join

import "fuseline/engine/vector"

// noRow is the build row beside a probe row that has no match.
const noRow = -1

// pairs is a tile's worth of probe rows, each beside a build row.
type pairs struct {
	len       int
	live      vector.Bits
	probeRows []int32 // nil if the pairs are aligned: pair i has row i of the probe tile
	buildRows []int32
}

// assembler makes tiles of some columns of pairs.
type assembler struct {
	table   *Table
	columns []Column
	own     []*vector.Vector
	tile    vector.Tile
}

func (t *Table) newAssembler(columns []Column) assembler {
	a := assembler{table: t, columns: columns, own: make([]*vector.Vector, len(columns))}
	for i, column := range columns {
		a.own[i] = vector.New(t.spec.typeOf(column))
	}
	a.tile.Columns = make([]*vector.Vector, len(columns))
	return a
}

// assemble returns the tile of some pairs. Aligned ones share their probe columns with in.
func (a *assembler) assemble(in *vector.Tile, p *pairs, mark *vector.Vector) *vector.Tile {
	payload := len(a.table.spec.Keys)
	a.tile.Len, a.tile.Live = p.len, p.live

	for i, column := range a.columns {
		out := a.own[i]
		switch {
		case column.Side == MarkSide:
			out = mark
		case column.Side == BuildSide:
			a.table.rows.Gather(out, payload+column.Index, p.buildRows)
		case p.probeRows == nil:
			out = in.Columns[payload+column.Index]
		default:
			out.Gather(in.Columns[payload+column.Index], p.probeRows)
		}
		a.tile.Columns[i] = out
	}
	return &a.tile
}
