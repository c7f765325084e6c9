package snappy

import "github.com/klauspost/cpuid/v2"

// decodeCommon decodes elements from block[in] to out[at] until one starts past the end of either slice, or is one
// that it leaves to Go. It may read and write a margin past those ends, and at must be at least a margin.
//
//go:noescape
func decodeCommon(out, block []byte, at, in int, table *[256]element, words bool) (newAt, newIn int)

var hasAVX512 = cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512BW, cpuid.AVX512VBMI)

//nolint:unused // listElements reads it
var laneNumbers = func() (lanes [window]byte) {
	for i := range lanes {
		lanes[i] = byte(i)
	}
	return lanes
}()

// listElements lists the elements that start in some whole windows, and reads one window past them.
//
//go:noescape
func listElements(list *batch, block []byte) (count int)

// decodeGroups decodes whole groups from the list of a block to out[at], but never its last element, and may write a
// margin past the end of out. It stops at a group that does not fit, or that has a rare, overlapping or wrong element.
//
//go:noescape
func decodeGroups(out []byte, at int, list *batch, count int, block *byte) (newAt, done int)
