package main

import (
	"fmt"
	"slices"
	"strings"

	"fuseline/engine/datetime"
	"fuseline/engine/function/cast"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// castText writes a boxed value as a cast to string does, but a binary in hex.
func castText(value any, t *types.Type, env plan.Env) string {
	if t.ID == types.BinaryID {
		return fmt.Sprintf("%X", value)
	}
	return cast.Text(vector.Of(t, value), 0, env)
}

// hiveText writes a boxed value as Spark's shell does, which is how its tests record them.
func hiveText(value any, t *types.Type, env plan.Env) string {
	members, _ := value.([]any)
	var parts []string

	switch t.ID {
	case types.BinaryID:
		return value.(string)
	case types.DecimalID:
		return castText(value, t, plan.Env{Mode: plan.ANSI}) // never with an exponent
	case types.YearMonthID:
		return quotedPart(castText(value, types.YearMonth, env))
	case types.DayTimeID:
		micros := value.(int64)
		if t.To != types.Second {
			micros -= micros % datetime.UnitSize(t.To)
		}
		whole, fraction, _ := strings.Cut(quotedPart(castText(micros, types.DayTime, env)), ".")
		return whole + "." + (fraction + "000000000")[:9]

	case types.ArrayID:
		for _, element := range members {
			parts = append(parts, memberText(element, t.Elem, env))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case types.MapID:
		for entry := range slices.Chunk(members, 2) {
			parts = append(parts, memberText(entry[0], t.Key, env)+":"+memberText(entry[1], t.Elem, env))
		}
		slices.Sort(parts)
		return "{" + strings.Join(parts, ",") + "}"
	case types.StructID:
		for i, field := range t.Fields {
			parts = append(parts, `"`+field.Name+`":`+memberText(members[i], field.Type, env))
		}
		return "{" + strings.Join(parts, ",") + "}"

	default:
		return castText(value, t, env)
	}
}

func memberText(value any, t *types.Type, env plan.Env) string {
	switch {
	case value == nil:
		return "null"
	case t.ID == types.StringID:
		return `"` + value.(string) + `"`
	default:
		return hiveText(value, t, env)
	}
}

func quotedPart(literal string) string { return strings.Split(literal, "'")[1] }
