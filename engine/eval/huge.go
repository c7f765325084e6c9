package eval

import (
	"fuseline/engine/function"
	"fuseline/engine/limit"
	"fuseline/engine/vector"
)

// hugeBytes is more than a call makes at a time, unless one row is larger than the room.
const hugeBytes = 2 * vector.TileBytes

// checkHuge follows a kernel that has made far more than its room. Without it, calls that each double a string would go
// on until the host had no memory.
func (c *call) checkHuge() {
	b := &c.batch
	if b.Out.Kind == vector.String {
		checkStrings(b)
	}

	if c.room.Huge != nil && (b.Err == nil || function.IsFull(b.Err)) {
		if err := c.room.Huge(); err != nil {
			b.Row, b.Err = b.Live.First(), err
		}
	}
}

// checkStrings fails the first of the rows that were computed whose result is too long.
func checkStrings(b *function.Batch) {
	for row := range b.Live.Rows() {
		if b.Err != nil && row >= b.Row {
			return
		}
		if b.Out.IsNull(row) {
			continue
		}
		if err := limit.StringBytes.Check(len(vector.At[string](b.Out, row))); err != nil {
			b.Row, b.Err = row, err
		}
	}
}

// soleResult boxes the result of a call on one row. A huge string that the call has made is not copied: it is good until
// the next call.
func (c *call) soleResult() any {
	out := c.batch.Out
	if out.Kind == vector.String && !out.IsNull(0) {
		if s := vector.At[string](out, 0); hugeBytes < len(s) && len(s) <= c.batch.Made() {
			return s
		}
	}
	return out.Get(0)
}
