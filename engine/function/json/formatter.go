package json

import (
	"fuseline/engine/errs"
	"fuseline/engine/types"
	"fuseline/engine/vector"
)

// Formatter appends a row of a vector, in any form, as to_json gives it. It serves one goroutine at a time.
type Formatter func(out []byte, v *vector.Vector, row int) ([]byte, error)

// NewFormatter returns the formatter for a type. It takes the options of to_json, by their names in lower case.
func NewFormatter(t *types.Type, given map[string]string) (Formatter, error) {
	if hasKey(t, isUnwritableKey) {
		return nil, errs.UnwritableType.New("JSON cannot hold keys that are nested or binary, as in %s.", t.SQL())
	}
	w, err := newWriter(given, "UTC")
	if err != nil {
		return nil, err
	}

	format := w.formatter(t)
	return func(out []byte, v *vector.Vector, row int) ([]byte, error) {
		w.err = nil
		out = format(out, v, row)
		return out, w.err
	}, nil
}
