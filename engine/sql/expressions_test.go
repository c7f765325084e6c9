package sql

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/plan"
	"fuseline/engine/types"
)

func mustExpr(t *testing.T, text string) plan.Expr {
	e, err := ParseExpr(text)
	require.NoError(t, err, text)
	return e
}

func TestExpressions(t *testing.T) {
	for text, want := range map[string]string{
		"a - b - c * d % e":             "a - b - c * d % e",
		"a - (b - c)":                   "a - (b - c)",
		"a | b ^ c & d << e + f":        "|(a, ^(b, &(c, shiftleft(d, e + f))))",
		"a || b + c":                    "concat(a, b) + c",
		"-a * ~b":                       "negative(a) * ~(b)",
		"a -1":                          "a - 1",
		"- -1::string":                  "negative(cast(-1 AS string))",
		"not a == b or ! c and d <> e":  "NOT a = b OR NOT c AND d != e",
		"a !> b is not null":            "(a <= b) IS NOT NULL",
		"a not between 1 and 2 and b":   "NOT between(a, 1, 2) AND b",
		"a is not distinct from b":      "a <=> b",
		"a is not false":                "NOT a <=> false",
		"a ! in (1, 2)":                 "NOT a IN (1, 2)",
		"a in ((select 1))":             "a IN ((subquery))",
		"(a, b) in ((table t) limit 1)": "(a, b) IN (subquery)",
		"((select 1) + 1)":              "(subquery) + 1",
		"exists((select 1))":            "EXISTS (subquery)",
		"exists(a, x -> x)":             "exists(a, (x) -> x)",
		"a regexp b":                    "rlike(a, b)",
		`a ilike b escape '\\'`:         `ilike(a, b, '\\')`,
		"case when a then b end":        "CASE WHEN a THEN b END",
		"try_cast(a as varchar(3))":     "try_cast(a AS string)",
		"a::array<array<int>>=b":        "cast(a AS array<array<int>>) = b",

		"trim(trailing a from b)":       "rtrim(a, b)",
		"trim(both from a)":             "trim(a)",
		"trim(both)":                    "trim(both)",
		"position(a || b in c)":         "position(concat(a, b), c)",
		"position(a is null, b)":        "position(a IS NULL, b)",
		"SUBSTR(a from 1 for 2)":        "substring(a, 1, 2)",
		"extract(Year from a)":          "extract('Year', a)",
		"date_diff(DAY, a, b)":          "timestampdiff('DAY', a, b)",
		"date_diff(day, a)":             "date_diff(day, a)",
		"identifier('a.' || '`b c`').d": "a.b c.d",

		"interval + from + (values) + 1st + case": "interval + from + values + 1st + case",
		"a /* b /* c */ /*+ d */ -- e\n + f":      "a + f",
	} {
		assert.Equal(t, want, plan.Format(mustExpr(t, text)), text)
	}
}

// The values and types are Spark's.
func TestLiterals(t *testing.T) {
	for text, want := range map[string][2]string{
		"-128Y":                {"-128", "tinyint"},
		"- 2147483648":         {"-2147483648", "int"},
		"2147483648":           {"2147483648", "bigint"},
		"9223372036854775808":  {"9223372036854775808", "decimal(19,0)"},
		"00.10":                {"0.10", "decimal(2,2)"},
		"-.001":                {"-0.001", "decimal(3,3)"},
		"1.":                   {"1", "decimal(1,0)"},
		"1e3BD":                {"1000", "decimal(4,0)"},
		"1.5e-1bd":             {"0.15", "decimal(2,2)"},
		"1E2":                  {"100", "double"},
		"-0.0D":                {"-0", "double"},
		"0.1F":                 {"0.1", "float"},
		"x'abc'":               {"X'0ABC'", "binary"},
		`'a''b' "c" R'\n'`:     {`'a\'bc\\n'`, "string"},
		`'\a\0\Z\%\101\401\t'`: {`'a\x00\x1a\\%A401\t'`, "string"},

		`'\u0041\U0001F600\ud83d\ude00\ud83d'`: {`'A😀😀?'`, "string"},

		"interval 2 months 1 year":                    {"INTERVAL 14 MONTHS", "interval year to month"},
		"interval -'-1-2' year to month":              {"INTERVAL 14 MONTHS", "interval year to month"},
		"interval '-178956970-8' year to month":       {"INTERVAL -2147483648 MONTHS", "interval year to month"},
		"interval 'interval 1 week'":                  {"INTERVAL 7 DAYS", "interval day"},
		"interval '- 1 day + 48 hours'":               {"INTERVAL 1 DAYS", "interval day to hour"},
		"interval ' 1 ' day":                          {"INTERVAL 1 DAYS", "interval day"},
		"interval 3 milliseconds":                     {"INTERVAL 3000 MICROSECONDS", "interval second"},
		"interval -1.0000019 second":                  {"INTERVAL -1000001 MICROSECONDS", "interval second"},
		"interval '100:3.5' minute to second":         {"INTERVAL 6003500000 MICROSECONDS", "interval minute to second"},
		"interval '-1 2:3:4.123456789' day to second": {"INTERVAL -93784123456 MICROSECONDS", "interval day to second"},
		"interval '-2562047788:00:54.775808' hour to second": {
			"INTERVAL -9223372036854775808 MICROSECONDS", "interval hour to second",
		},
	} {
		literal := mustExpr(t, text)
		assert.Equal(t, want, [2]string{plan.Format(literal), literal.Type().String()}, text)
	}
}

func TestTypes(t *testing.T) {
	for text, want := range map[string]string{
		"LONG":                        "bigint",
		"numeric":                     "decimal(10,0)",
		"dec(4)":                      "decimal(4,0)",
		"timestamp without time zone": "timestamp_ntz",
		"interval hour to second":     "interval hour to second",

		"struct<a int not null comment 'x', `b c`: map<int, array<struct<>>>>": "struct<a:int,`b c`:map<int,array<struct<>>>>",
	} {
		parsed, err := ParseType(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, parsed.String())
	}

	for _, text := range []string{"a int, struct string", "struct<a: int, struct: string>"} {
		schema, err := ParseSchema(text)
		require.NoError(t, err)
		assert.Equal(t, []types.Field{{Name: "a", Type: types.Int}, {Name: "struct", Type: types.String}}, schema)
	}
}
