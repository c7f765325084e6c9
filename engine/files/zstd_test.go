package files

import (
	"bufio"
	"bytes"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestZstdWindowOfEveryFrameIsAdmitted(t *testing.T) {
	text := make([]byte, 600_000) // raw blocks, then repeated bytes, then compressed ones
	_, _ = rand.NewChaCha8([32]byte{}).Read(text[:200_000])
	copy(text[500_000:], bytes.Repeat([]byte("words "), 9999))

	frame := func(window int, hasChecksum bool) []byte {
		var out bytes.Buffer
		w, err := zstd.NewWriter(&out, zstd.WithWindowSize(window), zstd.WithEncoderCRC(hasChecksum))
		require.NoError(t, err)
		_, err = w.Write(text)
		require.NoError(t, err)
		require.NoError(t, w.Close())
		return out.Bytes()
	}
	const skippable, largeClaim = "\x50\x2a\x4d\x18\x02\x00\x00\x00ab", "\x28\xb5\x2f\xfd\x00\x88\x09\x00\x00x"
	stream := slices.Concat(frame(1<<18, true), []byte(skippable), frame(1<<19, false), frame(1<<18, true), []byte(largeClaim))

	var asked []int64
	decoder, err := NewZstdReader(bufio.NewReader(bytes.NewReader(stream)), func(bytes int64) error {
		if asked = append(asked, bytes); bytes > 64<<20 {
			return io.ErrShortBuffer
		}
		return nil
	})
	require.NoError(t, err)
	defer decoder.Close()

	got, err := io.ReadAll(decoder)
	assert.ErrorIs(t, err, io.ErrShortBuffer)
	assert.True(t, bytes.Equal(bytes.Repeat(text, 3), got))
	assert.Equal(t, []int64{512 << 10, 1 << 20, 130 << 20}, asked)
}
