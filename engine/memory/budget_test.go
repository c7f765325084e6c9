package memory

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/errs"
)

func hold(t *testing.T, budget *Budget, bytes int) *Account {
	account := budget.Open("sort")
	t.Cleanup(account.Close)
	_, err := Make[byte](account, bytes)
	require.NoError(t, err)
	return account
}

func TestAnAccountMayHaveTwoThirdsOfWhatTheOthersLeave(t *testing.T) {
	whole := NewBudget(60 << 20)
	first, second := whole.Part(), whole.Part()
	account := hold(t, first, 16<<20)
	assert.True(t, account.Fits(24<<20))
	assert.False(t, account.Fits(25<<20))
	assert.False(t, first.IsTight())

	other := hold(t, second, 32<<20)
	assert.True(t, account.Fits(2<<20))
	assert.True(t, account.Crowds(8<<20, 2<<20, 2))
	assert.False(t, account.Crowds(1<<20, 2<<20, 2))
	assert.True(t, first.IsTight())

	other.Close()
	assert.Equal(t, []int64{16 << 20, 48 << 20, 32 << 20}, []int64{whole.Used(), whole.Peak(), second.Peak()})
}

type pool struct{ free, calls int64 }

func (p *pool) Reserve(bytes int64) int64 {
	granted := min(bytes, p.free)
	p.free, p.calls = p.free-granted, p.calls+1
	return granted
}

func (p *pool) Unreserve(bytes int64) { p.free += bytes }

func TestALenderIsAskedInStepsAndRepaid(t *testing.T) {
	host := &pool{free: 40 << 20}
	budget := NewBudget(0).PartOnLoan(host)
	account := budget.Part().Open("sort")

	for range 20 {
		_, err := Make[byte](account, 512<<10)
		require.NoError(t, err)
	}
	assert.Equal(t, pool{24 << 20, 1}, *host)
	assert.True(t, account.Fits(10<<20))
	assert.False(t, account.Fits(20<<20))

	_, err := Make[byte](account, 64<<20)
	assert.True(t, errs.OutOfMemory.Matches(err))
	assert.Regexp(t, "sort .* host", err.Error())

	budget.Settle()
	assert.EqualValues(t, 24<<20, host.free)
	assert.EqualValues(t, 16<<20, budget.Repay(func() bool { account.Close(); return true }))
	assert.EqualValues(t, 40<<20, host.free)
}

func TestAChargeCountsWhatIsHeldNow(t *testing.T) {
	budget := NewBudget(1 << 20)
	charge := Charge{Budget: budget, Owner: "reader"}
	require.NoError(t, charge.Set(500))
	assert.ErrorContains(t, charge.Set(2*Overdraft), "reader")
	assert.EqualValues(t, 500, budget.Used())
	charge.Close()
	assert.Zero(t, budget.Used())
}

func TestTheContainersLimitIsFound(t *testing.T) {
	const physical = 1 << 40
	for want, files := range map[int64]map[string]string{
		physical: {"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.max": "max\n"},
		100: {
			"proc/self/cgroup": "0::/a/b\n", "sys/fs/cgroup/a/b/memory.max": "max\n", "sys/fs/cgroup/a/memory.max": "100\n",
		},
		200: {"proc/self/cgroup": "5:cpu:/x\n4:memory:/docker/1f\n", "sys/fs/cgroup/memory/memory.limit_in_bytes": "200\n"},
		300: {
			"proc/self/cgroup": "4:blkio,memory:/a\n0::/\n",
			"sys/fs/cgroup/memory/a/memory.limit_in_bytes": "300\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes":   "9223372036854771712\n",
		},
	} {
		root := fstest.MapFS{}
		for name, text := range files {
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
		assert.Equal(t, want, containerLimit(root, physical))
	}
	assert.Positive(t, DefaultLimit())
}
