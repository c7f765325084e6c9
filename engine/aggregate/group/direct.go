package group

import (
	"math"

	"fuseline/engine/kernel"
	"fuseline/engine/memory"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

const (
	maxDirectEntries = 1 << 21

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

	wanted        []axis
	columns       []*vector.Vector // what gives each axis its digits in this tile
	bytes         []*vector.Vector // by column: its one-byte strings as integers
	index, digits []int32
	mask          vector.Bits
}

// axis is the digits of one column: the codes of a dictionary, or how far an integer is from the least, or just zero for
// a constant. NULL comes after the others.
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

	size, changed := 1, len(m.axes) == 0
	for c, column := range columns {
		needed, ok := m.measure(c, column, n, live)
		if !ok {
			return false, nil
		}
		if len(m.axes) > 0 {
			needed = m.axes[c].including(needed)
			changed = changed || needed != m.axes[c]
		}
		if size *= needed.size(); size > maxDirectEntries {
			return false, nil
		}
		m.wanted = append(m.wanted, needed)
	}

	switch {
	case !changed:
		return true, nil
	case size > m.credit+freeEntries:
		return false, nil
	default:
		return true, m.layOut(size)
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
	if v.Kind == vector.String {
		if v = m.singleBytes(c, v, n, live); v == nil {
			return needed, false
		}
		m.columns[c] = v
	}

	switch v.Kind {
	case vector.Bool, vector.Int8:
		needed = measureIntegers(vector.Values[int8](v)[:n], live)
	case vector.Int16:
		needed = measureIntegers(vector.Values[int16](v)[:n], live)
	case vector.Int32:
		needed = measureIntegers(vector.Values[int32](v)[:n], live)
	case vector.Int64:
		needed = measureIntegers(vector.Values[int64](v)[:n], live)
	default:
		return needed, false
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

// singleBytes returns a column of flags as integers, or nil if one of its strings is not one byte long.
func (m *directMap) singleBytes(c int, v *vector.Vector, n int, present vector.Bits) *vector.Vector {
	strings := vector.Values[string](v)[:n]
	if first := present.First(); first >= 0 && len(strings[first]) != 1 {
		return nil
	}

	for len(m.bytes) <= c {
		m.bytes = append(m.bytes, vector.New(types.TinyInt))
	}
	out := m.bytes[c]
	out.Reset(n)
	out.Nulls = v.Nulls

	bytes := vector.Values[int8](out)[:n]
	for row := range present.Rows() {
		s := strings[row]
		if len(s) != 1 {
			return nil
		}
		bytes[row] = int8(s[0])
	}
	return out
}

// lookUp sets groups to what the map knows of the tile that it last fitted. It returns one live row for each key that
// it does not know, in the memory of rows; the caller then finds their groups, and calls learn.
func (m *directMap) lookUp(groups []int32, live vector.Bits, rows []int32) []int32 {
	index := m.makeIndex(len(groups))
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

// makeIndex computes the entry of every row. That of a row that is not live is some entry, no matter which.
func (m *directMap) makeIndex(n int) []int32 {
	m.index, m.digits = sized(m.index, n), sized(m.digits, n)

	index, started := m.index, false
	for c, v := range m.columns {
		switch size := int32(m.axes[c].size()); {
		case v.Form == vector.Const:
		case !started:
			started = true
			if digits := digitsOf(index, v, m.axes[c]); &digits[0] != &index[0] {
				copy(index, digits)
			}
		default:
			for row, digit := range digitsOf(m.digits, v, m.axes[c])[:len(index)] {
				index[row] = index[row]*size + digit
			}
		}
	}
	return index
}

// digitsOf returns the digits of a column that is not constant, in out unless it has them already.
func digitsOf(out []int32, v *vector.Vector, a axis) []int32 {
	switch {
	case v.Form == vector.Coded && v.Nulls == nil:
		return v.Codes[:len(out)]
	case v.Form == vector.Coded:
		copy(out, v.Codes)
	case v.Kind == vector.Int64:
		integerDigits(out, vector.Values[int64](v), a)
	case v.Kind == vector.Int32:
		integerDigits(out, vector.Values[int32](v), a)
	case v.Kind == vector.Int16:
		integerDigits(out, vector.Values[int16](v), a)
	default:
		integerDigits(out, vector.Values[int8](v), a)
	}

	nullDigit := int32(a.values())
	for row := range v.Nulls.Rows() {
		out[row] = nullDigit
	}
	return out
}

func integerDigits[T kernel.Integer](out []int32, values []T, a axis) {
	least, last := a.least, uint32(a.values()-1)
	for row, x := range values[:len(out)] {
		out[row] = int32(min(uint32(int64(x)-least), last))
	}
}

func (m *directMap) free() {
	memory.Free(m.account, m.entries)
	m.entries, m.axes = nil, nil
}
