package main

// #include "bridge.h"
import "C"

import (
	"sync"

	"fuseline/engine/errs"
)

// handle is the number by which the host knows an object. None is issued twice.
type handle = C.uintptr_t

// firstHandle is no address and no small number, so that neither is taken for a handle by accident.
const firstHandle = 0x4655 << 48

var handles = struct {
	sync.Mutex
	last    handle
	objects map[handle]object
}{last: firstHandle, objects: map[handle]object{}}

// object is what a handle stands for. The handle is one of its holders.
type object interface {
	held
	kind() string
}

// issue gives the caller's hold on an object to a new handle.
func issue(o object) handle {
	handles.Lock()
	defer handles.Unlock()

	handles.last++
	handles.objects[handles.last] = o
	return handles.last
}

// issueTo is issue for an output, which may be missing.
func issueTo(out *handle, o object) error {
	if out == nil {
		o.drop()
		return need(out, "output")
	}
	*out = issue(o)
	return nil
}

// find returns the object behind a handle, with a hold that the caller must drop. So a close on another thread cannot
// pull it away in the middle of a call.
func find[T object](h handle) (T, error) {
	handles.Lock()
	defer handles.Unlock()

	found, err := lookUp[T](h)
	if err == nil {
		found.hold()
	}
	return found, err
}

// revoke ends a handle, and gives its hold on the object to the caller.
func revoke[T object](h handle) (T, error) {
	handles.Lock()
	defer handles.Unlock()

	found, err := lookUp[T](h)
	if err == nil {
		delete(handles.objects, h)
	}
	return found, err
}

func lookUp[T object](h handle) (T, error) {
	o := handles.objects[h]
	found, ok := o.(T)
	switch {
	case ok:
		return found, nil
	case o != nil:
		return found, errs.InvalidHandle.New("The call needs a %s, but was given a %s.", found.kind(), o.kind())
	case h == 0:
		return found, errs.InvalidHandle.New("The %s handle is NULL.", found.kind())
	case firstHandle < h && h <= handles.last:
		return found, errs.InvalidHandle.New("The %s has been closed.", found.kind())
	default:
		return found, errs.InvalidHandle.New("The %s handle %#x was never issued.", found.kind(), uintptr(h))
	}
}

// using calls use with the object behind a handle.
func using[T object](h handle, use func(T) error) error {
	found, err := find[T](h)
	if err != nil {
		return err
	}
	defer found.drop()

	return use(found)
}

// serveWith is serve for the many exports that work on one object.
func serveWith[T object](h handle, use func(T) error) *C.failure {
	return serve(func() error { return using(h, use) })
}

func closeHandle[T object](h handle) *C.failure {
	return serve(func() error {
		found, err := revoke[T](h)
		if err == nil {
			found.drop()
		}
		return err
	})
}
