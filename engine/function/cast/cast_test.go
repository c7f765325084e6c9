package cast

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"fuseline/engine/datetime"
	"fuseline/engine/decimal"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

var (
	modes = []plan.Mode{plan.ANSI, plan.Legacy, plan.Try}

	scalars = []*types.Type{
		types.Boolean, types.TinyInt, types.SmallInt, types.Int, types.BigInt, types.Float, types.Double,
		types.Decimal(2, 0), types.Decimal(9, 2), types.Decimal(18, 0), types.Decimal(18, 18), types.Decimal(19, 0),
		types.Decimal(22, 2), types.Decimal(38, 0), types.Decimal(38, 30),
		types.String, types.Binary, types.Date, types.Timestamp, types.TimestampNTZ,
		types.YearMonth, types.Interval(types.Year, types.Year), types.DayTime,
		types.Interval(types.Hour, types.Minute),
	}

	texts = []string{
		"1", " -128 ", "1.5", "1e40", "t", "", "x", "2024-02-29", "2020-03-08 02:30:00", "1-2", "1 2:3:4", "9:5",
	}
)

// run casts the rows of a vector, as the evaluator would, and returns the rows before the one that failed.
func run(k function.Kernel, in *vector.Vector, c conversion) ([]any, error) {
	p := part{kernel: k, input: in, batch: function.Batch{Args: []*vector.Vector{in}, Mode: c.Mode}}
	p.batch.Live = p.batch.Live.All(in.Len)

	out := vector.New(c.to)
	good, err := p.run(&function.Batch{}, out, in.Len)
	if err == nil {
		good = in.Len
	}

	values := make([]any, good)
	for row := range values {
		if !out.IsNull(row) {
			values[row] = Text(out, row, c.Env)
		}
	}
	return values, err
}

func drawValue(t *rapid.T, of *types.Type) any {
	switch of.ID {
	case types.BooleanID:
		return rapid.Bool().Draw(t, "")
	case types.TinyIntID:
		return rapid.Int8().Draw(t, "")
	case types.SmallIntID:
		return rapid.Int16().Draw(t, "")
	case types.IntID, types.DateID, types.YearMonthID:
		return rapid.Int32().Draw(t, "")
	case types.FloatID:
		return rapid.Float32().Draw(t, "")
	case types.DoubleID:
		return rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{math.NaN(), math.Inf(-1)})).Draw(t, "")
	case types.DecimalID:
		digits := rapid.StringMatching(fmt.Sprintf(`-?(9{%d}|\d{1,%[1]d})`, of.Precision))
		x, _ := decimal.Parse(digits.Draw(t, ""), 0)
		return x
	case types.StringID, types.BinaryID:
		return rapid.SampledFrom(texts).Draw(t, "")
	case types.ArrayID:
		return drawRows(t, of.Elem, 0)
	case types.MapID:
		return []any{drawValue(t, of.Key), drawRows(t, of.Elem, 1)[0]}
	case types.StructID:
		return []any{drawRows(t, of.Fields[0].Type, 1)[0], drawRows(t, of.Fields[1].Type, 1)[0]}
	default:
		return rapid.Int64().Draw(t, "")
	}
}

func drawRows(t *rapid.T, of *types.Type, least int) []any {
	rows := make([]any, rapid.IntRange(least, 4).Draw(t, "rows"))
	for i := range rows {
		if rapid.IntRange(0, 5).Draw(t, "null") < 5 {
			rows[i] = drawValue(t, of)
		}
	}
	return rows
}

// checkTile casts random rows together and one at a time, which take different paths and must agree.
func checkTile(t *rapid.T, c conversion) {
	rows := drawRows(t, c.from, 1)
	k := NewKernel(c.from, c.to, c.Env)

	want := []any{}
	var wantErr error
	for _, value := range rows {
		var one []any
		if one, wantErr = run(k, vector.Of(c.from, value), c); wantErr != nil {
			break
		}
		want = append(want, one...)
	}
	require.True(t, wantErr == nil || c.canFail(), "%s to %s is said never to fail: %v", c.from, c.to, wantErr)

	got, err := run(k, vector.Of(c.from, rows...), c)
	require.Equal(t, want, got, "%s to %s", c.from, c.to)
	require.Equal(t, wantErr == nil, err == nil)
}

