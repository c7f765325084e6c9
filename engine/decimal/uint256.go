package decimal

import "math/bits"

// uint256 is the magnitude of an intermediate result, lowest word first. It holds the product of any two decimals.
type uint256 [4]uint64

func magnitude(x Int128) uint256 {
	x = x.Abs()
	return uint256{x.Lo, uint64(x.Hi)}
}

// signed returns u as a decimal, and whether it has at most MaxDigits digits.
func (u *uint256) signed(negative bool) (Int128, bool) {
	x := Int128{u[0], int64(u[1])}
	fits := u[2]|u[3] == 0 && x.Hi >= 0 && x.Fits(MaxDigits)
	if negative {
		x = x.Neg()
	}
	return x, fits
}

func (u *uint256) isZero() bool { return u[0]|u[1]|u[2]|u[3] == 0 }

func (u *uint256) less(v *uint256) bool {
	for i := len(u) - 1; i >= 0; i-- {
		if u[i] != v[i] {
			return u[i] < v[i]
		}
	}
	return false
}

func (u *uint256) add(v *uint256) {
	var carry uint64
	for i := range u {
		u[i], carry = bits.Add64(u[i], v[i], carry)
	}
}

func (u *uint256) sub(v *uint256) {
	var borrow uint64
	for i := range u {
		u[i], borrow = bits.Sub64(u[i], v[i], borrow)
	}
}

// mulWord multiplies u by a word, and returns what did not fit.
func (u *uint256) mulWord(factor uint64) (carry uint64) {
	for i := range u {
		hi, lo := bits.Mul64(u[i], factor)
		u[i], carry = bits.Add64(lo, carry, 0)
		carry += hi
	}
	return carry
}

// product returns the magnitude of x * y.
func product(x, y Int128) uint256 {
	x, y = x.Abs(), y.Abs()
	low, high := uint256{x.Lo, uint64(x.Hi)}, uint256{0, x.Lo, uint64(x.Hi)}
	low.mulWord(y.Lo)
	if y.Hi != 0 {
		high.mulWord(uint64(y.Hi))
		low.add(&high)
	}
	return low
}

// addZeros multiplies u by ten to a power, and reports whether the result fits.
func (u *uint256) addZeros(count int) bool {
	for ; count > 0 && !u.isZero(); count -= wordDigits {
		if u.mulWord(powers[min(count, wordDigits)].Lo) != 0 {
			return false
		}
	}
	return true
}

// divWord divides u by a word, and returns the remainder.
func (u *uint256) divWord(divisor uint64) (rest uint64) {
	for i := len(u) - 1; i >= 0; i-- {
		if rest == 0 && u[i] < divisor {
			u[i], rest = 0, u[i]
		} else {
			u[i], rest = bits.Div64(rest, u[i], divisor)
		}
	}
	return rest
}

// div divides u by a divisor that is not zero, and returns the remainder.
func (u *uint256) div(divisor *uint256) (rest uint256) {
	top := len(divisor) - 1
	for divisor[top] == 0 {
		top--
	}
	if top == 0 {
		return uint256{u.divWord(divisor[0])}
	}

	// Long division, a word at a time. Guessing from the divisor's leading 64 bits is never low, and at most two high.
	shift := bits.LeadingZeros64(divisor[top])
	leading := divisor[top]<<shift | divisor[top-1]>>(64-shift)

	for i := len(u) - 1; i >= 0; i-- {
		window := [5]uint64{u[i], rest[0], rest[1], rest[2], rest[3]}
		hi := window[top+1]<<shift | window[top]>>(64-shift)
		lo := window[top]<<shift | window[top-1]>>(64-shift)

		guess := ^uint64(0)
		if hi < leading {
			guess, _ = bits.Div64(hi, lo, leading)
		}

		rest = uint256(window[:4])
		taken := *divisor
		spill := taken.mulWord(guess)
		for spill > window[4] || spill == window[4] && rest.less(&taken) {
			if guess--; taken.less(divisor) {
				spill--
			}
			taken.sub(divisor)
		}
		rest.sub(&taken)
		u[i] = guess
	}
	return rest
}
