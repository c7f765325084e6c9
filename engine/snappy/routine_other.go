//go:build !amd64

package snappy

var hasAVX512 = false

// These are never called, since nothing is accelerated here.

func decodeCommon(_, _ []byte, at, in int, _ *[256]element, _ bool) (newAt, newIn int) { return at, in }

func listElements(*batch, []byte) (count int) { return 0 }

func decodeGroups(_ []byte, at int, _ *batch, _ int, _ *byte) (newAt, done int) { return at, 0 }
