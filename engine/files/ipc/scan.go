package ipc

import (
	"cmp"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"fuseline/engine/arrowio"
	"fuseline/engine/errs"
	"fuseline/engine/files"
	"fuseline/engine/function"
	"fuseline/engine/function/cast"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// A piece has batches of at least so many bytes, and several times those of the dictionaries, which each reads again.
const pieceSize, piecesPerDictionary = 2 << 20, 4

// pass is a files.Pass.
type pass struct {
	source.Request

	listing *files.Listing
	files   []*file
	fields  []types.Field

	next           int // of the file's messages
	dictionaries   []message
	dictionarySize int64
}

func (p *pass) Close() {}

func (p *pass) Next(_ source.Host, file int) (files.Piece, error) {
	f := p.files[file]
	r := &reader{pass: p, feed: feed{file: f, messages: slices.Clone(p.dictionaries)}}

	size, hasRows := int64(0), false
	for ; p.next < len(f.messages) && size < max(pieceSize, piecesPerDictionary*p.dictionarySize); p.next++ {
		m := f.messages[p.next]
		if r.messages = append(r.messages, m); m.isBatch {
			size, hasRows = size+m.bodySize, true
		} else {
			p.dictionaries, p.dictionarySize = append(p.dictionaries, m), p.dictionarySize+m.bodySize
		}
	}

	if !hasRows {
		p.next, p.dictionaries, p.dictionarySize = 0, nil, 0
		return nil, nil
	}
	return r, nil
}

// reader is a piece, and once it is open its own source.Reader.
type reader struct {
	feed

	pass    *pass
	batches *ipc.Reader
	columns []column

	batch      arrow.RecordBatch
	start, end int // of the tile in it
}

// column is where a column of the request is in a file.
type column struct {
	index  int // -1 if the file lacks it
	arrays *arrowio.Reader
	widen  function.Kernel // nil if the file has the table's type
	out    *vector.Vector
	live   vector.Bits
}

func (r *reader) Open(host source.Host) (_ source.Reader, err error) {
	for _, field := range r.pass.Fields {
		c, err := r.bind(r.pass.fields[field])
		if err != nil {
			return nil, err
		}
		r.columns = append(r.columns, c)
	}

	if r.handle, err = files.Open(r.pass.listing.System, host, r.file.Entry); err != nil {
		return nil, err
	}
	r.account = r.pass.Budget.Open("reader of " + r.pass.listing.Name)
	if r.batches, err = r.newReader(); err != nil {
		r.Close()
		return nil, r.file.explain(err)
	}
	return r, nil
}

func (r *reader) bind(field types.Field) (column, error) {
	c := column{index: slices.IndexFunc(r.file.fields, func(f types.Field) bool { return f.Name == field.Name })}
	if c.out = vector.New(field.Type); c.index < 0 {
		c.index = files.IndexOf(r.file.fields, field.Name)
	}
	if c.index < 0 || r.file.fields[c.index].Type.ID == types.VoidID {
		c.index = -1
		c.out.ResetNull()
		return c, nil
	}

	stored := r.file.fields[c.index].Type
	c.arrays = arrowio.NewReader(r.file.schema.Field(c.index).Type)
	switch {
	case stored.Equal(field.Type):
	case files.MergeTypes(field.Type, stored, r.file.Path).Equal(field.Type) && hasSameFields(stored, field.Type):
		c.widen = cast.NewKernel(stored, field.Type, plan.Env{Mode: plan.ANSI, Zone: r.pass.listing.Zone})
	default:
		return c, errs.UnreadableFile.New("Cannot read the column %s of %s as %s: its type there is %s.",
			types.QuoteName(field.Name), r.file.Path, field.Type.SQL(), stored.SQL())
	}
	return c, nil
}

// hasSameFields reports whether a cast, which goes by position, matches the fields of structs by name.
func hasSameFields(a, b *types.Type) bool {
	sameName := func(a, b types.Field) bool { return a.Name == b.Name }
	return a.ID == types.VoidID ||
		slices.EqualFunc(a.Fields, b.Fields, sameName) && slices.EqualFunc(a.Children(), b.Children(), hasSameFields)
}

func (r *reader) Next(limit int) (int, error) {
	for r.batch == nil || r.end == int(r.batch.NumRows()) {
		if err := r.pass.Stopped(); err != nil {
			return 0, err
		}
		if !r.batches.Next() {
			if err := cmp.Or(r.err, r.batches.Err()); err != nil {
				return 0, r.file.explain(err)
			}
			return 0, nil
		}
		r.batch, r.end = r.batches.RecordBatch(), 0
	}

	r.start, r.end = r.end, min(r.end+limit, int(r.batch.NumRows()))
	return r.end - r.start, nil
}

func (r *reader) Column(i int, live vector.Bits) (*vector.Vector, error) {
	c, n := &r.columns[i], r.end-r.start
	if c.index < 0 {
		return c.out, nil
	}

	v, err := c.arrays.Read(r.batch.Column(c.index), r.start, n)
	if err != nil {
		return nil, errs.UnreadableFile.New("Cannot read the column %s of %s. %s",
			types.QuoteName(r.file.fields[c.index].Name), r.file.Path, errs.From(err).Message)
	}
	if c.widen == nil {
		return v, nil
	}

	v, c.live = v.Flat(n), c.live.Sized(n)
	v.Present(c.live, live)
	b := &function.Batch{Args: []*vector.Vector{v}, Len: n, Live: c.live, Out: c.out, Mode: plan.ANSI}
	if c.out.Reset(n); c.live.Any() {
		c.widen(b)
	}
	if v.Nulls != nil {
		c.out.AddNulls(v.Nulls)
	}
	return c.out, b.Err
}

func (r *reader) Close() {
	r.handle.Close()
	r.account.Close()
}
