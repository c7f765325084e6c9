package parquet

import (
	"strings"

	"fuseline/engine/datetime"
	"fuseline/engine/errs"
)

// RebaseMode says which calendar the old dates and timestamps are in, in a file that does not say so itself.
type RebaseMode string

// The modes, named as in Spark's settings. The empty one is Corrected.
const (
	Corrected RebaseMode = "CORRECTED" // the engine's own
	Legacy    RebaseMode = "LEGACY"    // the hybrid one of Spark 2 and Hive
	Exception RebaseMode = "EXCEPTION" // unknown: refuse a value on which the two differ
)

func parseRebaseMode(option string, mode RebaseMode) (RebaseMode, error) {
	switch upper := RebaseMode(strings.ToUpper(string(mode))); upper {
	case "":
		return Corrected, nil
	case Corrected, Legacy, Exception:
		return upper, nil
	default:
		return "", errs.InvalidOption.New("The option %s is %q, not CORRECTED, LEGACY or EXCEPTION.", option, mode)
	}
}

// calendar says how to read the dates and timestamps of a file.
type calendar struct {
	datetime, int96 rebasing
}

type rebasing struct {
	mode   RebaseMode
	zone   *datetime.Zone
	option string
	path   string
}

func newCalendar(datetimeMode, int96Mode RebaseMode, zoneName string) (c calendar, err error) {
	zone := datetime.UTC
	if zoneName != "" {
		if zone, err = datetime.LoadZone(zoneName); err != nil {
			return c, err
		}
	}

	c.datetime = rebasing{zone: zone, option: "datetimeRebaseMode"}
	c.int96 = rebasing{zone: zone, option: "int96RebaseMode"}
	if c.datetime.mode, err = parseRebaseMode(c.datetime.option, datetimeMode); err != nil {
		return c, err
	}
	c.int96.mode, err = parseRebaseMode(c.int96.option, int96Mode)
	return c, err
}

// of returns the calendar of one file. If Spark wrote it, it says what it holds, whatever the modes are.
func (c calendar) of(f *footer) calendar {
	return calendar{c.datetime.of(f, "3.0.0", "legacyDateTime"), c.int96.of(f, "3.1.0", "legacyINT96")}
}

func (r rebasing) of(f *footer, firstCorrected, legacyFlag string) rebasing {
	const prefix = "org.apache.spark."

	r.path = f.file.Path
	if version, bySpark := f.property(prefix + "version"); bySpark {
		r.mode = Corrected
		if _, flagged := f.property(prefix + legacyFlag); flagged || version < firstCorrected {
			r.mode = Legacy
		}
	}
	if name, ok := f.property(prefix + "timeZone"); ok && r.mode == Legacy {
		if zone, err := datetime.LoadZone(name); err == nil {
			r.zone = zone
		}
	}
	return r
}

func rebaseDates[T int32 | int64](r rebasing, c *conversion) *conversion {
	return rebase[T](r, c, datetime.FirstGregorianDate, func(date int64) (int64, bool) {
		return datetime.RebaseDate(date), true
	})
}

func (r rebasing) rebaseInstants(c *conversion) *conversion {
	c = rebase[int64](r, c, datetime.FirstModernInstant, r.zone.RebaseInstant)

	// The hours of a Julian leap day land among those of the day after.
	c.shuffles = c.shuffles || r.mode == Legacy
	return c
}

func rebase[T int32 | int64](r rebasing, c *conversion, agreed int64, convert func(int64) (int64, bool)) *conversion {
	if r.mode == Corrected {
		return c
	}

	return then(c, func(values []T) error {
		for i, value := range values {
			if int64(value) >= agreed {
				continue
			}
			if r.mode == Exception {
				return errs.AncientDatetime.New(
					"The file %s has a date before 1582-10-15 or a timestamp before 1900, and does not say in which "+
						"calendar. Set %s to LEGACY if Spark 2 or Hive wrote it, and to CORRECTED if not.",
					r.path, r.option)
			}

			rebased, fits := convert(int64(value))
			if values[i] = T(rebased); !fits || int64(values[i]) != rebased {
				return errTimestampRange
			}
		}
		return nil
	})
}
