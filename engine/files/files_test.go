package files

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/errs"
	"fuseline/engine/types"
)

// bucket is a host's file system of empty files.
type bucket []string

func (b bucket) ReadAt(string, []byte, int64) error { return os.ErrInvalid }

func (b bucket) List(path string) (entries []Entry, _ error) {
	for _, name := range b {
		if full := "s3://bucket/" + name; full == path || strings.HasPrefix(full, path+"/") {
			entries = append(entries, Entry{Path: full})
		}
	}
	return entries, nil
}

// search finds paths below a root, and returns the names of the files from there on.
type search func(paths ...string) (string, error)

// onBothSystems runs a test on local files and on a host's.
func onBothSystems(t *testing.T, names []string, test func(*testing.T, search)) {
	local := t.TempDir()
	for _, name := range names {
		path := filepath.Join(local, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, nil, 0o644))
	}

	for root, system := range map[string]System{local + "/": nil, "s3://bucket/": bucket(names)} {
		test(t, func(paths ...string) (string, error) {
			for i := range paths {
				paths[i] = root + paths[i]
			}

			found, err := Find(system, paths, nil)
			var names []string
			for _, file := range found {
				names = append(names, strings.TrimPrefix(file.Path, root))
			}
			return strings.Join(names, " "), err
		})
	}
}

func TestFind(t *testing.T) {
	names := strings.Fields(`t/b.pq t/a.pq t/sub/c.pq t/sub/deep/d.txt t/_SUCCESS t/.a.pq.crc t/_temporary/e.pq
		t/_k=1/f.pq t/g._COPYING_ odd[1].pq`)

	onBothSystems(t, names, func(t *testing.T, find search) {
		for pattern, want := range map[string]string{
			"t":              "t/_k=1/f.pq t/a.pq t/b.pq t/sub/c.pq t/sub/deep/d.txt",
			"t/sub/":         "t/sub/c.pq t/sub/deep/d.txt",
			"t/**":           "t/_k=1/f.pq t/a.pq t/b.pq t/sub/c.pq t/sub/deep/d.txt",
			"t/*.pq":         "t/a.pq t/b.pq",
			"t/**/*.pq":      "t/_k=1/f.pq t/a.pq t/b.pq t/sub/c.pq",
			"t/s?b/*":        "t/sub/c.pq t/sub/deep/d.txt",
			"t/[!a].pq":      "t/b.pq",
			"t/{b,a,a,z}.pq": "t/a.pq t/b.pq",
			"t/_SUCCESS":     "t/_SUCCESS",
			"odd[1].pq":      "odd[1].pq",
			"t/b.pq t/a.pq":  "t/b.pq t/a.pq",
		} {
			got, err := find(strings.Fields(pattern)...)
			require.NoError(t, err, pattern)
			assert.Equal(t, want, got, pattern)
		}

		for _, missing := range []string{"nothing", "t/*.csv", "nothing/*"} {
			_, err := find("t", missing)
			assert.True(t, errs.PathNotFound.Matches(err), err)
			assert.ErrorContains(t, err, missing)
		}
	})
}

func TestTableFormatsAreRefused(t *testing.T) {
	names := strings.Fields(`delta/_delta_log/0.json delta/p=1/a.pq ice/metadata/v1.metadata.json ice/data/a.pq
		hudi/.hoodie/x plain/metadata/a.pq`)

	onBothSystems(t, names, func(t *testing.T, find search) {
		for path, format := range map[string]string{
			"delta": "Delta Lake", "delta/*/*.pq": "Delta Lake", "ice": "Iceberg", "hudi": "Hudi",
		} {
			_, err := find(path)
			assert.ErrorContains(t, err, format)
		}

		_, err := find("plain")
		assert.NoError(t, err)
	})
}

func TestPathsThatCannotBeRead(t *testing.T) {
	_, err := Find(nil, []string{"s3://bucket/key"}, nil)
	assert.ErrorContains(t, err, "no file system for s3://")

	_, err = Find(nil, []string{os.DevNull}, nil)
	assert.ErrorContains(t, err, "neither a regular file nor a folder")
}

func partition(options PartitionOptions, folders ...string) (Partitioning, error) {
	var found []File
	for _, folder := range folders {
		found = append(found, File{Entry{Path: "/above=1/t/" + folder + "/x=y.pq"}, "/above=1/t"})
	}
	return Partition(found, options)
}

func TestPartitionTypes(t *testing.T) {
	for texts, want := range map[string]string{
		"1,-007,__HIVE_DEFAULT_PARTITION__":  "int [[1] [-7] [<nil>]]",
		"1,3000000000":                       "bigint [[1] [3000000000]]",
		"1,10000000000000000000":             "decimal(20,0) [[{1 0}] [{10000000000000000000 0}]]",
		"1,2.5,1e2":                          "double [[1] [2.5] [100]]",
		"3000000000,2.5":                     "string [[3000000000] [2.5]]",
		"1970-01-02":                         "date [[1]]",
		"2023-02-30":                         "string [[2023-02-30]]",
		"1970-01-01,1970-01-01 01%3A00%3A01": "timestamp [[-3600000000] [1000000]]",
		"1,1970-01-02":                       "string [[1] [1970-01-02]]",
		"a%2Fb,100%,true":                    "string [[a/b] [100%] [true]]",
		"__HIVE_DEFAULT_PARTITION__":         "void [[<nil>]]",
	} {
		folders := strings.Split("k="+strings.ReplaceAll(texts, ",", ",k="), ",")
		p, err := partition(PartitionOptions{Zone: "+01:00"}, folders...)
		require.NoError(t, err)
		require.Len(t, p.Fields, 1)
		assert.Equal(t, want, fmt.Sprint(p.Fields[0].Type, " ", p.Values), texts)
	}
}

func TestPartitionMistakes(t *testing.T) {
	_, err := partition(PartitionOptions{}, "a=1/b=2", "a=1")
	assert.True(t, errs.ConflictingPartitions.Matches(err), err)

	_, err = partition(PartitionOptions{Base: "/elsewhere"}, "a=1")
	assert.ErrorContains(t, err, "basePath")

	_, err = partition(PartitionOptions{Declared: []types.Field{{Name: "A", Type: types.Int}}}, "a=one")
	assert.True(t, errs.InvalidPartition.Matches(err), err)
}
