package lines

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/files/filestest"
	"fuseline/engine/files/text"
)

var format = filestest.Format(Open)

func useSmallBlocks(t testing.TB) {
	size := text.BlockSize
	text.BlockSize = 128
	t.Cleanup(func() { text.BlockSize = size })
}

func TestEveryLineIsARowWhereverBlocksEnd(t *testing.T) {
	useSmallBlocks(t)

	for shift := range 12 {
		first := strings.Repeat("x", shift)
		got, err := format.Read(first + strings.Repeat("\r\n\r\n\"a,\n b\r", 60) + "last")
		require.NoError(t, err)
		assert.Equal(t, "value string\n"+first+strings.Repeat("\n\n\"a,\n b\n", 60)+"last", got)
	}
}

func TestColumns(t *testing.T) {
	folder := filestest.Folder{"y=1/a": "one\n", "y=1/b": "", "y=2/c": "\ufefftwo"}
	got, err := format.ReadFolder(folder, "schema", "line string", "pathColumn", "file")
	require.NoError(t, err)
	assert.Equal(t, "line string|y int|file string\none|1|t/y=1/a\ntwo|2|t/y=2/c", got)

	_, err = format.ReadFolder(folder, "schema", "n int")
	require.ErrorContains(t, err, "one column of strings")
	_, err = format.ReadFolder(folder, "pathColumn", "Y")
	require.ErrorContains(t, err, "pathColumn")
	_, err = format.ReadFolder(folder, "wholetext", "true")
	require.ErrorContains(t, err, "wholetext")
}

func FuzzRead(f *testing.F) {
	useSmallBlocks(f)
	f.Add(strings.Repeat("a\r\n\nb\xe9\r", 40))

	f.Fuzz(func(t *testing.T, contents string) {
		_, err := format.Read(contents)
		require.True(t, filestest.IsSound(err), err)
	})
}
