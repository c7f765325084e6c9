package parquet

import (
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

var unsupportedOptions = []string{"modifiedafter", "modifiedbefore", "ignorecorruptfiles", "ignoremissingfiles"}

func parseOptions(given map[string]string) (options, error) {
	o := options{merge: true, inferPartitionTypes: true}
	slots := map[string]any{
		"mergeschema": &o.merge, "recursivefilelookup": &o.ignorePartitions, "binaryasstring": &o.binaryAsString,
		"inferpartitiontypes": &o.inferPartitionTypes, "basepath": &o.basePath, "pathglobfilter": &o.namePattern,
		"datetimerebasemode": &o.datetimeMode, "int96rebasemode": &o.int96Mode, "timezone": &o.zone,
		"schema": &o.schema,
	}

	for name, text := range given {
		switch slot := slots[strings.ToLower(name)].(type) {
		case nil:
			// Spark ignores an option that it does not know. These are the ones that it would have acted on.
			if slices.Contains(unsupportedOptions, strings.ToLower(name)) && !strings.EqualFold(text, "false") {
				return o, errs.InvalidOption.New("The option %s is not supported.", name)
			}
		case *string:
			*slot = text
		case *bool:
			if *slot = strings.EqualFold(text, "true"); !*slot && !strings.EqualFold(text, "false") {
				return o, errs.InvalidOption.New("The option %s is %q, not true or false.", name, text)
			}
		}
	}

	if _, err := path.Match(o.namePattern, ""); err != nil {
		return o, errs.InvalidOption.New("The option pathGlobFilter is %q, which is not a pattern.", o.namePattern)
	}
	return o, nil
}
