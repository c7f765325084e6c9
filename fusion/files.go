package fusion

import (
	"maps"
	"path"
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/files"
	"fuseline/engine/parquet"
	"fuseline/engine/plan"
	"fuseline/engine/source"
	"fuseline/engine/types"
)

// OpenFiles returns the table that a JSON description names. system is nil for local files.
func OpenFiles(format string, description []byte, system files.System) (source.Table, error) {
	if err := checkFormat(format); err != nil {
		return nil, err
	}
	return parquet.FromJSON(system, description)
}

// openFiles returns the table that a plan names.
func (s session) openFiles(node *plan.Files) (source.Table, error) {
	format := node.Format
	if format == "" {
		format = formatByName(node.Paths)
	}
	if err := checkFormat(format); err != nil {
		return nil, err
	}

	options := node.Options
	if node.Schema != nil {
		options = map[string]string{"schema": types.Struct(node.Schema...).String()}
		maps.Copy(options, node.Options)
	}

	system, err := s.systemFor(node.Paths...)
	if err != nil {
		return nil, err
	}
	return parquet.OpenIn(system, node.Paths, options)
}

// formatByName takes files for Parquet, unless the name of one says that it is something else.
func formatByName(paths []string) string {
	for _, name := range paths {
		name = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), ".zst")
		if format := strings.TrimPrefix(path.Ext(name), "."); slices.Contains([]string{"csv", "tsv", "json", "jsonl", "orc", "avro"}, format) {
			return format
		}
	}
	return "parquet"
}

func checkFormat(format string) error {
	if format != "parquet" {
		return errs.UnsupportedFeature.New("Files of the format %q cannot be read. Parquet can.", format)
	}
	return nil
}
