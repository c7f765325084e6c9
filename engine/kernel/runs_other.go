//go:build !amd64

package kernel

import "unsafe"

// These are never called, since nothing is accelerated here.

func unpackRuns([]int32, []byte, *layout, int) (values, bytes int) { return 0, 0 }

func spread32(unsafe.Pointer, int, int, unsafe.Pointer, *[256][8]int8) {}
