package kernel

// Relation is what a comparison asks.
type Relation uint8

// The relations.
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

	n, xStride, yStride := max(len(xs), len(ys)), stride(xs), stride(ys)
	for first := 0; first < n; first += 64 {
		var word uint64
		for lane := min(first+64, n) - 1; lane >= first; lane-- {
			x, y := xs[lane&xStride], ys[lane&yStride]
			if relation <= NotEqual {
				word = word<<1 | (bit(x == y || x != x && y != y) ^ uint64(relation&1))
			} else {
				word = word<<1 | (bit(x < y || x == x && y != y) ^ uint64(relation&1))
			}
		}
		out[first>>6] = word
	}
}

// CompareTo is Compare with a constant on the right.
func CompareTo[T Number](relation Relation, out []uint64, xs []T, y T) {
	Compare(relation, out, xs, []T{y})
}

// Within reports whether every value is from least to most.
func Within[T int32 | int64](xs []T, least, most T) bool {
	for _, x := range xs {
		if x < least || x > most {
			return false
		}
	}
	return true
}
