package join

import "fuseline/engine/vector"

// marking is the step of a semi, anti or existence join whose left side is the build side. It gives no rows, and only
// marks those of the table for the remainder.
type marking struct {
	probe
	cursor  cursor
	present vector.Bits
}

// Push implements operator.Step.
func (m *marking) Push(in *vector.Tile) { m.lookUp(in, true) }

// Next implements operator.Step.
func (m *marking) Next() (*vector.Tile, error) {
	if m.done {
		return nil, m.err
	}
	m.done = true

	if m.table.spec.NullAware {
		m.noteNulls()
	}
	if m.condition == nil {
		m.markGroups()
	} else {
		m.err = m.markMatches()
	}
	return nil, m.err
}

func (m *marking) noteNulls() {
	m.present = m.present.Sized(m.in.Len)
	m.in.Columns[0].Present(m.present, m.in.Live)

	m.table.right.note(m.present.Count() < m.in.Live.Count())
}

// markGroups marks all the candidates. Whoever marks the first row of a group marks the rest.
func (m *marking) markGroups() {
	groups, marks := &m.table.groups, m.table.marks

	for row := range m.found.Rows() {
		start, end := groups.positions(m.numbers[row])
		if marks.set(groups.row(start)) {
			for position := start + 1; position < end; position++ {
				marks.set(groups.row(position))
			}
		}
	}
}

func (m *marking) markMatches() error {
	marks := m.table.marks

	for m.start(&m.cursor, m.found); !m.cursor.isDone(); {
		if err := m.table.rt.Err(); err != nil {
			return err
		}
		m.advance(&m.cursor)

		// A build row that has a match needs no other.
		n := 0
		for pair, row := range m.pairs.buildRows {
			m.probeRows[n], m.buildRows[n] = m.probeRows[pair], row
			n += oneIf(!marks.has(row))
		}
		m.takePairs(n)

		if err := m.test(); err != nil {
			return err
		}
		for pair := range m.pairs.live.Rows() {
			marks.set(m.buildRows[pair])
		}
	}
	return nil
}
