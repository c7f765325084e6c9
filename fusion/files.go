package fusion

import (
	"cmp"
	"maps"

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
	"parquet": parquet.FromListing, "csv": csv.Open, "json": json.Open, "arrow": ipc.Open, "text": lines.Open,
}

// OpenFiles returns the table that a JSON description names. system is nil for local files.
func OpenFiles(format string, description []byte, system files.System, flag *cancel.Flag) (source.Table, error) {
	if format == "parquet" {
		return parquet.FromJSON(system, description, flag)
	}

	var d struct {
		Paths   []string          `json:"paths"`
		Options map[string]string `json:"options"`
	}
	if err := files.DecodeDescription(description, &d); err != nil {
		return nil, err
	}
	return openListed(new(files.Memo), format, files.Description{
		System: system, Paths: d.Paths, Options: files.NewOptions(d.Options), Threads: defaultThreads, Cancel: flag,
	})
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
