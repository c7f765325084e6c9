package kernel

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func TestUnpackStopsAtTheEndOfItsInput(t *testing.T) {
	size := os.Getpagesize()
	pages, err := unix.Mmap(-1, 0, 2*size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, unix.Munmap(pages)) })
	require.NoError(t, unix.Mprotect(pages[size:], unix.PROT_NONE))

	for width := range 33 {
		for n := range 300 {
			got := make([]int32, n)
			Unpack(got, pages[size-(n*width+7)/8:size], width)
			require.True(t, Within(got, 0, 0))
		}
	}
}
