package json

import (
	"encoding/base64"
	"math"
	"strconv"
	"strings"

	"fuseline/engine/datetime"
	"fuseline/engine/function/record"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// readScalar is read for the types that are neither nested nor strings.
func (r *reader) readScalar(v *vector.Vector, row int, n *node) bool {
	s, t := n.string(), v.Type

	switch isNumber := n.kind == integerKind || n.kind == floatKind; {
	case t.ID == types.BooleanID:
		return n.kind == booleanKind && record.Store(v, row, s == "true")
	case t.IsInteger() || t.ID == types.TimestampID && isNumber:
		return n.kind == integerKind && readInteger(v, row, s)
	case t.IsFloating():
		return (isNumber || n.kind == stringKind && isNonNumber(s)) && readFloating(v, row, s)
	case t.ID == types.DecimalID:
		return (isNumber || n.kind == stringKind) && record.ReadDecimal(v, row, s)
	case n.kind != stringKind:
		return false
	case t.ID == types.BinaryID:
		return readBinary(v, row, s)
	case t.IsInterval():
		interval, err := datetime.ParseInterval(s, t)
		return err == nil && record.StoreInteger(v, row, interval)
	case t.IsDatetime() && s != "":
		return r.readTime(v, row, s)
	default:
		return false
	}
}

func readInteger(v *vector.Vector, row int, s string) bool {
	x, err := strconv.ParseInt(s, 10, 64)
	if err != nil {
		return false
	}

	switch {
	case v.Type.ID == types.TinyIntID && math.MaxInt8 < x && x <= math.MaxUint8:
		x = int64(int8(x)) // a byte may be signed or not
	case v.Type.ID == types.TimestampID:
		x *= datetime.Second
	}
	return record.StoreInteger(v, row, x)
}

func readFloating(v *vector.Vector, row int, s string) bool {
	x, _ := strconv.ParseFloat(s, 8*v.Kind.Width())
	return record.StoreFloating(v, row, x)
}

// readBinary allows white space between groups of four digits.
func readBinary(v *vector.Vector, row int, s string) bool {
	data := v.Scratch(len(s))
	for groups := range strings.FieldsFuncSeq(s, func(r rune) bool { return r <= ' ' }) {
		var err error
		if data, err = base64.StdEncoding.AppendDecode(data, vector.AsBytes(groups)); err != nil {
			return false
		}
	}
	return record.Store(v, row, v.Keep(data))
}

// readTime also reads a date as its number, which old versions of Spark wrote.
func (r *reader) readTime(v *vector.Vector, row int, s string) bool {
	time, ok, err := r.ParseTime(s, v.Type)
	if err != nil {
		r.err = err
	}
	if !ok && v.Type.ID == types.DateID && !r.HasPattern(v.Type) {
		time, err = strconv.ParseInt(s, 10, 32)
		ok = err == nil
	}
	return ok && record.StoreInteger(v, row, time)
}
