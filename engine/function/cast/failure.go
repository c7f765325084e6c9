package cast

import (
	"slices"

	"fuseline/engine/coerce"
	"fuseline/engine/errs"
	"fuseline/engine/function"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// canFail reports whether there is a value on which the conversion's kernel fails.
func (c conversion) canFail() bool {
	from, to := c.from, c.to
	switch {
	case c.Mode == plan.Try || from.ID == types.VoidID || to.ID == types.StringID || c.keepsValues():
		return false
	case to.IsNested():
		return slices.ContainsFunc(c.parts(), conversion.canFail)
	case from.IsInterval() || to.IsInterval():
		return from.ID != to.ID
	case from.IsDatetime() && to.IsDatetime():
		return to.ID != types.DateID // the ends of a timestamp's range
	case c.Mode == plan.Legacy:
		return false
	case from.ID == types.StringID:
		return true
	case to.ID == types.DecimalID:
		return !c.decimalAlwaysFits()
	case to.IsInteger():
		return !c.integerAlwaysFits()
	default:
		return from.IsFloating() && to.ID == types.TimestampID
	}
}

// integerAlwaysFits reports whether an integer target has room for every value of the source.
func (c conversion) integerAlwaysFits() bool {
	switch c.from.ID {
	case types.DecimalID:
		return c.from.Precision-c.from.Scale < min(coerce.AsDecimal(c.to).Precision, 19)
	case types.TimestampID:
		return c.to.ID == types.BigIntID
	default:
		return c.from.ID <= c.to.ID
	}
}

// The methods below reject the current row of a batch.

func (c conversion) rejectMalformed(b *function.Batch) {
	c.reject(b, errs.CastInvalidInput, "is not a valid")
}

func (c conversion) rejectOverflow(b *function.Batch) {
	condition := errs.CastOverflow
	if c.to.ID == types.DecimalID {
		condition = errs.DecimalOutOfRange
	}
	c.reject(b, condition, "is out of range for")
}

// reject fails the row, or makes it NULL. Going by canFail and not by the mode also keeps a cast that always succeeds
// from failing on garbage, such as a decimal with more digits than its type.
func (c conversion) reject(b *function.Batch, condition errs.Condition, complaint string) {
	if !c.canFail() {
		b.Null()
		return
	}

	value := Text(b.Args[0], b.Row, c.Env)
	if c.from.ID == types.StringID {
		value = "'" + value + "'"
	}
	b.Fail(condition.New(
		"The %s value %s %s %s. `try_cast` gives NULL instead.", c.from.SQL(), value, complaint, c.to.SQL()))
}
