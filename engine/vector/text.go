package vector

import "unsafe"

const minTextChunk = 4 << 10

// Scratch returns an empty buffer in v's own memory to build one string in by appending, with room for at least size
// bytes. It may outgrow that room. Hand the result to Keep before asking again.
func (v *Vector) Scratch(size int) []byte {
	if free := v.own.text[len(v.own.text):]; cap(free) >= size {
		return free
	}
	return v.addChunk(size)
}

// addChunk leaves the old chunk to the strings in it, which keep it alive. Doubling ends in one that holds a whole tile.
func (v *Vector) addChunk(size int) []byte {
	used, had := len(v.own.text), cap(v.own.text)
	v.own.text = nil
	v.own.text = newBuffer[byte](max(min(2*had, used+size+hugeBuffer), size, minTextChunk))
	return v.own.text
}

// Keep returns what was built in Scratch as a string that lasts until v is reset.
func (v *Vector) Keep(built []byte) string {
	if len(built) == 0 {
		return ""
	}

	free := v.Scratch(len(built))[:len(built)]
	if &free[0] != &built[0] {
		copy(free, built)
	}
	v.own.text = v.own.text[:len(v.own.text)+len(built)]
	*v.own.made += len(built)
	return AsString(free)
}

// Clone returns a copy of s that lasts until v is reset.
func (v *Vector) Clone(s string) string { return v.Keep(AsBytes(s)) }

// AsString views bytes as a string, without copying.
func AsString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// AsBytes views a string as read-only bytes, without copying.
func AsBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }
