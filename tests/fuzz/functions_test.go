package fuzz

import (
	"testing"

	"github.com/stretchr/testify/require"

	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// use is expressions that parse the text a and the pattern :b, or format the number n, and inputs that they accept.
type use struct{ expressions, a, b string }

func FuzzJSONFunctions(f *testing.F) {
	const document = `{"a": [1.50, -0, {"b": null}], "c\n": "\ud83c\udf35", "d": "2020-01-02", 'e': {"k": [true, 1e999]}}`
	const schema = "a ARRAY<STRING>, d DATE, e MAP<STRING, ARRAY<DOUBLE>>, f STRUCT<g: DECIMAL(5,2), h: BINARY>, bad STRING"

	fuzzUses(f, []use{
		{"get_json_object(a, :b), get_json_object(a, b)", document, "$.a[*].b"},
		{"get_json_object(a, :b)", `[[1, [2]], {"x y": [3]}]`, "$[*][*]['x y'][0]"},
		{"json_tuple(a, :b, 'a', b)", document, "e"},
		{"json_array_length(a), json_object_keys(b)", `[1, [], {}]`, document},
		{"to_json(from_json(a, :b, map('columnNameOfCorruptRecord', 'bad')))", document, schema},
		{"from_json(a, :b, map('mode', 'FAILFAST'))", `[{"t": "2020-01-02T03:04:05Z", "n": "NaN"}]`, "ARRAY<STRUCT<t: TIMESTAMP, n: FLOAT>>"},
		{"from_json(a, :b)", `{"k": 1}`, `{"type":"map","keyType":"string","valueType":"byte","valueContainsNull":true}`},
		{"from_json(a, 'd DATE, t TIMESTAMP', map('dateFormat', :b, 'timestampFormat', :b))", `{"d": "2/1/2020", "t": 5}`, "d/M/yyyy"},
		{"from_json(a, schema_of_json(:b))", document, document},
		{"to_json(map(a, struct(b, n, binary(a), timestamp_micros(n))), map('timestampFormat', :b))", "\x01\"é", "yyyy"},
	})
}

func FuzzFormatPatterns(f *testing.F) {
	fuzzUses(f, []use{
		{"format_string(:b, n, a, n / 7, n / 8BD, n > 0, int(n % 999), NULL)", "é", "%,+12d %-5.2S %10.3e %(.2f %b %c %s %1$#x %<o %%%n"},
		{"format_string(b, n / 3, float(n), timestamp_micros(n))", "", "%08.2g %a %s"},
		{"format_number(n / 7, :b), format_number(n / 8BD, b), format_number(n, :b)", "", "$#,##0.00#;(#) 'x'%"},
		{"to_char(n / 8BD, :b), to_char(decimal(n % 100), :b)", "", "S$9,099.99"},
		{"try_to_number(a, :b), to_number(a, :b)", "<1,234.5>", "9G999D9PR"},
		{"date_format(timestamp_micros(n), :b), from_unixtime(n % 99999999999, b)", "", "GGGG yy QQQ LLL dd EEEE F D a hh:mm:ss.SSS VV zzzz O xxx"},
		{"try_to_timestamp(a, :b), to_date(a, b), unix_timestamp(a, :b)", "2020-02-29 13:05 +01:00", "yyyy-MM-dd[ HH:mm[:ss.SSS]] XXX"},
		{"to_timestamp_ntz(a, :b)", "1 Jan 99 1 PM o'clock", "d MMM yy h a 'o''clock'"},
		{"from_utc_timestamp(timestamp_micros(n), a), date_trunc(b, timestamp_micros(n))", "GMT+1:30", "week"},
		{"a LIKE :b, a ILIKE b, a LIKE :b ESCAPE '_'", "a%é", `_\%%É`},
		{"parse_url(a, b), parse_url(a, 'QUERY', 'k'), try_url_decode(a)", "https://u:p@[::1]:80/a%20b?k=v&x#f", "HOST"},
		{"regexp_replace(a, '(?<x>a)(b)?', b), conv(a, 36, int(n % 40)), try_to_binary(a, 'base64'), unhex(a)", "abA=", `${x}$2\$`},
	})
}

func FuzzCastsFromText(f *testing.F) {
	uses := []use{{"from_json('{}', :b)", "", "`a b` ARRAY<DECIMAL(9,2)> NOT NULL COMMENT 'c', d INTERVAL DAY TO SECOND"}}
	for _, c := range [][2]string{
		{"BOOLEAN", " yes"},
		{"TINYINT", "-128"},
		{"INT", "+12.5"},
		{"BIGINT", "9223372036854775807"},
		{"FLOAT", "0x1.8p3f"},
		{"DOUBLE", "-1.5e-320d"},
		{"DECIMAL(9,2)", "1234567.895"},
		{"DECIMAL(38,10)", "1.5E+27"},
		{"DATE", "-0044-3-15 BC"},
		{"TIMESTAMP", "2020-03-08T02:30:00.5 America/Los_Angeles"},
		{"TIMESTAMP_NTZ", "+294247-01-10 04:00:54.775807"},
		{"INTERVAL YEAR TO MONTH", "INTERVAL -'178956970-8' YEAR TO MONTH"},
		{"INTERVAL DAY TO SECOND", "INTERVAL '106751991 04:00:54.775807' DAY TO SECOND"},
		{"INTERVAL MINUTE", "-12"},
	} {
		uses = append(uses, use{"try_cast(string(try_cast(a AS " + c[0] + ")) AS " + c[0] + "), CAST(:b AS " + c[0] + ")", c[1], c[1]})
	}
	fuzzUses(f, uses)
}

// fuzzUses gives the text as a column, and the pattern both as a column and as a literal. The sign of n picks the mode.
func fuzzUses(f *testing.F, uses []use) {
	for i, u := range uses {
		f.Add(uint8(i), u.a, u.b, int64(1234567))
		f.Add(uint8(i), u.a, u.b, int64(-1)<<63)
	}

	f.Fuzz(func(t *testing.T, choice uint8, a, b string, n int64) {
		text := "SELECT " + uses[int(choice)%len(uses)].expressions + " FROM VALUES (:a, :b, :n), (NULL, :b, 0), (:a, :a, 1) t(a, b, n)"
		if isVast(text + b) {
			t.Skip()
		}

		connection := connect(t)
		if n < 0 {
			_, err := connection.PrepareSQL("SET ansi = false", nil)
			require.NoError(t, err)
		}
		query, err := connection.PrepareSQL(text, parameters(a, b, n))
		requireSound(t, text, query, err)
	})
}

func parameters(a, b string, n int64) map[string]plan.Expr {
	return map[string]plan.Expr{
		"a": plan.NewLiteral(a, types.String), "b": plan.NewLiteral(b, types.String), "n": plan.NewLiteral(n, types.BigInt),
	}
}
