package parquet

import (
	"math"

	"fuseline/engine/files"
	"fuseline/engine/source"
)

// Open returns the table in some files, with a partition for each. Its columns are those of all the files, widened where
// they differ, and then those of Hive's partition folders. It is called on the host's thread.
//
// docs/parquet.md lists the options. As in Spark, one that is not known is ignored.
func Open(l *files.Listing) (_ source.Table, err error) {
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
