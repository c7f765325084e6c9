package parquet

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"fuseline/engine/errs"
	"fuseline/engine/files"
	"fuseline/engine/source"
	"fuseline/engine/types"
)

// Open returns the table in some local files, folders or patterns, with a partition for each file. Its columns are
// those of all the files, widened where they differ, and then those of Hive's partition folders.
//
// docs/parquet.md lists the options.
func Open(paths []string, options map[string]string) (source.Table, error) {
	return OpenIn(nil, paths, options)
}

// OpenIn is Open on a file system that the host serves. It is called on the host's thread.
func OpenIn(system files.System, paths []string, options map[string]string) (source.Table, error) {
	o, err := parseOptions(options)
	if err != nil {
		return nil, err
	}
	t := &Table{name: describe(paths), system: system}
	if t.rules.calendar, err = newCalendar(RebaseMode(o.datetimeMode), RebaseMode(o.int96Mode), o.zone); err != nil {
		return nil, err
	}

	found, err := findFiles(system, paths, o.namePattern)
	if err != nil {
		return nil, err
	}
	for _, file := range found {
		t.parts = append(t.parts, part{file: file.Entry, bytes: extent{0, math.MaxInt64}})
	}

	if err := t.findSchema(o); err != nil {
		return nil, err
	}
	t.origins = slices.Repeat([]int{stored}, len(t.fields))

	if !o.ignorePartitions {
		if err := t.addPartitionColumns(found, o); err != nil {
			return nil, err
		}
	}
	return t, nil
}

func (t *Table) findSchema(o options) (err error) {
	described := t.parts
	if !o.merge {
		described = t.parts[:1]
	}
	if err := readFooters(t.system, described); err != nil {
		return err
	}

	if t.rules.inferred = o.schema == ""; t.rules.inferred {
		t.fields = mergeSchemas(described, o.binaryAsString)
	} else {
		t.fields, err = parseFields(o.schema)
	}
	return err
}

func describe(paths []string) string {
	switch len(paths) {
	case 0:
		return "no files"
	case 1:
		return paths[0]
	default:
		return fmt.Sprintf("%s and %d more", paths[0], len(paths)-1)
	}
}

func findFiles(system files.System, paths []string, namePattern string) ([]files.File, error) {
	found, err := files.Find(system, paths)
	if err != nil {
		return nil, err
	}

	found = slices.DeleteFunc(found, func(file files.File) bool {
		matches, _ := path.Match(cmp.Or(namePattern, "*"), path.Base(file.Path)) // parseOptions has checked the pattern
		return !matches
	})
	if len(found) == 0 {
		return nil, errs.NoSchema.New("There is no Parquet file to take a schema from in %s.", describe(paths))
	}
	return found, nil
}

// readFooters returns the error of the first part that has one.
func readFooters(system files.System, parts []part) error {
	const footersPerWorker = 8

	failures := make([]error, len(parts))
	var next atomic.Int64
	read := func(i int64) (err error) {
		defer errs.Recover(&err)
		parts[i].footer, err = readFooter(system, source.Direct{}, parts[i].file)
		return err
	}
	work := func() {
		for i := next.Add(1) - 1; i < int64(len(parts)); i = next.Add(1) - 1 {
			if failures[i] = read(i); failures[i] != nil {
				next.Store(int64(len(parts)))
			}
		}
	}

	var workers sync.WaitGroup
	if system == nil {
		for range min(len(parts)/footersPerWorker, runtime.GOMAXPROCS(0)) - 1 {
			workers.Go(work)
		}
	}
	work()
	workers.Wait()
	return cmp.Or(failures...)
}

func (t *Table) addPartitionColumns(found []files.File, o options) (err error) {
	reading := files.PartitionOptions{Zone: o.zone, AsStrings: !o.inferPartitionTypes}
	if !t.rules.inferred {
		reading.Declared = t.fields
	}
	if o.basePath != "" {
		if reading.Base, err = files.Resolve(t.system, o.basePath); err != nil {
			return err
		}
	}
	partitioning, err := files.Partition(found, reading)
	if err != nil {
		return err
	}

	// As in Spark, a folder's value takes the place of a stored column of the same name.
	for constant, field := range partitioning.Fields {
		i := slices.IndexFunc(t.fields, func(f types.Field) bool { return strings.EqualFold(f.Name, field.Name) })
		if i < 0 {
			t.fields, t.origins = append(t.fields, field), append(t.origins, constant)
		} else {
			t.fields[i], t.origins[i] = field, constant
		}
	}
	for i := range t.parts {
		t.parts[i].constants = partitioning.Values[i]
	}
	return nil
}
