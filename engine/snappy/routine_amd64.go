package snappy

// decodeCommon decodes elements from block[in] to out[at] until one starts past the end of either slice, or is one
// that it leaves to Go. It may read and write a margin past those ends, and at must be at least a margin.
//
//go:noescape
func decodeCommon(out, block []byte, at, in int, table *[256]element, words bool) (newAt, newIn int)