func TestEveryScalarCast(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from, env := rapid.SampledFrom(scalars).Draw(t, "from"), plan.Env{Zone: "America/Los_Angeles"}
		for _, to := range scalars {
			for _, env.Mode = range modes {
				if c := (conversion{from, to, env}); c.isAllowed() {
					checkTile(t, c)
				}
			}
		}
	})
}

func TestNestedCasts(t *testing.T) {
	pair := func(a, b *types.Type) *types.Type {
		return types.Struct(types.Field{Name: "a", Type: a}, types.Field{Name: "b", Type: b})
	}
	shapes := []func(a, b *types.Type) *types.Type{
		pair, types.Map,
		func(a, b *types.Type) *types.Type { return types.Array(pair(a, types.Array(b))) },
	}

	rapid.Check(t, func(t *rapid.T) {
		scalar := func() *types.Type { return rapid.SampledFrom(scalars).Draw(t, "type") }
		for _, shape := range shapes {
			for _, mode := range modes {
				from, to := shape(scalar(), scalar()), shape(scalar(), scalar())
				if c := (conversion{from, to, plan.Env{Mode: mode}}); c.isAllowed() {
					checkTile(t, c)
				}
			}
		}
	})
}

func TestWideningNeverFails(t *testing.T) {
	for _, c := range []conversion{
		{from: types.Int, to: types.BigInt},
		{from: types.Int, to: types.Decimal(12, 2)},
		{from: types.BigInt, to: types.Double},
		{from: types.Decimal(9, 2), to: types.Decimal(9, 1)},
		{from: types.Decimal(9, 0), to: types.Int},
		{from: types.Array(types.Date), to: types.Array(types.String)},
	} {
		c.Mode = plan.ANSI
		assert.False(t, c.canFail(), "%s to %s", c.from, c.to)
	}

	// Such a cast may be given garbage.
	c := conversion{types.Decimal(20, 0), types.Decimal(22, 2), plan.Env{Mode: plan.ANSI}}
	_, err := run(NewKernel(c.from, c.to, c.Env), vector.Of(c.from, decimal.Int128{Hi: math.MaxInt64}), c)
	assert.NoError(t, err)
}

func TestWideDecimalsStayIn64Bits(t *testing.T) {
	in, out := vector.Of(types.Decimal(15, 2), decimal.From64(-125)), vector.New(types.Decimal(38, 6))
	batch := function.Batch{Args: []*vector.Vector{in}, Len: 1, Live: vector.Bits{1}, Out: out}
	NewKernel(in.Type, out.Type, plan.Env{})(&batch)
	require.Equal(t, []int64{-1_250_000}, vector.Values[int64](out))
}

// The texts are from Java 17. Later versions print the first few of each more briefly.
func TestFloatsArePrintedAsJava17Does(t *testing.T) {
	for x, want := range map[float64]string{
		2e23: "1.9999999999999998E23", 2.82879384806159e17: "2.82879384806159008E17", 0x1p-44: "5.6843418860808015E-14",
		1e23: "9.999999999999999E22", 5e-324: "4.9E-324", math.MaxFloat64: "1.7976931348623157E308",
		0.001: "0.001", -0.00099: "-9.9E-4",
		9999999: "9999999.0", 1e7: "1.0E7", 100: "100.0", 0.30000000000000004: "0.30000000000000004", 0: "0.0",
	} {
		assert.Equal(t, want, string(AppendDouble(nil, x)))
	}
	for x, want := range map[float32]string{
		0x1p31: "2.14748365E9", 1e-45: "1.4E-45", math.MaxFloat32: "3.4028235E38", 1.1: "1.1", 1e10: "1.0E10",
	} {
		assert.Equal(t, want, string(AppendFloat(nil, x)))
	}

	rapid.Check(t, func(t *rapid.T) {
		x := rapid.Float64().Draw(t, "x")
		got, ok := ParseFloat(string(AppendDouble(nil, x)), 64)
		require.True(t, ok)
		require.Equal(t, math.Float64bits(x), math.Float64bits(got))
	})
}

