package decimal

// Rounding says what becomes of the digits that a result has no room for.
type Rounding uint8

// The roundings, which are Java's of the same names, but for Truncate, which Java calls DOWN.
const (
	HalfUp Rounding = iota
	HalfEven
	Floor
	Ceiling
	Truncate
)

// Rescale returns x, which has the scale from, at the scale to. Either may be negative.
func Rescale(x Int128, from, to int, rounding Rounding) (Int128, bool) {
	if from == to {
		return x, x.Fits(MaxDigits)
	}
	if small, ok := x.Int64(); ok {
		switch shift := to - from; {
		case 0 <= shift && shift <= MaxDigits64:
			return Mul64(small, Pow10Int64(shift)), true
		case -MaxDigits64 <= shift && shift < 0:
			return From64(DropDigits64(small, -shift, rounding)), true
		}
	}

	size := magnitude(x)
	return size.rescaled(x.Hi < 0, to-from, rounding)
}

// DropDigits64 returns x without its last digits, of which there are 0 to MaxDigits64.
func DropDigits64(x int64, count int, rounding Rounding) int64 {
	unit := Pow10Int64(count)
	kept, rest := x/unit, x%unit
	if rest != 0 && rounding.goesOutward(x < 0, kept&1 != 0, 2*max(rest, -rest)-unit) {
		return kept + (x>>63 | 1)
	}
	return kept
}

// goesOutward reports whether an inexact result moves away from zero. pastHalf is negative, zero or positive as what
// was dropped is less than, just or more than half of the last place.
func (r Rounding) goesOutward(negative, odd bool, pastHalf int64) bool {
	switch r {
	case HalfUp:
		return pastHalf >= 0
	case HalfEven:
		return pastHalf > 0 || pastHalf == 0 && odd
	case Floor:
		return negative
	case Ceiling:
		return !negative
	default:
		return false
	}
}

// rescaled returns the decimal that has u's magnitude times ten to the power shift. It uses u up.
func (u *uint256) rescaled(negative bool, shift int, rounding Rounding) (Int128, bool) {
	if shift >= 0 {
		if !u.addZeros(shift) {
			return Int128{}, false
		}
		return u.signed(negative)
	}

	// The digits that are dropped last decide. Those below them can only break a tie.
	count, below := -shift, uint64(0)
	for ; count > MaxDigits64 && !u.isZero(); count -= MaxDigits64 {
		below |= u.divWord(powers[MaxDigits64].Lo)
	}
	unit := powers[min(count, MaxDigits64)].Lo
	rest := u.divWord(unit)

	if rest|below != 0 && rounding.goesOutward(negative, u[0]&1 != 0, int64(2*rest+min(below, 1)-unit)) {
		u.add(&uint256{1})
	}
	return u.signed(negative)
}
