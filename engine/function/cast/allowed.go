package cast

import (
	"slices"

	"fuseline/engine/coerce"
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// IsAllowed reports whether Spark has a cast from one type to another in a mode.
func IsAllowed(from, to *types.Type, mode plan.Mode) bool {
	return conversion{from, to, plan.Env{Mode: mode}}.isAllowed()
}

func (c conversion) isAllowed() bool {
	from, to := c.from, c.to
	switch {
	case from.ID == types.VoidID || from.Equal(to):
		return true
	case from.Find(types.UnsupportedID) != nil || to.ID == types.UnsupportedID || to.ID == types.VoidID:
		return false
	case to.ID == types.StringID:
		return true
	case from.IsNested() || to.IsNested():
		return c.arePartsAllowed()
	case from.ID == types.StringID, from.ID == to.ID, from.IsDatetime() && to.IsDatetime():
		return true
	case isNumberLike(from) && isNumberLike(to):
		return true
	case c.either(func(a, b *types.Type) bool { return a.IsInterval() && b.IsNumeric() && !b.IsFloating() }):
		return true
	case c.either(func(a, b *types.Type) bool { return a.ID == types.TimestampID && b.IsNumeric() }):
		return true
	case c.Mode != plan.Legacy:
		return false
	default:
		return c.either(func(a, b *types.Type) bool { return a.ID == types.TimestampID && b.ID == types.BooleanID }) ||
			from.ID == types.DateID && isNumberLike(to) || from.IsInteger() && to.ID == types.BinaryID
	}
}

func isNumberLike(t *types.Type) bool { return t.IsNumeric() || t.ID == types.BooleanID }

// either reports whether the two types pass a test in one order or the other.
func (c conversion) either(test func(a, b *types.Type) bool) bool {
	return test(c.from, c.to) || test(c.to, c.from)
}

func (c conversion) arePartsAllowed() bool {
	if c.from.ID != c.to.ID || len(c.from.Fields) != len(c.to.Fields) {
		return false
	}

	if c.Mode == plan.Try {
		c.Mode = plan.Legacy // Spark is as lenient inside a TRY_CAST
	}
	parts := c.parts()
	if c.from.ID == types.MapID && c.Mode == plan.Legacy && parts[0].mayGiveNull() {
		return false
	}
	return !slices.ContainsFunc(parts, func(part conversion) bool { return !part.isAllowed() })
}

// mayGiveNull is Spark's opinion, which is not exact, of whether a cast can make a value NULL with ANSI mode off.
func (c conversion) mayGiveNull() bool {
	from, to := c.from, c.to
	switch {
	case from.ID == types.VoidID || from.Equal(to) || to.ID == types.StringID:
		return false
	case from.ID == types.StringID:
		return to.ID != types.BinaryID
	case from.ID == types.DateID:
		return to.ID != types.TimestampID
	case to.ID == types.DateID:
		return from.ID != types.TimestampID
	case to.ID == types.DecimalID:
		return !c.decimalAlwaysFits()
	case to.IsInteger():
		return from.IsNumeric() && !from.IsInteger() || from.ID == types.TimestampID && to.ID != types.BigIntID
	default:
		return from.IsFloating() && to.ID == types.TimestampID
	}
}

// decimalAlwaysFits reports whether a decimal target has room for every value of the source.
func (c conversion) decimalAlwaysFits() bool {
	room := c.to.Precision - c.to.Scale
	switch {
	case c.from.ID == types.BooleanID:
		return room > 0
	case c.from.IsInteger() || c.from.ID == types.DecimalID:
		from := coerce.AsDecimal(c.from)
		needed := from.Precision - from.Scale
		return room > needed || room == needed && c.to.Scale >= from.Scale // rounding can add a digit
	default:
		return false
	}
}

// refusal returns the error for a cast that is not allowed.
func (c conversion) refusal() error {
	refuse := func(condition, advice string) error {
		return errs.TypeMismatch.Sub(condition).New(
			"There is no cast from %s to %s%s.", c.from.SQL(), c.to.SQL(), advice)
	}

	switch {
	case c.Mode != plan.Legacy && c.from.IsNumeric() && c.to.ID == types.DateID:
		return refuse("CAST_WITH_FUNC_SUGGESTION", "; `date_from_unix_date` reads a number of days")
	case c.Mode != plan.Legacy && c.from.ID == types.DateID && c.to.IsNumeric():
		return refuse("CAST_WITH_FUNC_SUGGESTION", "; `unix_date` gives a number of days")
	case c.Mode == plan.ANSI && IsAllowed(c.from, c.to, plan.Legacy):
		return refuse("CAST_WITH_CONF_SUGGESTION", " unless ANSI mode is off")
	default:
		return refuse("CAST_WITHOUT_SUGGESTION", "")
	}
}
