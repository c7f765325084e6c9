package analyzer

import (
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

func hasDistance(bound plan.Bound) bool {
	return bound.Kind == plan.Preceding || bound.Kind == plan.Following
}

// bindFrame turns the distances of a frame as written into what plan.Bound describes.
func (b *binder) bindFrame(frame plan.Frame, node *plan.Window) (plan.Frame, error) {
	start, end := frame.Start, frame.End
	whole := start.Kind == plan.UnboundedPreceding && end.Kind == plan.UnboundedFollowing

	switch {
	case start.Kind == plan.UnboundedFollowing || end.Kind == plan.UnboundedPreceding:
		return frame, errs.TypeMismatch.Sub("SPECIFIED_WINDOW_FRAME_INVALID_BOUND").New(
			"A frame cannot start at UNBOUNDED FOLLOWING, or end at UNBOUNDED PRECEDING.")
	case !frame.Rows && !whole && len(node.OrderBy) == 0:
		return frame, errs.TypeMismatch.Sub("RANGE_FRAME_WITHOUT_ORDER").New("A RANGE frame needs an ORDER BY.")
	case !frame.Rows && len(node.OrderBy) > 1 && (hasDistance(start) || hasDistance(end)):
		return frame, errs.TypeMismatch.Sub("RANGE_FRAME_MULTI_ORDER").New(
			"A RANGE frame with a distance needs exactly one key in ORDER BY, not %d.", len(node.OrderBy))
	}

	var offsets []plan.Expr
	for _, bound := range []*plan.Bound{&frame.Start, &frame.End} {
		if !hasDistance(*bound) {
			continue
		}

		distance, err := b.bindDistance(bound.At, frame.Rows, node)
		if err != nil {
			return frame, err
		}
		bound.At = distance

		var offset plan.Expr = distance
		if bound.Kind == plan.Preceding {
			if offset, err = b.call(errs.Pos{}, "negative", distance); err != nil {
				return frame, err
			}
		}
		offsets = append(offsets, offset)
	}

	if err := b.checkOffsets(offsets); err != nil {
		return frame, err
	}
	if frame.Rows {
		frame.Start, frame.End = rowBound(frame.Start), rowBound(frame.End)
		return frame, nil
	}
	return frame, b.rangeBounds(&frame, node)
}

// bindDistance returns the value of n in n PRECEDING or n FOLLOWING, as the type that is added to the key.
func (b *binder) bindDistance(written plan.Expr, rows bool, node *plan.Window) (*plan.Literal, error) {
	e, err := b.scope.binder(b.input, inConstant).bind(written)
	if err != nil {
		return nil, err
	}

	t := e.Type()
	if !rows {
		if t, err = distanceType(node.OrderBy[0].Expr.Type(), t); err != nil {
			return nil, err
		}
	}

	literal, err := b.evaluateAs(e, t)
	switch {
	case err != nil:
		return nil, err
	case literal == nil:
		return nil, errs.TypeMismatch.Sub("SPECIFIED_WINDOW_FRAME_WITHOUT_FOLDABLE").New(
			"The distance of a frame must be a constant.")
	case rows && (t.ID != types.IntID || literal.Value == nil):
		return nil, unacceptedDistance(t)
	default:
		return literal, nil
	}
}

func distanceType(key, distance *types.Type) (*types.Type, error) {
	counts := distance.IsNumeric() || distance.ID == types.StringID || distance.ID == types.VoidID
	wholeDays := distance.ID == types.DayTimeID && distance.To == types.Day

	switch {
	case key.IsNumeric() && counts, key.IsInterval() && key.ID == distance.ID:
		return key, nil
	case key.ID == types.DateID && (distance.ID == types.IntID || distance.ID == types.YearMonthID || wholeDays):
		return distance, nil
	case key.IsDatetime() && key.ID != types.DateID && distance.IsInterval():
		return distance, nil
	case key.IsNumeric() || key.IsDatetime() || key.IsInterval():
		return nil, errs.TypeMismatch.Sub("RANGE_FRAME_INVALID_TYPE").New(
			"A RANGE frame cannot measure a key of type %s in %s.", key.SQL(), distance.SQL())
	default:
		return nil, unacceptedDistance(key)
	}
}

func unacceptedDistance(t *types.Type) error {
	return errs.TypeMismatch.Sub("SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE").New(
		"A frame cannot be measured in %s: ROWS takes an INT, and RANGE a number or an interval.", t.SQL())
}

// checkOffsets refuses a frame whose two signed distances are the wrong way round.
func (b *binder) checkOffsets(offsets []plan.Expr) error {
	if len(offsets) < 2 {
		return nil
	}
	if offsets[0].Type().ID != offsets[1].Type().ID {
		return errs.TypeMismatch.Sub("SPECIFIED_WINDOW_FRAME_DIFF_TYPES").New(
			"The two ends of a frame are measured in %s and %s.", offsets[0].Type().SQL(), offsets[1].Type().SQL())
	}

	test, err := b.call(errs.Pos{}, plan.Gt, offsets...)
	if err != nil {
		return err
	}
	reversed, err := b.evaluate(test)
	if err == nil && reversed.Value == true {
		return errs.TypeMismatch.Sub("SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON").New("The frame starts after it ends.")
	}
	return err
}

// rowBound gives a bound a count of rows that is not negative.
func rowBound(bound plan.Bound) plan.Bound {
	count, ok := intLiteral(bound.At)
	switch {
	case !ok:
		return bound
	case count >= 0:
		return plan.Bound{Kind: bound.Kind, At: bigint(int64(count))}
	default:
		return plan.Bound{Kind: plan.Preceding + plan.Following - bound.Kind, At: bigint(int64(-count))}
	}
}

// rangeBounds replaces each distance by the value of the key at that end.
func (b *binder) rangeBounds(frame *plan.Frame, node *plan.Window) error {
	if !hasDistance(frame.Start) && !hasDistance(frame.End) {
		return nil
	}

	key := &node.OrderBy[0]
	value, t := key.Expr, key.Expr.Type()

	// Spark lets the end of a frame lie outside a decimal key's type, so the key gets a digit to spare.
	if t.ID == types.DecimalID && t.Precision < types.MaxPrecision {
		t = types.Decimal(t.Precision+1, t.Scale)
		key.Expr = b.resolver.Cast(value, t)
	}

	for _, bound := range []*plan.Bound{&frame.Start, &frame.End} {
		if !hasDistance(*bound) {
			continue
		}

		operator := "+"
		if (bound.Kind == plan.Preceding) != key.Descending {
			operator = "-"
		}
		at, err := b.call(errs.Pos{}, operator, value, bound.At)
		if err != nil {
			return err
		}
		if call := plan.AsCall(at, operator); call != nil && t.IsInteger() && call.Mode == plan.ANSI {
			call.Mode = plan.Try
		}
		bound.At = b.resolver.Cast(at, t)
	}
	return nil
}
