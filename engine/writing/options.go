package writing

import (
	"slices"
	"strconv"
	"strings"

	"fuseline/engine/errs"
)

// options reads those of a write, whose names are in any case, and keeps the first error. As in Spark, one that nothing
// asks for is ignored, since programs pass the same ones to readers and writers.
type options struct {
	given map[string]string
	err   error
}

func newOptions(given map[string]string) *options {
	o := &options{given: map[string]string{}}
	for name, value := range given {
		o.given[strings.ToLower(name)] = value
	}
	return o
}

// text returns the first of the named options that was given.
func (o *options) text(otherwise string, names ...string) string {
	for _, name := range names {
		if value, ok := o.given[strings.ToLower(name)]; ok {
			return value
		}
	}
	return otherwise
}

// choice returns one of some words in lower case, by default the first.
func (o *options) choice(name string, words ...string) string {
	word := strings.ToLower(o.text(words[0], name))
	if !slices.Contains(words, word) {
		o.refuse(name, strings.Join(words, " or "))
	}
	return word
}

func (o *options) flag(name string, otherwise bool) bool {
	return o.choice(name, strconv.FormatBool(otherwise), strconv.FormatBool(!otherwise)) == "true"
}

func (o *options) number(name string) int {
	n, err := strconv.Atoi(o.text("0", name))
	if err != nil {
		o.refuse(name, "a whole number")
	}
	return n
}

// character returns one ASCII character. Empty text, and NUL, stand for none, which is 0.
func (o *options) character(name string, otherwise byte) byte {
	text := o.text(string(otherwise), name)
	if len(text) > 1 {
		o.refuse(name, "one ASCII character")
	}
	return (text + "\x00")[0]
}

// lineEnd reads the options that all text has.
func (o *options) lineEnd() string {
	o.only("encoding", "utf-8", "utf8")
	o.only("charset", "utf-8", "utf8")

	end := o.text("\n", "lineSep")
	if end == "" {
		o.refuse("lineSep", "at least one character")
	}
	return end
}

// only refuses an option of Spark's that is not supported, unless it asks for what happens anyway.
func (o *options) only(name string, harmless ...string) {
	value, given := o.given[strings.ToLower(name)]
	if given && o.err == nil && !slices.Contains(harmless, strings.ToLower(value)) {
		o.err = errs.UnsupportedFeature.New("Writing with the option %s set to %q is not supported.", name, value)
	}
}

func (o *options) refuse(name, wanted string) {
	if o.err == nil {
		o.err = errs.InvalidOption.New("The option %s is %q, but must be %s.", name, o.text("", name), wanted)
	}
}
