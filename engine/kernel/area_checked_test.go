//go:build checked

package kernel

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRoutineThatOverrunsIsCaught(t *testing.T) {
	if !Accelerated() {
		t.Skip("this processor has no routines")
	}

	// The short slice has spare capacity, so in the normal build nothing would come of these.
	whole, short := make([]float64, block), make([]float64, block)[:block-1]
	roots := func(out, xs []float64) func() {
		return func() { run[float64](rootRoutines, block, start(out), start(xs), nil, 0) }
	}
	assert.NotPanics(t, roots(whole, whole))
	assert.Panics(t, roots(whole, short), "a read")
	assert.Panics(t, roots(short, whole), "a write")
}
