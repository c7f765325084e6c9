package kernel

// Relation is what a comparison asks.
type Relation uint8

// The relations. Each is followed by its opposite.
const (
	Equal Relation = iota
	NotEqual
	Less
	GreaterOrEqual
	Greater
	LessOrEqual
)

// Holds reports whether the relation is true of two values, given their order as cmp.Compare returns it.
func (r Relation) Holds(order int) bool {
	switch r {
	case Equal:
		return order == 0
	case NotEqual:
		return order != 0
	case Less:
		return order < 0
	case GreaterOrEqual:
		return order >= 0
	case Greater:
		return order > 0
	default:
		return order <= 0
	}
}

// Compare sets the mask out to the lanes where the relation holds between two operands. Floats are in Spark's order:
// NaN equals itself and is greater than all else, and the two zeros are equal.
func Compare[T Number](relation Relation, out []uint64, xs, ys []T) {
	if len(xs) == 0 || len(ys) == 0 {
		return
	}
	if relation >= Greater {
		xs, ys = ys, xs
	}

	// Every relation is now equality or less-than, or the opposite of one.
	f, flip := lessRoutines, -uint64(relation&1)
	if relation <= NotEqual {
		f = equalRoutines
	}

	n := max(len(xs), len(ys))
	done := covered[T](f, n)
	runOperands(f, done, start(out[:done/block]), xs, ys, flip)

	xStride, yStride := stride(xs), stride(ys)
	for first := done; first < n; first += block {
		var word uint64
		count := min(block, n-first)
		for lane := first + count - 1; lane >= first; lane-- {
			if x, y := xs[lane&xStride], ys[lane&yStride]; f == equalRoutines {
				word = word<<1 | bit(x == y) | bit(isNaN(x) && isNaN(y))
			} else {
				word = word<<1 | bit(x < y) | bit(isNaN(y) && !isNaN(x))
			}
		}
		out[first/block] = word ^ flip>>(block-count)
	}
}

func isNaN[T Number](x T) bool { return x != x } //nolint:gocritic,staticcheck // only NaN differs from itself

// CompareTo is Compare with a constant on the right.
func CompareTo[T Number](relation Relation, out []uint64, xs []T, y T) {
	Compare(relation, out, xs, []T{y})
}

// Within reports whether every value is from least to most.
func Within[T int32 | int64](xs []T, least, most T) bool {
	done := covered[T](withinRoutines, len(xs))
	if run[T](withinRoutines, done, nil, start(xs), start([]T{least, most}), 0) != 0 {
		return false
	}

	for _, x := range xs[done:] {
		if x < least || x > most {
			return false
		}
	}
	return true
}
