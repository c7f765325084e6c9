package keys

import (
	"slices"

	"fuseline/engine/decimal"
	"fuseline/engine/vector"
)

// dictionaryLead is how many of a dictionary's values may be hashed for each row that has used it. A large dictionary
// that few rows use is never hashed whole.
const dictionaryLead = 8

// Hasher hashes the keys of one tile after another. A worker has its own. The zero Hasher is ready.
type Hasher struct {
	hashes, column []uint64
	dictionaries   []dictionary // by key column
	present        vector.Bits
	encoded        []byte
}

// dictionary holds the hashes of the values of the last dictionary that a column had.
type dictionary struct {
	stamp  uint64
	rows   int
	hashes []uint64
}

// Hash returns a hash for each of the n rows of a tile's key columns, good until the next call. Those of rows that are
// not live are garbage.
func (h *Hasher) Hash(columns []*vector.Vector, n int, live vector.Bits) []uint64 {
	h.hashes = slices.Grow(h.hashes[:0], n)[:n]
	if len(columns) == 0 {
		clear(h.hashes)
		return h.hashes
	}
	for len(h.dictionaries) < len(columns) {
		h.dictionaries = append(h.dictionaries, dictionary{})
	}

	h.hashColumn(h.hashes, columns[0], live, &h.dictionaries[0])
	for c := 1; c < len(columns); c++ {
		h.column = slices.Grow(h.column[:0], n)[:n]
		h.hashColumn(h.column, columns[c], live, &h.dictionaries[c])

		hashes := h.hashes[:n]
		for row, next := range h.column[:n] {
			hashes[row] = combine(hashes[row], next)
		}
	}
	return h.hashes
}

// HashValue returns what Hash would for one row of one column.
func (h *Hasher) HashValue(v *vector.Vector, row int) uint64 {
	if v.IsNull(row) {
		return nullHash
	}

	v, row = v.Locate(row)
	switch {
	case v.Kind.IsFixed():
		var hash [1]uint64
		hashFixed(hash[:], v, row)
		return hash[0]
	case v.Kind == vector.String:
		return HashString(vector.Values[string](v)[row])
	default:
		h.encoded = Encode(h.encoded[:0], v, row)
		return HashString(vector.AsString(h.encoded))
	}
}

func (h *Hasher) hashColumn(out []uint64, v *vector.Vector, live vector.Bits, cached *dictionary) {
	if v.Form == vector.Const {
		hash := h.HashValue(v, 0)
		for row := range out {
			out[row] = hash
		}
		return
	}

	if v.Form == vector.Coded && h.learn(cached, v.Dict, len(out)) {
		for row, code := range v.Codes[:len(out)] {
			out[row] = cached.hashes[code]
		}
	} else {
		h.hashValues(out, v.Decoded(), live)
	}

	for row := range v.Nulls.Rows() {
		out[row] = nullHash
	}
}

// learn brings the hashes of a dictionary up to date, unless too few rows have used it for that to pay.
func (h *Hasher) learn(cached *dictionary, dict *vector.Vector, rows int) bool {
	if dict.Stamp != cached.stamp || dict.Stamp == 0 {
		*cached = dictionary{stamp: dict.Stamp, hashes: cached.hashes[:0]}
	}
	if cached.rows += rows; dict.Len-len(cached.hashes) > dictionaryLead*cached.rows {
		return false
	}

	for code := len(cached.hashes); code < dict.Len; code++ {
		cached.hashes = append(cached.hashes, h.HashValue(dict, code))
	}
	return true
}

func (h *Hasher) hashValues(out []uint64, v *vector.Vector, live vector.Bits) {
	if v.Kind.IsFixed() {
		hashFixed(out, v, 0)
		return
	}

	h.present = h.present.Sized(len(out))
	v.Present(h.present, live)
	if v.Kind == vector.String {
		values := vector.Values[string](v)
		for row := range h.present.Rows() {
			out[row] = HashString(values[row])
		}
		return
	}
	for row := range h.present.Rows() {
		out[row] = h.HashValue(v, row)
	}
}

// hashFixed hashes as many values as out has room for, from the given row on.
func hashFixed(out []uint64, v *vector.Vector, from int) {
	switch v.Kind {
	case vector.Int16:
		hashIntegers(out, vector.Values[int16](v)[from:])
	case vector.Int32:
		hashIntegers(out, vector.Values[int32](v)[from:])
	case vector.Int64:
		hashIntegers(out, vector.Values[int64](v)[from:])
	case vector.Float32:
		hashFloats(out, vector.Values[float32](v)[from:])
	case vector.Float64:
		hashFloats(out, vector.Values[float64](v)[from:])
	case vector.Int128:
		for row, x := range vector.Values[decimal.Int128](v)[from:][:len(out)] {
			out[row] = hashDecimal(x)
		}
	default:
		hashIntegers(out, vector.Values[int8](v)[from:])
	}
}

func hashIntegers[T int8 | int16 | int32 | int64](out []uint64, values []T) {
	for row, x := range values[:len(out)] {
		out[row] = hashWord(uint64(x))
	}
}

func hashFloats[T float32 | float64](out []uint64, values []T) {
	for row, x := range values[:len(out)] {
		out[row] = hashWord(FloatBits(float64(x)))
	}
}
