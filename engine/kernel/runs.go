package kernel

import (
	"unsafe"

	"fuseline/engine/checked"
)

// UnpackRuns decodes runs of Parquet's hybrid of repeated and packed values, and returns how many values it wrote and
// how many bytes they took. It only speeds a decoder up, which is its twin: it stops before a run that is long, damaged
// or near the end of either slice, and may scribble on the rest of out.
func UnpackRuns(out []int32, runs []byte, width int) (values, bytes int) {
	if width == 0 || width > maxRoutineWidth || !Accelerated() {
		return 0, 0
	}
	if checked.On {
		checked.Rehearse(checked.Buffers{checked.Bytes(out), runs}, func(b checked.Buffers) {
			unpackRuns(checked.As[int32](b[0]), b[1], &layouts[width], width)
		})
	}
	return unpackRuns(out, runs, &layouts[width], width)
}

// spreads has, for each byte of a mask, which of eight values goes to each lane, or -1 where the mask has a bit.
var spreads = func() (table [256][8]int8) {
	for gaps := range table {
		next := int8(0)
		for lane := range table[gaps] {
			if table[gaps][lane] = -1; gaps>>lane&1 == 0 {
				table[gaps][lane] = next
				next++
			}
		}
	}
	return table
}()

// Spread moves the first values of xs, in order, to the lanes that are not in gaps, of which there are just that many.
// The lanes in gaps become zero.
func Spread[T any](xs []T, values int, gaps []uint64) {
	if values == len(xs) {
		return
	}
	_ = gaps[(len(xs)-1)>>6]

	// Going backwards, a value never lands on one that has yet to move.
	whole := 0
	if unsafe.Sizeof(xs[0]) == 4 && Accelerated() {
		whole = len(xs) &^ 7
	}
	for lane := len(xs) - 1; lane >= whole; lane-- {
		if gaps[lane>>6]>>(lane&63)&1 != 0 {
			xs[lane] = *new(T)
		} else {
			values--
			xs[lane] = xs[values]
		}
	}
	if whole == 0 {
		return
	}

	if checked.On {
		checked.Rehearse(checked.Buffers{checked.Bytes(xs), checked.Bytes(gaps)}, func(b checked.Buffers) {
			spread32(address(b[0]), whole, values, address(b[1]), &spreads)
		})
	}
	spread32(address(xs), whole, values, address(gaps), &spreads)
}
