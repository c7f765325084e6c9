package csv

import (
	standard "encoding/csv"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"fuseline/engine/errs"
	"fuseline/engine/files/filestest"
	"fuseline/engine/files/text"
	"fuseline/engine/function/cast"
	"fuseline/engine/memory"
	"fuseline/engine/source"
)

func set[T any](t testing.TB, variable *T, value T) {
	old := *variable
	*variable = value
	t.Cleanup(func() { *variable = old })
}

// The answers are Spark 4.1's.
func TestAsSpark(t *testing.T) {
	const messy = "a,b,c\n1,x,2.5\nz,y,3\n2,q\n3,r,4,5\n 4,\"\", 1.5 \n5,NA,\"1,000.5\"\n"

	for _, c := range []struct{ contents, options, want string }{
		{
			"\"x\"\"y\",\"x\\\"y\",\"\"\n\"ab\"cd, \"q\",  \n\"un,closed\n   \n\"a\"\",b\",c\n", "header false",
			"_c0 string|_c1 string|_c2 string\n\"x\"\"y\"|x\"y|NULL\n\"ab\"cd| \"q\"|  \nun,closed|NULL|NULL\na\"|b\"|c",
		},
		{"#x\na;A;\n\"1\r\n2\";3;4\n", "header true sep ; comment # multiLine true", "a0 string|A1 string|_c2 string\n1\n2|3|4"},
		{
			"1,3000000000,1e3,2024-01-01,2024-01-01, 1,true,007,99999999999999999999\n2,1,1,2024-01-01 10:00:00,2024-01-02,2,FALSE,+8,1\n",
			"inferSchema true",
			"_c0 int|_c1 bigint|_c2 double|_c3 timestamp|_c4 date|_c5 double|_c6 boolean|_c7 int|_c8 decimal(20,0)\n" +
				"1|3000000000|1000.0|2024-01-01 00:00:00|2024-01-01|1.0|true|7|99999999999999999999\n" +
				"2|1|1.0|2024-01-01 10:00:00|2024-01-02|2.0|false|8|1",
		},
		{
			messy, "header true nullValue NA schema a\tint,b\tstring,c\tdecimal(9,2),_corrupt_record\tstring",
			"a int|b string|c decimal(9,2)|_corrupt_record string\n1|x|2.50|NULL\nNULL|y|3.00|z,y,3\n2|q|NULL|2,q\n" +
				"3|r|4.00|3,r,4,5\nNULL||NULL| 4,\"\", 1.5 \n5|NULL|1000.50|NULL",
		},
		{"a,b\n1,x\n,\n,\n", "header true schema a\tint,b\tstring", "a int|b string\n1|x\nNULL|NULL\nNULL|NULL"},
		{"a\tb\n1\tx\n\t\n\t\n", "header true sep \t schema a\tint,b\tstring", "a int|b string\n1|x"},
		{"a\tb\n1\tx\n\t\n\t\n", "header true sep \t multiLine true schema a\tint,b\tstring", "a int|b string\n1|x\nNULL|NULL\nNULL|NULL"},
		{messy, "header true mode dropMalformed schema a\tint,b\tstring,c\tdouble", "a int|b string|c double\n1|x|2.5"},
	} {
		got, err := format.Read(c.contents, strings.Split(c.options, " ")...)
		if assert.NoError(t, err, c.options) {
			assert.Equal(t, c.want, got, c.options)
		}
	}

	failing := []string{"header", "true", "mode", "FAILFAST", "schema", "a int, b string, c double"}
	got, err := format.Read(messy, failing...)
	assert.Equal(t, "a int|b string|c double\n1|x|2.5", got, "the rows before an error come first")
	assert.ErrorContains(t, err, `Line 3 of t/f has "z" in the column a`)

	table, err := format.Open(filestest.Folder{"f": messy}, failing...)
	require.NoError(t, err)
	got, err = filestest.Text(table, source.Request{Fields: []int{1}})
	require.NoError(t, err, "only the columns that are read can be at fault")
	assert.Equal(t, "b string\nx\ny\nq\nr\nNULL\nNA", got)
}

func TestReadsWhatTheStandardLibraryWrites(t *testing.T) {
	set(t, &text.BlockSize, 0)
	rapid.Check(t, func(t *rapid.T) {
		text.BlockSize = rapid.SampledFrom([]int{100, 300, 1 << 16}).Draw(t, "block size")
		var out strings.Builder
		w := standard.NewWriter(&out)
		w.Comma = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "separator")

		want := "n bigint|s string|x double"
		require.NoError(t, w.Write([]string{"n", "s", "x"}))
		for range rapid.IntRange(1, 100).Draw(t, "rows") {
			n := strconv.FormatInt(rapid.Int64().Draw(t, "n"), 10)
			s := "a" + rapid.StringOfN(rapid.RuneFrom([]rune("aé ,;\t|\"\n")), 0, 90, -1).Draw(t, "s")
			scale := rapid.SampledFrom([]int{1, 2, 5, 7, 8, 10}).Draw(t, "scale")
			x := float64(rapid.Int64Range(-1e14, 1e14).Draw(t, "x")) / math.Pow10(scale)

			require.NoError(t, w.Write([]string{n, s, strconv.FormatFloat(x, 'f', scale, 64)}))
			want += "\n" + n + "|" + s + "|" + string(cast.AppendDouble(nil, x))
		}
		w.Flush()

		got, err := detect(out.String())
		require.NoError(t, err)
		require.Equal(t, want, got)
	})
}

