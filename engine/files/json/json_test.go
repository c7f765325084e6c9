package json

import (
	standard "encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"fuseline/engine/files/filestest"
	"fuseline/engine/files/text"
	"fuseline/engine/source"
)

var format = filestest.Format(Open)

func detect(contents string, options ...string) (string, error) {
	return format.Read(contents, append(options, "detect", "true")...)
}

func set[T any](t testing.TB, variable *T, value T) {
	old := *variable
	*variable = value
	t.Cleanup(func() { *variable = old })
}

const (
	first  = `{"id":1,"name":"José","day":"2024-01-15","tags":["a","b"],"o":{"x":1.5}}`
	second = `{"id":2,"name":"\"\ud83d\ude00\"","day":"2024-02-03","tags":[],"o":null}`
	clean  = first + "\n" + second + "\n"

	cleanResult = "id bigint|name string|day date|tags array<string>|o struct<x:double>\n" +
		"1|José|2024-01-15|[a, b]|{1.5}\n2|\"😀\"|2024-02-03|[]|NULL"
)

func TestOrdinaryFilesGiveTheCleanResult(t *testing.T) {
	indented := strings.NewReplacer(`,"`, ",\n  \"", `":`, `": `).Replace
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)

	for name, contents := range map[string]string{
		"lines":           clean,
		"mark and CRLF":   "\ufeff" + first + "\r\n\r\n  \r\n" + second,
		"CR":              first + "\r" + second + "\r",
		"UTF-16":          utf16,
		"Windows-1252":    strings.ReplaceAll(clean, "é", "\xe9"),
		"array":           "[" + first + "," + second + "]",
		"indented array":  indented("[\n" + first + ",\n" + second + "\n]\n"),
		"documents":       indented(clean),
		"run together":    first + second,
		"trailing commas": "[" + strings.ReplaceAll(first, "1.5", "1.5,") + ",\n" + second + ",]",
		"comments":        "// made today\n/* by\nhand */" + clean,
		"fence":           "```json\n" + clean + "```\n",
		"other dates":     strings.NewReplacer("2024-01-15", "15/01/2024", "2024-02-03", "03/02/2024").Replace(clean),
	} {
		got, err := detect(contents)
		if assert.NoError(t, err, name) {
			assert.Equal(t, cleanResult, got, name)
		}
	}
}

func TestDetection(t *testing.T) {
	for contents, want := range map[string]string{
		`{"a":1} {"b":true,"a":2.5}`:                   "a double|b boolean\n1.0|NULL\n2.5|true",
		`{"a":1} {"a":"x"} {"a":{"k": [1]}}`:           "a string\n1\nx\n{\"k\": [1]}",
		`{"a":"007","b":null,"c":{},"d":""}`:           "a string|b string|c map<string,string>|d string\n007|NULL|{}|",
		`{"a":12345678901234567890,"b":NaN} {"b":1e2}`: "a decimal(20,0)|b double\n12345678901234567890|NaN\nNULL|100.0",
		`{"a":1,"A":2,"a":3}`:                          "a bigint|A_1 bigint\n3|2",
		`{"a":[[1],null,[2,null]],"b":[{"x":1},{}]}`:   "a array<array<bigint>>|b array<struct<x:bigint>>\n[[1], null, [2, null]]|[{1}, {null}]",
		`[1, null, 3]`:                                 "value bigint\n1\nNULL\n3",
	} {
		got, err := detect(contents)
		if assert.NoError(t, err, contents) {
			assert.Equal(t, want, got, contents)
		}
	}
}

func TestKeysThatAreDataMakeAMap(t *testing.T) {
	var contents strings.Builder
	for i := range 2 * maxFields {
		fmt.Fprintf(&contents, `{"m":{"k%d":{"n":%d}}}`+"\n", i, i)
	}

	got, err := detect(contents.String())
	require.NoError(t, err)
	assert.True(t, strings.HasPrefix(got, "m map<string,struct<n:bigint>>\n{k0 -> {0}}\n{k1 -> {1}}\n"), got[:80])
}

