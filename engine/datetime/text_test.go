package datetime

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"fuseline/engine/errs"
	"fuseline/engine/types"
)

func intervalTypes() (all []*types.Type) {
	for from := types.Year; from <= types.Second; from++ {
		for to := from; to <= types.Second && (to <= types.Month) == (from <= types.Month); to++ {
			all = append(all, types.Interval(from, to))
		}
	}
	return all
}

func TestTextsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		date := anyDate().Draw(t, "date")
		gotDate, ok := ParseDate(string(AppendDate(nil, date)))
		require.True(t, ok)
		require.EqualValues(t, date, gotDate)

		instant := anyInstant().Draw(t, "instant")
		require.Equal(t, instant, instantOf(t, string(AppendWall(nil, UTC.Wall(instant)))))

		for _, interval := range intervalTypes() {
			value := instant
			if interval.ID == types.YearMonthID {
				value = date
			}
			if interval.To != types.Second {
				value -= value % UnitSize(interval.To)
			}

			got, err := ParseInterval(string(AppendInterval(nil, value, interval)), interval)
			require.NoError(t, err)
			require.Equal(t, value, got)
		}
	})
}

func TestPatternsReadBack(t *testing.T) {
	for _, text := range []string{
		"yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXXXX", "G y MMMM d, h:m:s.SSSSSSSSS a OOOO",
		"y DDD kkmmss SSSSSS[ O]", "g a K:m:s.SSSSSS xxxxx",
	} {
		format, err := NewFormat(text)
		require.NoError(t, err)
		parser, err := NewParser(text)
		require.NoError(t, err)

		rapid.Check(t, func(t *rapid.T) {
			instant, zone := anyInstant().Draw(t, "instant"), load(t, rapid.SampledFrom(unusualRegions).Draw(t, "zone"))
			written, err := format.Append(nil, instant, zone)
			require.NoError(t, err)

			parsed, ok, err := parser.Parse(string(written))
			require.NoError(t, err)
			require.True(t, ok, string(written))
			got, _ := parsed.Instant(UTC)
			require.Equal(t, instant, got, string(written))
		})
	}
}

func TestZoneNamesThatAreNotKnownAreRefused(t *testing.T) {
	format, err := NewFormat("z")
	require.NoError(t, err)
	_, err = format.Append(nil, 0, load(t, "Asia/Kathmandu"))
	assert.True(t, errs.UnsupportedFeature.Matches(err))

	parser, err := NewParser("z")
	require.NoError(t, err)
	_, _, err = parser.Parse("NPT")
	assert.True(t, errs.UnsupportedFeature.Matches(err))
}

// Whatever is read as a timestamp is written as a text that means the same.
func FuzzParseTimestamp(f *testing.F) {
	for _, seed := range []string{
		"2020-03-08T02:30:00.5 PST", "-0044-3", "T1:2", "+294247-01-10 04:00:54.775807Z", "1:2:3+1:3",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if instant, ok := ParseTimestamp(text, UTC); ok {
			require.Equal(t, instant, instantOf(t, string(AppendWall(nil, UTC.Wall(instant)))))
		}
	})
}

// A pattern is refused with one of its own conditions, or else formats and parses anything without a panic.
func FuzzPattern(f *testing.F) {
	f.Add("yyyy-MM-dd[ HH:mm[:ss.SSS]] XXX", "2020-02-29 13:05 +01:00", int64(0))
	f.Add("yyMMddG 'o''clock' VV z O", "200229BC o'clock UTC+01:00 PST GMT-8", int64(-1)<<63)
	f.Add("DDD g y", "366 -9999999999999999999 999999999", int64(1)<<62)

	zone := load(f, "America/Los_Angeles")
	f.Fuzz(func(t *testing.T, text, input string, instant int64) {
		if format, err := NewFormat(text); err == nil {
			_, err = format.Append(nil, instant, zone)
			require.True(t, err == nil || errs.UnsupportedFeature.Matches(err))
		}

		parser, err := NewParser(text)
		if err != nil {
			require.True(t, errs.InvalidDatetimePattern.Matches(err) || errs.ChangedInSpark3.Matches(err))
		} else if parsed, ok, _ := parser.Parse(input); ok {
			require.True(t, 0 <= parsed.Time && parsed.Time < Day)
		}
	})
}
