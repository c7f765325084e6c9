package parquet

import (
	"cmp"
	"errors"
	"slices"

	"fuseline/engine/files"
	"fuseline/engine/memory"
)

const (
	// Reading a gap costs a remote file system less than another request does.
	maxGap = 1 << 20

	// maxPrefetch bounds the memory of one reader. A larger row group is read a window at a time.
	maxPrefetch = 128 << 20

	localWindow, remoteWindow = 64 << 10, 8 << 20

	// Under a low memory limit, the prefetch and each column's remote window are at most one part in so many of it.
	prefetchParts, windowParts = 8, 256
)

var errOutsideFile = errors.New("it points outside the file")

// input is the data of a file that one reader has open.
type input struct {
	handle *files.Handle
	end    int64
	budget *memory.Budget
	meter  *meter
	thrift thriftReader

	prefetched []window
	failure    error // of the file system; it is never asked again after one
}

// window is a run of a file's bytes, in a buffer of the pool.
type window struct {
	start int64
	data  []byte
}

// from returns the bytes from an offset on, if there are at least n of them.
func (w window) from(offset int64, n int) []byte {
	if skip := offset - w.start; skip >= 0 && skip+int64(n) <= int64(len(w.data)) {
		return w.data[skip:]
	}
	return nil
}

type extent struct {
	start, end int64
}

// read returns n bytes in a buffer of the pool.
func (in *input) read(offset int64, n int) ([]byte, error) {
	if offset < 0 || n < 0 || int64(n) > in.end-offset {
		return nil, errOutsideFile
	}

	if err := in.meter.admit(n); err != nil {
		return nil, err
	}

	buffer := bytePool.get(n)
	if in.failure == nil {
		in.failure = in.handle.ReadAt(buffer, offset)
	}
	return buffer, in.failure
}

// prefetch reads parts of a remote file in as few requests as it can.
func (in *input) prefetch(extents []extent) error {
	slices.SortFunc(extents, func(a, b extent) int { return cmp.Compare(a.start, b.start) })

	var merged []extent
	for _, e := range extents {
		if last := len(merged) - 1; last >= 0 && e.start-merged[last].end <= maxGap {
			merged[last].end = max(merged[last].end, e.end)
		} else {
			merged = append(merged, e)
		}
	}

	left := in.budget.Portion(prefetchParts, maxGap, maxPrefetch)
	for _, e := range merged {
		if left -= e.end - e.start; left < 0 || in.budget.IsTight() {
			break
		}
		data, err := in.read(e.start, int(e.end-e.start))
		if err != nil {
			return err
		}
		in.prefetched = append(in.prefetched, window{e.start, data})
	}
	return nil
}

// windowSize returns the least that is worth a read, when what follows is likely to be wanted too.
func (in *input) windowSize() int {
	if in.handle.IsRemote() {
		return int(in.budget.Portion(windowParts, maxGap, remoteWindow))
	}
	return localWindow
}

func (in *input) close() {
	for _, w := range in.prefetched {
		bytePool.put(w.data)
	}
	in.prefetched = nil
	in.handle.Close()
}
