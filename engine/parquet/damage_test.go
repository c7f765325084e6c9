package parquet

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/parquet-go/parquet-go/format"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/errs"
	"fuseline/engine/files"
	"fuseline/engine/memory"
	"fuseline/engine/plan"
	"fuseline/engine/prune"
	"fuseline/engine/source"
	"fuseline/engine/vector"
)

// memorySystem is a host's file system.
type memorySystem struct {
	files map[string][]byte
	reads int
}

func (m *memorySystem) List(path string) (entries []files.Entry, _ error) {
	for name, contents := range m.files {
		if name == path || strings.HasPrefix(name, path+"/") {
			entries = append(entries, files.Entry{Path: name, Size: int64(len(contents))})
		}
	}
	return entries, nil
}

func (m *memorySystem) ReadAt(path string, buffer []byte, offset int64) error {
	m.reads++
	_, err := io.ReadFull(bytes.NewReader(m.files[path][offset:]), buffer)
	return err
}

// checkSurvives reads whatever it can of a file. It may get wrong values, since most bytes have no checksum.
func checkSurvives(t *testing.T, contents []byte) {
	const path, enoughTiles = "mem://damaged", 100

	table, err := openIn(&memorySystem{files: map[string][]byte{path: contents}}, []string{path}, nil)
	if err == nil {
		table.Stats()
		request := everything(table)
		request.Filter = anyNotNull(table, request)

		tiles := 0
		err = eachTile(table, request, 64, func(r source.Reader, rows int) error {
			if tiles++; tiles == enoughTiles {
				return errs.LimitExceeded.New("That is enough of %s.", path)
			}
			if tiles%3 == 1 {
				return nil
			}
			return appendTile(make([][]any, len(request.Fields)), r, rows)
		})
	}

	if err != nil {
		require.False(t, errs.Internal.Matches(errs.From(err)), err)
		require.ErrorContains(t, err, path)
	}
}

// anyNotNull returns a filter that has the reader look at the page indexes of all columns.
func anyNotNull(table source.Table, request source.Request) source.Filter {
	var columns []*plan.Column
	var terms []plan.Expr
	for _, i := range request.Fields {
		column := plan.NewColumn("c", table.Schema()[i].Type)
		columns, terms = append(columns, column), append(terms, plan.Test(plan.NotNull, column))
	}
	return prune.New(plan.Test(plan.Or, terms...), columns, nil)
}

func TestDamagedFiles(t *testing.T) {
	for seed := range uint64(12) {
		r := rand.New(rand.NewPCG(seed, 1))
		whole := randomSample(r, 200).bytes(t)

		for range 100 {
			damaged := slices.Clone(whole)
			for range pick(r, 1, 1, 4) {
				at := r.IntN(len(damaged))
				flipped := damaged[at] ^ 1<<r.IntN(8)
				copy(damaged[at:], pick(r, []byte{byte(r.Uint32())}, []byte{flipped}, []byte{255, 255, 255, 7}))
			}
			checkSurvives(t, damaged)
		}
	}
}

func FuzzRead(f *testing.F) {
	for seed := range uint64(6) {
		f.Add(randomSample(rand.New(rand.NewPCG(seed, 2)), 20).bytes(f))
	}
	f.Fuzz(checkSurvives)
}

func withFooter(footer []byte) []byte {
	return slices.Concat([]byte(magic), footer, binary.LittleEndian.AppendUint32(nil, uint32(len(footer))), []byte(magic))
}

func TestFilesThatAreRefused(t *testing.T) {
	numbers := sample{schema: "n int", columns: [][]any{generate(1000, func(row int) any { return int32(row) })}}
	whole := numbers.bytes(t)
	encrypted := func(options ...pq.EncryptOption) []byte {
		s := numbers
		s.settings = []pq.WriterProperty{
			pq.WithEncryptionProperties(pq.NewFileEncryptionProperties("0123456789abcdef", options...)),
		}
		return s.bytes(t)
	}

	for _, c := range []struct {
		cause    string
		contents []byte
	}{
		{"empty", nil},
		{"too few", []byte(magic)},
		{"not a Parquet file", []byte("id,name\n1,one\n2,two\n")},
		{"truncated", whole[:len(whole)-1]},
		{"lost bytes", slices.Concat(whole[:100], whole[3000:])},
		{"encrypted", encrypted()},
		{"encrypted", encrypted(pq.WithPlaintextFooter())},
		{"claims 4294967295 bytes", []byte("PAR1 and then \xff\xff\xff\xffPAR1")},
		{"footer is damaged", withFooter([]byte("\x29\xfc\xff\xff\xff\xff\x07"))}, // a list of 2³¹ structs
		{"footer is damaged", withFooter(bytes.Repeat([]byte{0xfc}, 100_000))},    // structs in structs
	} {
		path := save(t, filepath.Join(t.TempDir(), "bad.parquet"), c.contents)
		_, err := openAndRead(path, nil)
		assertFails(t, err, errs.UnreadableFooter, path, c.cause)
	}
}

