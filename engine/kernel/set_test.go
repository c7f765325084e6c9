package kernel

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestKeepMembers(t *testing.T) { check(t, keepsMembers[int32], keepsMembers[int64]) }

func keepsMembers[T int32 | int64](t trial) {
	set := &Set{Least: int64(edge[T](t)) - t.Int64N(70), Size: 1 + t.Uint64N(130)}
	members := map[int64]bool{}
	set.Bits = maskOf(int(set.Size)+1, func(i int) bool {
		members[set.Least+int64(i)] = uint64(i) < set.Size && t.IntN(2) == 0
		return members[set.Least+int64(i)]
	})

	xs, mask := column[T](t), someMask(t)
	want := maskOf(t.n, func(i int) bool { return has(mask, i) && members[int64(xs[i])] })
	KeepMembers(mask, xs, set)
	require.Equal(t, want, mask)
}
