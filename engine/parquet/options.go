package parquet

import (
	"maps"
	"path"
	"slices"
	"strings"

	"fuseline/engine/errs"
)

// options are those of Open.
type options struct {
	merge, ignorePartitions, inferPartitionTypes, binaryAsString bool
	schema, basePath, namePattern, datetimeMode, int96Mode, zone string
}

func parseOptions(given map[string]string) (options, error) {
	o := options{merge: true, inferPartitionTypes: true}
	slots := map[string]any{
		"mergeSchema": &o.merge, "recursiveFileLookup": &o.ignorePartitions, "binaryAsString": &o.binaryAsString,
		"inferPartitionTypes": &o.inferPartitionTypes, "basePath": &o.basePath, "pathGlobFilter": &o.namePattern,
		"datetimeRebaseMode": &o.datetimeMode, "int96RebaseMode": &o.int96Mode, "timeZone": &o.zone,
		"schema": &o.schema,
	}

	for name, text := range given {
		known := slices.Sorted(maps.Keys(slots))
		i := slices.IndexFunc(known, func(option string) bool { return strings.EqualFold(option, name) })
		if i < 0 {
			return o, errs.InvalidOption.New("Parquet has no option %q. It has %s.", name, strings.Join(known, ", "))
		}

		switch slot := slots[known[i]].(type) {
		case *string:
			*slot = text
		case *bool:
			if *slot = strings.EqualFold(text, "true"); !*slot && !strings.EqualFold(text, "false") {
				return o, errs.InvalidOption.New("The option %s is %q, not true or false.", known[i], text)
			}
		}
	}

	if _, err := path.Match(o.namePattern, ""); err != nil {
		return o, errs.InvalidOption.New("The option pathGlobFilter is %q, which is not a pattern.", o.namePattern)
	}
	return o, nil
}
