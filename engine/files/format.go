package files

import (
	"bytes"
	"cmp"
	"path"
	"strings"

	"fuseline/engine/source"
)

var extensions = map[string]string{
	".parquet": "parquet", ".pq": "parquet", ".csv": "csv", ".tsv": "csv", ".tab": "csv", ".psv": "csv", ".tbl": "csv",
	".json": "json", ".jsonl": "json", ".ndjson": "json",
	".arrow": "arrow", ".arrows": "arrow", ".feather": "arrow", ".ipc": "arrow",
	".orc": "orc", ".avro": "avro", ".xml": "xml", ".xlsx": "xlsx", ".xls": "xls",
}

// FormatByName returns the format that the first of some names with a known extension has, or "".
func FormatByName(names ...string) string {
	for _, name := range names {
		name = strings.ToLower(name)
		for _, compression := range []string{".gz", ".gzip", ".zst", ".zstd", ".bz2"} {
			name = strings.TrimSuffix(name, compression)
		}
		if format := extensions[path.Ext(name)]; format != "" {
			return format
		}
	}
	return ""
}

// Format returns the format of the files, by their names or else by the first bytes of the first that has any.
func (l *Listing) Format() (string, error) {
	for _, file := range l.Files {
		if format := FormatByName(file.Path); format != "" {
			return format, nil
		}
	}

	for _, file := range l.Files {
		if file.Size > 0 {
			return l.formatOf(file.Entry)
		}
	}
	return cmp.Or(FormatByName(l.Paths...), "parquet"), nil
}

func (l *Listing) formatOf(file Entry) (string, error) {
	handle, err := Open(l.System, source.Direct{}, file)
	if err != nil {
		return "", err
	}
	defer handle.Close()

	start := make([]byte, min(file.Size, 64))
	if err := handle.ReadAt(start, 0); err != nil {
		return "", err
	}

	has := func(magic string) bool { return bytes.HasPrefix(start, []byte(magic)) }
	switch text := bytes.TrimLeft(start, "\ufeff \t\r\n"); {
	case has("PAR1"), has("PARE"):
		return "parquet", nil
	case has("ARROW1"), has("\xff\xff\xff\xff"):
		return "arrow", nil
	case len(text) > 0 && (text[0] == '{' || text[0] == '['):
		return "json", nil
	default:
		return "csv", nil
	}
}
