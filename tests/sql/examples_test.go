package sql

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fuseline/engine/aggregate"
	"fuseline/engine/library"
	"fuseline/engine/window"
	"fuseline/fusion"
)

func TestExamplesOfFunctions(t *testing.T) {
	connection, err := fusion.Connect(nil)
	require.NoError(t, err)

	for _, family := range library.Families {
		for _, f := range family.Functions {
			if f.Internal && f.Example.SQL == "" {
				continue
			}

			answer, err := Ask(connection, "SELECT nvl(CAST(("+f.Example.SQL+") AS STRING), 'NULL')")
			if assert.NoError(t, err, f.Name) {
				assert.Equal(t, []string{quote(f.Example.Result)}, answer.Lines(), f.Name)
			}
		}
	}
}

func TestExamplesOfAggregates(t *testing.T) {
	connection, err := fusion.Connect(nil)
	require.NoError(t, err)

	for _, f := range aggregate.Functions {
		if f.Internal {
			continue
		}

		answer, err := Ask(connection, "SELECT nvl(CAST((SELECT "+f.Example.SQL+") AS STRING), 'NULL')")
		if assert.NoError(t, err, f.Name) {
			assert.Equal(t, []string{quote(f.Example.Result)}, answer.Lines(), f.Name)
		}
	}
}

func TestExamplesOfWindowFunctions(t *testing.T) {
	connection, err := fusion.Connect(nil)
	require.NoError(t, err)

	for _, f := range window.Functions {
		answer, err := Ask(connection, "SELECT "+f.Example.SQL)
		if assert.NoError(t, err, f.Name) {
			assert.Equal(t, []string{f.Example.Result}, answer.Lines(), f.Name)
		}
	}
}
