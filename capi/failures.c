/* The error objects that hosts hold. */

#include <pthread.h>
#include <string.h>

#include "bridge.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static failure *open_errors; /* newest first, which is the one that hosts ask about */
static uintptr_t last_handle = (uintptr_t)0x4645 << 48;

static void lock_errors(void) { pthread_mutex_lock(&lock); }
static void unlock_errors(void) { pthread_mutex_unlock(&lock); }

/* A child must not inherit the lock from a thread that it does not have. */
__attribute__((constructor)) static void survive_forks(void) {
    pthread_atfork(lock_errors, unlock_errors, unlock_errors);
}

failure *new_fork_failure(void) {
    const failure forked = {
        .status = FUSELINE_FAILED,
        .condition = strdup("FORKED_PROCESS"),
        .sqlstate = strdup("55000"),
        .message = strdup("Fuseline cannot run in a process that was forked after it was loaded. Start the process "
                          "with spawn or exec instead; in Python, use multiprocessing.get_context(\"spawn\")."),
    };
    return copy_of(&forked, sizeof forked);
}

void free_failure(failure *f) {
    if (f) {
        free(f->condition);
        free(f->sqlstate);
        free(f->message);
        free(f);
    }
}

/* Turns a failure, or NULL, into what a call gives its caller. */
fuseline_status report(failure *f, fuseline_error **out) {
    fuseline_status status = f ? f->status : FUSELINE_OK;
    if (!out) {
        free_failure(f);
    } else if (!f) {
        *out = NULL;
    } else {
        lock_errors();
        f->handle = ++last_handle;
        f->next = open_errors;
        open_errors = f;
        *out = (fuseline_error *)f->handle;
        unlock_errors();
    }
    return status;
}

/* Returns the link that points at an error, or the one that ends the list. The lock is held. */
static failure **link_to(const fuseline_error *error) {
    failure **link = &open_errors;
    while (*link && (*link)->handle != (uintptr_t)error) {
        link = &(*link)->next;
    }
    return link;
}

static failure parts_of(const fuseline_error *error) {
    failure parts = {
        .condition = "INVALID_HANDLE",
        .sqlstate = "HY009",
        .message = "The error handle is closed or was never issued.",
    };

    lock_errors();
    const failure *found = *link_to(error);
    if (found) {
        parts = *found;
    }
    unlock_errors();
    return parts;
}

const char *fuseline_error_condition(const fuseline_error *error) { return parts_of(error).condition; }
const char *fuseline_error_sqlstate(const fuseline_error *error) { return parts_of(error).sqlstate; }
const char *fuseline_error_message(const fuseline_error *error) { return parts_of(error).message; }
int32_t fuseline_error_line(const fuseline_error *error) { return parts_of(error).line; }
int32_t fuseline_error_column(const fuseline_error *error) { return parts_of(error).column; }
uint64_t fuseline_error_exception(const fuseline_error *error) { return parts_of(error).exception; }

fuseline_status fuseline_error_close(fuseline_error *error) {
    lock_errors();
    failure **link = link_to(error);
    failure *found = *link;
    if (found) {
        *link = found->next;
    }
    unlock_errors();

    fuseline_status status = found || !error ? FUSELINE_OK : FUSELINE_MISUSE;
    free_failure(found);
    return status;
}
