/* Every call from the library to the host. */

#include <string.h>

#include "_cgo_export.h"

void *copy_of(const void *original, size_t size) {
    void *copy = malloc(size);
    if (!copy) {
        abort(); /* as Go's own allocations would */
    }
    return memcpy(copy, original, size);
}

void release_user_data(void (*release)(void *), void *const *user_data) {
    if (release) {
        release(*user_data);
    }
}

struct ArrowArray *move_array(struct ArrowArray *array) {
    struct ArrowArray *moved = copy_of(array, sizeof *array);
    array->release = NULL;
    return moved;
}

struct ArrowArrayStream *move_stream(struct ArrowArrayStream *stream) {
    struct ArrowArrayStream *moved = copy_of(stream, sizeof *stream);
    stream->release = NULL;
    return moved;
}

/* These take NULL and released structs too, and mark a struct released even if its owner forgets to. */

void release_schema(struct ArrowSchema *schema) {
    if (schema && schema->release) {
        schema->release(schema);
        schema->release = NULL;
    }
}

void release_array(struct ArrowArray *array) {
    if (array && array->release) {
        array->release(array);
        array->release = NULL;
    }
}

void release_stream(struct ArrowArrayStream *stream) {
    if (stream && stream->release) {
        stream->release(stream);
        stream->release = NULL;
    }
}

int stream_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out) { return stream->get_schema(stream, out); }

int stream_next(struct ArrowArrayStream *stream, struct ArrowArray *out) { return stream->get_next(stream, out); }

const char *stream_error(struct ArrowArrayStream *stream) {
    return stream->get_last_error ? stream->get_last_error(stream) : NULL;
}

static void return_schema(struct ArrowSchema *lent) { lent->release = NULL; }

void call_function(const fuseline_function *function, crossing *c, const struct ArrowSchema *argument_schema) {
    c->argument_schema = *argument_schema;
    c->argument_schema.release = return_schema;

    c->call.size = sizeof c->call;
    c->call.arguments = &c->arguments;
    c->call.argument_schema = &c->argument_schema;
    c->call.result = &c->result;
    c->call.result_schema = &c->result_schema;
    function->call(function->user_data, &c->call, &c->outcome);
}

void end_crossing(crossing *c) {
    release_array(&c->arguments);
    release_array(&c->result);
    release_schema(&c->result_schema);
    free(c);
}

void open_source(const fuseline_source *source, struct ArrowArrayStream *out, fuseline_outcome *outcome) {
    source->open(source->user_data, out, outcome);
}

static void found_file(void *listing, const char *path, int64_t length) {
    if (!is_forked()) {
        free_failure(goFoundFile((uintptr_t)listing, (char *)path, length));
    }
}

void list_files(const fuseline_file_system *files, const char *path, uintptr_t listing, fuseline_outcome *outcome) {
    files->list(files->user_data, path, found_file, (void *)listing, outcome);
}

void read_file(const fuseline_file_system *files, const char *path, int64_t offset, void *buffer, int64_t length,
               fuseline_outcome *outcome) {
    files->read(files->user_data, path, offset, buffer, length, outcome);
}

void write_file(const fuseline_file_system *files, const char *path, int64_t offset, const void *data, int64_t length,
                bool last, fuseline_outcome *outcome) {
    files->write(files->user_data, path, offset, data, length, last, outcome);
}

void move_file(const fuseline_file_system *files, const char *from, const char *to, fuseline_outcome *outcome) {
    files->move(files->user_data, from, to, outcome);
}

void remove_files(const fuseline_file_system *files, const char *path, fuseline_outcome *outcome) {
    files->remove(files->user_data, path, outcome);
}

int64_t reserve_memory(const fuseline_memory_manager *manager, int64_t bytes) {
    return manager->reserve(manager->user_data, bytes);
}

void unreserve_memory(const fuseline_memory_manager *manager, int64_t bytes) {
    manager->unreserve(manager->user_data, bytes);
}
