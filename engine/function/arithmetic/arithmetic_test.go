package arithmetic

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"fuseline/engine/decimal"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// resolved returns an operator's call, which needs no casts, and its declaration.
func resolved(t require.TestingT, name string, mode plan.Mode, args ...plan.Expr) (*plan.Call, *function.Function) {
	f := &Functions[slices.IndexFunc(Functions, func(f function.Function) bool { return f.Name == name })]
	env := plan.Env{Mode: mode}
	e, err := f.Resolve(&function.Resolver{Env: env}, &plan.Call{Name: name, Args: args, Env: env})
	require.NoError(t, err)
	return e.(*plan.Call), f
}

// prepared returns a kernel and a batch for it.
func prepared(t require.TestingT, name string, mode plan.Mode, x, y *vector.Vector) (function.Kernel, *function.Batch) {
	call, f := resolved(t, name, mode, plan.NewColumn("x", x.Type), plan.NewColumn("y", y.Type))
	n := max(x.Len, y.Len)
	return f.Bind(function.Signature{Args: plan.Types(call.Args), Result: call.T, Env: call.Env}), &function.Batch{
		Args: []*vector.Vector{x, y}, Len: n, Live: vector.Bits{}.All(n), Out: vector.New(call.T), Mode: mode,
	}
}

// someValue returns a value of a type, of at most the given number of bits.
func someValue(random *rand.Rand, t *types.Type, bits int) any {
	x := int64(random.Uint64()) >> (64 - bits)
	switch t.ID {
	case types.SmallIntID:
		return int16(x)
	case types.IntID:
		return int32(x)
	case types.BigIntID:
		return x
	case types.DoubleID:
		return float64(x) / 4
	default:
		value := decimal.From64(x)
		if bits == 64 {
			value = decimal.Mul64(x, int64(random.Uint64())>>random.IntN(64))
		}
		value, _ = decimal.Rescale(value, max(value.Digits()-t.Precision, 0), 0, decimal.Truncate)
		return value
	}
}

// A single live row always goes the exact way, so it is the model for the dense way.
func TestATileGivesWhatItsRowsGiveAlone(t *testing.T) {
	decimals := []*types.Type{types.Decimal(15, 2), types.Decimal(18, 0), types.Decimal(20, 19), types.Decimal(38, 6)}

	rapid.Check(t, func(t *rapid.T) {
		const n = 130
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		bits := rapid.SampledFrom([]int{3, 16, 32, 40, 63, 64}).Draw(t, "bits")
		mode := rapid.SampledFrom([]plan.Mode{plan.ANSI, plan.Legacy, plan.Try}).Draw(t, "mode")
		constant := rapid.IntRange(0, 2).Draw(t, "constant")

		operandTypes := [2]*types.Type{decimals[random.IntN(len(decimals))], decimals[random.IntN(len(decimals))]}
		if rapid.Bool().Draw(t, "plain") {
			plain := []*types.Type{types.SmallInt, types.Int, types.BigInt, types.Double}
			operandTypes[0] = plain[random.IntN(len(plain))]
			operandTypes[1] = operandTypes[0]
		}

		var args [2]*vector.Vector
		for i, operandType := range operandTypes {
			values := make([]any, n)
			for row := range values {
				values[row] = someValue(random, operandType, bits)
			}
			if args[i] = vector.Of(operandType, values...); i == constant {
				args[i] = vector.NewConst(operandType, values[0])
			}
		}

		for _, f := range operators {
			if id := operandTypes[0].ID; id != types.DecimalID &&
				(f.Name == divide && id != types.DoubleID || f.Name == quotient && id != types.BigIntID) {
				continue
			}

			run, tile := prepared(t, f.Name, mode, args[0], args[1])
			tile.Live[0] = random.Uint64()
			run(tile)

			for row := range tile.Live.Rows() {
				run, alone := prepared(t, f.Name, mode, args[0], args[1])
				alone.Live.None(n).Set(row)
				if run(alone); alone.Err != nil {
					require.Equal(t, []any{row, alone.Err}, []any{tile.Row, tile.Err}, f.Name)
					break
				}
				require.False(t, tile.Err != nil && tile.Row == row, f.Name)
				require.Zero(t, vector.Compare(alone.Out, row, tile.Out, row), "%s in row %d", f.Name, row)
			}
		}
	})
}

func TestOnlyWhatCanFailSaysSo(t *testing.T) {
	var (
		long, double = plan.NewColumn("n", types.BigInt), plan.NewColumn("x", types.Double)
		price, huge  = plan.NewColumn("price", types.Decimal(15, 2)), plan.NewColumn("huge", types.Decimal(38, 2))
		literal      = func(value int64) plan.Expr { return plan.NewLiteral(value, types.BigInt) }
	)

	for _, c := range []struct {
		x        plan.Expr
		operator string
		y        plan.Expr
		fails    bool
	}{
		{long, add, long, true},
		{double, multiply, double, false},
		{price, multiply, price, false},
		{huge, add, price, true},
		{long, remainder, literal(10), false},
		{long, remainder, literal(0), true},
		{long, remainder, long, true},
		{long, quotient, literal(-1), true},
		{price, divide, literal(7), false},
		{huge, divide, literal(7), true},
		{price, modulus, literal(7), false},
		{price, modulus, literal(math.MaxInt64), true},
	} {
		call, f := resolved(t, c.operator, plan.ANSI, c.x, c.y)
		assert.Equal(t, c.fails, f.Fails(call), "%v %s %v", c.x.Type(), c.operator, c.y)

		call.Mode = plan.Legacy
		assert.False(t, f.Fails(call))
	}
}

// BenchmarkDecimals times each operator on a tile of prices, with a column and with a constant.
func BenchmarkDecimals(b *testing.B) {
	t, random, values := types.Decimal(15, 2), rand.New(rand.NewPCG(0, 0)), make([]any, vector.TileRows)
	for row := range values {
		values[row] = decimal.From64(1 + random.Int64N(1e7))
	}
	column, constant := vector.Of(t, values...), vector.NewConst(types.Decimal(1, 0), decimal.From64(7))

	for _, f := range operators {
		for shape, y := range map[string]*vector.Vector{"column": column, "constant": constant} {
			run, batch := prepared(b, f.Name, plan.ANSI, column, y)
			b.Run(f.Name+" "+shape, func(b *testing.B) {
				for b.Loop() {
					run(batch)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/vector.TileRows, "ns/row")
			})
		}
	}
}
