package snappy

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/klauspost/compress/s2"
	reference "github.com/klauspost/compress/snappy"
	"github.com/stretchr/testify/require"

	"fuseline/engine/kernel"
)

// randomBlock returns a block with elements of every kind and size, which no one encoder writes, and its contents. One
// block in four is longer, and has few of the elements that end a batch.
func randomBlock(r *rand.Rand) (block, contents []byte) {
	longest, count, rarity := []int{3, 8, 16, 32, 64}[r.IntN(5)], r.IntN(400), 1
	if r.IntN(4) == 0 {
		count, rarity = r.IntN(3000), 100
	}

	for range count {
		length, mayBeOdd := 1+r.IntN(longest), r.IntN(rarity) == 0
		if len(contents) == 0 || len(contents) < length && !mayBeOdd || r.IntN(2) == 0 {
			if extra := r.IntN(80); extra < 4 && mayBeOdd {
				length += r.IntN(190)
				block = append(block, byte(maxShort+extra)<<2)
				block = append(block, binary.LittleEndian.AppendUint32(nil, uint32(length-1))[:extra+1]...)
			} else {
				length = min(length, maxShort)
				block = append(block, byte(length-1)<<2)
			}
			for range length {
				b := byte(r.Uint32())
				block, contents = append(block, b), append(contents, b)
			}
			continue
		}

		offset := 1 + r.IntN(min(len(contents), 1<<r.IntN(13)))
		if !mayBeOdd {
			offset = length + r.IntN(min(len(contents), math.MaxUint16)-length+1)
		}
		switch {
		case r.IntN(30) == 0 && mayBeOdd:
			block = binary.LittleEndian.AppendUint32(append(block, byte(length-1)<<2|3), uint32(offset))
		case 4 <= length && length < 12 && offset < 2048:
			block = append(block, byte(offset>>8<<5|(length-4)<<2|nearCopy), byte(offset))
		default:
			block = binary.LittleEndian.AppendUint16(append(block, byte(length-1)<<2|farCopy), uint16(offset))
		}
		for range length {
			contents = append(contents, contents[len(contents)-offset])
		}
	}
	return append(binary.AppendUvarint(nil, uint64(len(contents))), block...), contents
}

// eachWay runs a test with all that the processor has, then without batches, and then with the library.
func eachWay(t *testing.T, check func(t *testing.T)) {
	t.Run("batches", check)

	defer func(had bool) { hasAVX512 = had }(hasAVX512)
	hasAVX512 = false
	t.Run("routine", check)

	defer kernel.Disable()()
	t.Run("library", check)
}

// decodeFenced fails the test if Decode writes outside its buffer.
func decodeFenced(t *testing.T, block []byte, size int, words bool) ([]byte, error) {
	fence := bytes.Repeat([]byte{0xa5}, 256)
	memory := bytes.Join([][]byte{fence, make([]byte, size), fence}, nil)
	out := memory[len(fence):][:size:size]

	err := Decode(out, block, words)
	require.True(t, bytes.HasPrefix(memory, fence) && bytes.HasSuffix(memory, fence))
	return out, err
}

func TestEveryElement(t *testing.T) {
	eachWay(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(1, 2))
		for i := range 2500 {
			block, contents := randomBlock(r)
			out, err := decodeFenced(t, block, len(contents), i%2 == 0)
			require.NoError(t, err)
			require.True(t, bytes.Equal(contents, out), "block %d", i)
		}
	})
}

func TestBatchesTakeOrdinaryText(t *testing.T) {
	if !hasAVX512 {
		t.Skip("the processor lacks AVX-512")
	}

	var text []byte
	for r := rand.New(rand.NewPCG(7, 8)); len(text) < 60_000; {
		text = fmt.Appendf(text, "order %d of customer %d, ", r.IntN(1e6), r.IntN(1e4))
	}

	// One allocation, since batches want their buffers close together.
	encoded := s2.EncodeSnappy(nil, text)
	both := append(make([]byte, len(text)), encoded...)
	out, block := both[:len(text)], both[len(text):]

	_, in := binary.Uvarint(block)
	at := 0
	for at < 1000 {
		at, in, _ = decodeOne(out, block, at, in)
	}
	at, _ = decodeBatches(out, block, at, in)
	require.Greater(t, at, len(text)/2)
	require.Equal(t, text[:at], out[:at])
}

func TestDamagedBlocksAgreeWithTheLibrary(t *testing.T) { eachWay(t, checkDamagedBlocks) }

func checkDamagedBlocks(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for i := range 6500 {
		block, contents := randomBlock(r)
		block[r.IntN(len(block))] = byte(r.Uint32())
		if i%10 == 0 {
			block = block[:r.IntN(len(block))]
		}

		out, err := decodeFenced(t, block, len(contents), i%2 == 0)
		if size, _ := s2.DecodedLen(block); size != len(contents) {
			require.ErrorIs(t, err, ErrCorrupt)
			continue
		}
		if want, refusal := reference.DecodeStrict(nil, block); refusal != nil {
			require.ErrorIs(t, err, ErrCorrupt, "block %d", i)
		} else {
			require.NoError(t, err, "block %d", i)
			require.True(t, bytes.Equal(want, out), "block %d", i)
		}
	}
}

func TestLiteral(t *testing.T) {
	noise := make([]byte, 1000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	block := reference.Encode(nil, noise)

	require.Equal(t, noise, Literal(block))
	require.Nil(t, Literal(block[:len(block)-1]))
	require.Nil(t, Literal(reference.Encode(nil, make([]byte, 1000))))
	require.Nil(t, Literal([]byte{5}))
}

// FuzzDecode leaves out the size that starts a block, and gives the one that its elements add up to.
func FuzzDecode(f *testing.F) {
	r := rand.New(rand.NewPCG(5, 6))
	for i := range 20 {
		block, _ := randomBlock(r)
		_, start := binary.Uvarint(block)
		f.Add(block[start:min(len(block), 3000)], i%2 == 0)
	}

	f.Fuzz(func(t *testing.T, body []byte, words bool) {
		size := 0
		for in := 0; in < len(body) && size < 1<<20; {
			length, next := literalAt(body, in)
			switch tag := body[in]; tag & 3 {
			case literal:
				next += length
			case nearCopy:
				length, next = int(elements[tag].length), in+2
			default:
				length, next = int(tag>>2)+1, in+1+1<<(tag&3-1)
			}
			size, in = min(size+length, 1<<20), next
		}

		block := append(binary.AppendUvarint(nil, uint64(size)), body...)
		out, err := decodeFenced(t, block, size, words)
		want, refusal := reference.DecodeStrict(nil, block)
		require.Equal(t, refusal == nil, err == nil)
		require.True(t, err != nil || bytes.Equal(want, out))
	})
}
