package files

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"fuseline/engine/cancel"
)

// clockTick is how long the system may go on giving files the same modification time.
const clockTick = 10 * time.Millisecond

// LocalFile is an open file of the local system.
type LocalFile interface {
	io.ReaderAt
	io.Closer
	Stat() (fs.FileInfo, error)
}

// OpenLocal opens a file for reading. All reads of local files go through what it returns, so a test can put another in
// its place to make any of them fail.
var OpenLocal = func(path string) (LocalFile, error) {
	file, err := os.Open(path) //nolint:gosec // reading the files that a query names is the purpose
	if err != nil {
		return nil, err
	}
	return file, nil
}

// disk lists the local file system.
type disk struct {
	cancel *cancel.Flag
}

func (disk) stat(path string) (Entry, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Entry{}, err
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		return Entry{}, &fs.PathError{Op: "read", Path: path, Err: errNotRegular}
	}

	// A change is told by the modification time, so a file is not trusted until a change would move that time.
	if age := time.Since(info.ModTime()); !info.IsDir() && age.Abs() < clockTick {
		time.Sleep(clockTick - age)
	}
	return Entry{Path: path, Size: info.Size(), isFolder: info.IsDir(), local: info}, nil
}

var errNotRegular = errors.New("it is neither a regular file nor a folder")

func (d disk) list(folder string) ([]Entry, error) {
	names, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}

	entries := make([]Entry, 0, len(names))
	for _, name := range names {
		path := filepath.Join(folder, name.Name())
		entry, err := d.stat(path)
		switch {
		case d.cancel.IsRaised():
			return nil, d.cancel.Err()
		case err == nil:
			entries = append(entries, entry)
		case !isHidden(name.Name()) && !errors.Is(err, errNotRegular):
			return nil, err
		}
	}
	return entries, nil
}

// localPath drops the scheme from "file:/a" and "file:///a".
func localPath(path string) string {
	if rest, ok := strings.CutPrefix(path, "file:/"); ok {
		return filepath.Clean("/" + rest)
	}
	return path
}
