package writing_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"fuseline/engine/files"
	"fuseline/engine/plan"
	"fuseline/engine/sql"
	"fuseline/fusion"
)

func connect(t require.TestingT, options ...string) *fusion.Connection {
	settings := map[string]string{"threads": "3"}
	for i := 0; i < len(options); i += 2 {
		settings[options[i]] = options[i+1]
	}
	c, err := fusion.Connect(settings)
	require.NoError(t, err)
	return c
}

// start begins to write the rows of a query, as Parquet unless the node says otherwise.
func start(c *fusion.Connection, query string, node plan.Write) (_ *fusion.Run, err error) {
	if node.Query, err = sql.Parse(query); err != nil {
		return nil, err
	}
	if node.Format == "" {
		node.Format = "parquet"
	}

	prepared, err := c.Prepare(&node, nil)
	if err != nil {
		return nil, err
	}
	return prepared.Start(fusion.Bindings{})
}

func write(c *fusion.Connection, query string, node plan.Write) error {
	run, err := start(c, query, node)
	if err != nil {
		return err
	}
	defer run.Close()

	_, err = run.Next()
	return err
}

// rowsOf returns the rows of a query in order, each as the text of a struct.
func rowsOf(t require.TestingT, c *fusion.Connection, query string) []string {
	return execute(t, c, "SELECT CAST(struct(*) AS STRING) FROM ("+query+")")
}

func execute(t require.TestingT, c *fusion.Connection, statement string) (texts []string) {
	prepared, err := c.PrepareSQL(statement, nil)
	require.NoError(t, err)
	run, err := prepared.Start(fusion.Bindings{})
	require.NoError(t, err)
	defer run.Close()

	for {
		batch, err := run.Next()
		require.NoError(t, err)
		if batch == nil {
			return texts
		}
		for row := range int(batch.NumRows()) {
			texts = append(texts, strings.Clone(batch.Column(0).ValueStr(row)))
		}
		batch.Release()
	}
}

func readBack(path string) string { return "SELECT * FROM parquet.`" + path + "`" }

// namesIn returns the paths of all the files below a folder, from there on.
func namesIn(t *testing.T, folder string) (names []string) {
	require.NoError(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, strings.TrimPrefix(path, folder+"/"))
		}
		return err
	}))
	return names
}

func contentsOf(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

// bucket is an object store in memory. It asks ahead of every call but a read, and fails with the answer.
type bucket struct {
	ask func() error

	mu                  sync.Mutex
	objects, unfinished map[string][]byte
	mostUnfinished      int
}

func newBucket(ask func() error) *bucket {
	return &bucket{ask: ask, objects: map[string][]byte{}, unfinished: map[string][]byte{}}
}

func (b *bucket) after(call func()) error {
	if err := b.ask(); err != nil {
		return err
	}

	b.mu.Lock()
	defer b.mu.Unlock()
	call()
	return nil
}

func isAtOrBelow(key, path string) bool { return key == path || strings.HasPrefix(key, path+"/") }

func (b *bucket) List(path string) (entries []files.Entry, err error) {
	err = b.after(func() {
		for key, data := range b.objects {
			if isAtOrBelow(key, path) {
				entries = append(entries, files.Entry{Path: key, Size: int64(len(data))})
			}
		}
	})
	return entries, err
}

func (b *bucket) ReadAt(path string, buffer []byte, offset int64) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	copy(buffer, b.objects[path][offset:])
	return nil
}

func (b *bucket) Write(path string, offset int64, data []byte, isLast bool) error {
	return b.after(func() {
		b.unfinished[path] = append(b.unfinished[path][:offset], data...)
		b.mostUnfinished = max(b.mostUnfinished, len(b.unfinished))
		if isLast {
			b.objects[path] = b.unfinished[path]
			delete(b.unfinished, path)
		}
	})
}

func (b *bucket) Move(from, to string) error {
	return b.after(func() {
		b.objects[to] = b.objects[from]
		delete(b.objects, from)
	})
}

func (b *bucket) Remove(path string) error {
	return b.after(func() {
		for _, objects := range []map[string][]byte{b.objects, b.unfinished} {
			for key := range objects {
				if isAtOrBelow(key, path) {
					delete(objects, key)
				}
			}
		}
	})
}
