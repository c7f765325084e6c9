package writing

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"fuseline/engine/cancel"
)

// disk is the local storage. It opens a file for each write, so that no number of them runs out of descriptors.
type disk struct {
	syncs   bool         // a file is on the device before it counts as finished
	stopped func() error // ends the wait for that
}

// largeFile is the size from which syncing or removing a file would keep a cancel waiting.
const largeFile = 32 << 20

// openDisk is a variable so that tests can put failures in the way.
var openDisk = func(d disk) storage { return d }

func (d disk) Write(path string, offset int64, data []byte, isLast bool) error {
	flags := os.O_WRONLY
	if offset == 0 {
		flags |= os.O_CREATE | os.O_EXCL
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
	}

	file, err := os.OpenFile(path, flags, 0o666)
	if err != nil {
		return err
	}
	if _, err = file.WriteAt(data, offset); err != nil || !isLast || !d.syncs {
		return cmp.Or(err, file.Close())
	}

	finish := func() (any, error) { return nil, cmp.Or(file.Sync(), file.Close()) }
	if offset < largeFile {
		_, err = finish()
	} else {
		_, err = cancel.Aside(d.stopped, finish)
	}
	return err
}

// Move also moves folders. What it replaces passes its permissions on and, unless both are files, ends up at from.
func (disk) Move(from, to string) error {
	moved, err := os.Lstat(from)
	if err != nil {
		return err
	}

	old, err := os.Lstat(to)
	if errors.Is(err, fs.ErrNotExist) {
		return cmp.Or(os.MkdirAll(filepath.Dir(to), 0o777), os.Rename(from, to))
	} else if err != nil {
		return err
	}

	if old.IsDir() == moved.IsDir() {
		_ = os.Chmod(from, old.Mode()) // some file systems have no permissions
	}
	if !old.IsDir() && !moved.IsDir() {
		return os.Rename(from, to)
	}
	if exchange(from, to) == nil {
		return nil
	}
	return exchangeInSteps(from, to)
}

// exchangeInSteps is for a file system that cannot do it in one. For a moment, what was at b has another name.
func exchangeInSteps(a, b string) error {
	aside := strings.TrimSuffix(a, ".tmp") + ".old"
	if err := os.Rename(b, aside); err != nil {
		return err
	}
	if err := os.Rename(a, b); err != nil {
		return errors.Join(err, os.Rename(aside, b))
	}

	_ = os.Rename(aside, a) // only so that it is cleaned up
	return nil
}

// Remove does not wait for the space of large files to be taken back, which the system does when they are last closed.
func (disk) Remove(path string) error {
	large := openLarge(path)
	closeAll := func() {
		for _, file := range large {
			_ = file.Close() // it was never read
		}
	}

	if os.RemoveAll(path) == nil {
		if len(large) > 0 {
			go closeAll()
		}
		return nil
	}
	closeAll() // NFS keeps a name for a file that is open
	return os.RemoveAll(path)
}

// openLarge opens some of the large files at or below a path.
func openLarge(path string) (large []*os.File) {
	const most = 64

	_ = filepath.Walk(path, func(name string, info fs.FileInfo, err error) error {
		if err != nil || len(large) == most {
			return fs.SkipAll
		}
		if info.Mode().IsRegular() && info.Size() >= largeFile {
			if file, err := os.Open(name); err == nil {
				large = append(large, file)
			}
		}
		return nil
	})
	return large
}

func (disk) look(path string) (presence, error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nothing, nil
	case err != nil:
		return nothing, err
	case info.IsDir():
		return aFolder, nil
	case info.Mode().IsRegular():
		return aFile, nil
	default:
		return nothing, errors.New("it is neither a regular file nor a folder")
	}
}

func (disk) files(folder string) (names []string, err error) {
	err = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist): // another writer is at work
			return nil
		case err == nil && !entry.IsDir():
			names = append(names, strings.TrimPrefix(path, folder+"/"))
		}
		return err
	})
	return names, err
}

// followLinks returns the path that a link leads to, so that a write replaces the data and not the link.
func followLinks(path string) string {
	if followed, err := filepath.EvalSymlinks(path); err == nil {
		return followed
	}
	return path
}

// isMovable reports whether another folder can be made beside this one, and take its place.
func isMovable(folder string) bool {
	parent := filepath.Dir(folder)
	inner, innerErr := os.Stat(folder)
	outer, outerErr := os.Stat(parent)

	return innerErr == nil && outerErr == nil && unix.Access(parent, unix.W_OK) == nil && !isMountPoint(folder) &&
		inner.Sys().(*syscall.Stat_t).Dev == outer.Sys().(*syscall.Stat_t).Dev
}

// holdsOwnFolder reports whether a folder is, or lies above, the working or the home folder.
func holdsOwnFolder(folder string) bool {
	for _, find := range []func() (string, error){os.Getwd, os.UserHomeDir} {
		if own, err := find(); err == nil && strings.HasPrefix(followLinks(own)+"/", strings.TrimSuffix(folder, "/")+"/") {
			return true
		}
	}
	return folder == "/"
}
