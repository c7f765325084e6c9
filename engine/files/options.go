package files

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/sql"
	"fuseline/engine/types"
)

// Options are the options of a read. Their names match in any case, and with or without underscores.
//
// A format asks for each one that it knows, and then looks once for what was wrong.
type Options struct {
	given map[string]option
	known []string
	err   error
}

type option struct {
	name, text string
	isKnown    bool
}

// NewOptions returns the options with the given texts.
func NewOptions(given map[string]string) *Options {
	o := &Options{given: map[string]option{}}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if other, ok := o.given[optionKey(name)]; ok && other.text != given[name] {
			o.err = errs.InvalidOption.New("The options %s and %s are the same one, but differ.", other.name, name)
		}
		o.given[optionKey(name)] = option{name: name, text: given[name]}
	}
	return o
}

func optionKey(name string) string { return strings.ReplaceAll(strings.ToLower(name), "_", "") }

// Lookup returns the text of an option, or else of the first of its aliases that is set.
func (o *Options) Lookup(name string, aliases ...string) (text string, isSet bool) {
	o.known = append(o.known, name)
	for _, name := range append([]string{name}, aliases...) {
		if found := o.take(name); found != nil && !isSet {
			text, isSet = found.text, true
		}
	}
	return text, isSet
}

func (o *Options) take(name string) *option {
	found, ok := o.given[optionKey(name)]
	if !ok {
		return nil
	}
	found.isKnown = true
	o.given[optionKey(name)] = found
	return &found
}

// Has reports whether an option is set.
func (o *Options) Has(name string) bool {
	_, ok := o.given[optionKey(name)]
	return ok
}

// Text returns an option of any text.
func (o *Options) Text(name, otherwise string) string {
	if text, ok := o.Lookup(name); ok {
		return text
	}
	return otherwise
}

// Bool returns an option that is true or false.
func (o *Options) Bool(name string, otherwise bool) bool {
	return o.Choice(name, strconv.FormatBool(otherwise), "true", "false") == "true"
}

// Choice returns an option that is one of some words, spelled as they are.
func (o *Options) Choice(name, otherwise string, words ...string) string {
	text, ok := o.Lookup(name)
	if !ok {
		return otherwise
	}

	i := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, text) })
	if i < 0 {
		o.Reject(name, `"`+strings.Join(words, `" or "`)+`"`)
		return otherwise
	}
	return words[i]
}

// Count returns an option that is a whole number from zero up.
func (o *Options) Count(name string, otherwise int) int {
	text, ok := o.Lookup(name)
	if !ok {
		return otherwise
	}

	count, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		o.Reject(name, "a whole number from 0 up")
	}
	return int(count)
}

// Fields returns an option that lists columns in SQL, or nil.
func (o *Options) Fields(name string) []types.Field {
	text := o.Text(name, "")
	if text == "" {
		return nil
	}

	fields, err := sql.ParseSchema(text)
	o.Fail(err)
	return fields
}

// Ignore accepts options that make no difference here.
func (o *Options) Ignore(names ...string) {
	for _, name := range names {
		o.take(name)
	}
}

// Refuse refuses options of Spark's that are not supported, unless they have one of the values that need no support.
func (o *Options) Refuse(names []string, harmless ...string) {
	for _, name := range names {
		found := o.take(name)
		isGiven := func(value string) bool { return strings.EqualFold(value, found.text) }
		if found != nil && !slices.ContainsFunc(harmless, isGiven) {
			o.Fail(errs.InvalidOption.New("The option %s is not supported with the value %q.", name, found.text))
		}
	}
}

// Reject notes that an option is not what it should be.
func (o *Options) Reject(name, wanted string) {
	o.Fail(errs.InvalidOption.New("The option %s is %q, not %s.", name, o.given[optionKey(name)].text, wanted))
}

// Fail notes an error, which may be nil.
func (o *Options) Fail(err error) { o.err = cmp.Or(o.err, err) }

// Err returns the first thing that was wrong with an option that has been asked for.
func (o *Options) Err() error { return o.err }

// foreignNames are the keys of options that people bring from DuckDB, pandas and Polars, with the nearest one here.
var foreignNames = map[string]string{
	"delim": "sep", "separator": "sep", "quotechar": "quote", "escapechar": "escape", "hasheader": "header",
	"nullstr": "nullValue", "navalues": "nullValue", "nullvalues": "nullValue", "skip": "skipRows",
	"names": "schema", "columns": "schema", "types": "columnTypes", "dtype": "columnTypes", "dtypes": "columnTypes",
	"schemaoverrides": "columnTypes", "allvarchar": "inferSchema", "decimalseparator": "decimal",
	"ignoreerrors": "mode", "onbadlines": "mode", "nullpadding": "mode", "filename": "pathColumn",
}

// Finish is Err, but also refuses an option that nobody has asked for.
func (o *Options) Finish(format string) error {
	for _, key := range slices.Sorted(maps.Keys(o.given)) {
		switch found, ours := o.given[key], foreignNames[key]; {
		case found.isKnown:
		case slices.Contains(o.known, ours):
			o.Fail(errs.InvalidOption.New("There is no option %s for reading %s. Did you mean %s?", found.name, format, ours))
		default:
			o.Fail(errs.InvalidOption.New("There is no option %s for reading %s. There are: %s.",
				found.name, format, strings.Join(slices.Compact(slices.Sorted(slices.Values(o.known))), ", ")))
		}
	}
	return o.err
}
