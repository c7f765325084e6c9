//go:build checked

package kernel

import "fuseline/engine/checked"

type area = []byte

func start[T any](xs []T) area { return checked.Bytes(xs) }

func invoke(routine int, out, xs, ys area, xStride, yStride, lanes int, further uint64) uint64 {
	checked.Rehearse(checked.Buffers{out, xs, ys}, func(b checked.Buffers) {
		call(routine, address(b[0]), address(b[1]), address(b[2]), xStride, yStride, lanes, further)
	})
	return call(routine, address(out), address(xs), address(ys), xStride, yStride, lanes, further)
}
