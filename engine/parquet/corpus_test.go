package parquet

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/arrowio"
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/source"
)

const corpus = "../../../shared/parquet-testing"

// knownContents has the files that Arrow's Go reader fails on or misreads. The values are pyarrow's, and Spark's for
// INT96. A long text is given by the start of its SHA-256.
var knownContents = map[string]string{
	"datapage_v2_empty_datapage.snappy": "struct<value:float> [[<nil>]]",
	"hadoop_lz4_compressed":             lz4Contents,
	"non_hadoop_lz4_compressed":         lz4Contents,
	"hadoop_lz4_compressed_larger":      "cbe072ae7086b1a0",
	"old_list_structure":                "struct<a:array<array<int>>> [[[[1 2] [3 4]]]]",
	"int96_from_spark": "struct<a:timestamp> [[1704141296123456 1704070800000000 253402225200000000 " +
		"1735599600000000 <nil> 9089380393200000000]]",
	"unknown-logical-type": "struct<`column with known type`:string,`column with unknown type`:binary> " +
		"[[known string 1 known string 2 known string 3] [unknown string 1 unknown string 2 unknown string 3]]",
}

const lz4Contents = "struct<c0:bigint,c1:binary,v11:double> [[1593604800 1593604800 1593604801 1593604801] " +
	"[abc def abc def] [42 7.7 42.125 7.7]]"

func describeContents(table source.Table, columns [][]any) string {
	text := fmt.Sprint(schemaText(table), " ", columns)
	if len(text) > 1000 {
		return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text)))
	}
	return text
}

func TestApacheTestFiles(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(corpus, "*.parquet"))
	if len(paths) == 0 {
		t.Skip("the files of apache/parquet-testing are not in " + corpus)
	}

	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".parquet")
		t.Run(name, func(t *testing.T) {
			got, err := openAndRead(path, nil)
			if strings.Contains(name, "corrupt-checksum") {
				assertFails(t, err, errs.UnreadableFile, name, "CRC")
				return
			}
			require.NoError(t, err)

			want, known := knownContents[name]
			if !known {
				reference := readWithArrow(t, path)
				want = describeContents(reference, mustRead(t, reference))
			}
			assert.Equal(t, want, describeContents(mustOpen(t, path, nil), got))
		})
	}
}

func TestPagesOfNullsArePruned(t *testing.T) {
	path := filepath.Join(corpus, "int32_with_null_pages.parquet")
	if _, err := os.Stat(path); err != nil {
		t.Skip(err)
	}

	// One of its ten pages has no value.
	assert.Len(t, survivors(t, mustOpen(t, path, nil), 0, plan.NotNull), 900)
}

func readWithArrow(t *testing.T, path string) source.Table {
	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close()

	table, err := pqarrow.ReadTable(t.Context(), file, nil, pqarrow.ArrowReadProperties{}, memory.DefaultAllocator)
	require.NoError(t, err)

	var batches []arrow.RecordBatch
	for reader := array.NewTableReader(table, 0); reader.Next(); {
		reader.RecordBatch().Retain()
		batches = append(batches, reader.RecordBatch())
	}
	return arrowio.NewBatchTable(table.Schema(), batches)
}
