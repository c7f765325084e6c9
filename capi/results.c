/* The callbacks of the Arrow structs that the library passes out. Like the entry points, they all check for a fork. */

#define _GNU_SOURCE

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "_cgo_export.h"

/* arrow-go gives every struct the same release, which goes straight into Go. These stand in front of it. */

static void (*_Atomic release_go_schema)(struct ArrowSchema *);
static void (*_Atomic release_go_array)(struct ArrowArray *);

static void release_guarded_schema(struct ArrowSchema *schema) {
    if (!is_forked()) {
        release_go_schema(schema);
    }
    schema->release = NULL;
}

static void release_guarded_array(struct ArrowArray *array) {
    if (!is_forked()) {
        release_go_array(array);
    }
    array->release = NULL;
}

/* Children are guarded too, because a consumer may move one out and release it alone. */

void guard_schema(struct ArrowSchema *schema) {
    if (!release_go_schema) {
        release_go_schema = schema->release;
    }
    schema->release = release_guarded_schema;
    for (int64_t i = 0; i < schema->n_children; i++) {
        guard_schema(schema->children[i]);
    }
}

void guard_array(struct ArrowArray *array) {
    if (!release_go_array) {
        release_go_array = array->release;
    }
    array->release = release_guarded_array;
    for (int64_t i = 0; i < array->n_children; i++) {
        guard_array(array->children[i]);
    }
}

typedef struct {
    uintptr_t handle;
    char *last_error;
} result_stream;

/* Keeps a failure's text for get_last_error, and returns its errno. */
static int note(result_stream *state, failure *f) {
    if (!f) {
        return 0;
    }

    free(state->last_error);
    if (asprintf(&state->last_error, "[%s] %s SQLSTATE: %s", f->condition, f->message, f->sqlstate) < 0) {
        state->last_error = NULL;
    }

    int code = f->status == FUSELINE_CANCELED ? ECANCELED : f->status == FUSELINE_MISUSE ? EINVAL : EIO;
    free_failure(f);
    return code;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out) {
    result_stream *state = stream->private_data;
    if (!state || !out) {
        return EINVAL;
    }
    memset(out, 0, sizeof *out);
    return note(state, IN_GO(goStreamSchema(state->handle, out)));
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out) {
    result_stream *state = stream->private_data;
    if (!state || !out) {
        return EINVAL;
    }
    memset(out, 0, sizeof *out);
    claim_faults();
    return note(state, IN_GO(goStreamNext(state->handle, out)));
}

static const char *get_last_error(struct ArrowArrayStream *stream) {
    const result_stream *state = stream->private_data;
    return state ? state->last_error : "The stream has been released.";
}

static void release(struct ArrowArrayStream *stream) {
    result_stream *state = stream->private_data;
    stream->private_data = NULL;
    stream->release = NULL;

    if (state) {
        free_failure(IN_GO(goStreamRelease(state->handle)));
        free(state->last_error);
        free(state);
    }
}

void open_result_stream(struct ArrowArrayStream *out, uintptr_t handle) {
    const result_stream state = {.handle = handle};
    *out = (struct ArrowArrayStream){get_schema, get_next, get_last_error, release, copy_of(&state, sizeof state)};
}
