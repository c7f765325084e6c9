package files

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"fuseline/engine/cancel"
	"fuseline/engine/errs"
	"fuseline/engine/memory"
	"fuseline/engine/types"
)

// Description says which files make a table, how to read them, and what opening it may use.
type Description struct {
	System  System
	Paths   []string // files, folders or patterns
	Options *Options

	Zone    string         // of timestamps, unless the option timeZone names another
	Budget  *memory.Budget // nil for no limit
	Threads int            // zero for all the processors
	Cancel  *cancel.Flag   // ends the opening, and means nothing to a scan
}

// DecodeDescription reads the JSON in which a host describes files.
func DecodeDescription(text []byte, into any) error {
	stream := json.NewDecoder(bytes.NewReader(text))
	stream.DisallowUnknownFields()
	if err := stream.Decode(into); err != nil {
		return errs.InvalidOption.New("The description of the files is not valid: %w.", err)
	}
	if len(bytes.TrimSpace(text[stream.InputOffset():])) > 0 {
		return errs.InvalidOption.New("The description of the files goes on after its JSON object.")
	}
	return nil
}

// Listing is the files of a table, and what is known of its columns before any is read.
type Listing struct {
	Description

	Name       string
	Files      []File
	Partitions Partitioning

	// Declared is the columns that the option schema gives the files, without those of partitions. It is nil if the
	// files have to say.
	Declared []types.Field

	// Detects is the default of the option detect: whether nothing was said of the files, not even their format.
	Detects bool
}

// List finds the files of a description, by the options that all formats have. It is called on the host's thread.
func List(d Description) (*Listing, error) {
	o := d.Options
	l := &Listing{Description: d, Name: Describe(d.Paths)}
	l.Zone = o.Text("timeZone", d.Zone)
	l.Budget = cmp.Or(d.Budget, memory.NewBudget(0))
	if l.Threads = cmp.Or(d.Threads, runtime.GOMAXPROCS(0)); d.System != nil {
		l.Threads = 1
	}

	partitions := PartitionOptions{Zone: l.Zone, AsStrings: !o.Bool("inferPartitionTypes", true)}
	isFlat, base := o.Bool("recursiveFileLookup", false), o.Text("basePath", "")
	namePattern := cmp.Or(o.Text("pathGlobFilter", ""), "*")
	if _, err := path.Match(namePattern, ""); err != nil {
		o.Reject("pathGlobFilter", "a pattern")
	}
	o.Refuse([]string{"modifiedAfter", "modifiedBefore", "ignoreCorruptFiles", "ignoreMissingFiles"}, "false")
	l.Declared = o.Fields("schema")
	if err := o.Err(); err != nil {
		return nil, err
	}

	err := l.find(namePattern)
	if err == nil && base != "" {
		partitions.Base, err = Resolve(d.System, base)
	}
	if err != nil {
		return nil, err
	}

	if l.Partitions.Values = make([][]any, len(l.Files)); !isFlat {
		partitions.Declared = l.Declared
		if l.Partitions, err = Partition(l.Files, partitions); err != nil {
			return nil, err
		}
	}

	if err := l.addPathColumn(o.Text("pathColumn", "")); err != nil {
		return nil, err
	}

	isPartition := func(f types.Field) bool { return IndexOf(l.Partitions.Fields, f.Name) >= 0 }
	l.Declared = slices.DeleteFunc(l.Declared, isPartition)
	return l, nil
}

// addPathColumn gives each file its own path as one more partition column, unless the name is empty.
func (l *Listing) addPathColumn(name string) error {
	p := &l.Partitions
	if name == "" {
		return nil
	}
	if IndexOf(p.Fields, name) >= 0 {
		return errs.InvalidOption.New("The option pathColumn is %s, which the folders name already.", types.QuoteName(name))
	}

	p.Fields = append(p.Fields, types.Field{Name: name, Type: types.String})
	for i, file := range l.Files {
		p.Values[i] = append(slices.Clip(p.Values[i]), file.Path)
	}
	return nil
}

func (l *Listing) find(namePattern string) error {
	found, err := Find(l.System, l.Paths, l.Cancel)
	if err != nil {
		return err
	}

	l.Files = slices.DeleteFunc(found, func(file File) bool {
		matches, _ := path.Match(namePattern, path.Base(file.Path)) // List has checked the pattern
		return !matches
	})
	if len(l.Files) == 0 && l.Declared == nil {
		return errs.NoSchema.New("There is no file to take a schema from in %s.", l.Name)
	}
	return nil
}

// Describe names some paths in a few words.
func Describe(paths []string) string {
	switch len(paths) {
	case 0:
		return "no files"
	case 1:
		return paths[0]
	default:
		return fmt.Sprintf("%s and %d more", paths[0], len(paths)-1)
	}
}

// IndexOf returns the first field that has a name in any case, or -1.
func IndexOf(fields []types.Field, name string) int {
	return slices.IndexFunc(fields, func(f types.Field) bool { return strings.EqualFold(f.Name, name) })
}

// Stored is the origin of a column that is read from the files. That of a partition column is its place in Partitions.
const Stored = -1

// Columns returns the columns of the table, given those that its files store, and the origin of each.
func (l *Listing) Columns(stored []types.Field) (fields []types.Field, origins []int) {
	fields, origins = slices.Clone(stored), slices.Repeat([]int{Stored}, len(stored))

	// As in Spark, a folder's value takes the place of a stored column of the same name.
	for origin, field := range l.Partitions.Fields {
		if i := IndexOf(fields, field.Name); i >= 0 {
			fields[i], origins[i] = field, origin
		} else {
			fields, origins = append(fields, field), append(origins, origin)
		}
	}
	return fields, origins
}

// Each calls look for the first count files, on several threads if they are many. It returns the error of the first
// file that has one.
func (l *Listing) Each(count int, look func(file int) error) error {
	const filesPerThread = 8

	failures := make([]error, count)
	var next atomic.Int64
	guarded := func(i int64) (err error) {
		defer errs.Recover(&err)
		if err := l.Cancel.Err(); err != nil {
			return err
		}
		return look(int(i))
	}
	work := func() {
		for i := next.Add(1) - 1; i < int64(count); i = next.Add(1) - 1 {
			if failures[i] = guarded(i); failures[i] != nil {
				next.Store(int64(count))
			}
		}
	}

	var workers sync.WaitGroup
	for range min(count/filesPerThread, l.Threads) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
	return cmp.Or(failures...)
}
