package cast

import (
	"strings"

	"fuseline/engine/datetime"
	"fuseline/engine/decimal"
	"fuseline/engine/function"
	"fuseline/engine/types"
)

func (c conversion) toBoolean() function.Kernel {
	switch {
	case c.from.ID == types.StringID:
		return parsed(c, parseBoolean)
	case c.from.ID == types.DecimalID:
		return function.Pure1(func(x decimal.Int128) bool { return !x.IsZero() })
	case c.from.IsFloating():
		return widened(isNonZero[float64])
	default:
		return widened(isNonZero[int64])
	}
}

func isNonZero[T int64 | float64](_ *function.Batch, x T) bool { return x != 0 }

func parseBoolean(text string) (value, ok bool) {
	switch strings.ToLower(datetime.Trim(text)) {
	case "true", "t", "yes", "y", "1":
		return true, true
	case "false", "f", "no", "n", "0":
		return false, true
	default:
		return false, false
	}
}
