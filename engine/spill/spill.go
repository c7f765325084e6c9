// Package spill keeps on disk the bytes that do not fit in memory.
//
// A spill file has no name. Only this process can reach it, and the system takes it back when it is closed or the
// process ends, however that comes about. So there is never anything to clear away.
//
// A file is only appended to, by any number of workers at once. Each append gives an Extent, which stays in memory, and
// holds the checksum by which the bytes are known again.
package spill

import (
	"cmp"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
	"syscall"

	"fuseline/engine/errs"
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Folder is where one run spills. It is safe for concurrent use.
type Folder struct {
	path    string
	written atomic.Int64
}

// NewFolder returns the folder at a path, or with "" the system's temporary one. Nothing touches it before a write.
func NewFolder(path string) *Folder { return &Folder{path: path} }

// Written returns how many bytes have been spilled.
func (f *Folder) Written() int64 { return f.written.Load() }

func (f *Folder) location() string { return cmp.Or(f.path, os.TempDir()) }

// File is a spill file. It is safe for concurrent use, but for Close.
type File struct {
	folder *Folder
	owner  string

	mu     sync.Mutex
	handle Handle // nil until the first write
	size   int64
}

// NewFile returns an empty file, which costs nothing until it is written to. Errors name the owner, such as "sort".
func (f *Folder) NewFile(owner string) *File { return &File{folder: f, owner: owner} }

// Extent is the place of some bytes in a file.
type Extent struct {
	offset, size int64
	checksum     uint32
}

// Size returns the number of bytes.
func (e Extent) Size() int { return int(e.size) }

// Append writes bytes to the end of the file.
func (f *File) Append(data []byte) (Extent, error) {
	if len(data) == 0 {
		return Extent{}, nil
	}

	offset, err := f.extend(int64(len(data)))
	if err == nil {
		_, err = f.handle.WriteAt(data, offset)
	}
	if err != nil {
		return Extent{}, f.explain("write to", err)
	}

	f.folder.written.Add(int64(len(data)))
	return Extent{offset, int64(len(data)), crc32.Checksum(data, castagnoli)}, nil
}

// extend returns where some new bytes go.
func (f *File) extend(size int64) (offset int64, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()

	if f.handle == nil {
		handle, err := Create(f.folder.location())
		if err != nil {
			return 0, err
		}
		f.handle = handle
	}
	f.size += size
	return f.size - size, nil
}

// Read fills data, which has the size of an extent, with its bytes.
func (f *File) Read(data []byte, extent Extent) error {
	if len(data) == 0 {
		return nil
	}
	if _, err := f.handle.ReadAt(data, extent.offset); err != nil {
		return f.explain("read back from", err)
	}
	if crc32.Checksum(data, castagnoli) != extent.checksum {
		return f.explain("read back from", errors.New("the bytes do not match their checksum"))
	}
	return nil
}

// largeFile is the size from which the system may take long to drop a file, above all one that it is still writing out.
const largeFile = 32 << 20

// Close gives the file's space back, without waiting for that if it is large. It may be called again, and on nil.
func (f *File) Close() {
	if f == nil || f.handle == nil {
		return
	}

	// Nothing in it is wanted any more, so an error means nothing.
	if handle := f.handle; f.size >= largeFile {
		go handle.Close()
	} else {
		_ = handle.Close()
	}
	f.handle, f.size = nil, 0
}

func (f *File) explain(action string, err error) error {
	if detailed, ok := errors.AsType[*fs.PathError](err); ok {
		err = detailed.Err // the file has no name worth giving
	}

	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG) {
		return errs.DiskFull.New("The %s has no room to spill in %s, after %d bytes from this query: %w. "+
			"Free some space, set temp_dir to a larger disk, or raise memory_limit.",
			f.owner, f.folder.location(), f.folder.Written(), err)
	}
	return errs.SpillFailed.New("The %s cannot %s a spill file in %s, the folder that temp_dir chooses: %w.",
		f.owner, action, f.folder.location(), err)
}
