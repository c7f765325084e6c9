package main

// #include "bridge.h"
import "C"

import (
	"sync"

	"fuseline/engine/cancel"
)

// cancelable has the calls under way that have no handle yet to be canceled by, with the thread that is making each. A
// thread has several if a callback has called the library.
var cancelable = struct {
	sync.Mutex
	threads map[*cancel.Flag]C.uint64_t
}{threads: map[*cancel.Flag]C.uint64_t{}}

// untilCanceled does the work of such a call, with the flag that fuseline_thread_cancel raises.
func untilCanceled(work func(*cancel.Flag) error) error {
	flag, thread := new(cancel.Flag), C.fuseline_this_thread()

	cancelable.Lock()
	cancelable.threads[flag] = thread
	cancelable.Unlock()

	defer func() {
		cancelable.Lock()
		defer cancelable.Unlock()
		delete(cancelable.threads, flag)
	}()
	return work(flag)
}

//export goThreadCancel
func goThreadCancel(thread C.uint64_t) *C.failure {
	return serve(func() error {
		cancelable.Lock()
		defer cancelable.Unlock()

		for flag, caller := range cancelable.threads {
			if caller == thread {
				flag.Cancel()
			}
		}
		return nil
	})
}
