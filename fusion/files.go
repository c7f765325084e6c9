package fusion

import (
	"cmp"
	"maps"
	"slices"

	"fuseline/engine/cancel"
	"fuseline/engine/errs"
	"fuseline/engine/files"
	"fuseline/engine/files/csv"
	"fuseline/engine/files/ipc"
	"fuseline/engine/files/json"
	"fuseline/engine/files/lines"
	"fuseline/engine/parquet"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/types"
)

// readers has the formats that can be read.
var readers = map[string]func(*files.Listing) (source.Table, error){
	"parquet": parquet.Open, "csv": csv.Open, "json": json.Open, "arrow": ipc.Open, "text": lines.Open,
}

// OpenFiles returns the table that a JSON description names: by paths and options or, for Parquet, by a parquet.Spec.
// system is nil for local files.
func OpenFiles(format string, description []byte, system files.System, flag *cancel.Flag) (source.Table, error) {
	var d struct {
		*parquet.Spec

		Paths   []string          `json:"paths"`
		Options map[string]string `json:"options"`
	}

	switch err := files.DecodeDescription(description, &d); {
	case err != nil:
		return nil, err
	case d.Spec == nil:
		return openListed(new(files.Memo), format, files.Description{
			System: system, Paths: d.Paths, Options: files.NewOptions(d.Options), Threads: defaultThreads, Cancel: flag,
		})
	case format != "parquet":
		return nil, errs.InvalidOption.New("Only Parquet files can be described by more than paths and options.")
	case d.Paths != nil || d.Options != nil:
		return nil, errs.InvalidOption.New("Parquet files are described by paths and options, or by splits, not by both.")
	default:
		return parquet.FromSpec(system, *d.Spec)
	}
}

// openFiles returns the table that a plan names.
func (s session) openFiles(node *plan.Files) (source.Table, error) {
	options := node.Options
	if node.Schema != nil {
		options = map[string]string{"schema": types.Struct(node.Schema...).String()}
		maps.Copy(options, node.Options)
	}

	system, err := s.systemFor(node.Paths...)
	if err != nil {
		return nil, err
	}
	return openListed(s.opened, node.Format, files.Description{
		System: system, Paths: node.Paths, Options: files.NewOptions(options),
		Zone: s.zone, Budget: s.budget, Threads: s.threads, Cancel: s.cancel,
	})
}

// openListed detects an empty format, and then all else about the files.
func openListed(memo *files.Memo, format string, d files.Description) (source.Table, error) {
	refuse := func(format string) error {
		return errs.UnsupportedFeature.New(
			"Files of the format %q cannot be read. Parquet, CSV, JSON, Arrow and text can.", format)
	}
	if named := cmp.Or(format, files.FormatByName(d.Paths...)); named != "" && readers[named] == nil {
		return nil, refuse(named)
	}

	listing, err := files.List(d)
	if err != nil {
		return nil, err
	}
	if format == "" {
		if format, err = listing.Format(); err != nil {
			return nil, err
		}
		listing.Detects = true
	}

	if readers[format] == nil {
		return nil, refuse(format)
	}
	if format == "parquet" {
		return readers[format](listing) // its footers are cheap to read again, and large to keep
	}
	return memo.Open(format, listing, readers[format])
}

// ServeFiles has a file system of the host's serve the paths with a scheme, in queries prepared from now on. It can
// write them if it is a writing.System.
func (c *Connection) ServeFiles(system files.System) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.current.remote = system
}

// systemFor returns the file system that some paths are in, which is nil for the local one.
func (s session) systemFor(paths ...string) (files.System, error) {
	if !s.files {
		return nil, errs.UnsupportedFeature.New("A query cannot name files while internal.files is false.")
	}

	remote := slices.IndexFunc(paths, files.IsRemote)
	if remote < 0 {
		return nil, nil
	}
	if local := slices.IndexFunc(paths, func(path string) bool { return !files.IsRemote(path) }); local >= 0 {
		return nil, errs.InvalidOption.New("One table cannot have both the local %s and the remote %s.",
			paths[local], paths[remote])
	}
	return s.remote, nil
}
