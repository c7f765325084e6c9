package parquet

import (
	"encoding/binary"

	"github.com/parquet-go/parquet-go/bloom"
	"github.com/parquet-go/parquet-go/bloom/xxhash"
	"github.com/parquet-go/parquet-go/format"

	"fuseline/engine/vector"
)

const maxBloomSize = 16 << 20

// bloomFilter is a chunk's Bloom filter as a source.ValueSet. It is read when it is first asked, which only a test for
// equality does. One that cannot be read holds everything.
type bloomFilter struct {
	in      *input
	offset  int64
	width   int
	buffers *lease

	tried  bool
	blocks bloom.SplitBlockFilter
}

// hasBloomFilter reports whether a chunk has a filter in which the column's values can be looked up. That takes values
// that are stored as they are read, and no two that are equal, as 0.0 and -0.0 are.
func hasBloomFilter(chunk *chunkMetadata, b *binding) bool {
	return chunk.BloomOffset > 0 && b.conversion.verbatim && !b.typ.IsFloating() && b.leaf.physical != format.Boolean
}

func (f *bloomFilter) MayHold(boxed any) bool {
	if !f.tried {
		f.tried, f.blocks = true, f.read()
	}
	if len(f.blocks) == 0 {
		return true
	}

	if text, ok := boxed.(string); ok {
		return f.blocks.Check(xxhash.Sum64(vector.AsBytes(text)))
	}
	value, ok := asInteger(boxed)
	return !ok || f.blocks.Check(xxhash.Sum64(binary.LittleEndian.AppendUint64(nil, uint64(value))[:f.width]))
}

func (f *bloomFilter) read() bloom.SplitBlockFilter {
	const headerRoom = 64

	start, err := f.in.read(f.offset, int(min(headerRoom, f.in.end-f.offset)))
	if f.buffers.adopt(start); err != nil {
		return nil
	}
	var header format.BloomFilterHeader
	headerSize, err := f.in.thrift.decode(start, &header)

	_, isPlain := header.Compression.Value.(*format.BloomFilterUncompressed)
	isKnown := isPlain && header.Algorithm.Value != nil && header.Hash.Value != nil
	if size := header.NumBytes; err != nil || !isKnown || size > maxBloomSize || size%bloom.BlockSize != 0 {
		return nil
	}

	data, err := f.in.read(f.offset+int64(headerSize), int(header.NumBytes))
	if f.buffers.adopt(data); err != nil {
		return nil
	}
	return bloom.MakeSplitBlockFilter(data)
}
