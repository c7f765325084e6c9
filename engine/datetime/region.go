package datetime

import (
	"math"
	"regexp"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // for hosts that have no zone files
)

// region is the history of a place's offset, laid out so that a look-up is two loads and a step or two.
type region struct {
	name     string
	standard period // the last that is not summer time
	periods  []period
	index    []uint16 // for each stretch of time from tableStart on, the period in which it starts
}

// period is a time during which a region's clocks are left alone. It starts where the one before it ends.
type period struct {
	end          int64 // seconds since the epoch
	offset       int64
	abbreviation string
	summer       bool
}

// No clocks changed before the table starts. Its last era has only changes that come every year, so that it stands for
// all later ones.
const (
	stretchBits   = 24       // half a year
	tableStart    = -6 << 30 // in 1765
	lastEraStart  = 4 << 30  // in 2106
	secondsPerEra = daysPerEra * secondsPerDay
	tableEnd      = lastEraStart + secondsPerEra
)

var (
	regions sync.Map // by name

	// A host's zone files include some that are not regions, or not to Java.
	regionName = regexp.MustCompile(`^[A-Z][A-Za-z0-9_+-]+(/[A-Z][A-Za-z0-9_+-]+)*$`)
	notRegions = map[string]bool{"Local": true, "Factory": true, "ROC": true, "EST": true, "HST": true, "MST": true}
)

// findRegion returns the region with a name, or nil.
func findRegion(name string) *region {
	if known, ok := regions.Load(name); ok {
		return known.(*region)
	}
	if !regionName.MatchString(name) || notRegions[name] {
		return nil
	}

	name = strings.Clone(name)
	location, err := time.LoadLocation(keeperOfRules(name))
	if err != nil {
		return nil
	}
	known, _ := regions.LoadOrStore(name, newRegion(name, location))
	return known.(*region)
}

func newRegion(name string, location *time.Location) *region {
	r := &region{name: name}

	for at := time.Unix(tableStart, 0).In(location); at.Unix() < tableEnd+2*secondsPerDay; {
		abbreviation, offset := at.Zone()
		current := period{at.Unix(), int64(offset), abbreviation, at.IsDST()}
		if len(r.periods) == 0 || r.periods[len(r.periods)-1] != current {
			r.periods = append(r.periods, current)
		}
		if !current.summer {
			r.standard = current
		}

		_, end := at.ZoneBounds()
		if end.IsZero() {
			break
		}
		if !end.After(at) { // package time ends a leap year a day early
			end = at.Add(24 * time.Hour)
		}
		at, r.periods[len(r.periods)-1].end = end, end.Unix()
	}
	r.periods[len(r.periods)-1].end = math.MaxInt64

	i := uint16(0)
	for start := int64(tableStart); start < tableEnd; start += 1 << stretchBits {
		for r.periods[i].end <= start {
			i++
		}
		r.index = append(r.index, i)
	}
	return r
}

// intoTable returns a time in the table at which the clocks do the same as at the given one.
func intoTable(seconds int64) int64 {
	if seconds >= tableEnd {
		return lastEraStart + (seconds-lastEraStart)%secondsPerEra
	}
	return max(seconds, tableStart)
}

// find returns the position of the period that holds a time in the table.
func (r *region) find(seconds int64) int {
	i := int(r.index[(seconds-tableStart)>>stretchBits])
	for r.periods[i].end <= seconds {
		i++
	}
	return i
}

func (r *region) periodAt(seconds int64) *period { return &r.periods[r.find(intoTable(seconds))] }

// findWall is find for a wall, in seconds. A period lasts until both the clocks that kept its offset and those that
// changed are past its end.
func (r *region) findWall(wall int64) int {
	i := r.find(max(wall-maxOffset, tableStart))
	for i+1 < len(r.periods) && r.periods[i].end+max(r.periods[i].offset, r.periods[i+1].offset) <= wall {
		i++
	}
	return i
}

// firstShowing returns when the clocks first showed a wall, or skipped it.
func (r *region) firstShowing(wall int64) int64 {
	inTable := intoTable(wall)
	period := &r.periods[r.findWall(inTable)]
	return min(inTable-period.offset, period.end) + wall - inTable
}
