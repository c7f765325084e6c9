package group

import (
	"math"
	"math/bits"

	"fuseline/engine/kernel"
	"fuseline/engine/memory"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

const (
	maxDirectEntries = 1 << 21

	// Integers from a dictionary larger than this are counted off by value. Their codes would be forgotten with the
	// dictionary, which in a file lasts only for a row group, before many had come twice.
	largeDictionary = 4 << 10

	// Laying a map out anew costs a store for each entry. It may have freeEntries, and each row pays for some more.
	freeEntries   = 64
	entriesPerRow = 16
)

// The entries of a direct map that are not groups.
const (
	unknown = -1
	asked   = -2
)

// directMap remembers the groups of keys that can be counted off, so that they are neither packed nor hashed. Each
// column gives a digit, and the digits make an index. The map is only a cache: the table has the last word.
type directMap struct {
	account *memory.Account
	axes    []axis
	entries []int32
	credit  int
	sparsity

	wanted        []axis
	columns       []*vector.Vector // what gives each axis its digits in this tile
	widened       []*vector.Vector // by column: its narrow integers, or its one-byte strings, in 32 bits
	index, digits []int32
	mask          vector.Bits
}

// axis is the digits of one column: the codes of a dictionary, or how far an integer is from the least, or just zero
// for a constant. NULL comes after the others.
type axis struct {
	stamp       uint64 // of the dictionary or the constant, or zero for integers
	least, most int64  // an axis that has seen only NULLs has them the wrong way round
	nullable    bool
}

// values returns how many digits there are besides NULL's, or some number above maxDirectEntries.
func (a axis) values() int {
	if a.least > a.most {
		return 1
	}
	return int(min(uint64(a.most-a.least), maxDirectEntries)) + 1
}

func (a axis) size() int {
	if a.nullable {
		return a.values() + 1
	}
	return a.values()
}

// including returns an axis that has the digits that are needed, and those of a if it is of the same dictionary.
func (a axis) including(needed axis) axis {
	if a.stamp != needed.stamp {
		return needed
	}

	wider := axis{a.stamp, min(a.least, needed.least), max(a.most, needed.most), a.nullable || needed.nullable}
	if a.least > a.most {
		return wider
	}

	// What has grown once will again, so leave room on that side.
	room := int64(wider.values() / 2)
	if wider.least < a.least {
		wider.least = max(wider.least, math.MinInt64+room) - room
	}
	if wider.most > a.most {
		wider.most = min(wider.most, math.MaxInt64-room) + room
	}
	return wider
}

// fit makes the map cover the live rows of a tile, and reports whether it could.
func (m *directMap) fit(columns []*vector.Vector, n int, live vector.Bits) (bool, error) {
	m.credit += entriesPerRow * n
	m.wanted, m.columns = m.wanted[:0], m.columns[:0]

	size, changed := 1.0, len(m.axes) == 0
	for c, column := range columns {
		needed, ok := m.measure(c, column, n, live)
		if !ok {
			return false, nil
		}
		if len(m.axes) > 0 {
			needed = m.axes[c].including(needed)
			changed = changed || needed != m.axes[c]
		}
		if size *= float64(needed.size()); needed.values() > maxDirectEntries || size > mostNumbers {
			return false, nil
		}
		m.wanted = append(m.wanted, needed)
	}

	switch {
	case !changed && m.keys == nil:
		return true, nil
	case !changed:
		return m.spread(n, false)
	case size <= float64(min(m.credit+freeEntries, maxDirectEntries)) && (size <= freeEntries || m.account.Fits(4*int64(size))):
		m.dropKeys()
		return true, m.layOut(int(size))
	case m.maySpread():
		return m.spread(n, true)
	default:
		return false, nil
	}
}

func (m *directMap) layOut(size int) (err error) {
	if m.entries, err = memory.Grow(m.account, m.entries[:0], size); err != nil {
		return err
	}
	for i := range m.entries {
		m.entries[i] = unknown
	}

	m.credit = max(m.credit-size, 0)
	m.axes = append(m.axes[:0], m.wanted...)
	return nil
}

// measure returns the axis that a column needs, if any will do, and adds the source of its digits to m.columns.
func (m *directMap) measure(c int, v *vector.Vector, n int, live vector.Bits) (needed axis, ok bool) {
	if v.Form == vector.Coded && v.Dict.Len > largeDictionary && (v.Kind == vector.Int32 || v.Kind == vector.Int64) {
		v = v.Decoded()
	}

	m.columns = append(m.columns, v)
	switch v.Form {
	case vector.Const:
		return axis{stamp: v.Stamp}, v.Stamp != 0
	case vector.Coded:
		return axis{stamp: v.Dict.Stamp, most: int64(v.Dict.Len - 1), nullable: v.Nulls != nil}, v.Dict.Stamp != 0
	}

	if v.Nulls != nil {
		m.mask = m.mask.Sized(n)
		m.mask.AndNot(live, v.Nulls)
		live = m.mask
	}
	if v = m.asIntegers(c, v, n, live); v == nil {
		return needed, false
	}

	if m.columns[c] = v; v.Kind == vector.Int64 {
		needed = measureIntegers(vector.Values[int64](v)[:n], live)
	} else {
		needed = measureIntegers(vector.Values[int32](v)[:n], live)
	}
	needed.nullable = v.Nulls != nil
	return needed, true
}

func measureIntegers[T kernel.Integer](values []T, present vector.Bits) axis {
	least, most, found := kernel.MinMax(values, present)
	if !found {
		return axis{least: math.MaxInt64, most: math.MinInt64}
	}
	return axis{least: int64(least), most: int64(most)}
}

// asIntegers returns a flat column as integers of 32 or 64 bits, or nil if it cannot be counted off.
func (m *directMap) asIntegers(c int, v *vector.Vector, n int, present vector.Bits) *vector.Vector {
	switch v.Kind {
	case vector.Int32, vector.Int64:
		return v
	case vector.Bool, vector.Int8:
		kernel.Convert(m.resetWidened(c, v, n), vector.Values[int8](v)[:n])
	case vector.Int16:
		kernel.Convert(m.resetWidened(c, v, n), vector.Values[int16](v)[:n])
	case vector.String:
		if !firstBytes(m.resetWidened(c, v, n), vector.Values[string](v), present) {
			return nil
		}
	default:
		return nil
	}
	return m.widened[c]
}

func (m *directMap) resetWidened(c int, v *vector.Vector, n int) []int32 {
	for len(m.widened) <= c {
		m.widened = append(m.widened, vector.New(types.Int))
	}

	out := m.widened[c]
	out.Reset(n)
	out.Nulls = v.Nulls
	return vector.Values[int32](out)
}

// firstBytes sets out to the one byte of each of the given rows, and reports whether they all have just that.
func firstBytes(out []int32, strings []string, rows vector.Bits) bool {
	for w, word := range rows {
		out, strings := out[w<<6:], strings[w<<6:]
		if word == math.MaxUint64 {
			out := out[:64]
			for row, s := range strings[:64] {
				if len(s) != 1 {
					return false
				}
				out[row] = int32(s[0])
			}
			continue
		}

		for ; word != 0; word &= word - 1 {
			row := bits.TrailingZeros64(word)
			if len(strings[row]) != 1 {
				return false
			}
			out[row] = int32(strings[row][0])
		}
	}
	return true
}

// lookUp sets groups to what the map knows of the tile that it last fitted. It returns one live row for each key that
// it does not know, in the memory of rows; the caller then finds their groups, and calls learn.
func (m *directMap) lookUp(groups []int32, live vector.Bits, rows []int32) []int32 {
	index := m.makeIndex(len(groups), live)
	kernel.Gather(groups, m.entries, index)

	m.mask, rows = m.mask.Sized(len(groups)), rows[:0]
	if kernel.Match(m.mask, groups, unknown, live) == 0 {
		return rows
	}
	for row := range m.mask.Rows() {
		if entry := &m.entries[index[row]]; *entry == unknown {
			*entry = asked
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// learn takes the groups of the rows that lookUp returned, and completes its answer.
func (m *directMap) learn(groups, rows, found []int32) {
	for i, row := range rows {
		m.entries[m.index[row]] = found[i]
	}
	kernel.Gather(groups, m.entries, m.index)
}

// makeIndex computes the entry of every row. That of a row that is not live is the first.
func (m *directMap) makeIndex(n int, live vector.Bits) []int32 {
	m.index, m.digits = sized(m.index, n), sized(m.digits, n)
	if m.keys != nil {
		return m.makeSparseIndex(n, live)
	}

	var index []int32
	for c, v := range m.columns {
		switch {
		case v.Form == vector.Const:
		case index == nil:
			index = digitsOf(m.index, v, m.axes[c])
		default:
			size := [1]int32{int32(m.axes[c].size())}
			kernel.Multiply(m.index, index, size[:])
			kernel.Add(m.index, m.index, digitsOf(m.digits, v, m.axes[c]))
			index = m.index
		}
	}
	if &index[0] != &m.index[0] {
		copy(m.index, index)
	}

	m.mask = m.mask.All(n)
	m.mask.AndNot(m.mask, live)
	kernel.Blend(m.index, firstRow, m.mask)
	return m.index
}

// digitsOf returns the digits of a column that is not constant, in out unless it has them already.
func digitsOf(out []int32, v *vector.Vector, a axis) []int32 {
	switch least := [1]int32{int32(a.least)}; {
	case v.Form == vector.Coded && v.Nulls == nil:
		return v.Codes[:len(out)]
	case v.Form == vector.Coded:
		copy(out, v.Codes)
	case v.Kind == vector.Int64:
		// The difference of the low halves is right, since the whole difference is small.
		kernel.Convert(out, vector.Values[int64](v)[:len(out)])
		kernel.Subtract(out, out, least[:])
	default:
		kernel.Subtract(out, vector.Values[int32](v)[:len(out)], least[:])
	}

	if v.Nulls != nil {
		nullDigit := [1]int32{int32(a.values())}
		kernel.Blend(out, nullDigit[:], v.Nulls)
	}
	return out
}

func (m *directMap) free() {
	memory.Free(m.account, m.entries)
	m.dropKeys()
	m.entries, m.axes = nil, nil
}
