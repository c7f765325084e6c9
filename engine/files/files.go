// Package files finds and reads the files of a table, whatever their format.
//
// A System holds files. The local one is built in, and a host may serve others, such as S3 or HDFS, so that the engine
// links no client for them. List turns a Description into a Listing: Find turns its paths and patterns into Files, and
// Partition reads Hive's name=value folders as columns. A format makes a table of that, and reads each File through a
// Handle, for as long as it stays the file that was found.
package files

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"fuseline/engine/errs"
	"fuseline/engine/source"
)

// System is a file system that the host serves. Its paths are separated by slashes and keep their scheme, as in
// "s3://bucket/key". It is only called on the host's thread. Wherever a System is asked for, nil means the local one.
type System interface {
	// List returns the file at a path, or every file at any depth below it, in any order. Their paths start with the
	// one that was given.
	List(path string) ([]Entry, error)

	// ReadAt fills the whole buffer, or fails.
	ReadAt(path string, buffer []byte, offset int64) error
}

// Entry is a file or, inside this package, a folder.
type Entry struct {
	Path string
	Size int64

	isFolder bool
	local    fs.FileInfo // what tells a local file from one that has taken its place
}

// Handle reads a file. It serves one goroutine at a time, and holds a descriptor until it is closed.
type Handle struct {
	Entry

	file   LocalFile
	system System
	host   source.Host
}

// Open opens a file, which must still be as the entry describes it. The handle's own Entry describes it at least as
// closely, so that is the one to keep for the next Open.
func Open(system System, host source.Host, entry Entry) (*Handle, error) {
	h := &Handle{Entry: entry, system: system, host: host}
	if system != nil {
		return h, nil
	}

	var err error
	if h.file, err = OpenLocal(localPath(entry.Path)); err != nil {
		return nil, h.explain(err)
	}
	if err := h.verify(); err != nil {
		h.Close()
		return nil, err
	}
	return h, nil
}

// IsRemote reports whether each read is a call to the host, and so had better be large.
func (h *Handle) IsRemote() bool { return h.system != nil }

// ReadAt fills the whole buffer, or fails.
func (h *Handle) ReadAt(buffer []byte, offset int64) error {
	if h.IsRemote() {
		return h.explain(h.host.Do(func() error { return h.system.ReadAt(h.Path, buffer, offset) }))
	}

	// Looking after the read catches a writer that was at work during it.
	_, err := h.file.ReadAt(buffer, offset)
	if changed := h.verify(); changed != nil {
		return changed
	}
	return h.explain(err)
}

// Close gives the descriptor back.
func (h *Handle) Close() {
	if h.file != nil {
		h.file.Close()
	}
}

func (h *Handle) verify() error {
	now, err := h.file.Stat()
	switch {
	case err != nil:
		return h.explain(err)
	case now.Size() != h.Size:
		return h.changed()
	case h.local == nil:
		h.local = now
	case !os.SameFile(h.local, now) || !h.local.ModTime().Equal(now.ModTime()):
		return h.changed()
	}
	return nil
}

func (h *Handle) changed() error {
	return errs.ChangedFile.New("The file %s has changed since its table was opened. Open the table again.", h.Path)
}

func (h *Handle) explain(err error) error {
	if _, ours := errors.AsType[*errs.Error](err); ours || err == nil {
		return err
	}

	switch {
	case errors.Is(err, fs.ErrNotExist):
		return errs.MissingFile.New("The file %s no longer exists. Open its table again.", h.Path)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return h.changed()
	default:
		return errs.UnreadableFile.New("Cannot read the file %s: %w.", h.Path, err)
	}
}
