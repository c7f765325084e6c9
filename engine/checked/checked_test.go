//go:build checked

package checked_test

import (
	"runtime/debug"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/checked"
	"fuseline/engine/memory"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

//go:nocheckptr
//go:noinline
func increment(buffer []byte, at int) {
	*(*byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(buffer)), at))++
}

func TestRehearsalFaultsOneByteOutside(t *testing.T) {
	for _, size := range []int{0, 1, 4096, 65536, 100_001} {
		buffer := make([]byte, size)
		for _, at := range []int{-5000, -1, 0, size - 1, size, size + 5000} {
			rehearse := func() {
				checked.Rehearse(checked.Buffers{nil, buffer}, func(b checked.Buffers) { increment(b[1], at) })
			}

			switch {
			case 0 <= at && at < size:
				require.NotPanics(t, rehearse)
				require.Zero(t, buffer[at])
			default:
				require.Panics(t, rehearse, "byte %d of %d", at, size)
			}
		}
	}
}

func TestVectorIsHeldToItsValues(t *testing.T) {
	v := vector.New(types.Int)
	vector.Borrow(v, make([]int32, 100)[:10])
	v.Len++
	assert.PanicsWithValue(t, "checked: 44 bytes at offset 0 are outside a buffer of 40", func() { vector.Values[int32](v) })
}

func TestStaleValuesDoNotSurvive(t *testing.T) {
	account := memory.NewBudget(0).Open("test")
	for _, size := range []int{100, 1 << 20} {
		freed, err := memory.Make[byte](account, size)
		require.NoError(t, err)
		memory.Free(account, freed)
		assert.NotZero(t, freed[size-1])
	}

	v := vector.New(types.String)
	kept := v.Clone("of the tile before")
	v.Reset(1)
	assert.NotContains(t, kept, "tile")

	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	assert.Panics(t, func() { _ = strings.Clone(vector.Values[string](v)[0]) })
}