func TestMasksAgreeWithBytes(t *testing.T) {
	pieces := []string{"a", " ", ",", "\n", "\r\n", `"`, `""`, `,"x",`, ",\"x,\"\"\n\"\n", strings.Repeat("b", 61)}

	rapid.Check(t, func(t *rapid.T) {
		d := &dialect{separator: ",", quote: '"', escape: rapid.SampledFrom([]byte(`"\`)).Draw(t, "escape")}
		d.isMultiLine, d.isLenient = rapid.Bool().Draw(t, "multi-line"), rapid.Bool().Draw(t, "lenient")
		lead := strings.Repeat("c", rapid.SampledFrom([]int{0, 60, text.StripSize - 4}).Draw(t, "lead"))
		block := []byte(lead + strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8).Draw(t, "text"), "") + "\n")

		x := newIndex(memory.NewBudget(0).Open("test"))
		defer x.account.Close()
		cells := func() (all []string) {
			for position := range 6 {
				column := make([]string, len(x.records))
				x.column(column, x.records, position)
				all = append(all, fmt.Sprintf("%q", column))
			}
			return all
		}

		require.NoError(t, x.build(d, block))
		got := cells()
		require.NoError(t, x.buildByBytes())
		require.Equal(t, cells(), got)
	})
}

func TestAChangeLateInTheFile(t *testing.T) {
	set(t, &text.BlockSize, 4096)
	start := "a,b,c\r\n" + strings.Repeat("1,2,é\r\n", 10_000)

	got, err := detect(start + "1.5,007,\"caf\xe9\nau lait\"\r\n")
	require.NoError(t, err)
	assert.True(t, strings.HasPrefix(got, "a double|b string|c string\n1.0|2|é\n"), got[:50])
	assert.True(t, strings.HasSuffix(got, "\n1.5|007|café\nau lait"))

	set(t, &text.SurveySize, 1<<16)
	_, err = detect(start + "1.5,2,x\r\n")
	assert.ErrorContains(t, err, `Line 10002 of t/f has "1.5" in the column a`)
	assert.ErrorContains(t, err, "samplingRatio")
	_, err = detect(start+"1.5,2,x\r\n", "samplingRatio", "1")
	assert.NoError(t, err)
}

func TestManyFilesAreCutByTheirReaders(t *testing.T) {
	set(t, &text.BlockSize, 256)
	folder, want := filestest.Folder{}, "n bigint"
	for file := range 20 {
		folder[fmt.Sprintf("%02d", file)] = "n\n" + strings.Repeat(strconv.Itoa(file)+"\n", 300)
		want += strings.Repeat("\n"+strconv.Itoa(file), 300)
	}

	got, err := format.ReadFolder(folder, "detect", "true")
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestBudgetAndCancel(t *testing.T) {
	table, err := format.Open(filestest.Folder{"f": "1," + strings.Repeat("x", 3<<20) + "\n"}, "schema", "a int, b string")
	require.NoError(t, err)

	budget := memory.NewBudget(2 << 20)
	others := budget.Open("test")
	defer others.Close()
	_, err = memory.Make[byte](others, memory.Overdraft)
	require.NoError(t, err)

	_, err = filestest.Text(table, source.Request{Fields: []int{0}, Budget: budget.Part()})
	assert.True(t, errs.OutOfMemory.Matches(err), err)

	_, err = filestest.Text(table, source.Request{Fields: []int{0}, Stopped: func() error { return errs.Canceled.New("Stop.") }})
	assert.True(t, errs.Canceled.Matches(err), err)
}

func TestZstdWindowIsCharged(t *testing.T) {
	const claims128MB = "\x28\xb5\x2f\xfd\x00\x88" + "\x11\x00\x00" + "1\n"

	table, err := format.Open(filestest.Folder{"f": claims128MB}, "schema", "n int")
	require.NoError(t, err)

	got, err := filestest.Text(table, source.Request{Fields: []int{0}, Budget: memory.NewBudget(200 << 20)})
	require.NoError(t, err)
	require.Equal(t, "n int\n1", got)

	_, err = filestest.Text(table, source.Request{Fields: []int{0}, Budget: memory.NewBudget(64 << 20)})
	require.True(t, errs.OutOfMemory.Matches(err), err)
}

func FuzzRead(f *testing.F) {
	set(f, &text.BlockSize, 256)
	choices := [][]string{
		{"detect", "true"},
		{"detect", "true", "mode", "PERMISSIVE", "columnNameOfCorruptRecord", "bad", "comment", "#"},
		{"detect", "true", "schema", "a int, b date, c decimal(30,2)", "sep", ";;"},
		{"header", "true", "inferSchema", "true", "multiLine", "true"},
		{"schema", "a tinyint, b timestamp, c float, _corrupt_record string", "ignoreLeadingWhiteSpace", "true"},
	}
	for choice := range choices {
		f.Add(strings.Repeat(clean, 3), uint8(choice))
		f.Add("sep=;\nTitle\n\na;b\n(1,5);\"x\\\"\r\n1 Jan 2024 1:00 PM;'\nTotal;3\n", uint8(choice))
		f.Add("\xff\xfea\x00,\x00\n\x00", uint8(choice))
	}

	f.Fuzz(func(t *testing.T, contents string, choice uint8) {
		_, err := format.Read(contents, choices[int(choice)%len(choices)]...)
		require.True(t, filestest.IsSound(err), err)
	})
}