func TestMessages(t *testing.T) {
	for contents, message := range map[string]string{
		"{\"a\":1}\n{\"a\":oops}\n":        `Line 2 of t/f is not valid JSON for a row at column 6, which starts "oops}"`,
		"[{\"a\":1},\n{\"a\":2}":           "Line 2 of t/f is the last, but the array of the file has not been closed",
		"[{\"a\":1},\n{\"a\":":             "cut short",
		"{\"a\":1}\n7\n":                   "Line 2 of t/f has a value that is not an object",
		`{"o":{"d":["01/02/2024"]}}`:       "in the column `o.d[]`, which could have the day or the month first",
		`{"a":` + strings.Repeat("[", 1e5): "Line 1 of t/f is not valid JSON",
		"[]":                               "no object with a key",
	} {
		_, err := detect(contents)
		assert.ErrorContains(t, err, message)
	}

	got, err := detect("{\"a\":1}\n{\"a\":oops}\n{\"a\":3}\n", "mode", "DROPMALFORMED")
	require.NoError(t, err)
	assert.Equal(t, "a bigint\n1\n3", got)
}

// The answers are Spark 4.1's.
func TestAsSpark(t *testing.T) {
	const object = `{"b":1,"a":"x","c":{"z":1,"y":[1,2.5]},"e":{},"f":[],"h":"2024-01-01","i":""}`

	for _, c := range []struct {
		contents, want string
		options        []string
	}{
		{
			object + "\n{}", "a string|b bigint|c struct<y:array<double>,z:bigint>|f array<string>|h string|i string\n" +
				"x|1|{[1.0, 2.5], 1}|[]|2024-01-01|", []string{"multiLine", "true"},
		},
		{
			`[{"a":1},{"a":"x"}]`, `a int|bad string` + "\n" + `1|[{"a":1},{"a":"x"}]` + "\n" + `NULL|[{"a":1},{"a":"x"}]`,
			[]string{"schema", "a int, bad string", "columnNameOfCorruptRecord", "bad"},
		},
		{"{\"b\":1}\nbad\n", "_corrupt_record string|b bigint\nNULL|1\nbad|NULL", nil},
		{
			object + "\n[{\"b\":3},{\"b\":4}]\n{\"b\":5} {\"b\":6}\n7\n{\"b\":8,\"a\":\n[]\n[1]\n{'b':NaN}\n{\"b\":1,\"b\":2}",
			"b int|c struct<z:int,y:array<int>>|h date|_corrupt_record string\n1|{1, null}|2024-01-01|" + object +
				"\n3|NULL|NULL|NULL\n4|NULL|NULL|NULL\n5|NULL|NULL|NULL\nNULL|NULL|NULL|7\nNULL|NULL|NULL|{\"b\":8,\"a\":" +
				"\nNULL|NULL|NULL|[1]\nNULL|NULL|NULL|{'b':NaN}\n2|NULL|NULL|NULL",
			[]string{"schema", "b int, c struct<z:int,y:array<int>>, h date, _corrupt_record string"},
		},
		{
			`{"t":86400,"x":"NaN","b":"aGk=","m":{"k":1},"d":"1.5","n":"1"}`,
			"t timestamp|x double|b binary|m map<string,int>|d decimal(3,2)|n int\n1970-01-02 00:00:00|NaN|hi|{k -> 1}|1.50|NULL",
			[]string{"schema", "t timestamp, x double, b binary, m map<string,int>, d decimal(3,2), n int"},
		},
	} {
		got, err := format.Read(c.contents, c.options...)
		if assert.NoError(t, err, c.contents) {
			assert.Equal(t, c.want, got)
		}
	}
}

