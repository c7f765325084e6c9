package kernel

// mixer is 2^64 over the golden ratio: odd, and with no pattern in its bits.
const mixer = 0x9E3779B97F4A7C15

// Mix returns a hash of x of which any bits, high or low, may pick a slot. No two values have the same hash.
func Mix(x uint64) uint64 {
	x = (x ^ x>>32) * mixer
	x = (x ^ x>>32) * mixer
	return x ^ x>>32
}

// Hash sets hashes to the Mix of each value, widened with its sign.
func Hash[T Integer](hashes []uint64, xs []T) {
	hashes = hashes[:len(xs)]
	done := covered[T](hashRoutines, len(xs))
	run[T](hashRoutines, done, start(hashes), start(xs), nil, mixer)

	for lane := done; lane < len(xs); lane++ {
		hashes[lane] = Mix(uint64(xs[lane]))
	}
}
