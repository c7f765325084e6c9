package csv

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"fuseline/engine/files/filestest"
	"fuseline/engine/files/text"
)

var format = filestest.Format(Open)

func detect(contents string, options ...string) (string, error) {
	return format.Read(contents, append(options, "detect", "true")...)
}

func encoded(e encoding.Encoding, s string) string {
	s, _ = e.NewEncoder().String(s)
	return s
}

func compressed[W io.WriteCloser](s string, newWriter func(io.Writer) W) string {
	var out bytes.Buffer
	w := newWriter(&out)
	_, _ = io.WriteString(w, s)
	w.Close()
	return out.String()
}

func newZstd(w io.Writer) *zstd.Encoder {
	encoder, _ := zstd.NewWriter(w)
	return encoder
}

const (
	header = "id,name,amount,day,zip\n"
	body   = "1,José,1234.5,2024-01-15,01234\n2,\"Ann \"\"A\"\"\",-7.25,2024-02-03,90210\n3,,0.1,2023-12-31,00501\n"
	clean  = header + body

	cleanResult = "id bigint|name string|amount double|day date|zip string\n" +
		"1|José|1234.5|2024-01-15|01234\n2|Ann \"A\"|-7.25|2024-02-03|90210\n3|NULL|0.1|2023-12-31|00501"
)

func TestOrdinaryFilesGiveTheCleanResult(t *testing.T) {
	replaced := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	dated := func(a, b, c string) string { return replaced("2024-01-15", a, "2024-02-03", b, "2023-12-31", c) }

	for name, contents := range map[string]string{
		"clean":                   clean,
		"byte-order mark":         "\ufeff" + clean,
		"CRLF":                    replaced("\n", "\r\n"),
		"CR":                      replaced("\n", "\r"),
		"no last line end":        strings.TrimSuffix(clean, "\n"),
		"Ctrl-Z":                  clean + "\x1a",
		"UTF-16":                  encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), replaced(",", "\t")),
		"UTF-16 without a mark":   encoded(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), clean),
		"Windows-1252":            encoded(charmap.Windows1252, clean),
		"gzip":                    compressed("\ufeff"+clean, gzip.NewWriter),
		"two gzip members":        compressed(header, gzip.NewWriter) + compressed(body, gzip.NewWriter),
		"zstd":                    compressed(clean, newZstd),
		"bars":                    replaced(",", "|"),
		"decimal commas":          replaced(",", ";", ".", ","),
		"thousands points":        replaced("1234.5", "1.234,5", ",", ";", ".", ","),
		"thousands spaces":        replaced("1234.5", "1\u00a0234,5", ",", ";", ".", ","),
		"thousands commas":        replaced("1234.5", `"1,234.50"`),
		"brackets":                replaced("-7.25", "(7.25)"),
		"minus after":             replaced("-7.25", "7.25-"),
		"typeset minus":           replaced("-7.25", "−7.25"),
		"exponent":                replaced("1234.5", "1.2345E+03"),
		"sep line":                "sep=;\r\n" + replaced(",", ";"),
		"title":                   "Sales, by day\n\n" + clean,
		"padded title":            "Sales,,,,\n,,,,\n" + clean,
		"export details":          "Exported:,2024-03-01\nBy:,Ann\n" + clean,
		"comments":                "# made by a, b and c\n# on Monday\n" + clean,
		"names of groups":         "Who,,What,,\n" + clean,
		"fence":                   "```csv\n" + clean + "```\n",
		"blank rows":              replaced("\n2", "\n\n  \n,,,,\n2") + "\n,,,,\n",
		"blank rows of a sheet":   replaced(",", ";", "\n2", "\r\n;;;;\r\n2", "\n", "\r\n") + ";;;;\r\n",
		"blank rows and a title":  "Sales,,,,\n" + clean + ",,,,\n",
		"blank rows above notes":  clean + ",,,,\nSource: the ledger,,,,\n,,,,\n",
		"unused rows":             clean + ",,,,\n,,,,\n",
		"unused rows and CRLF":    replaced("\n", "\r\n") + ",,,,\r\n,,,,\r\n",
		"totals":                  clean + "Total,,1227.35,,\n",
		"notes":                   clean + "\nSource: the ledger,,,,\n(3 rows)\n",
		"trailing separators":     replaced("\n", ",\n"),
		"trailing in rows only":   header + strings.ReplaceAll(body, "\n", ",\n"),
		"spaces after separators": replaced(",", ", "),
		"spaces around values":    replaced("1234.5", " 1234.5 ", "amount", "amount "),
		"backslashes":             replaced(`""A""`, `\"A\"`),
		"header again":            replaced("\n3", "\n"+header+"3"),
		"day first":               dated("15/01/2024", "03/02/2024", "31/12/2023"),
		"month first":             dated("1/15/2024", "2/3/2024", "12/31/2023"),
		"dots":                    dated("15.01.2024", "3.2.2024", "31.12.2023"),
		"year first":              dated("2024/01/15", "2024/2/3", "2023/12/31"),
		"names of months":         dated("15 Jan 2024", `"February 3, 2024"`, "31-DEC-2023"),
	} {
		got, err := detect(contents)
		if assert.NoError(t, err, name) {
			assert.Equal(t, cleanResult, got, name)
		}
	}
}

