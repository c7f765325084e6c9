package fusion_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"fuseline/engine/errs"
	"fuseline/fusion"
)

func TestBadDescriptions(t *testing.T) {
	for description, mention := range map[string]string{
		`{"path": "a"}`:                                                      "unknown field",
		`{"paths": ["a"]} {}`:                                                "goes on",
		`{"paths": ["a"], "schema": "n int"}`:                                "not by both",
		`{"splits": [{"path": "a", "length": -1}]}`:                          "negative",
		`{"constants": "p int", "splits": [{"path": "a"}]}`:                  "0 values for 1 constants",
		`{"constants": "p int", "splits": [{"path": "a", "values": ["x"]}]}`: "wrong value for p",
	} {
		_, err := fusion.OpenFiles("parquet", []byte(description), nil, nil)
		assert.True(t, errs.InvalidOption.Matches(err), description)
		assert.ErrorContains(t, err, mention)
	}

	_, err := fusion.OpenFiles("csv", []byte(`{"schema": "n int"}`), nil, nil)
	assert.ErrorContains(t, err, "Only Parquet")
}
