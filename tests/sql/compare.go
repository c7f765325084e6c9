package sql

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"fuseline/engine/types"
)

// tolerance allows for the last digits of a sum in another order, or of another library's logarithm.
const tolerance = 1e-12

// Difference says how an answer's rows differ from the wanted ones, or returns "" if they do not.
func (a *Answer) Difference(want [][]string, ordered bool) string {
	got := a.Rows
	if !ordered {
		got, want = slices.Clone(got), slices.Clone(want)
		slices.SortFunc(got, slices.Compare)
		slices.SortFunc(want, slices.Compare)
	}

	for i := range min(len(got), len(want)) {
		if !a.sameRow(got[i], want[i]) {
			return fmt.Sprintf("got  %s\nwant %s", strings.Join(got[i], separator), strings.Join(want[i], separator))
		}
	}
	if len(got) != len(want) {
		return fmt.Sprintf("got %d rows, want %d", len(got), len(want))
	}
	return ""
}

func (a *Answer) sameRow(got, want []string) bool {
	if len(got) != len(want) {
		return false
	}

	for i, field := range a.Fields {
		if got[i] != want[i] && (field.Type.Find(types.DoubleID) == nil || !nearlySame(got[i], want[i])) {
			return false
		}
	}
	return true
}

var number = regexp.MustCompile(`\d+\.\d+(E-?\d+)?`)

// nearlySame compares two texts, allowing for the last digits of each number in them.
func nearlySame(got, want string) bool {
	return number.ReplaceAllString(got, "") == number.ReplaceAllString(want, "") &&
		slices.EqualFunc(number.FindAllString(got, -1), number.FindAllString(want, -1), func(a, b string) bool {
			x, _ := strconv.ParseFloat(a, 64)
			y, _ := strconv.ParseFloat(b, 64)
			return math.Abs(x-y) <= tolerance*math.Abs(y)
		})
}