func TestDetection(t *testing.T) {
	for _, c := range []struct{ contents, want string }{
		{"1,a\n2,b\n", "_c0 bigint|_c1 string\n1|a\n2|b"},
		{"1|a|\n2|b|\n", "_c0 bigint|_c1 string\n1|a\n2|b"},
		{"a,,\nb,1,2\nc,3,4\n", "a string|_c1 bigint|_c2 bigint\nb|1|2\nc|3|4"},
		{"1,,,\n2,b,1,2\n", "_c0 bigint|_c1 string|_c2 bigint|_c3 bigint\n1|NULL|NULL|NULL\n2|b|1|2"},
		{"1,5;2,5\n3,5;4\n", "_c0 double|_c1 double\n1.5|2.5\n3.5|4.0"},
		{"a,b\n,\n1,\"x\n\ny\"\n,\n", "a bigint|b string\nNULL|NULL\n1|x\n\ny\nNULL|NULL"},
		{"\t\n1\t2\n\t\n3\t4\n", "_c0 bigint|_c1 bigint\nNULL|NULL\n1|2\nNULL|NULL\n3|4"},
		{"a,b\n1,2\n,\n,\n\n", "a bigint|b bigint\n1|2\nNULL|NULL\nNULL|NULL"},
		{"# made on Monday\na,b\n,\n1,2\n", "a bigint|b bigint\nNULL|NULL\n1|2"},
		{",\n,\n\n", "_c0 string|_c1 string\nNULL|NULL\nNULL|NULL"},
		{"a,b\n,\n", "a string|b string\nNULL|NULL"},
		{"a,b,c\n1,2,3\n,\n , , \n", "a bigint|b bigint|c bigint\n1|2|3"},
		{"a,b\n", "a string|b string"},
		{"a,A,,a_1\n1,2,3,4\n", "a bigint|A_2 bigint|_c2 bigint|a_1 bigint\n1|2|3|4"},
		{",x\n0,a\n1,b\n", "_c0 bigint|x string\n0|a\n1|b"},
		{"land,2023,2024\nx,5,7\n", "land string|2023 bigint|2024 bigint\nx|5|7"},
		{"name\nSmith, John\nDoe, Jane\n", "name string\nSmith, John\nDoe, Jane"},
		{"n\n1,5\n2,25\n", "n double\n1.5\n2.25"},
		{"id,tags\n1,a;b;c\n2,d;e;f\n", "id bigint|tags string\n1|a;b;c\n2|d;e;f"},
		{"a,b\n1,\"x\r\ny\"\n2,\"\"\n3,\n", "a bigint|b string\n1|x\r\ny\n2|\n3|NULL"},
		{"\"a\",\"b\"\n\"1\",\"\"\n", "a bigint|b string\n1|NULL"},
		{"a,b\n1,'x,y'\n2,z\n", "a bigint|b string\n1|x,y\n2|z"},
		{"a,b\n1,'90s\n2,5\" nail\n3,\"Hi\" he said\n", "a bigint|b string\n1|'90s\n2|5\" nail\n3|\"Hi\" he said"},
		{"a\tb\n1\t\"open\n2\tx\n", "a bigint|b string\n1|\"open\n2|x"},
		{"a,b\n1, x \n2,y\n", "a bigint|b string\n1| x \n2|y"},
		{"id  |name\n1   |a   \n22  |bb  \n", "id bigint|name string\n1|a\n22|bb"},
		{"k,n\na,1\nb,2\nTotal,3\n", "k string|n bigint\na|1\nb|2"},
		{"k,l,n\nShell,UK,1\nTotal,FR,3\n", "k string|l string|n bigint\nShell|UK|1\nTotal|FR|3"},
		{"a,b\n1,x\nn/a,y\n3,z\n", "a string|b string\n1|x\nn/a|y\n3|z"},
		{"a,b\nTRUE,1\nfalse,true\n", "a boolean|b string\ntrue|1\nfalse|true"},
		{"a,b\n9223372036854775807,9223372036854775808\n", "a bigint|b decimal(19,0)\n9223372036854775807|9223372036854775808"},
		{"a\n12345678901234567.5\n1\n", "a decimal(18,1)\n12345678901234567.5\n1.0"},
		{"a\n" + strings.Repeat("7", 40) + "\n", "a string\n" + strings.Repeat("7", 40)},
		{"a,b,c,d\n+4915112345,192.168.100.200,555 123 456,12E999\n", "a string|b string|c string|d string\n+4915112345|192.168.100.200|555 123 456|12E999"},
		{"a,b\n1.5,\"1,2\"\n", "a double|b string\n1.5|1,2"},
		{"a;b\n1,5;1.234\n", "a double|b bigint\n1.5|1234"},
		{"a,b\n-0.0,NaN\n.5,1\n", "a double|b double\n-0.0|NaN\n0.5|1.0"},
		{"a,b\n01/02/2024,13/02/2024\n", "a date|b date\n2024-02-01|2024-02-13"},
		{"a,b\n1/31/24,2024-02-30\n", "a string|b string\n1/31/24|2024-02-30"},
		{"a\n1/31/2024 1:05 PM\n2024-01-01\n", "a timestamp_ntz\n2024-01-31 13:05:00\n2024-01-01 00:00:00"},
		{"a\n2024-01-01T10:00:00.5+02:00\n2024-01-01 10:00Z\n", "a timestamp\n2024-01-01 08:00:00.5\n2024-01-01 10:00:00"},
	} {
		got, err := detect(c.contents)
		if assert.NoError(t, err, c.contents) {
			assert.Equal(t, c.want, got, c.contents)
		}
	}
}

