package parquet

import "fuseline/engine/memory"

// meterStep is how much a reader may allocate between two counts of all that it holds.
const meterStep = 4 << 20

// meter keeps a reader within its budget in the middle of a tile, where a few bytes of a file can stand for gigabytes.
// A nil one admits anything.
type meter struct {
	charge memory.Charge
	held   func() int64

	uncounted int
}

// admit is asked before an allocation whose size the file decides.
func (m *meter) admit(bytes int) error {
	if m == nil {
		return nil
	}
	if m.uncounted += bytes; m.uncounted < meterStep {
		return nil
	}
	return m.count(bytes)
}

// count charges what the reader holds, and some bytes more.
func (m *meter) count(more int) error {
	m.uncounted = 0
	return m.charge.Set(m.held() + int64(more))
}
