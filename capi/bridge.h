/* What the Go and the C halves of the library share. None of it is exported. */

#ifndef FUSELINE_BRIDGE_H
#define FUSELINE_BRIDGE_H

#include <stdbool.h>
#include <stdlib.h>

#include "../include/fuseline.h"

/* failures.c. An error lives in C, so that a forked child, which must not enter Go, can have one. */

typedef struct failure {
    fuseline_status status;
    int32_t line, column;
    uint64_t exception;
    char *condition, *sqlstate, *message;

    uintptr_t handle;
    struct failure *next;
} failure;

failure *new_fork_failure(void);
void free_failure(failure *);
fuseline_status report(failure *, fuseline_error **);

/* process.c */

bool is_forked(void);
bool enter(void);
failure *leave(failure *);
bool on_host_thread(void);
void trim_heap(void);

/* Evaluates a call into Go, which gives a failure or NULL, unless this is a forked child. */
#define IN_GO(call) (enter() ? leave(call) : new_fork_failure())

/* signals_linux.c; a port to another system has its own. */

void use_signal_stacks(void);
void claim_faults(void);

/*
 * callbacks.c. Go cannot call through a function pointer. Nor may it load user_data or private_data, which may hold a
 * small number that its collector would take for a broken pointer. So the host's structs stay in C memory.
 */

void *copy_of(const void *original, size_t size);
void release_user_data(void (*release)(void *), void *const *user_data);

struct ArrowArray *move_array(struct ArrowArray *);
struct ArrowArrayStream *move_stream(struct ArrowArrayStream *);
void release_schema(struct ArrowSchema *);
void release_array(struct ArrowArray *);
void release_stream(struct ArrowArrayStream *);

int stream_schema(struct ArrowArrayStream *, struct ArrowSchema *);
int stream_next(struct ArrowArrayStream *, struct ArrowArray *);
const char *stream_error(struct ArrowArrayStream *);

/* Everything that one call of a host function needs, in one block. */
typedef struct crossing {
    fuseline_call call;
    struct ArrowArray arguments, result;
    struct ArrowSchema argument_schema, result_schema;
    fuseline_outcome outcome;
} crossing;

void call_function(const fuseline_function *, crossing *, const struct ArrowSchema *argument_schema);
void end_crossing(crossing *);
void open_source(const fuseline_source *, struct ArrowArrayStream *, fuseline_outcome *);
void write_file(const fuseline_file_system *, const char *path, int64_t offset, const void *data, int64_t length,
                bool last, fuseline_outcome *);
void move_file(const fuseline_file_system *, const char *from, const char *to, fuseline_outcome *);
void remove_files(const fuseline_file_system *, const char *path, fuseline_outcome *);
void list_files(const fuseline_file_system *, const char *path, uintptr_t listing, fuseline_outcome *);
void read_file(const fuseline_file_system *, const char *path, int64_t offset, void *buffer, int64_t length,
               fuseline_outcome *);

int64_t reserve_memory(const fuseline_memory_manager *, int64_t bytes);
void unreserve_memory(const fuseline_memory_manager *, int64_t bytes);

/* results.c */

void guard_schema(struct ArrowSchema *);
void guard_array(struct ArrowArray *);
void open_result_stream(struct ArrowArrayStream *, uintptr_t handle);

#endif