func TestAMessageNamesThePlaceAndTheOptionThatSettlesIt(t *testing.T) {
	set(t, &text.BlockSize, 1024)

	for _, c := range []struct{ contents, message, option, value, want string }{
		{"a,b\nx,01/01/2024\ny,01/02/2024\n", `Line 3 of t/f has "01/02/2024" in the column b`, "dayFirst", "true", "y|2024-02-01"},
		{"a,b\nx,01/02/2024\n", "Line 2 of t/f", "dateFormat", "MM/dd/yyyy", "x|2024-01-02"},
		{"a;b\r\nx;1.234\r\n", `Line 2 of t/f has "1.234" in the column b`, "decimal", ",", "x|1234"},
		{"a\tb\nx\t1,234\n", "Line 2 of t/f", "decimal", ",", "x|1.234"},
		{"a,b\n,kg\nx,1\ny,2\n", "Line 2 of t/f", "headerRows", "2", "b bigint\nx|1"},
		{"a,b\nx,1\ny,2\nTotal,7\n", "Line 4 of t/f", "skipFooter", "0", "Total|7"},
		{"a,b\n\"x\ny\",1\nz,2,3\nw,4\n", "Line 4 of t/f does not have 2 fields", "mode", "DROPMALFORMED", "|1\nw|4"},
		{"a,b\r\nx,1\r\n,\r\ny,2\r\n", "Line 3 of t/f has only separators", "skipEmptyRows", "true", "x|1\ny|2"},
		{"a,b\r\nx,1\r\n,\r\n", "Line 3 of t/f has only separators", "skipEmptyRows", "false", "x|1\nNULL|NULL"},
		{"a,b\nx,1\n" + strings.Repeat(",\n", text.BlockSize), "has only separators", "skipEmptyRows", "true", "x|1"},
		{"a,b\nx,1\ny\n", "Line 3 of t/f does not have 2 fields", "mode", "PERMISSIVE", "y|NULL"},
		{"a,b\n1,x\n2,\"y\n3,z\n", "Line 3 of t/f has a quote", "quote", "", "2|\"y\n3|z"},
		{encoded(charmap.Windows1251, "a,b\n1,Москва\n"), "Line 2 of t/f", "encoding", "cp1251", "1|Москва"},
		{encoded(japanese.ShiftJIS, "名前,b\nx,1\n"), "Line 1 of t/f", "encoding", "Shift_JIS", "名前 string"},
	} {
		_, err := detect(c.contents)
		assert.ErrorContains(t, err, c.message, c.contents)
		assert.ErrorContains(t, err, c.option, c.contents)

		got, err := detect(c.contents, c.option, c.value)
		assert.NoError(t, err, c.contents)
		assert.Contains(t, got, c.want)
	}
}

