package planjson

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/sql"
)

// withoutPositions clears every position in a plan, in place.
func withoutPositions(root plan.Node) plan.Node {
	clearPositions(reflect.ValueOf(root))
	return root
}

func clearPositions(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		clearPositions(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			clearPositions(v.Index(i))
		}
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[errs.Pos]() {
			v.SetZero()
		}
		for i := range v.NumField() {
			clearPositions(v.Field(i))
		}
	}
}

func requireRoundTrip(t *testing.T, text string) {
	parsed, err := sql.Parse(text)
	require.NoError(t, err, text)

	encoded, err := Encode(parsed)
	require.NoError(t, err, text)
	decoded, err := Decode(encoded)
	require.NoError(t, err, text)

	require.Equal(t, withoutPositions(parsed), decoded, text)
}

func grammarTour(t testing.TB) []string {
	script, err := os.ReadFile("../sql/testdata/tour.sql")
	require.NoError(t, err)
	return strings.Split(strings.TrimSuffix(string(script), ";\n"), ";\n")
}

func TestRoundTripOfTheGrammar(t *testing.T) {
	for _, text := range grammarTour(t) {
		requireRoundTrip(t, text)
	}
}

func TestRoundTripOfConformanceCases(t *testing.T) {
	lines, err := os.ReadFile("../../../shared/conformance/cases.jsonl")
	if err != nil {
		t.Skip("the conformance cases are not here")
	}

	for line := range bytes.Lines(lines) {
		var c struct{ SQL string }
		require.NoError(t, json.Unmarshal(line, &c))
		requireRoundTrip(t, c.SQL)
	}
}

func FuzzRoundTrip(f *testing.F) {
	for _, text := range grammarTour(f) {
		f.Add(text)
	}

	f.Fuzz(func(t *testing.T, text string) {
		if _, err := sql.Parse(text); err == nil {
			requireRoundTrip(t, text)
		}
	})
}
