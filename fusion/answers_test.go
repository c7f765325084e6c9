package fusion_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestThePatternOfShowIsARegularExpression(t *testing.T) {
	c := connect(t)
	assert.Equal(t, []string{"abs"}, lines(t, c, "SHOW FUNCTIONS LIKE ' ABS '"))

	for pattern, want := range map[string][]string{
		"a[sc][io][ns]":  {"acos", "asin"},
		"abs|a.s|(|sha?": {"abs", "sha"},
		"bit_*or":        {"bit_or", "bit_xor"},
	} {
		assert.Equal(t, want, lines(t, c, "SHOW FUNCTIONS LIKE '"+pattern+"'"), pattern)
	}
}

func TestModeCountsAllNaNsAsOneValue(t *testing.T) {
	c := connect(t)
	const values = " FROM VALUES (double('NaN')), (-double('NaN')), (sqrt(-1)), (1D), (1D) t(x)"
	assert.Equal(t, []string{"true | true"},
		lines(t, c, "SELECT isnan(mode(x)), isnan(mode(float(x)))"+values))
}
