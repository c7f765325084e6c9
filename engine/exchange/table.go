package exchange

import (
	"fuseline/engine/block"
	"fuseline/engine/errs"
	"fuseline/engine/source"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Table returns the rows of the blocks that another table holds, in its one column, which is binary.
func Table(blocks source.Table, fields []types.Field) (source.Table, error) {
	if schema := blocks.Schema(); len(schema) != 1 || schema[0].Type.ID != types.BinaryID {
		return nil, errs.UnboundInRun.New("A table of blocks has one column, which is binary, not %s.", types.Struct(schema...))
	}
	return &table{blocks, fields}, nil
}

type table struct {
	source.Table
	fields []types.Field
}

func (t *table) Schema() []types.Field { return t.fields }
func (t *table) Stats() source.Stats   { return source.Stats{Rows: -1} }

func (t *table) Scan(request source.Request) (source.Scan, error) {
	blocks, err := t.Table.Scan(source.Request{Fields: []int{0}, Stopped: request.Stopped})
	if err != nil {
		return nil, err
	}

	s := &scan{Scan: blocks, fields: request.Fields}
	for _, field := range t.fields {
		s.types = append(s.types, field.Type)
	}
	return s, nil
}

type scan struct {
	source.Scan
	types  []*types.Type
	fields []int
}

func (s *scan) Next(host source.Host) (source.Morsel, error) {
	blocks, err := s.Scan.Next(host)
	if blocks == nil || err != nil {
		return nil, err
	}
	return morsel{blocks, s}, nil
}

type morsel struct {
	source.Morsel
	scan *scan
}

func (m morsel) Open(host source.Host) (source.Reader, error) {
	blocks, err := m.Morsel.Open(host)
	if err != nil {
		return nil, err
	}
	return &reader{Reader: blocks, fields: m.scan.fields, decoder: block.NewDecoder(m.scan.types)}, nil
}

type reader struct {
	source.Reader
	fields  []int
	decoder *block.Decoder

	blocks      *vector.Vector // the current tile of the table below
	next, count int
	all         vector.Bits
}

func (r *reader) Next(limit int) (int, error) {
	for {
		if n := r.decoder.Next(limit); n > 0 {
			return n, nil
		}
		if err := r.refill(); err != nil || r.count == 0 {
			return 0, err
		}

		var data []byte
		if !r.blocks.IsNull(r.next) {
			data = vector.AsBytes(vector.At[string](r.blocks, r.next))
		}
		if err := r.decoder.Open(data); err != nil {
			return 0, err
		}
		r.next++
	}
}

func (r *reader) refill() (err error) {
	if r.next < r.count {
		return nil
	}
	if r.count, err = r.Reader.Next(vector.TileRows); r.count == 0 || err != nil {
		return err
	}

	r.next, r.all = 0, r.all.All(r.count)
	r.blocks, err = r.Reader.Column(0, r.all)
	return err
}

func (r *reader) Column(i int, _ vector.Bits) (*vector.Vector, error) {
	return r.decoder.Column(r.fields[i])
}
