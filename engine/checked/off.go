//go:build !checked

package checked

import "math"

// On says whether this is the checked build.
const On = false

type extent struct{}

func (*extent) set(int)  {}
func (*extent) get() int { return math.MaxInt }
