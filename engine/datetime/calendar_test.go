package datetime

import (
	"math"
	"math/big"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func anyDate() *rapid.Generator[int64] {
	return rapid.OneOf(rapid.Int64Range(-800_000, 3_000_000), rapid.Int64Range(math.MinInt32, math.MaxInt32))
}

func TestCalendarAgreesWithPackageTime(t *testing.T) {
	check := func(t require.TestingT, date int64) {
		want := time.Unix(date*secondsPerDay, 0).UTC()
		weekYear, week := want.ISOWeek()
		weekday := int(want.Weekday()+6) % 7

		year, month, day := Civil(date)
		gotWeekYear, gotWeek := ISOWeek(date)
		require.Equal(t,
			[...]int{want.Year(), int(want.Month()), want.Day(), want.YearDay(), weekday, weekYear, week},
			[...]int{year, month, day, DayOfYear(date), Weekday(date), gotWeekYear, gotWeek})

		require.Equal(t, date, Date(year, month, day))
		require.Equal(t, want.AddDate(0, 0, 1).Day() != 1, IsDate(year, month, day+1))
	}

	for _, year := range []int{-400, -1, 1582, 1899, 1999, 2099} {
		for date := Date(year, 1, 1); date < Date(year+2, 1, 1); date++ {
			check(t, date)
		}
	}
	rapid.Check(t, func(t *rapid.T) { check(t, anyDate().Draw(t, "date")) })
}

func TestAddMonthsStopsAtTheEndOfAShortMonth(t *testing.T) {
	require.Equal(t, Date(2024, 2, 29), AddMonths(Date(2024, 1, 31), 1))
	require.Equal(t, Date(2100, 2, 28), AddMonths(Date(2099, 12, 31), 2))
	require.Equal(t, Date(-1, 11, 30), AddMonths(Date(1, 1, 31), -14))
	require.Equal(t, Date(2023, 5, 30), AddMonths(Date(2023, 4, 30), 1))
}

func TestMulAddIsExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count, unit := rapid.Int64().Draw(t, "count"), rapid.Int64().Draw(t, "unit")
		rest := rapid.Int64().Draw(t, "rest")
		want := big.NewInt(count)
		want.Mul(want, big.NewInt(unit)).Add(want, big.NewInt(rest))

		got, fits := MulAdd(count, unit, rest)
		require.Equal(t, want.IsInt64(), fits)
		if fits {
			require.Equal(t, want.Int64(), got)
		}
	})
}
