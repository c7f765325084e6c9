package snappy

// Each tag says where the next one is, so a loop over elements waits for a load at every turn. AVX-512 breaks that
// chain. It takes each byte of a window for a tag, and finds the true ones by following 1, 2, 4, 8 and 16 links at once.
// The sources and targets of a group of elements are then worked out side by side, and a move is all that is left of each.

const (
	window     = 64 // bytes of a block
	batchBytes = 32 * window
	group      = 32 // elements, and the most that start in a window

	// mostClose is how many copies of a group may come from the 16 bytes before them. Each waits for a store to end.
	mostClose = 5 //nolint:unused // the assembly reads it

	// A batch that stops early is wasted, so the next is put off: for twice as many bytes each time, up to longestRest.
	shortestRest, longestRest = 4 * window, 64 << 10
)

// batch lists the elements that start in some windows. It is right up to the first that a group cannot have.
//
//nolint:unused // the assembly fills and reads it
type batch struct {
	tags      [batchBytes / 2]uint16 // in both bytes
	following [batchBytes / 2]uint16 // the two bytes after the tag
	places    [batchBytes / 2]uint16 // of the tag, from the start of the first window
}

// decodeBatches decodes elements from block[in] to out[at] until it meets a group that it leaves to others, or nears the
// end of either slice. at must be at least a margin.
func decodeBatches(out, block []byte, at, in int) (newAt, newIn int) {
	var list batch
	for size := shortestRest; ; size = min(2*size, batchBytes) {
		size = min(size, len(block)-in-window) &^ (window - 1)
		if size <= 0 {
			return at, in
		}

		var done int
		count := listElements(&list, block[in:in+size])
		at, done = decodeGroups(out[:len(out)-margin], at, &list, count, &block[in])
		if in += int(list.places[done]); done == 0 || done+group < count {
			return at, in
		}
	}
}
