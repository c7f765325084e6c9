/* Which process and which thread is calling. */

#include <pthread.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "bridge.h"

/* A forked child has none of Go's threads, but may have their locks: entering Go there usually hangs. */
static bool forked;

/* How many calls of the library this thread is inside. It stays 0 on the threads that Go starts. */
static _Thread_local int depth;

static void note_fork(void) { forked = true; }

__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(NULL, NULL, note_fork); }

bool is_forked(void) { return forked; }

bool enter(void) {
    if (forked) {
        return false;
    }
    depth++;
    return true;
}

failure *leave(failure *f) {
    depth--;
    return f;
}

bool on_host_thread(void) { return depth > 0; }

uint64_t fuseline_this_thread(void) {
    static _Atomic uint64_t last;
    static _Thread_local uint64_t number;

    if (!number) {
        number = ++last;
    }
    return number;
}

void trim_heap(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
