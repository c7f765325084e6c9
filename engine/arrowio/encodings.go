package arrowio

import (
	"slices"
	"sort"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"fuseline/engine/kernel"
	"fuseline/engine/vector"
)

// dictionary is the layout of a dictionary array, which becomes a coded vector.
type dictionary struct {
	values    *Reader
	readCodes func(out *vector.Vector, w window, entries int) error

	source arrow.ArrayData // what dict was made from
	dict   *vector.Vector
	nulls  vector.Bits // the entries that are NULL, which dict may not admit to
}

var codeReaders = map[arrow.Type]func(*vector.Vector, window, int) error{
	arrow.INT8: readCodes[int8], arrow.INT16: readCodes[int16],
	arrow.INT32: readCodes[int32], arrow.INT64: readCodes[int64],
	arrow.UINT8: readCodes[uint8], arrow.UINT16: readCodes[uint16],
	arrow.UINT32: readCodes[uint32], arrow.UINT64: readCodes[uint64],
}

func newDictionary(t *arrow.DictionaryType) *dictionary {
	return &dictionary{values: NewReader(t.ValueType), readCodes: codeReaders[t.IndexType.ID()]}
}

func (d *dictionary) read(out *vector.Vector, w window) error {
	source, _ := w.data.Dictionary().(*array.Data)
	if source == nil {
		return w.invalid("no dictionary")
	}
	if source != d.source {
		if err := d.load(source); err != nil {
			return err
		}
	}

	out.ResetCoded(d.dict, w.n)
	if err := w.markNulls(out); err != nil {
		return err
	}
	if err := d.readCodes(out, w, source.Len()); err != nil {
		return err
	}

	if d.nulls != nil {
		for row, code := range out.Codes {
			if d.nulls.Has(int(code)) {
				out.SetNull(row)
			}
		}
	}
	return nil
}

func (d *dictionary) load(source arrow.ArrayData) error {
	d.source = nil
	values, err := d.values.readFlat(source, 0, source.Len())
	if err != nil {
		return err
	}
	if values.Len == 0 {
		// Even a NULL row needs a code that is in range.
		values = vector.Of(values.Type, nil)
	}

	d.source, d.nulls, d.dict = source, values.Nulls, vector.New(values.Type)
	d.dict.Alias(values)
	d.dict.Nulls, d.dict.Stamp = nil, vector.NewStamp()
	return nil
}

// sharedDictionaries spots a column whose batches all point at one dictionary, and makes them say so. Imported batches
// each have an object of their own for it, which would be decoded and stamped anew.
type sharedDictionaries struct {
	last map[int]arrow.ArrayData // by column; retained, so that nothing else can come to be at its addresses
}

func (s *sharedDictionaries) share(batch arrow.RecordBatch) {
	for i, column := range batch.Columns() {
		data := column.Data().(*array.Data)
		own, _ := data.Dictionary().(*array.Data)
		last := s.last[i]

		switch {
		case own == nil || own == last:
		case last != nil && sameMemory(own, last):
			data.SetDictionary(last)
		default:
			s.remember(i, own)
		}
	}
}

func (s *sharedDictionaries) remember(column int, dictionary arrow.ArrayData) {
	if last := s.last[column]; last != nil {
		last.Release()
	} else if s.last == nil {
		s.last = map[int]arrow.ArrayData{}
	}

	dictionary.Retain()
	s.last[column] = dictionary
}

func (s *sharedDictionaries) release() {
	for _, dictionary := range s.last {
		dictionary.Release()
	}
	clear(s.last)
}

// sameMemory reports whether two arrays of one type are the same rows at the same addresses.
func sameMemory(a, b arrow.ArrayData) bool {
	sameBuffer := func(x, y *memory.Buffer) bool {
		if x == nil || y == nil {
			return x == y
		}
		return unsafe.SliceData(x.Bytes()) == unsafe.SliceData(y.Bytes()) && x.Len() == y.Len()
	}

	return a.DataType().ID() != arrow.DICTIONARY && a.Offset() == b.Offset() && a.Len() == b.Len() &&
		slices.EqualFunc(a.Buffers(), b.Buffers(), sameBuffer) && slices.EqualFunc(a.Children(), b.Children(), sameMemory)
}

type integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

func readCodes[Code integer](out *vector.Vector, w window, entries int) error {
	codes, err := valuesIn[Code](w, 1, w.n)
	if err != nil {
		return err
	}

	if own, ok := any(&codes).(*[]int32); ok && kernel.Within(*own, 0, int32(entries-1)) {
		out.Codes = *own
		return nil
	}

	checked := out.Codes[:len(codes)]
	for i, code := range codes {
		if uint64(code) >= uint64(entries) {
			if !out.IsNull(i) {
				return w.invalid("a code that is not in its dictionary")
			}
			code = 0
		}
		checked[i] = int32(code)
	}
	return nil
}

// runs is the layout of a run-end encoded array, which is written out flat.
type runs struct {
	values  *Reader
	numbers []int32 // for each row, which of the window's runs it is in
	number  func(numbers []int32, w window) (first int, err error)
}

var runNumberers = map[arrow.Type]func([]int32, window) (int, error){
	arrow.INT16: numberRuns[int16], arrow.INT32: numberRuns[int32], arrow.INT64: numberRuns[int64],
}

func newRuns(t *arrow.RunEndEncodedType) *runs {
	return &runs{values: NewReader(t.Encoded()), number: runNumberers[t.RunEnds().ID()]}
}

func (r *runs) read(out *vector.Vector, w window) error {
	r.numbers = slices.Grow(r.numbers[:0], w.n)[:w.n]
	first, err := r.number(r.numbers, w)
	if err != nil {
		return err
	}

	values, err := r.values.read(w.data.Children()[1], first, int(r.numbers[w.n-1])+1)
	if err != nil {
		return err
	}
	out.Gather(values, r.numbers)
	return nil
}

func numberRuns[End int16 | int32 | int64](numbers []int32, w window) (first int, err error) {
	child := w.data.Children()[0]
	ends, err := valuesIn[End](window{child, child.Offset(), child.Len()}, 1, child.Len())
	if err != nil {
		return 0, err
	}

	first = sort.Search(len(ends), func(run int) bool { return int(ends[run]) > w.start })
	for run, row := first, 0; row < w.n; run++ {
		if run == len(ends) || int(ends[run]) <= w.start+row {
			return 0, w.invalid("run ends that do not increase or do not cover its rows")
		}
		for end := min(int(ends[run])-w.start, w.n); row < end; row++ {
			numbers[row] = int32(run - first)
		}
	}
	return first, nil
}
