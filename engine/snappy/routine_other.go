//go:build !amd64

package snappy

// decodeCommon is never called, since nothing is accelerated here.
func decodeCommon(_, _ []byte, at, in int, _ *[256]element, _ bool) (newAt, newIn int) { return at, in }
