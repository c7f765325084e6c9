package sorting

import (
	"iter"
	"slices"

	"fuseline/engine/vector"
)

// maxFormatBits is the size of normalised key beyond which no further key is added.
const maxFormatBits = 384

// format is how the keys of a problem become bits: a field for each of the first few.
type format struct {
	fields    []field
	bits      int
	groupBits int   // how many of them are of the keys that make groups
	rest      []Key // the keys that rows whose bits are all equal may still differ in
}

func (f *format) words() int { return max(1, (f.bits+63)/64) }

// tiles yields one task's share of the rows: the index of the first of each tile, and its length.
func (p *problem) tiles(task int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		tiles := (len(p.rows) + vector.TileRows - 1) / vector.TileRows
		for i := tiles * task / p.tasks; i < tiles*(task+1)/p.tasks && p.rt.Err() == nil; i++ {
			first := i * vector.TileRows
			if !yield(first, min(vector.TileRows, len(p.rows)-first)) {
				return
			}
		}
	}
}

func (p *problem) read(out *vector.Vector, key Key, first, n int) {
	if p.depth == 0 {
		p.table.Read(out, key.Column, first, n)
	} else {
		p.table.Gather(out, key.Column, p.rows[first:][:n])
	}
}

func (p *problem) chooseFormat() error {
	for i, key := range p.keys {
		if p.format.bits >= maxFormatBits || p.table.Type(key.Column).IsNested() {
			p.format.rest = p.keys[i:]
			return nil
		}

		f, err := p.measure(key)
		if err != nil {
			return err
		}
		p.format.fields, p.format.bits = append(p.format.fields, f), p.format.bits+f.bits()
		if i < p.groupKeys {
			p.format.groupBits = p.format.bits
		}

		if !f.isExact() {
			p.format.rest = p.keys[i:]
			return nil
		}
	}
	return nil
}

// measure returns the field that fits the values of a key.
func (p *problem) measure(key Key) (field, error) {
	sample := vector.New(p.table.Type(key.Column))
	p.read(sample, key, 0, 1)
	shares := slices.Repeat([]field{newField(key, sample, len(p.rows))}, p.tasks)

	err := p.parallel(p.tasks, func(task int) error {
		column, f := vector.New(sample.Type), shares[task]
		var s fieldScratch
		for first, n := range p.tiles(task) {
			p.read(column, key, first, n)
			f.measure(column, &s)
		}
		shares[task] = f
		return p.rt.Err()
	})

	for _, share := range shares[1:] {
		shares[0].include(share)
	}
	return shares[0], err
}

// normalise writes the normalised keys, and the entries that hold their first bits.
func (p *problem) normalise(entries []uint64) error {
	return p.parallel(p.tasks, func(task int) error {
		var s fieldScratch
		columns := make([]*vector.Vector, len(p.format.fields))
		for i, f := range p.format.fields {
			columns[i] = vector.New(p.table.Type(f.Column))
		}

		for first, n := range p.tiles(task) {
			w := bitWriter{out: entries[first:][:n], stride: 1}
			if words := p.format.words(); p.normal != nil {
				w = bitWriter{out: p.normal[first*words:][:n*words], stride: words}
			}
			for i := range p.format.fields {
				p.read(columns[i], p.format.fields[i].Key, first, n)
				p.format.fields[i].write(&w, columns[i], &s)
			}

			for i := range n {
				entries[first+i] = w.out[i*w.stride]>>p.indexBits<<p.indexBits | uint64(first+i)
			}
		}
		return p.rt.Err()
	})
}

// bitWriter adds bits to the normalised keys of a tile's rows, from the highest bit of their first word on.
type bitWriter struct {
	out    []uint64
	stride int // the words of a row
	offset int
}

// write adds the low bits of each row's value. The other bits are clear.
func (w *bitWriter) write(values []uint64, width int) {
	if width == 0 {
		return
	}

	out, stride, room := w.out[w.offset>>6:], w.stride, 64-w.offset&63
	w.offset += width

	if width <= room {
		for row, value := range values {
			out[row*stride] |= value << ((room - width) & 63)
		}
		return
	}
	for row, value := range values {
		out[row*stride] |= value >> ((width - room) & 63)
		out[row*stride+1] = value << ((64 - width + room) & 63)
	}
}
