package engine_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine"
	"fuseline/engine/plan"
	"fuseline/engine/source"
)

func TestSnapshotsDoNotChange(t *testing.T) {
	var empty *engine.Catalog
	table, view := &source.Placeholder{Name: "orders"}, &engine.View{}

	first := empty.WithTable("Orders", table)
	second := first.WithView("ORDERS", view)
	third := second.WithoutRelation("orders")

	assert.Nil(t, empty.Relation("orders"))
	assert.Equal(t, &engine.Relation{Name: "Orders", Table: table}, first.Relation("oRDERS"))
	assert.Same(t, view, second.Relation("orders").View)
	assert.Nil(t, third.Relation("orders"))
	assert.Empty(t, third.Relations())
}

func TestManyNamesAreFoundAndListedInOrder(t *testing.T) {
	var catalog *engine.Catalog
	for i := range 500 {
		catalog = catalog.WithFunction(&plan.HostFunction{Name: fmt.Sprintf("F%03d", i)}, i)
	}
	catalog = catalog.WithoutFunction("f499")

	require.Len(t, catalog.Functions(), 499)
	for i, function := range catalog.Functions() {
		assert.Equal(t, i, function.Implementation)
		assert.Same(t, function, catalog.Function(function.Name))
	}
}

func TestRemovingNamesLeavesTheOthers(t *testing.T) {
	var full *engine.Catalog
	for i := range 200 {
		full = full.WithView(fmt.Sprint(i), &engine.View{})
	}

	catalog := full
	for i := range 200 {
		catalog = catalog.WithoutRelation(fmt.Sprint(i))
		for j := range 200 {
			require.Equal(t, j > i, catalog.Relation(fmt.Sprint(j)) != nil)
		}
	}
	assert.Len(t, full.Relations(), 200)
	assert.Equal(t, &engine.Catalog{}, catalog, "nothing is left of the names")
}
