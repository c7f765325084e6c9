package main

// #include "bridge.h"
import "C"

import (
	"cmp"
	"sync"
	"unsafe"

	"fuseline/engine/cancel"
	"fuseline/engine/errs"
	"fuseline/engine/files"
	"fuseline/fusion"
)

//export goTableFromFiles
func goTableFromFiles(format, description *C.char, c *C.fuseline_file_system, out *C.uintptr_t) *C.failure {
	return serve(func() (err error) {
		beginWork()
		defer endWork()

		t := newTable(nil, nil)
		defer t.drop()

		var system files.System
		if c != nil {
			if system, t.end, err = importFileSystem(c); err != nil {
				return err
			}
		}

		if err := cmp.Or(need(format, "format"), need(description, "description of the files")); err != nil {
			return err
		}
		err = untilCanceled(func(flag *cancel.Flag) (err error) {
			t.rows, err = fusion.OpenFiles(C.GoString(format), []byte(C.GoString(description)), system, flag)
			return err
		})
		if err != nil {
			return err
		}
		t.hold()
		return issueTo(out, t)
	})
}

//export goRegisterFileSystem
func goRegisterFileSystem(h C.uintptr_t, given *C.fuseline_file_system) *C.failure {
	return serve(func() error {
		system, release, err := importFileSystem(given)
		kept := &holders{end: release}
		defer kept.drop()
		if err != nil {
			return err
		}

		// Each query holds its connection, so the system lasts for as long as any of them can use it.
		return using(h, func(c *connection) error {
			c.mu.Lock()
			defer c.mu.Unlock()

			if c.files != nil {
				return errs.InvalidCall.New("The connection has a file system already.")
			}
			kept.hold()
			c.files = holdings{kept}
			c.engine.ServeFiles(system)
			return nil
		})
	})
}

// importFileSystem returns the host's file system, and what releases it. That may be there even after an error.
func importFileSystem(c *C.fuseline_file_system) (system files.System, release func(), err error) {
	if err := checkSize(c, "fuseline_file_system"); err != nil {
		return nil, nil, err
	}

	kept := keepCopy(c)
	release = func() { releaseCopy(kept, kept.release, &kept.user_data) }

	switch writes := c.write != nil; {
	case c.list == nil || c.read == nil:
		return nil, release, errs.InvalidCall.New("A fuseline_file_system lacks list or read.")
	case writes != (c.move != nil) || writes != (c.remove != nil):
		return nil, release, errs.InvalidCall.New("A fuseline_file_system needs all of write, move and remove, or none.")
	case writes:
		return writableFiles{hostFiles{kept}}, release, nil
	default:
		return hostFiles{kept}, release, nil
	}
}

// hostFiles is a fuseline_file_system as a files.System.
type hostFiles struct {
	c *C.fuseline_file_system
}

// List implements files.System.
func (h hostFiles) List(path string) ([]files.Entry, error) {
	l := &listing{}
	token := issue(l)
	err := askAbout(path, func(path *C.char, outcome *C.fuseline_outcome) { C.list_files(h.c, path, token, outcome) })
	_, revoked := revoke[*listing](token)

	l.mu.Lock()
	defer l.mu.Unlock()
	return l.entries, cmp.Or(err, l.err, revoked)
}

// ReadAt implements files.System.
func (h hostFiles) ReadAt(path string, buffer []byte, offset int64) error {
	return askAbout(path, func(path *C.char, outcome *C.fuseline_outcome) {
		start := unsafe.Pointer(unsafe.SliceData(buffer))
		C.read_file(h.c, path, C.int64_t(offset), start, C.int64_t(len(buffer)), outcome)
	})
}

// writableFiles is a fuseline_file_system as a writing.System.
type writableFiles struct {
	hostFiles
}

// Write implements writing.System.
func (h writableFiles) Write(path string, offset int64, data []byte, isLast bool) error {
	return askAbout(path, func(path *C.char, outcome *C.fuseline_outcome) {
		start := unsafe.Pointer(unsafe.SliceData(data))
		C.write_file(h.c, path, C.int64_t(offset), start, C.int64_t(len(data)), C.bool(isLast), outcome)
	})
}

// Move implements writing.System.
func (h writableFiles) Move(from, to string) error {
	target := C.CString(to)
	defer free(target)
	return askAbout(from, func(from *C.char, outcome *C.fuseline_outcome) { C.move_file(h.c, from, target, outcome) })
}

// Remove implements writing.System.
func (h writableFiles) Remove(path string) error {
	return askAbout(path, func(path *C.char, outcome *C.fuseline_outcome) { C.remove_files(h.c, path, outcome) })
}

func askAbout(path string, call func(path *C.char, outcome *C.fuseline_outcome)) error {
	text, outcome := C.CString(path), allocate[C.fuseline_outcome]()
	defer free(text)
	defer free(outcome)

	call(text, outcome)
	return errorOf(outcome)
}

// listing is where a host reports what it has found. It has a handle, so that a report that comes too late is harmless.
type listing struct {
	holders

	mu      sync.Mutex
	entries []files.Entry
	err     error
}

func (*listing) kind() string { return "listing" }

//export goFoundFile
func goFoundFile(h C.uintptr_t, path *C.char, length C.int64_t) *C.failure {
	return serveWith(h, func(l *listing) error {
		l.mu.Lock()
		defer l.mu.Unlock()

		if path == nil || length < 0 {
			l.err = errs.InvalidCall.New("The host's file system found a file with a NULL path or a negative length.")
		}
		l.entries = append(l.entries, files.Entry{Path: C.GoString(path), Size: int64(length)})
		return nil
	})
}