func TestOptionsOfDetection(t *testing.T) {
	for _, c := range []struct{ contents, options, want string }{
		{"a,b\n1,2\n,\n,\n", "skipEmptyRows false", "a bigint|b bigint\n1|2\nNULL|NULL\nNULL|NULL"},
		{"a,b\n1,2\n", "header false", "_c0 string|_c1 string\na|b\n1|2"},
		{"1,2\n3,4\n", "header true", "1 bigint|2 bigint\n3|4"},
		{"x,y\na,b\n1,2\n", "skip_rows 1", "a bigint|b bigint\n1|2"},
		{"a,b\n1,NA\nNA,x\n", "nullValue NA", "a bigint|b string\n1|NULL\nNULL|x"},
		{"a::b\n1::2\n", "sep ::", "a bigint|b bigint\n1|2"},
		{"a,b\n1,2\n", "inferSchema false", "a string|b string\n1|2"},
		{"a\n20240131\n", "dateFormat yyyyMMdd", "a date\n2024-01-31"},
		{"a;b\n1,5;007\n", "columnTypes a\tdecimal(3,2),B\tint", "a decimal(3,2)|b int\n1.50|7"},
		{"a;b\n1,5;2\n", "schema x\tdouble,y\tstring", "x double|y string\n1.5|2"},
		{"a,b\n1,2\n3\n", "mode permissive columnNameOfCorruptRecord bad", "a bigint|b bigint|bad string\n1|2|NULL\n3|NULL|3"},
	} {
		got, err := detect(c.contents, strings.Split(c.options, " ")...)
		if assert.NoError(t, err, c.options) {
			assert.Equal(t, c.want, got, c.options)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ contents, options, message string }{
		{clean, "heder true", "There is no option heder"},
		{clean, "na_values x", "Did you mean nullValue?"},
		{clean, "mode lenient", `The option mode is "lenient"`},
		{clean, "locale de-DE", "The option locale is not supported"},
		{clean, "quote ''", "The option quote"},
		{clean, "encoding klingon", "The option encoding"},
		{clean, "columnTypes nope\tint", "names nope"},
		{clean, "columnTypes name\tint", `Line 2 of t/f has "José" in the column name, which does not fit INT`},
		{clean, "schema a\tarray<int>", "CSV cannot hold"},
		{"\n", "header true", "it is empty"},
		{"PK\x03\x04", "header true", "Excel workbook"},
		{compressed(clean, gzip.NewWriter)[:40], "header true", "cut short"},
	} {
		_, err := detect(c.contents, strings.Split(c.options, " ")...)
		assert.ErrorContains(t, err, c.message)
	}
}

func TestAPartKeepsItsRowsOfNulls(t *testing.T) {
	set(t, &text.BlockSize, 1024)
	const part, nulls = "part-00000-6f1c-c000.csv", "\nNULL|NULL"

	for _, c := range []struct{ contents, want string }{
		{"a,b\n1,x\n,\n,\n", "a bigint|b string\n1|x" + nulls + nulls},
		{"a\tb\n1\tx\n\t\n\t\n", "a bigint|b string\n1|x" + nulls + nulls},
		{"a,b\r\n,\r\n1,x\r\n,\r\n", "a bigint|b string" + nulls + "\n1|x" + nulls},
		{"a;b\r\n;\r\n1;x\r\n;\r\n", "a bigint|b string" + nulls + "\n1|x" + nulls},
		{"a,b\n1,x\n" + strings.Repeat(",\n", 2000), "a bigint|b string\n1|x" + strings.Repeat(nulls, 2000)},
		{",\n,\n", "_c0 string|_c1 string" + nulls + nulls},
		{strings.Repeat(",\n", 20_000) + "1,x\n", "_c0 bigint|_c1 string" + strings.Repeat(nulls, 20_000) + "\n1|x"},
	} {
		got, err := format.ReadFolder(filestest.Folder{part: c.contents}, "detect", "true")
		if assert.NoError(t, err, "%.20q", c.contents) {
			assert.Equal(t, c.want, got, "%.20q", c.contents)
		}
	}

	folder := filestest.Folder{part: "1,x\n", "part-00001-6f1c-c000.csv": ",\n,\n"}
	for options, want := range map[string]string{
		"sep ,":                   "_c0 bigint|_c1 string\n1|x" + nulls + nulls,
		"schema a\tint,b\tstring": "a int|b string\n1|x" + nulls + nulls,
		"skipEmptyRows true":      "_c0 bigint|_c1 string\n1|x",
	} {
		got, err := format.ReadFolder(folder, strings.Split("detect true "+options, " ")...)
		require.NoError(t, err, options)
		assert.Equal(t, want, got, options)
	}
}

func TestFilesThatDiffer(t *testing.T) {
	got, err := format.ReadFolder(filestest.Folder{
		"y=1/a.csv": "id,n,day\n1,2,01/02/2024\n",
		"y=1/b.csv": "",
		"y=2/c.csv": compressed("N;extra;id;day\n2,5;x;a7;13/02/2024\n", gzip.NewWriter),
	}, "detect", "true")
	require.NoError(t, err)
	assert.Equal(t, "id string|n double|day date|extra string|y int\n1|2.0|2024-02-01|NULL|1\na7|2.5|2024-02-13|x|2", got)
}

func TestCuttingAFileInTwoChangesNoValue(t *testing.T) {
	cells := []string{
		"", "true", "7", "1.5", "1e3", "9007199254740993", "12345678901234567890123", "0.1234567890123456789",
		strings.Repeat("9", 40), "2024-01-31", "2024-01-31 10:00", "2024-01-31 10:00+02:00", "word",
	}
	for _, a := range cells {
		for _, b := range cells {
			first, second := "1,"+a+"\n", "2,"+b+"\n"
			want, err := format.Read("id,x\n"+first+second, "detect", "true")
			require.NoError(t, err)

			got, err := format.ReadFolder(filestest.Folder{"a": "id,x\n" + first, "b": "id,x\n" + second}, "detect", "true")
			require.NoError(t, err)
			assert.Equal(t, want, got)
		}
	}
}
