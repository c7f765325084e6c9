package fusion

import (
	"bytes"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/files"
	"fuseline/engine/parquet"
	"fuseline/engine/plan"
	"fuseline/engine/source"
)

// OpenFiles returns the table that a JSON description names. system is nil for local files.
func OpenFiles(format string, description []byte, system files.System) (source.Table, error) {
	if err := checkFormat(format); err != nil {
		return nil, err
	}

	var named struct {
		Paths   []string          `json:"paths"`
		Options map[string]string `json:"options"`
	}
	decoder := json.NewDecoder(bytes.NewReader(description))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&named); err != nil {
		return nil, errs.InvalidOption.New("The description of the files is malformed: %w.", err)
	}
	return parquet.OpenIn(system, named.Paths, named.Options)
}

// openFiles returns the table that a plan names.
func openFiles(node *plan.Files) (source.Table, error) {
	format := node.Format
	if format == "" {
		format = formatByName(node.Paths)
	}
	if err := checkFormat(format); err != nil {
		return nil, err
	}

	if node.Schema != nil {
		return nil, errs.UnsupportedFeature.New("Reading files with a schema from the plan is not supported.")
	}
	return parquet.Open(node.Paths, node.Options)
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
