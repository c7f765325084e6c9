package arrowio

import (
	"errors"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/stretchr/testify/require"

	"fuseline/engine/errs"
	"fuseline/engine/source"
	"fuseline/engine/vector"
)

var countingSchema = arrow.NewSchema([]arrow.Field{{Name: "n", Type: numbers.Int64}}, nil)

// countingHost is a stream of the numbers from 0, which insists on being used only inside Do.
type countingHost struct {
	*testing.T
	*memory.CheckedAllocator

	sizes   []int
	failure error

	next           int64
	inside, closed bool
}

func newCountingHost(t *testing.T, sizes ...int) *countingHost {
	return &countingHost{T: t, CheckedAllocator: memory.NewCheckedAllocator(memory.DefaultAllocator), sizes: sizes}
}

func (h *countingHost) Do(call func() error) error {
	h.inside = true
	defer func() { h.inside = false }()
	return call()
}

func (h *countingHost) Free(block []byte) {
	require.True(h, h.inside)
	h.CheckedAllocator.Free(block)
}

func (h *countingHost) Next() (arrow.RecordBatch, error) {
	require.True(h, h.inside)
	if len(h.sizes) == 0 {
		return nil, h.failure
	}

	builder := array.NewRecordBuilder(h, countingSchema)
	defer builder.Release()
	for range h.sizes[0] {
		builder.Field(0).(*array.Int64Builder).Append(h.next)
		h.next++
	}
	h.sizes = h.sizes[1:]
	return builder.NewRecordBatch(), nil
}

func (h *countingHost) Close() {
	require.True(h, h.inside)
	h.closed = true
}

// count checks that a table has the numbers in order, and returns how many each morsel has.
func (h *countingHost) count(table source.Table) (morsels []int, err error) {
	scan, err := table.Scan(source.Request{Fields: []int{0}})
	if err != nil {
		return nil, err
	}
	defer h.Do(func() error { scan.Close(); return nil }) //nolint:errcheck // it cannot fail

	for next := int64(0); ; {
		morsel, err := scan.Next(h)
		if morsel == nil {
			return morsels, err
		}

		reader, _ := morsel.Open(h)
		first := next
		for n, _ := reader.Next(1000); n > 0; n, _ = reader.Next(1000) {
			v, err := reader.Column(0, nil)
			require.NoError(h, err)
			require.Equal(h, next, vector.Values[int64](v)[0])
			next += int64(n)
		}
		reader.Close()
		morsels = append(morsels, int(next-first))
	}
}

func TestAStreamIsReadOnce(t *testing.T) {
	host := newCountingHost(t, 5, 0, morselRows+7)
	table := NewStreamTable(countingSchema, host, -1)

	morsels, err := host.count(table)
	require.NoError(t, err)
	require.Equal(t, []int{5, morselRows, 7}, morsels)
	require.True(t, host.closed)
	host.AssertSize(t, 0)

	_, err = host.count(table)
	require.True(t, errs.InputConsumed.Matches(err))
}

func TestASourceIsOpenedForEachScanAndItsErrorComesBack(t *testing.T) {
	host := newCountingHost(t)
	host.failure = errors.New("the disk is gone")
	table := NewReplayTable(countingSchema, func() (Stream, error) {
		host.sizes, host.next = []int{3}, 0
		return host, nil
	}, -1)

	for range 2 {
		morsels, err := host.count(table)
		require.Equal(t, []int{3}, morsels)
		require.ErrorIs(t, err, host.failure)
		host.AssertSize(t, 0)
	}
}

func TestSmallBatchesShareAMorsel(t *testing.T) {
	host := newCountingHost(t, 5, 6, morselRows+7, 1)
	host.inside = true
	table, err := Collect(countingSchema, host)
	require.NoError(t, err)
	require.EqualValues(t, morselRows+19, table.Stats().Rows)

	morsels, err := host.count(table)
	require.NoError(t, err)
	require.Equal(t, []int{11, morselRows, 8}, morsels)

	host.inside = true
	table.Close()
	host.AssertSize(t, 0)
}

func TestBatchesThatPointAtOneDictionaryShareIt(t *testing.T) {
	dataType := coded(numbers.Int8, binaries.String)
	schema := arrow.NewSchema([]arrow.Field{{Name: "d", Type: dataType}}, nil)
	words := fromJSON(t, binaries.String, `["one", "two"]`)

	var shared sharedDictionaries
	dictionaryOf := func(from int64) arrow.ArrayData {
		column := array.NewDictionaryArray(dataType, fromJSON(t, numbers.Int8, `[0]`), array.NewSlice(words, from, 2))
		shared.share(array.NewRecordBatch(schema, []arrow.Array{column}, 1))
		return column.Data().Dictionary()
	}

	first := dictionaryOf(0)
	require.Same(t, first, dictionaryOf(0))
	require.NotSame(t, first, dictionaryOf(1))
}
