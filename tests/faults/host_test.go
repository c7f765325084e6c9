package faults

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"fuseline/detour"
	"fuseline/engine/arrowio"
	"fuseline/engine/errs"
	"fuseline/engine/files"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/types"
	"fuseline/fusion"
)

// serve gives a connection all that a host can: the table `source`, the stream `stream`, the functions f and
// f_in_order, and the scheme mock://. It returns what closes the stream if no run has.
func (in *injector) serve(c *fusion.Connection) (closeStream func()) {
	c.RegisterTable("source", in.newSource(5, 300))
	c.ServeFiles(hostFiles{in})

	for name, isDeterministic := range map[string]bool{"f": true, "f_in_order": false} {
		c.RegisterFunction(&plan.HostFunction{
			Name: name, Params: []*types.Type{types.BigInt}, Returns: types.BigInt, Deterministic: isDeterministic,
		}, doubling{in})
	}

	stream := arrowio.NewStreamTable(numbersSchema, in.openNumbers(5, 300), -1)
	c.RegisterTable("stream", stream)
	return stream.Close
}

func (in *injector) bigints(n int, value func(i int) int64) arrow.Array {
	builder := array.NewInt64Builder(countedHeap{in})
	defer builder.Release()

	for i := range n {
		builder.Append(value(i))
	}
	return builder.NewArray()
}

var numbersSchema = arrow.NewSchema([]arrow.Field{{Name: "x", Type: arrow.PrimitiveTypes.Int64}}, nil)

// numbers is a stream of 0, 1, 2 and so on.
type numbers struct {
	in                    *injector
	batches, rows, served int
}

func (in *injector) openNumbers(batches, rows int) *numbers {
	in.opened(nil)
	return &numbers{in: in, batches: batches, rows: rows}
}

func (in *injector) newSource(batches, rows int) source.Table {
	return arrowio.NewReplayTable(numbersSchema, func() (arrowio.Stream, error) {
		if in.fails(inputBatch) {
			return nil, errs.InputFailed.New("%w", errInjected)
		}
		return in.openNumbers(batches, rows), nil
	}, -1)
}

func (s *numbers) Next() (arrow.RecordBatch, error) {
	if s.in.fails(inputBatch) {
		return nil, errs.InputFailed.New("%w", errInjected)
	}
	if s.served == s.batches {
		return nil, nil
	}

	column := s.in.bigints(s.rows, func(i int) int64 { return int64(s.served*s.rows + i) })
	defer column.Release()
	s.served++
	return array.NewRecordBatch(numbersSchema, []arrow.Array{column}, int64(s.rows)), nil
}

func (s *numbers) Close() { s.in.handles.Add(-1) }

// doubling is a host function. When it fails, it does so at its middle row.
type doubling struct{ in *injector }

func (f doubling) Call(_ detour.Site, args arrow.RecordBatch) (_ arrow.Array, err error) {
	values := args.Column(0).(*array.Int64).Int64Values()
	if f.in.fails(detourCall) {
		values, err = values[:len(values)/2], errs.HostFunctionFailed.New("%w", errInjected)
	}
	return f.in.bigints(len(values), func(i int) int64 { return 2 * values[i] }), err
}

// hostFiles serves each local file under its path with a scheme in front.
type hostFiles struct{ in *injector }

const scheme = "mock://host"

func local(path string) string { return strings.TrimPrefix(path, scheme) }

// List counts as a write in the folder that is written to.
func (h hostFiles) List(path string) (entries []files.Entry, _ error) {
	at := hostRead
	if strings.Contains(path, "/"+outputName) {
		at = hostWrite
	}
	if h.in.fails(at) {
		return nil, errInjected
	}

	err := filepath.Walk(local(path), func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			entries = append(entries, files.Entry{Path: scheme + path, Size: info.Size()})
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entries, err
}

func (h hostFiles) ReadAt(path string, buffer []byte, offset int64) error {
	if h.in.fails(hostRead) {
		return errInjected
	}

	data, err := os.ReadFile(local(path))
	if err == nil {
		copy(buffer, data[offset:])
	}
	return err
}

func (h hostFiles) Write(path string, offset int64, data []byte, _ bool) error {
	return h.change(path, func() error {
		file, err := os.OpenFile(local(path), os.O_WRONLY|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		_, err = file.WriteAt(data, offset)
		return errors.Join(err, file.Close())
	})
}

func (h hostFiles) Move(from, to string) error {
	return h.change(to, func() error { return os.Rename(local(from), local(to)) })
}

// Remove never fails, so that whatever a write leaves behind is its own doing.
func (hostFiles) Remove(path string) error { return os.RemoveAll(local(path)) }

func (h hostFiles) change(path string, change func() error) error {
	if h.in.fails(hostWrite) {
		return errInjected
	}
	if err := os.MkdirAll(filepath.Dir(local(path)), 0o700); err != nil {
		return err
	}
	return change()
}
