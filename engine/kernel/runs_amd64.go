package kernel

import "unsafe"

//go:noescape
func unpackRuns(out []int32, runs []byte, groups *layout, width int) (values, bytes int)

//go:noescape
func spread32(xs unsafe.Pointer, lanes, values int, gaps unsafe.Pointer, table *[256][8]int8)