func TestPagesThatNobodyAsksForAreNotDecoded(t *testing.T) {
	contents := sample{
		schema:  "s string",
		columns: [][]any{generate(300, func(row int) any { return fmt.Sprint("row ", row) })},
		settings: []pq.WriterProperty{
			pq.WithDictionaryDefault(false), pq.WithStats(false), pq.WithBatchSize(100), pq.WithDataPageSize(1),
		},
	}.bytes(t)
	contents[bytes.Index(contents, []byte("row 150"))-1] = 0x7f // its length
	table := mustOpen(t, save(t, filepath.Join(t.TempDir(), "f"), contents), nil)

	got, tile := make([][]any, 1), 0
	require.NoError(t, eachTile(table, everything(table), 100, func(r source.Reader, rows int) error {
		if tile++; tile == 2 {
			return nil
		}
		return appendTile(got, r, rows)
	}))
	assert.Equal(t, []any{"row 99", "row 200"}, got[0][99:101])

	_, err := readColumns(table, everything(table), 100)
	assertFails(t, err, errs.UnreadableFile, "column s", "ends before its values")
}

func TestClaimedSizeIsNotAllocated(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for codec := range format.Lz4Raw + 1 {
		_, err := decompress(codec, []byte("\xff\xff\xff\xff\x07 is all there is"), math.MaxInt32, false, nil)
		assert.Error(t, err, codec)
	}
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(64<<20))
}

func TestSmallPagesThatStandForMuchAreHeldToTheBudget(t *testing.T) {
	const limit = 1 << 20
	long := strings.Repeat("a", 1<<20)
	longs := func(settings ...pq.WriterProperty) sample {
		settings = append(settings, pq.WithDictionaryDefault(false), pq.WithStats(false), pq.WithDataPageSize(1<<30))
		return sample{schema: "s string", columns: [][]any{slices.Repeat([]any{long}, 40)}, settings: settings}
	}

	prefixes := longs(pq.WithEncoding(pq.Encodings.DeltaByteArray))

	list, _ := takeApart(t, sample{schema: "c array<int>", columns: [][]any{{nil}}}.bytes(t))
	run := func(count uint64, level byte) []byte { return append(binary.AppendUvarint(nil, count<<1), level) }
	repetitions, definitions := append(run(1, 0), run(1<<27-1, 1)...), run(1<<27, 2) // of NULL elements
	endless := loosePage{
		rows: 1, entries: 1 << 27, repetitionSize: uint8(len(repetitions)), definitionSize: uint8(len(definitions)),
		data: slices.Concat(repetitions, definitions),
	}.file(t, list)

	for name, contents := range map[string][]byte{
		"zstd":            longs(pq.WithCompression(compress.Codecs.Zstd)).bytes(t),
		"gzip":            longs(pq.WithCompression(compress.Codecs.Gzip)).bytes(t),
		"shared prefixes": prefixes.bytes(t),
		"one long list":   endless,
	} {
		request := source.Request{Fields: []int{0}, Budget: memory.NewBudget(limit)}
		table := mustOpen(t, save(t, filepath.Join(t.TempDir(), "f"), contents), nil)

		err := eachTile(table, request, 64, func(r source.Reader, rows int) error {
			_, err := r.Column(0, vector.Bits{}.All(rows))
			require.Error(t, err, name)
			return err
		})
		assertFails(t, err, errs.OutOfMemory, "Parquet reader", "memory_limit")
		assert.Zero(t, request.Budget.Used(), name)
	}
}

func TestFileThatChangesAfterOpen(t *testing.T) {
	of := func(n int32) sample { return sample{schema: "n int", columns: [][]any{{n}}} }

	for name, change := range map[string]func(path string){
		"overwritten": func(path string) { save(t, path, of(2).bytes(t)) },
		"replaced":    func(path string) { require.NoError(t, os.Rename(of(2).save(t), path)) },
		"truncated":   func(path string) { require.NoError(t, os.Truncate(path, 10)) },
	} {
		t.Run(name, func(t *testing.T) {
			path := of(1).save(t)
			table := mustOpen(t, path, nil)

			err := eachTile(table, everything(table), 1, func(r source.Reader, rows int) error {
				change(path)
				return appendTile(make([][]any, 1), r, rows)
			})
			if name != "replaced" { // a reader that has the old file open goes on with it
				assertFails(t, err, errs.ChangedFile, path)
			}

			_, err = readColumns(table, source.Request{}, 1)
			assertFails(t, err, errs.ChangedFile, path)

			require.NoError(t, os.Remove(path))
			_, err = readColumns(table, everything(table), 1)
			assertFails(t, err, errs.MissingFile, path)
		})
	}
}
