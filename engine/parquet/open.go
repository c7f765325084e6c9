package parquet

import (
	"math"

	"fuseline/engine/files"
	"fuseline/engine/source"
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
	return open(files.Description{System: system, Paths: paths, Options: files.NewOptions(options)})
}

func open(d files.Description) (source.Table, error) {
	listing, err := files.List(d)
	if err != nil {
		return nil, err
	}
	return FromListing(listing)
}

// FromListing is OpenIn for files that have been found. As in Spark, it ignores an option that it does not know.
func FromListing(l *files.Listing) (_ source.Table, err error) {
	o := l.Options
	merge, binaryAsString := o.Bool("mergeSchema", true), o.Bool("binaryAsString", false)
	datetimeMode, int96Mode := RebaseMode(o.Text("datetimeRebaseMode", "")), RebaseMode(o.Text("int96RebaseMode", ""))
	if err := o.Err(); err != nil {
		return nil, err
	}

	t := &Table{name: l.Name, system: l.System}
	if t.rules.calendar, err = newCalendar(datetimeMode, int96Mode, l.Zone); err != nil {
		return nil, err
	}
	for i, file := range l.Files {
		t.parts = append(t.parts, part{file: file.Entry, bytes: extent{0, math.MaxInt64}, constants: l.Partitions.Values[i]})
	}

	described := t.parts
	if !merge {
		described = t.parts[:min(len(t.parts), 1)]
	}
	err = l.Each(len(described), func(i int) (err error) {
		described[i].footer, err = readFooter(l.System, source.Direct{}, described[i].file)
		return err
	})
	if err != nil {
		return nil, err
	}

	fields := l.Declared
	if t.rules.inferred = fields == nil; t.rules.inferred {
		fields = mergeSchemas(described, binaryAsString)
	}
	t.fields, t.origins = l.Columns(fields)
	return t, nil
}
