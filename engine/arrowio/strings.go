package arrowio

import (
	"math"
	"slices"
	"unsafe"

	"fuseline/engine/kernel"
	"fuseline/engine/vector"
)

const badOffsets = "offsets that decrease or lie outside its values"

// offsetStrings returns the layout of strings that lie end to end.
func offsetStrings[Offset int32 | int64](f *flags) layout {
	var lengths []Offset

	return func(out *vector.Vector, w window) error {
		offsets, err := valuesIn[Offset](w, 1, w.n+1)
		if err != nil {
			return err
		}

		text := vector.AsString(w.buffer(2))
		first, last := int(offsets[0]), int(offsets[w.n])
		if first < 0 || last < first || last > len(text) {
			return w.invalid(badOffsets)
		}
		if lengths = lengths[:0]; last-first == w.n && countsUp(offsets, extend(&lengths, w.n)) {
			f.encode(out, vector.AsBytes(text[first:last]))
			return w.markNulls(out)
		}

		out.Reset(w.n)
		if !cut(vector.Values[string](out), text[:last], offsets) {
			return w.invalid(badOffsets)
		}
		return w.markNulls(out)
	}
}

// cut sets out to the pieces of text between offsets, the first of which is in range. It reports whether all are.
func cut[Offset int32 | int64](out []string, text string, offsets []Offset) bool {
	start := uint(offsets[0])
	for i, offset := range offsets[1:][:len(out)] {
		end := uint(offset)
		if end > uint(len(text)) || start > end {
			return false
		}
		out[i], start = text[start:end], end
	}
	return true
}

// countsUp reports whether each offset is one more than the last. lengths has room for one fewer.
func countsUp[Offset int32 | int64](offsets, lengths []Offset) bool {
	return !kernel.Subtract(lengths, offsets[1:], offsets[:len(lengths)]) && kernel.Within(lengths, 1, 1)
}

// view is one row of a view array. A string of up to maxInline bytes takes the place of the last three fields.
type view struct {
	length         uint32
	prefix         [4]byte
	buffer, offset uint32
}

const maxInline = 12

// viewStrings returns the layout of strings that each say where they are.
func viewStrings(f *flags) layout {
	var firstBytes []byte

	return func(out *vector.Vector, w window) error {
		views, err := valuesIn[view](w, 1, w.n)
		if err != nil {
			return err
		}

		if firstBytes = firstBytes[:0]; areFlags(extend(&firstBytes, w.n), views) {
			f.encode(out, firstBytes)
			return w.markNulls(out)
		}

		values, err := reset[string](out, vector.String, w)
		if err != nil {
			return err
		}

		// Rows come in runs from one buffer, and an array may have thousands, so each is looked up when it is met.
		current, text := -1, ""
		for i := range values[:len(views)] {
			v := &views[i]
			if v.length <= maxInline {
				values[i] = unsafe.String(&v.prefix[0], v.length)
				continue
			}

			if int(v.buffer) != current {
				current, text = int(v.buffer), vector.AsString(w.buffer(2+int(v.buffer)))
			}
			switch end := int(v.offset) + int(v.length); {
			case end <= len(text):
				values[i] = text[v.offset:end]
			case out.IsNull(i):
				values[i] = ""
			default:
				return w.invalid("a view that lies outside its buffers")
			}
		}
		return nil
	}
}

// areFlags reports whether every string is one byte long, and if so leaves those bytes in out.
func areFlags(out []byte, views []view) bool {
	out = out[:len(views)]
	for i := range views {
		if views[i].length != 1 {
			return false
		}
		out[i] = views[i].prefix[0]
	}
	return true
}

// fixedStrings returns the layout of strings that all have one length.
func fixedStrings(width int) layout {
	return func(out *vector.Vector, w window) error {
		text := vector.AsString(w.buffer(1))
		if (w.start+w.n)*width > len(text) {
			return w.invalid("a buffer that is too short")
		}

		values, err := reset[string](out, vector.String, w)
		for i := range values {
			values[i] = text[(w.start+i)*width:][:width]
		}
		return err
	}
}

// flags codes strings of one byte, as status and category columns often are. A code is cheaper to make than a view is,
// and far cheaper to compare or group by.
type flags struct {
	dict  *vector.Vector
	codes []int32 // by byte; -1 if it has not been seen
	bytes []int32
}

func (f *flags) encode(out *vector.Vector, text []byte) {
	if f.dict == nil {
		f.dict, f.codes = vector.New(out.Type), slices.Repeat([]int32{-1}, 256)
		f.dict.Stamp = vector.NewStamp()
	}

	f.bytes = f.bytes[:0]
	kernel.Unpack(extend(&f.bytes, len(text)), text, 8)

	codes := out.ResetCoded(f.dict, len(text))
	if kernel.Gather(codes, f.codes, f.bytes); kernel.Within(codes, 0, math.MaxUint8) {
		return
	}

	for row, b := range text {
		if f.codes[b] < 0 {
			f.codes[b] = int32(f.dict.Len)
			f.dict.Put(f.dict.Grow(1), string([]byte{b}))
		}
		codes[row] = f.codes[b]
	}
}
