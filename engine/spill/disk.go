package spill

import (
	"io"
	"os"
)

// Handle is an open file. A short read or write comes with an error.
type Handle interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
}

// Create makes a file without a name in a folder, and the folder if need be. All of spilling's I/O goes through what it
// returns, so a test can put another in its place to make any of that fail.
var Create = func(folder string) (Handle, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	if file, err := createUnnamed(folder); err == nil {
		return file, nil
	}

	// Not every file system can make a file without a name. This one has its own only while it is still empty.
	file, err := os.CreateTemp(folder, "fuseline-spill-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}
