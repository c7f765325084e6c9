package sparkhash

// The sizes of the Mersenne Twister MT19937.
const twisterWords, twisterReach = 624, 397

// Twister gives the numbers of the Mersenne Twister as Spark seeds it, for UUIDs and shuffles.
type Twister struct {
	state [twisterWords]uint32
	next  int
}

// NewTwister returns the generator for a seed, whose high and low halves are its key.
func NewTwister(seed int64) *Twister {
	t := &Twister{state: [twisterWords]uint32{19650218}}
	spread := func(i int) uint32 { return t.state[i-1] ^ t.state[i-1]>>30 }
	for i := 1; i < twisterWords; i++ {
		t.state[i] = 1812433253*spread(i) + uint32(i)
	}

	// Two passes around the state follow: one adds the key, and one stirs.
	key, i := [2]uint32{uint32(seed >> 32), uint32(seed) + 1}, 1
	for step := range 2*twisterWords - 1 {
		if step < twisterWords {
			t.state[i] = (t.state[i] ^ spread(i)*1664525) + key[step%2]
		} else {
			t.state[i] = (t.state[i] ^ spread(i)*1566083941) - uint32(i)
		}
		if i++; i == twisterWords {
			t.state[0], i = t.state[i-1], 1
		}
	}
	t.state[0] = 1 << 31
	return t
}

// Uint64 returns the next 64 bits.
func (t *Twister) Uint64() uint64 {
	high := t.word()
	return uint64(high)<<32 | uint64(t.word())
}

// Below returns a number from 0 up to but not including n, which is positive, as Java's generators draw one.
func (t *Twister) Below(n int32) int32 {
	if n&(n-1) == 0 {
		return int32(int64(n) * int64(t.word()>>1) >> 31)
	}
	for {
		// A draw from the last, incomplete run of n numbers would favour the low ones. The sum overflows for it.
		if draw := int32(t.word() >> 1); draw-draw%n+(n-1) >= 0 {
			return draw % n
		}
	}
}

func (t *Twister) word() uint32 {
	i := t.next
	t.next = (i + 1) % twisterWords

	joined := t.state[i]&(1<<31) | t.state[t.next]&(1<<31-1)
	x := t.state[(i+twisterReach)%twisterWords] ^ joined>>1 ^ (joined&1)*0x9908B0DF
	t.state[i] = x

	x ^= x >> 11
	x ^= x << 7 & 0x9D2C5680
	x ^= x << 15 & 0xEFC60000
	return x ^ x>>18
}
