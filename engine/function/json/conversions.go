package json

import (
	"encoding/base64"
	"math"
	"strconv"
	"strings"

	"fuseline/engine/datetime"
	"fuseline/engine/decimal"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// readScalar is read for the types that are neither nested nor strings.
func (r *reader) readScalar(v *vector.Vector, row int, n *node) bool {
	s, t := n.string(), v.Type

	switch isNumber := n.kind == integerKind || n.kind == floatKind; {
	case t.ID == types.BooleanID:
		return n.kind == booleanKind && store(v, row, s == "true")
	case t.IsInteger() || t.ID == types.TimestampID && isNumber:
		return n.kind == integerKind && readInteger(v, row, s)
	case t.IsFloating():
		return (isNumber || n.kind == stringKind && isNonNumber(s)) && readFloating(v, row, s)
	case t.ID == types.DecimalID:
		return (isNumber || n.kind == stringKind) && readDecimal(v, row, s)
	case n.kind != stringKind:
		return false
	case t.ID == types.BinaryID:
		return readBinary(v, row, s)
	case t.IsInterval():
		interval, err := datetime.ParseInterval(s, t)
		return err == nil && storeTime(v, row, interval)
	case t.IsDatetime() && s != "":
		time, ok := r.parseTime(s, t)
		return ok && storeTime(v, row, time)
	default:
		return false
	}
}

func readInteger(v *vector.Vector, row int, s string) bool {
	x, err := strconv.ParseInt(s, 10, 64)
	if err != nil {
		return false
	}

	switch v.Type.ID {
	case types.TinyIntID:
		return math.MinInt8 <= x && x <= math.MaxUint8 && store(v, row, int8(x)) // a byte may be signed or not
	case types.SmallIntID:
		return x == int64(int16(x)) && store(v, row, int16(x))
	case types.IntID:
		return x == int64(int32(x)) && store(v, row, int32(x))
	case types.TimestampID:
		return store(v, row, x*datetime.Second)
	default:
		return store(v, row, x)
	}
}

func readFloating(v *vector.Vector, row int, s string) bool {
	x, _ := strconv.ParseFloat(s, 8*v.Kind.Width())
	if v.Kind == vector.Float32 {
		return store(v, row, float32(x))
	}
	return store(v, row, x)
}

func readDecimal(v *vector.Vector, row int, s string) bool {
	x, err := decimal.Parse(strings.ReplaceAll(s, ",", ""), v.Type.Scale)
	if err != nil || x.Digits() > v.Type.Precision || datetime.Trim(s) != s {
		return false
	}
	v.Put(row, x)
	return true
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
	return store(v, row, v.Keep(data))
}

func storeTime(v *vector.Vector, row int, time int64) bool {
	if v.Kind == vector.Int32 {
		return time == int64(int32(time)) && store(v, row, int32(time))
	}
	return store(v, row, time)
}

// parseTime reads a date or a timestamp by its pattern. Without one it reads as a cast does, and what old versions of
// Spark wrote too: GMT before an offset, and a date as its number.
func (r *reader) parseTime(s string, t *types.Type) (int64, bool) {
	if pattern := r.patterns[t.ID]; pattern != nil {
		parsed, ok, err := pattern.Parse(s)
		switch {
		case err != nil || !ok:
			r.err = err
			return 0, false
		case t.ID == types.DateID:
			return parsed.Date, true
		case t.ID == types.TimestampNTZID:
			return datetime.UTC.Instant(parsed.Wall)
		default:
			return parsed.Instant(r.zone)
		}
	}

	switch t.ID {
	case types.TimestampNTZID:
		time, ok := datetime.ParseTimestampNTZ(s)
		return time, ok && !datetime.NamesZone(s)
	case types.TimestampID:
		if time, ok := datetime.ParseTimestamp(s, r.zone); ok {
			return time, true
		}
		return datetime.ParseTimestamp(strings.Replace(s, "GMT", "", 1), r.zone)
	default:
		if date, ok := datetime.ParseDate(strings.Replace(s, "GMT", "", 1)); ok {
			return int64(date), true
		}
		date, err := strconv.ParseInt(s, 10, 32)
		return date, err == nil
	}
}
