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

// haveOneProbeRow reports whether several pairs all have the same probe row.
func (p *pairs) haveOneProbeRow() bool {
	return len(p.probeRows) > 1 && p.probeRows[0] == p.probeRows[p.len-1]
}

// compact drops the pairs that are not live. They are not aligned.
func (p *pairs) compact() {
	n := 0
	for pair := range p.live.Rows() {
		p.probeRows[n], p.buildRows[n] = p.probeRows[pair], p.buildRows[pair]
		n++
	}
	*p = pairs{n, p.live.All(n), p.probeRows[:n], p.buildRows[:n]}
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

// assemble returns the tile of some pairs. It copies no column that it can share or make a constant, so that the
// inner loop of a join without keys is just that of its condition.
func (a *assembler) assemble(in *vector.Tile, p *pairs, mark *vector.Vector) *vector.Tile {
	a.tile.Len, a.tile.Live = p.len, p.live

	for i, column := range a.columns {
		switch column.Side {
		case ProbeSide:
			a.tile.Columns[i] = p.probeColumn(a.own[i], in.Columns[column.Index])
		case BuildSide:
			a.tile.Columns[i] = p.buildColumn(a.own[i], a.table, column.Index)
		default:
			a.tile.Columns[i] = mark
		}
	}
	return &a.tile
}

func (p *pairs) probeColumn(out, column *vector.Vector) *vector.Vector {
	switch {
	case p.probeRows == nil:
		return column
	case p.haveOneProbeRow():
		out.Gather(column, p.probeRows[:1])
		makeConst(out)
	default:
		out.Gather(column, p.probeRows)
	}
	return out
}

func (p *pairs) buildColumn(out *vector.Vector, t *Table, column int) *vector.Vector {
	first, last := int(p.buildRows[0]), int(p.buildRows[p.len-1])

	switch {
	case t.Rows() == 1 && !t.spec.keepsUnmatched(ProbeSide):
		t.rows.Read(out, column, 0, 1)
		makeConst(out)
	case p.haveOneProbeRow() && last-first == p.len-1: // the candidates of a row are in order
		t.rows.Read(out, column, first, p.len)
	default:
		t.rows.Gather(out, column, p.buildRows)
	}
	return out
}

// makeConst makes a vector of one row stand for every row.
func makeConst(v *vector.Vector) {
	if v.Form == vector.Coded {
		v.Alias(v.Decoded())
	}
	v.Form = vector.Const
}
