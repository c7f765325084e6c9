package fuzz

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"fuseline/engine/errs"
	"fuseline/fusion"
	"fuseline/tests/sql"
)

// patience is how long a query may run before it is cancelled. A short one can rightly take for ever.
const patience = 100 * time.Millisecond

// connect returns a connection that cannot reach files, since an input may name any path.
func connect(t testing.TB) *fusion.Connection {
	connection, err := fusion.Connect(map[string]string{"threads": "1", "memory_limit": "64MB", "internal.files": "false"})
	require.NoError(t, err)
	return connection
}

// requireSound runs a query if it could be prepared, and fails if the engine is at fault in either.
func requireSound(t *testing.T, input string, query *fusion.Query, err error) {
	if err == nil {
		_, err = answer(query)
	}
	if err != nil && errs.Internal.Matches(errs.From(err)) {
		t.Fatalf("%s\n%v", input, err)
	}
}

func answer(query *fusion.Query) (sql.Answer, error) {
	query.Explain()
	run, err := query.Start(fusion.Bindings{})
	if err != nil {
		return sql.Answer{}, err
	}

	defer time.AfterFunc(patience, run.Cancel).Stop()
	defer run.Profile()
	return sql.Collect(query, run)
}

// showOnPanic says which input it was that panicked, when that is not the one that Go shows.
func showOnPanic(t *testing.T, input string) {
	if cause := recover(); cause != nil {
		t.Log(input)
		panic(cause)
	}
}

func TestFilesAreOutOfReach(t *testing.T) {
	folder := t.TempDir()
	for _, statement := range []string{
		"SELECT * FROM csv.`" + folder + "`", "INSERT OVERWRITE DIRECTORY '" + folder + "' USING csv SELECT 1",
	} {
		_, err := sql.Ask(connect(t), statement)
		require.ErrorContains(t, err, "internal.files")
	}
}
