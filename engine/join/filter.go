package join

import (
	"math/bits"
	"sync"

	"fuseline/engine/decimal"
	"fuseline/engine/kernel"
	"fuseline/engine/keys"
	"fuseline/engine/memory"
	"fuseline/engine/source"
	"fuseline/engine/store"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

const (
	// maxFilterRows is the most build rows for which a set of their own is made. A larger one takes longer to make,
	// on one thread, than it is likely to save.
	maxFilterRows = 1 << 22

	// maxComparedRows is the most build rows that are searched for the bounds of a key that is no integer.
	maxComparedRows = 1 << 12

	// longestRest is the most tiles that a filter lets by after one from which it took little.
	longestRest = 63
)

// KeyFilter knows the values that the build side has in one key, so that the probe side can drop rows long before they
// reach the join. It is safe for concurrent use.
type KeyFilter struct {
	table *Table
	key   int

	once   sync.Once
	bitmap *bitmap // exact
	bloom  bloom   // used if there is no bitmap
}

// FilterScratch is one worker's state for one filter. The zero FilterScratch is ready.
type FilterScratch struct {
	values integers
	hasher keys.Hasher

	rest, resting int // how many tiles the last rest was for, and how many of them are left
}

func (t *Table) newKeyFilters() []*KeyFilter {
	filters := make([]*KeyFilter, len(t.spec.Keys))
	if t.spec.keepsUnmatched(ProbeSide) || t.spec.NullAware {
		return filters
	}

	for key := range filters {
		if !t.matchesNull(key) {
			filters[key] = &KeyFilter{table: t, key: key}
		}
	}
	return filters
}

// KeyFilter returns the filter for a key, after Finish. It returns nil if the join needs probe rows that have no match,
// or if NULL has one.
func (t *Table) KeyFilter(key int) *KeyFilter { return t.filters[key] }

// Bounds returns bounds of the values that can match. If none can, it has both NoNulls and OnlyNulls.
func (f *KeyFilter) Bounds() source.Bounds {
	t, keyType := f.table, f.table.spec.Keys[f.key]
	if t.IsSpilled() {
		return source.Bounds{NoNulls: true}
	}

	values := t.ranges[f.key]
	switch {
	case t.Rows() == 0 || values.isInteger && values.isEmpty():
		return source.Bounds{NoNulls: true, OnlyNulls: true}
	case values.isInteger:
		return source.Bounds{Min: box(keyType, values.least), Max: box(keyType, values.most), NoNulls: true}
	case keyType.IsNested() || t.Rows() > maxComparedRows:
		return source.Bounds{NoNulls: true}
	}

	column := vector.New(keyType)
	t.rows.Read(column, f.key, 0, t.Rows())

	least, most := 0, 0
	for row := range column.Len {
		if column.IsNull(least) || !column.IsNull(row) && vector.Compare(column, row, column, least) < 0 {
			least = row
		}
		if vector.Compare(column, row, column, most) > 0 {
			most = row
		}
	}
	return source.Bounds{Min: column.Get(least), Max: column.Get(most), NoNulls: true, OnlyNulls: column.IsNull(most)}
}

func box(t *types.Type, value int64) any {
	switch kind := vector.KindOf(t); {
	case t.ID == types.DecimalID:
		return decimal.From64(value)
	case kind == vector.Bool:
		return value != 0
	case kind == vector.Int8:
		return int8(value)
	case kind == vector.Int16:
		return int16(value)
	case kind == vector.Int32:
		return int32(value)
	default:
		return value
	}
}

// Narrow clears rows of live whose key can have no match, though maybe not all of them. After a tile from which it
// took little it lets the next few by, so a filter that turns out useless costs next to nothing.
func (f *KeyFilter) Narrow(live vector.Bits, key *vector.Vector, scratch *FilterScratch) {
	if scratch.resting > 0 {
		scratch.resting--
		return
	}

	before := live.Count()
	if key.Form == vector.Const {
		verdict := vector.Bits{1}
		if f.narrow(verdict, key, scratch); !verdict.Any() {
			clear(live)
		}
	} else {
		f.narrow(live, key, scratch)
	}

	if dropped := before - live.Count(); dropped*8 < before {
		scratch.rest = min(2*scratch.rest+1, longestRest)
		scratch.resting = scratch.rest
	} else {
		scratch.rest = 0
	}
}

func (f *KeyFilter) narrow(live vector.Bits, key *vector.Vector, scratch *FilterScratch) {
	f.once.Do(f.build)
	key.Present(live, live)

	switch {
	case f.bitmap != nil && key.Kind == vector.Int32:
		kernel.KeepMembers(live, vector.Values[int32](key.Decoded()), &f.bitmap.Set)
	case f.bitmap != nil:
		kernel.KeepMembers(live, scratch.values.of(key, key.Len, live), &f.bitmap.Set)
	case f.bloom != nil:
		f.bloom.narrow(scratch.hasher.Hash([]*vector.Vector{key}, key.Len, live), live)
	}
}

// build makes the set. Without the memory for one, or if the run is canceled, the filter drops only NULLs.
func (f *KeyFilter) build() {
	t := f.table
	if t.IsSpilled() {
		f.bloom = f.readBloom()
		return
	}

	if index, ok := t.index.(*rankIndex); ok && t.packing.isIdentity() {
		f.bitmap = &index.bitmap
		return
	}

	var scratch FilterScratch
	switch values := t.ranges[f.key]; {
	case t.Rows() > maxFilterRows:
	case values.isInteger && suitsBitmap(values.interval, t.Rows()):
		if set, err := newBitmap(t.account, values.interval); err == nil {
			for _, tile := range t.keyTiles(0, 1) {
				set.add(scratch.values.of(tile.Columns[f.key], tile.Len, tile.Live), tile.Live)
			}
			f.bitmap = &set
		}
	default:
		if set, err := memory.Make[uint64](t.account, bloomWords(t.Rows())); err == nil {
			for _, tile := range t.keyTiles(0, 1) {
				bloom(set).add(scratch.hasher.Hash(tile.Columns[f.key:][:1], tile.Len, tile.Live), tile.Live)
			}
			f.bloom = set
		}
	}

	if t.rt.Err() != nil {
		f.bitmap, f.bloom = nil, nil
	}
}

// readBloom returns the set of a table that is on disk, or nil. However many rows that has, it is worth making: each row
// that it drops would be written and read back. An error is left for the join itself to meet.
func (f *KeyFilter) readBloom() bloom {
	t, build := f.table, f.table.spilled.Load().build
	words := bloomWords(t.Rows())
	if !t.account.Fits(8 * int64(words)) {
		return nil
	}
	set, err := memory.Make[uint64](t.account, words)
	if err != nil {
		return nil
	}

	var hasher keys.Hasher
	var live vector.Bits
	fetcher := store.NewFetcher(t.shares.Types)
	for p := range build.shelves {
		for block, shelf := 0, &build.shelves[p]; block < shelf.Blocks(); block++ {
			if t.rt.Err() != nil || fetcher.Open(shelf, block) != nil {
				return nil
			}
			key, err := fetcher.Column(f.key)
			if err != nil {
				return nil
			}
			live = live.All(key.Len)
			bloom(set).add(hasher.Hash([]*vector.Vector{key}, key.Len, live), live)
		}
	}
	return set
}

// bloom is a Bloom filter that keeps the four bits of a hash in one word. Its length is a power of two.
type bloom []uint64

// bloomWords gives each row at least 16 bits, at which about one stranger in 200 gets through.
func bloomWords(rows int) int { return 1 << bits.Len(uint(max(rows/4, min(2*rows, 255)))) }

func (b bloom) word(hash uint64) *uint64 { return &b[hash>>32&uint64(len(b)-1)] }

func pattern(hash uint64) uint64 {
	return 1<<(hash>>8&63) | 1<<(hash>>14&63) | 1<<(hash>>20&63) | 1<<(hash>>26&63)
}

func (b bloom) add(hashes []uint64, live vector.Bits) {
	for row := range live.Rows() {
		*b.word(hashes[row]) |= pattern(hashes[row])
	}
}

func (b bloom) narrow(hashes []uint64, live vector.Bits) {
	for w, word := range live {
		var kept uint64
		for ; word != 0; word &= word - 1 {
			lane := bits.TrailingZeros64(word)
			hash := hashes[w<<6+lane]
			kept |= uint64(oneIf(pattern(hash)&^*b.word(hash) == 0)) << (lane & 63)
		}
		live[w] = kept
	}
}
