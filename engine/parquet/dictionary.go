package parquet

import (
	"errors"

	"github.com/parquet-go/parquet-go/format"

	"fuseline/engine/decimal"
	"fuseline/engine/kernel"
	"fuseline/engine/vector"
)

// loadDictionary decodes the dictionary, which the pages have been walked past, unless that has been done.
func (r *chunkReader) loadDictionary() error {
	p := &r.pages.dictionary
	header := p.Dictionary.V
	switch {
	case r.dict != nil:
		return nil
	case p.offset == 0:
		return errors.New("a page has dictionary codes, but there is no dictionary")
	case header.Values < 0, header.Encoding != format.Plain && header.Encoding != plainDictionary:
		return errors.New("the header of its dictionary is damaged")
	}

	data, err := r.pages.stored(p)
	if err == nil {
		data, err = r.pages.inflate(data, int(p.Size), format.Plain)
	}
	if err != nil {
		return err
	}

	plain, _ := newDecoder(r.leaf, format.Plain, r.kept.adopt(data)) // PLAIN has no header to be wrong
	if count := int(header.Values); count <= 8*len(data) {
		if err := r.tile.meter.admit(count * vector.KindOf(r.conversion.typ).Width()); err != nil {
			return err
		}
	}
	values, err := plain.next(int(header.Values), &r.kept)
	if err != nil {
		return err
	}

	dict := vector.New(r.conversion.typ)
	if err := r.convertDictionary(dict, values, int(header.Values)); err != nil {
		return err
	}
	r.dict, r.narrowDict = dict, r.narrowDictionary(dict)
	r.narrowDict.Stamp = vector.NewStamp()
	return nil
}

// convertDictionary converts numbers a tile's worth at a time into a buffer of the pool. A dictionary can be as large
// as the rest of its chunk, and in a vector's own memory each would be garbage to collect.
func (r *chunkReader) convertDictionary(dict *vector.Vector, values batch, count int) error {
	if r.conversion.verbatim || !dict.Kind.IsFixed() {
		return r.conversion.set(dict, values)
	}

	converted := r.kept.bytes(count * dict.Kind.Width())[:0]
	for start := 0; start < count; start += vector.TileRows {
		piece := values.slice(start, min(start+vector.TileRows, count), r.leaf.width)
		if err := r.conversion.set(dict, piece); err != nil {
			return err
		}
		converted = append(converted, dict.Bytes()...)
	}
	layouts[dict.Kind].borrow(dict, batch{fixed: converted})
	return nil
}

// narrowDictionary returns wide decimals in 64 bits if they all fit, and otherwise dict.
func (r *chunkReader) narrowDictionary(dict *vector.Vector) *vector.Vector {
	if dict.Kind != vector.Int128 {
		return dict
	}

	values := leased[int64](&r.kept, dict.Len)
	if !kernel.Narrow(values, vector.Values[decimal.Int128](dict)) {
		return dict
	}
	narrowed := vector.New(dict.Type)
	vector.Borrow(narrowed, values)
	return narrowed
}