func TestReadsWhatTheStandardLibraryWrites(t *testing.T) {
	type row struct {
		N    int64    `json:"n"`
		Text string   `json:"a key that is longer than a guess"`
		List []string `json:"list,omitempty"`
	}
	texts := rapid.StringOfN(rapid.RuneFrom([]rune("aé😀 \"\\{}[],\n\t")), 0, 70, -1)

	set(t, &text.BlockSize, 0)
	rapid.Check(t, func(t *rapid.T) {
		text.BlockSize = rapid.SampledFrom([]int{100, 400, 1 << 16}).Draw(t, "block size")
		rows, want := []row{{0, "x", []string{"y"}}}, "string|list array<string>\n0|x|[y]"
		for range rapid.IntRange(0, 60).Draw(t, "rows") {
			r, list := row{rapid.Int64().Draw(t, "n"), texts.Draw(t, "text"), rapid.SliceOfN(texts, 0, 2).Draw(t, "list")}, "NULL"
			if len(r.List) > 0 {
				list = "[" + strings.Join(r.List, ", ") + "]"
			}
			rows, want = append(rows, r), want+fmt.Sprintf("\n%d|%s|%s", r.N, r.Text, list)
		}

		var out strings.Builder
		encoder := standard.NewEncoder(&out)
		if encoder.SetIndent("", rapid.SampledFrom([]string{"", " "}).Draw(t, "indent")); rapid.Bool().Draw(t, "as an array") {
			require.NoError(t, encoder.Encode(rows))
		} else {
			for _, r := range rows {
				require.NoError(t, encoder.Encode(r))
			}
		}

		got, err := detect(out.String())
		require.NoError(t, err)
		require.Equal(t, "n bigint|a key that is longer than a guess "+want, got)
	})
}

func TestAChangeLateInTheFile(t *testing.T) {
	set(t, &text.BlockSize, 4096)
	start := strings.Repeat("{\"a\":1,\"b\":\"x\"}\n", 5000)

	got, err := detect(start + `{"a":1.5,"c":true}`)
	require.NoError(t, err)
	assert.True(t, strings.HasSuffix(got, "\n1.0|x|NULL\n1.5|NULL|true"))

	set(t, &text.SurveySize, 1<<16)
	for last, message := range map[string]string{`{"a":1.5}`: `"1.5" in the column a`, `{"c":1}`: `the key "c"`} {
		_, err = detect(start + last)
		assert.ErrorContains(t, err, "Line 5001 of t/f has "+message)
		assert.ErrorContains(t, err, "samplingRatio")
	}
}

func TestReadsOnlySomeColumns(t *testing.T) {
	table, err := format.Open(filestest.Folder{"f": clean}, "detect", "true")
	require.NoError(t, err)

	for want, fields := range map[string][]int{"o struct<x:double>|id bigint\n{1.5}|1\nNULL|2": {4, 0}, "\n\n": nil} {
		got, err := filestest.Text(table, source.Request{Fields: fields})
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func FuzzRead(f *testing.F) {
	set(f, &text.BlockSize, 256)
	choices := [][]string{
		{"detect", "true"},
		{"detect", "true", "mode", "PERMISSIVE", "columnNameOfCorruptRecord", "bad"},
		{"allowComments", "true", "allowUnquotedFieldNames", "true", "allowUnquotedControlChars", "true"},
		{"multiLine", "true", "mode", "DROPMALFORMED"},
		{"schema", "id int, name binary, day timestamp, tags array<int>, o map<string,struct<x:float>>, _corrupt_record string"},
	}
	for choice := range choices {
		f.Add(strings.Repeat(clean, 3), uint8(choice))
		f.Add("/* c */[{'id':-1e3,\"o\":{\"k\":{\"x\":NaN},\"k\":[]},tags:[1,\"\\u00e9\"]},\n[null]]", uint8(choice))
	}

	f.Fuzz(func(t *testing.T, contents string, choice uint8) {
		_, err := format.Read(contents, choices[int(choice)%len(choices)]...)
		require.True(t, filestest.IsSound(err), err)
	})
}
