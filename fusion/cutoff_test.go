package fusion_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAScanDropsTheRowsThatCannotBeAmongTheFirst(t *testing.T) {
	c := connect(t, "threads", "1")
	registerNumbers(c, 50_000)

	query := "SELECT x, x * 2 FROM numbers ORDER BY x LIMIT 2 OFFSET 1"
	assert.Equal(t, []string{"1 | 2", "2 | 4"}, lines(t, c, query))
	assert.Less(t, profiled(t, c, query).steps("program")[0].Rows, int64(5000))

	// A row that the right side lacks has a NULL key, which comes first.
	outer := "SELECT r.id, x FROM range(1, 60000) r LEFT JOIN numbers ON id = x ORDER BY x, id LIMIT 2"
	assert.Equal(t, []string{"50000 | NULL", "50001 | NULL"}, lines(t, c, outer))
}
