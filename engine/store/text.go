package store

import (
	"slices"

	"fuseline/engine/memory"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// maxDictionary is the most different strings that a column keeps coded. Its dictionary is on the Go heap.
const maxDictionary = 8192

// text is the layout of strings and binaries: codes for as long as that pays, and from then on views of the arena.
type text struct {
	isFlat bool
	views  fixed[string]

	codes      chunks[int32]
	dictionary *dictionary
}

func (t *text) append(a *memory.Slabs, src *vector.Vector, n int) error {
	if !t.isFlat && t.dictionary == nil && promisesFewValues(src) {
		t.dictionary = newDictionary(src.Type)
	}
	if t.dictionary != nil && t.dictionary.values.Len < maxDictionary {
		codes, err := t.dictionary.encode(a, src, n)
		if err != nil {
			return err
		}
		return t.codes.append(a, codes)
	}

	if err := t.flatten(a); err != nil {
		return err
	}
	return t.appendFlat(a, src.Flat(n), n)
}

func promisesFewValues(v *vector.Vector) bool {
	return v.Form == vector.Const || v.Form == vector.Coded && v.Dict.Len <= maxDictionary
}

func (t *text) appendFlat(a *memory.Slabs, src *vector.Vector, n int) (err error) {
	values := vector.Values[string](src)[:n]

	size := 0
	for row, value := range values {
		if !src.IsNull(row) {
			size += len(value)
		}
	}

	var bytes []byte
	if size > 0 {
		if bytes, err = memory.Carve[byte](a, size); err != nil {
			return err
		}
	}

	return t.views.values.fill(a, n, func(out []string, first int) {
		for i, value := range values[first:][:len(out)] {
			if len(value) == 0 || src.IsNull(first+i) {
				out[i] = ""
				continue
			}
			copy(bytes, value)
			out[i], bytes = vector.AsString(bytes[:len(value)]), bytes[len(value):]
		}
	})
}

// flatten gives up the dictionary. The views point at its bytes, which are in the arena already.
func (t *text) flatten(a *memory.Slabs) error {
	t.isFlat = true
	if t.dictionary == nil {
		return nil
	}

	codes, values := t.codes, vector.Values[string](t.dictionary.values)
	t.codes, t.dictionary = chunks[int32]{}, nil

	return t.views.values.fill(a, codes.len, func(out []string, first int) {
		for i := range out {
			out[i] = values[codes.at(int32(first+i))]
		}
	})
}

func (t *text) adopt(a *memory.Slabs, other layout, n int) error {
	o := other.(*text)
	if t.dictionary != nil && o.dictionary != nil {
		return t.adoptCodes(a, o, n)
	}

	for _, side := range []*text{t, o} {
		if err := side.flatten(a); err != nil {
			return err
		}
	}
	return t.views.adopt(a, &o.views, n)
}

func (t *text) adoptCodes(a *memory.Slabs, other *text, n int) error {
	translation, err := t.dictionary.encode(a, other.dictionary.values, other.dictionary.values.Len)
	if err != nil {
		return err
	}

	for _, piece := range other.codes.pieces {
		for i, code := range piece {
			piece[i] = translation[code]
		}
	}
	t.codes.take(&other.codes, n)
	return nil
}

func (t *text) read(out *vector.Vector, start, n int) {
	if t.dictionary == nil {
		t.views.read(out, start, n)
		return
	}

	codes := out.ResetCoded(t.dictionary.values, n)
	if view, ok := t.codes.view(start, n); ok {
		out.Codes = view
	} else {
		t.codes.copyTo(codes, start)
	}
}

func (t *text) gather(out *vector.Vector, rows []int32) bool {
	if t.dictionary == nil {
		return t.views.gather(out, rows)
	}
	return t.codes.gatherTo(out.ResetCoded(t.dictionary.values, len(rows)), rows)
}

// dictionary numbers the different strings of a column. Code 0 is the empty string, which NULL rows have too.
type dictionary struct {
	values *vector.Vector
	codeOf map[string]int32

	// translation holds our code for each code of the dictionary with the given stamp, or 0 if it is not yet known.
	translation []int32
	stamp       uint64

	encoded []int32
}

func newDictionary(t *types.Type) *dictionary {
	values := vector.Of(t, "")
	values.Stamp = vector.NewStamp()
	return &dictionary{values: values, codeOf: map[string]int32{}}
}

// encode returns the codes of the n rows of src, good until the next call.
func (d *dictionary) encode(a *memory.Slabs, src *vector.Vector, n int) (_ []int32, err error) {
	d.encoded = slices.Grow(d.encoded[:0], n)[:n]
	clear(d.encoded)

	if src.Form == vector.Coded && src.Dict.Len <= 8*maxDictionary {
		return d.encoded, d.translate(a, src)
	}

	var previous string
	var code int32
	for row := range n {
		if src.IsNull(row) {
			continue
		}
		if value := vector.At[string](src, row); value != previous {
			if code, err = d.intern(a, value); err != nil {
				return nil, err
			}
			previous = value
		}
		d.encoded[row] = code
	}
	return d.encoded, nil
}

func (d *dictionary) translate(a *memory.Slabs, src *vector.Vector) (err error) {
	if src.Dict.Stamp != d.stamp || d.stamp == 0 {
		d.translation, d.stamp = d.translation[:0], src.Dict.Stamp
	}
	d.translation = append(d.translation, make([]int32, max(src.Dict.Len-len(d.translation), 0))...)

	translation, values := d.translation, vector.Values[string](src.Dict)
	for row, theirs := range src.Codes[:len(d.encoded)] {
		if translation[theirs] == 0 && !src.IsNull(row) {
			if translation[theirs], err = d.intern(a, values[theirs]); err != nil {
				return err
			}
		}
		d.encoded[row] = translation[theirs]
	}
	return nil
}

func (d *dictionary) intern(a *memory.Slabs, value string) (int32, error) {
	if code, ok := d.codeOf[value]; ok || value == "" {
		return code, nil
	}

	bytes, err := memory.Carve[byte](a, len(value))
	if err != nil {
		return 0, err
	}
	copy(bytes, value)

	code := d.values.Grow(1)
	vector.Values[string](d.values)[code] = vector.AsString(bytes)
	d.codeOf[vector.AsString(bytes)] = int32(code)
	return int32(code), nil
}
