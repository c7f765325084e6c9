package datetime

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"fuseline/engine/errs"
)

var unusualRegions = []string{
	"America/Los_Angeles", "America/Sao_Paulo", "Australia/Lord_Howe", "Pacific/Apia", "Africa/Casablanca",
	"Europe/Dublin", "Asia/Kathmandu", "Asia/Manila",
}

func load(t require.TestingT, name string) *Zone {
	zone, err := LoadZone(name)
	require.NoError(t, err)
	return zone
}

func instantOf(t require.TestingT, text string) int64 {
	instant, ok := ParseTimestamp(text, UTC)
	require.True(t, ok, text)
	return instant
}

func anyInstant() *rapid.Generator[int64] {
	return rapid.OneOf(
		rapid.Int64(),
		rapid.Custom(func(t *rapid.T) int64 {
			date := Date(rapid.IntRange(1840, 3000).Draw(t, "year"), 1, rapid.IntRange(1, 366).Draw(t, "day"))
			return date*Day + rapid.Int64Range(0, 95).Draw(t, "quarters")*15*Minute
		}))
}

func TestZoneNames(t *testing.T) {
	for name, normalized := range map[string]string{
		"Z": "Z", "+0": "Z", "-8": "-08:00", "+0545": "+05:45", "+1:3": "+01:03", "-013015": "-01:30:15",
		"+18": "+18:00",
		"UTC": "UTC", "UT+1": "UT+01:00", "GMT-0": "GMT", "GMT0": "GMT0", "Etc/GMT+5": "Etc/GMT+5",
		"PST": "America/Los_Angeles", "EST": "-05:00", "Europe/Oslo": "Europe/Oslo",
	} {
		assert.Equal(t, normalized, load(t, name).String())
	}

	for _, name := range []string{
		"", "z", "utc", "+", "+19", "+18:01", "+123", "+01:60", "+01:1:01", "UTC+", "UTC1", " UTC",
		"Local", "localtime",
		"europe/paris", "Europe", "Europe/", "Europe/../UTC", "posix/UTC", "PDT",
	} {
		_, err := LoadZone(name)
		assert.True(t, errs.InvalidTimezone.Matches(err), name)
	}
}

func TestOffsetsAgreeWithPackageTime(t *testing.T) {
	for _, name := range unusualRegions {
		location, err := time.LoadLocation(name)
		require.NoError(t, err)
		zone := load(t, name)

		rapid.Check(t, func(t *rapid.T) {
			instant := anyInstant().Draw(t, "instant")
			_, want := time.UnixMicro(instant).In(location).Zone()
			require.EqualValues(t, want, zone.Offset(instant))

			back, fits := zone.InstantLike(zone.Wall(instant), instant)
			require.True(t, fits)
			require.Equal(t, instant, back)
		})
	}
}

func TestWallsWhereTheClocksChange(t *testing.T) {
	for _, test := range []struct{ zone, wall, utc string }{
		{"America/Los_Angeles", "2020-03-08 02:30:00", "2020-03-08 10:30:00"},
		{"America/Los_Angeles", "2020-11-01 01:59:59", "2020-11-01 08:59:59"},
		{"America/Los_Angeles", "2020-11-01 02:00:00", "2020-11-01 10:00:00"},
		{"America/Los_Angeles", "9220-11-01 01:30:00", "9220-11-01 08:30:00"},
		{"Pacific/Apia", "2011-12-30 12:00:00", "2011-12-30 22:00:00"},
		{"Europe/Amsterdam", "1930-01-01 00:00:00", "1930-01-01 00:00:00"}, // Brussels's time, as in Java
	} {
		got, fits := load(t, test.zone).Instant(UTC.Wall(instantOf(t, test.wall)))
		assert.True(t, fits)
		assert.Equal(t, test.utc, string(AppendWall(nil, UTC.Wall(got))), test)
	}
}

func TestMidnightThatWasSkipped(t *testing.T) {
	// The clocks went from 23:30 to 00:30, so the day began before midnight plus the length of the gap.
	got, fits := load(t, "America/Toronto").Midnight(Date(1919, 3, 31))
	require.True(t, fits)
	require.Equal(t, instantOf(t, "1919-03-31 04:30:00"), got)
}

func TestWallsBeyondTheLastTimestamp(t *testing.T) {
	_, fits := UTC.Instant(load(t, "+01").Wall(math.MaxInt64))
	assert.False(t, fits)
	_, fits = UTC.Midnight(math.MinInt32)
	assert.False(t, fits)
}
