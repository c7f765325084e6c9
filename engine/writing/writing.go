// Package writing puts the rows of a query in files: Parquet, CSV, JSON lines or plain text.
//
//	folder   where rows go: the target itself, or the name=value folder below it that their partition columns give
//	piece    a few consecutive rows of one folder, packed as bytes by the worker that made them
//	block    the pieces that are encoded and compressed together: a row group, or about a megabyte of text
//	staging  a hidden place beside or inside the target, where files are until all of them are whole
//
// Workers pack pieces, the pieces are gathered by folder in row order, any worker encodes a block that is full, and
// blocks are written in the order in which they were gathered. So only the gathering, which moves no bytes, and the
// writing itself are serial. When the pieces of all the folders reach their share of the budget, the largest folders
// make short blocks.
//
// Nothing at the target changes before the query has read its last row. destination.go says what happens then.
package writing

import (
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/files"
	"fuseline/engine/plan"
	"fuseline/engine/types"
	"fuseline/engine/vector"
	"fuseline/engine/writing/parquet"
)

// Target is a write that has been checked. It never changes, and each run opens it anew.
type Target struct {
	node   *plan.Write
	path   string // absolute, if local
	system System // nil for the local one
	env    plan.Env

	fields     []types.Field
	stored     []int // the columns that go in the files
	partitions []int // those that name the folders

	format     format
	maxRecords int  // in a file; 0 for any number
	isDynamic  bool // an overwrite replaces only the folders that get rows
}

// format is how rows become the bytes of a file.
type format interface {
	Extension() string
	Header() []byte
	Footer(notes []any) ([]byte, error)

	newEncoder(stopped func() error) encoder
	blockSize() (rows, bytes int)
}

// encoder serves one goroutine at a time.
type encoder interface {
	// Pack appends a piece of the given rows of a tile.
	Pack(out []byte, tile *vector.Tile, rows []int32) ([]byte, error)

	// Encode returns the block of some pieces, in the memory of out where it fits, and a note of it for the footer.
	Encode(out []byte, pieces [][]byte, rows int) (block []byte, note any, err error)
}

// Prepare checks a write of rows that have the given columns. It touches no file. system is nil for a local path.
func Prepare(node *plan.Write, fields []types.Field, env plan.Env, system files.System) (*Target, error) {
	t := &Target{node: node, fields: fields, env: env}
	for _, step := range []func() error{func() error { return t.locate(system) }, t.divideColumns, t.configure} {
		if err := step(); err != nil {
			return nil, errs.From(err).At(node.Pos)
		}
	}
	return t, nil
}

// String describes the write in a few words, for explain.
func (t *Target) String() string {
	text := t.node.Format + " to " + t.path
	if len(t.partitions) > 0 {
		text += " by " + strings.Join(t.node.PartitionBy, ", ")
	}
	return text
}

// CountsRows reports whether one worker must pack all the rows, to know where each file ends.
func (t *Target) CountsRows() bool { return t.maxRecords > 0 }

func (t *Target) locate(system files.System) (err error) {
	if t.node.SingleFile && (t.node.Mode == plan.Append || len(t.node.PartitionBy) > 0) {
		return errs.InvalidOption.New("A single file cannot be partitioned or appended to. Write a folder instead.")
	}

	if t.node.SingleFile && strings.HasSuffix(t.node.Path, "/") {
		return errs.InvalidOption.New("Cannot write a single file at %s, which names a folder.", t.node.Path)
	}

	t.system, _ = system.(System)
	if t.system == nil && files.IsRemote(t.node.Path) {
		return errs.UnsupportedFeature.New("Cannot write %s: the host serves no file system that writes there.", t.node.Path)
	}
	if strings.ContainsRune(t.node.Path, 0) {
		return errs.InvalidOption.New("The path %q holds a NUL character.", t.node.Path)
	}
	t.path, err = files.Resolve(system, t.node.Path)
	return err
}

func (t *Target) divideColumns() error {
	if len(t.fields) == 0 {
		return errs.NothingToWrite.New("Rows without columns cannot be written.")
	}

	places := map[string]int{}
	for i, field := range t.fields {
		if _, taken := places[strings.ToLower(field.Name)]; taken {
			return errs.ColumnExists.New("Two of the columns to write are called %s. Rename one.", types.QuoteName(field.Name))
		}
		places[strings.ToLower(field.Name)] = i
	}

	for _, name := range t.node.PartitionBy {
		switch i, found := places[strings.ToLower(name)]; {
		case !found:
			return errs.NoPartitionColumn.New("There is no column %s to partition by.", types.QuoteName(name))
		case slices.Contains(t.partitions, i):
			return errs.ColumnExists.New("The column %s is given twice to partition by.", types.QuoteName(name))
		case t.fields[i].Type.IsNested() || t.fields[i].Type.ID == types.VoidID || name == "":
			return errs.PartitionColumnType.New("The column %s of type %s cannot name folders.",
				types.QuoteName(name), t.fields[i].Type.SQL())
		default:
			t.partitions = append(t.partitions, i)
		}
	}

	for i := range t.fields {
		if !slices.Contains(t.partitions, i) {
			t.stored = append(t.stored, i)
		}
	}
	if len(t.stored) == 0 {
		return errs.OnlyPartitions.New("Partitioning by every column leaves none for the files.")
	}
	return nil
}

func (t *Target) configure() (err error) {
	o := newOptions(t.node.Options)
	t.maxRecords = max(o.number("maxRecordsPerFile"), 0)
	t.isDynamic = o.choice("partitionOverwriteMode", "static", "dynamic") == "dynamic" && len(t.partitions) > 0
	if t.node.SingleFile && t.maxRecords > 0 {
		return errs.InvalidOption.New("The option maxRecordsPerFile needs a folder, not a single file.")
	}

	fields, compression := pick(t.fields, t.stored), strings.ToLower(o.text("", "compression", "codec", "parquet.compression"))
	if compression == "" && t.node.SingleFile && t.node.Format != "parquet" {
		compression = compressionByName(t.path)
	}

	switch t.node.Format {
	case "parquet":
		t.format, err = newParquet(fields, compression, o)
	case "csv":
		t.format, err = newCSV(fields, compression, o, t.env)
	case "json":
		t.format, err = newJSON(fields, compression, o, t.env)
	case "text":
		t.format, err = newPlainLines(fields, compression, o)
	default:
		return errs.UnsupportedFeature.New(
			"Files of the format %q cannot be written. Parquet, CSV, JSON and text can.", t.node.Format)
	}

	if o.err != nil {
		return o.err
	}
	return err
}

// parquetFormat gives a Parquet format the methods that only this package needs.
type parquetFormat struct{ *parquet.Format }

func newParquet(fields []types.Field, compression string, o *options) (format, error) {
	o.only("datetimeRebaseMode", "corrected")
	o.only("parquet.encryption.footer.key")

	f, err := parquet.New(fields, compression)
	return parquetFormat{f}, err
}

func (f parquetFormat) newEncoder(stopped func() error) encoder { return f.NewEncoder(stopped) }
func (parquetFormat) blockSize() (rows, bytes int)              { return 128 << 10, 64 << 20 }

func pick[T any](values []T, places []int) []T {
	picked := make([]T, len(places))
	for i, place := range places {
		picked[i] = values[place]
	}
	return picked
}
