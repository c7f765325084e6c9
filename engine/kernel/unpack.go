package kernel

import "encoding/binary"

const (
	// group is how many packed values always end on a byte.
	group = 8
	// maxRoutineWidth is the widest value that lies within four bytes, wherever it starts.
	maxRoutineWidth = 25
	// groupReach is how far past the start of a group the routine may read.
	groupReach = maxRoutineWidth/2 + 16
)

// layout tells the routine where the values of a group are. It loads the last four from half the width further on.
type layout struct {
	bytes  [group][4]uint8
	shifts [group]uint32
	mask   uint32
}

var layouts = func() (table [maxRoutineWidth + 1]layout) {
	for width := range table {
		table[width].mask = 1<<width - 1
		for lane := range group {
			first := uint8(lane*width/8 - lane/4*(width/2))
			table[width].bytes[lane] = [4]uint8{first, first + 1, first + 2, first + 3}
			table[width].shifts[lane] = uint32(lane * width % 8)
		}
	}
	return table
}()

// Unpack fills out with values of 0 to 32 bits each, packed lowest bit first as in Parquet. packed must hold them all,
// and nothing past its end is read.
func Unpack(out []int32, packed []byte, width int) {
	_ = packed[: (len(out)*width+7)/8 : len(packed)]
	if width == 0 {
		clear(out)
		return
	}

	done := 0
	if width <= maxRoutineWidth && Accelerated() {
		done = unpackGroups(out, packed, width)

		// The last groups are too near the end to read in place.
		if len(out)-done >= group {
			var padded [2 * groupReach]byte
			copy(padded[:], packed[done/group*width:])
			done += unpackGroups(out[done:], padded[:], width)
		}
	}

	mask := uint64(1)<<width - 1
	for lane := done; lane < len(out); lane++ {
		first := lane * width
		out[lane] = int32(wordAt(packed, first>>3) >> (first & 7) & mask)
	}
}

// unpackGroups runs the routine on the groups that it can read safely, and returns how many values they have.
func unpackGroups(out []int32, packed []byte, width int) (done int) {
	if len(packed) >= groupReach {
		done = group * min(len(out)/group, (len(packed)-groupReach)/width+1)
	}
	run[int32](unpackRoutines, done, start(out), start(packed), start(layouts[width:]), uint64(width))
	return done
}

// wordAt reads eight bytes, with zeros for those past the end.
func wordAt(b []byte, offset int) uint64 {
	if offset+8 <= len(b) {
		return binary.LittleEndian.Uint64(b[offset:])
	}
	var last [8]byte
	copy(last[:], b[offset:])
	return binary.LittleEndian.Uint64(last[:])
}