// A text that ANSI mode accepts is the same value in every mode, and so is that value's own text. Any other is NULL to
// try_cast.
func FuzzCastFromString(f *testing.F) {
	for _, seed := range texts {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, to := range scalars {
			cast := func(text any, mode plan.Mode) ([]any, error) {
				c := conversion{types.String, to, plan.Env{Mode: mode}}
				return run(NewKernel(c.from, c.to, c.Env), vector.Of(c.from, text), c)
			}

			tried, err := cast(text, plan.Try)
			require.NoError(t, err)
			strict, err := cast(text, plan.ANSI)
			if err != nil {
				require.False(t, errs.Internal.Matches(errs.From(err)))
				require.Equal(t, []any{nil}, tried)
				continue
			}

			again, err := cast(strict[0], plan.ANSI)
			require.NoError(t, err)
			require.Equal(t, strict, tried)
			require.Equal(t, strict, again)
		}
	})
}

// What a picture reads fits its decimal, and what it writes has the width of the picture.
func FuzzPicture(f *testing.F) {
	f.Add("S$9,099.99", "-$1,234.5", int64(-12345))
	f.Add("999PR", "< 12>", int64(0))
	f.Add(".9MI", ".5-", int64(5))
	f.Fuzz(func(t *testing.T, format, text string, x int64) {
		p, err := newPicture(format)
		if err != nil || p.whole+p.scale > types.MaxPrecision {
			return
		}

		if got, ok := p.parse(text, &pictureReader{}); ok {
			require.True(t, got.Fits(p.whole+p.scale))
		}
		require.Len(t, p.format(nil, decimal.From64(x), 1), len(p.format(nil, decimal.Int128{}, 0)))
	})
}

func BenchmarkCast(b *testing.B) {
	for _, test := range []struct {
		from, to *types.Type
		value    any
	}{
		{types.Int, types.BigInt, int32(7)},
		{types.Int, types.Decimal(12, 2), int32(7)},
		{types.Decimal(15, 2), types.Double, decimal.From64(12345)},
		{types.Decimal(15, 4), types.Decimal(15, 2), decimal.From64(12345)},
		{types.Decimal(15, 2), types.Int, decimal.From64(12345)},
		{types.Double, types.BigInt, 123.45},
		{types.Double, types.Decimal(15, 2), 123.45},
		{types.Date, types.Timestamp, int32(19_000)},
		{types.Timestamp, types.Date, int64(19_000 * datetime.Day)},
		{types.String, types.Int, "123456"},
		{types.String, types.Double, "1234.56"},
		{types.String, types.Decimal(15, 2), "1234.56"},
		{types.String, types.Date, "2024-02-29"},
		{types.String, types.Timestamp, "2024-02-29 13:45:07"},
		{types.BigInt, types.String, int64(123456)},
		{types.Double, types.String, 1234.56},
		{types.Timestamp, types.String, int64(19_000 * datetime.Day)},
	} {
		b.Run(test.from.String()+" to "+test.to.String(), func(b *testing.B) {
			k := NewKernel(test.from, test.to, plan.Env{Mode: plan.ANSI, Zone: "America/Los_Angeles"})
			batch := function.Batch{
				Args: []*vector.Vector{vector.NewConst(test.from, test.value).Flat(vector.TileRows)},
				Len:  vector.TileRows, Live: vector.Bits{}.All(vector.TileRows), Out: vector.New(test.to),
				Mode: plan.ANSI,
			}
			for b.Loop() {
				k(&batch)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*vector.TileRows), "ns/row")
		})
	}
}
