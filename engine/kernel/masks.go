package kernel

// BoolsToBits sets a bit of out for each true value, and clears the rest of the last word.
func BoolsToBits(out []uint64, values []bool) {
	clear(out)
	for i, value := range values {
		if value {
			out[i>>6] |= 1 << (i & 63)
		}
	}
}

// BitsToBools is the inverse of BoolsToBits.
func BitsToBools(out []bool, set []uint64) {
	for i := range out {
		out[i] = set[i>>6]>>(i&63)&1 != 0
	}
}
