/* Arrow structs, built by hand. */

#include "harness.h"

#include <errno.h>

static void *copy_of(const void *bytes, size_t size) { return bytes ? memcpy(malloc(size), bytes, size) : NULL; }

static void release_schema_of(struct ArrowSchema *schema) {
    for (int64_t i = 0; i < schema->n_children; i++) {
        if (schema->children[i]->release) {
            schema->children[i]->release(schema->children[i]);
        }
        free(schema->children[i]);
    }
    if (schema->dictionary && schema->dictionary->release) {
        schema->dictionary->release(schema->dictionary);
    }

    free(schema->children);
    schema->release = NULL;
    take_back();
}

struct ArrowSchema schema_of(const char *format, const char *name, int count, struct ArrowSchema *children) {
    struct ArrowSchema schema = {
        .format = format,
        .name = name,
        .flags = ARROW_FLAG_NULLABLE,
        .n_children = count,
        .children = calloc(count, sizeof(void *)),
        .release = release_schema_of,
    };
    for (int i = 0; i < count; i++) {
        schema.children[i] = copy_of(&children[i], sizeof *children);
    }

    lend();
    return schema;
}

static void release_array_of(struct ArrowArray *array) {
    for (int64_t i = 0; i < array->n_children; i++) {
        if (array->children[i]->release) {
            array->children[i]->release(array->children[i]);
        }
        free(array->children[i]);
    }
    if (array->dictionary) {
        array->dictionary->release(array->dictionary);
    }

    /* A test may have tampered with the list that the library sees, so the buffers are freed from another. */
    void **owned = array->private_data;
    for (int64_t i = 0; i < array->n_buffers; i++) {
        free(owned[i]);
    }
    free(owned);
    free(array->buffers);
    free(array->children);
    array->release = NULL;
    take_back();
}

struct ArrowArray array_of(int64_t length, int buffer_count, const buffer *buffers, int count,
                           struct ArrowArray *children) {
    struct ArrowArray array = {
        .length = length,
        .null_count = -1,
        .n_buffers = buffer_count,
        .n_children = count,
        .buffers = calloc(buffer_count, sizeof(void *)),
        .children = calloc(count, sizeof(void *)),
        .release = release_array_of,
    };
    for (int i = 0; i < buffer_count; i++) {
        array.buffers[i] = copy_of(buffers[i].bytes, buffers[i].size);
    }
    for (int i = 0; i < count; i++) {
        array.children[i] = copy_of(&children[i], sizeof *children);
    }
    array.private_data = copy_of(array.buffers, buffer_count * sizeof(void *));

    lend();
    return array;
}

struct ArrowArray bigints(int64_t length, const int64_t *values) {
    return ARRAY(length, NO_BUFFER, {values, length * sizeof *values});
}

const int64_t *bigints_in(const struct ArrowArray *batch, int column) { return batch->children[column]->buffers[1]; }

typedef struct {
    struct ArrowSchema schema;
    struct ArrowArray batch;
    const char *failure;
    int64_t next, count;
} stream_state;

static int give_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out) {
    stream_state *state = stream->private_data;
    *out = state->schema;
    state->schema.release = NULL;
    return 0;
}

static int give_batch(struct ArrowArrayStream *stream, struct ArrowArray *out) {
    CHECK(is_host_thread);
    stream_state *state = stream->private_data;

    int64_t values[1000], length = 0;
    while (length < COUNT(values) && state->next < state->count) {
        values[length++] = state->next++;
    }

    *out = length > 0 ? BATCH(length, bigints(length, values)) : state->batch;
    state->batch.release = NULL;
    return !out->release && state->failure ? EIO : 0;
}

static const char *give_error(struct ArrowArrayStream *stream) {
    return ((stream_state *)stream->private_data)->failure;
}

static void release_stream_of(struct ArrowArrayStream *stream) {
    stream_state *state = stream->private_data;
    if (state->schema.release) {
        state->schema.release(&state->schema);
    }
    if (state->batch.release) {
        state->batch.release(&state->batch);
    }

    free(state);
    stream->release = NULL;
    take_back();
}

static struct ArrowArrayStream stream_with(stream_state state) {
    return (struct ArrowArrayStream){
        give_schema, give_batch, give_error, release_stream_of, lent(copy_of(&state, sizeof state)),
    };
}

struct ArrowArrayStream stream_of(struct ArrowSchema schema, struct ArrowArray batch, const char *failure) {
    return stream_with((stream_state){.schema = schema, .batch = batch, .failure = failure});
}

struct ArrowArrayStream counting_stream(int64_t count) {
    return stream_with((stream_state){.schema = SCHEMA(FIELD("l", "n")), .count = count});
}
