/* What the tests of the header share. They use the library only as any host could. */

#ifndef HARNESS_H
#define HARNESS_H

#define _GNU_SOURCE

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <fuseline.h>

/* main.c. Each test runs in a process of its own, and fails if it leaves a loan or a block of memory behind. */

void add_test(const char *name, void (*body)(void));

#define TEST(name)                                                                                                     \
    static void name(void);                                                                                            \
    __attribute__((constructor)) static void add_##name(void) { add_test(#name, name); }                               \
    static void name(void)

_Noreturn void fail(const char *file, int line, const char *format, ...);

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, "%s", #condition))
#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* accounts.c */

/* What the tests have handed to the library and not had back. */
extern atomic_int loans;

void lend(void);
void take_back(void); /* also checks the thread */
void *lent(void *user_data);
void release_lent(void *user_data);

/* Whether the host started this thread, and whether a test expects calls on others. */
extern _Thread_local bool is_host_thread;
extern bool any_thread_allowed;

long blocks_in_use(void);

/* arrays.c. Arrow structs built by hand, which own copies of their parts. */

typedef struct {
    const void *bytes;
    size_t size;
} buffer;

#define BUFFER(type, ...) ((buffer){(type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})})
#define TEXT(literal) ((buffer){literal, sizeof literal - 1})
#define NO_BUFFER ((buffer){NULL, 0})
#define LIST(type, ...) COUNT(((type[]){__VA_ARGS__})), ((type[]){__VA_ARGS__})

struct ArrowSchema schema_of(const char *format, const char *name, int count, struct ArrowSchema *children);
struct ArrowArray array_of(int64_t length, int buffer_count, const buffer *buffers, int count,
                           struct ArrowArray *children);

#define FIELD(format, name) schema_of(format, name, 0, NULL)
#define SCHEMA(...) schema_of("+s", "", LIST(struct ArrowSchema, __VA_ARGS__))
#define ARRAY(length, ...) array_of(length, LIST(buffer, __VA_ARGS__), 0, NULL)
#define BATCH(length, ...) array_of(length, 1, &NO_BUFFER, LIST(struct ArrowArray, __VA_ARGS__))

struct ArrowArray bigints(int64_t length, const int64_t *values);
const int64_t *bigints_in(const struct ArrowArray *batch, int column);

/* A stream of one batch, and then the given error or the end. */
struct ArrowArrayStream stream_of(struct ArrowSchema schema, struct ArrowArray batch, const char *failure);

/* A stream of the numbers from 0 up to count, as the column n, a thousand at a time. */
struct ArrowArrayStream counting_stream(int64_t count);

/* queries.c */

/* Where every call leaves its error. */
extern _Thread_local fuseline_error *error;

void check_ok(const char *file, int line, fuseline_status status);
void check_error(const char *file, int line, fuseline_status status, fuseline_status want, const char *condition,
                 const char *words);
void check_rows(const char *file, int line, fuseline_run *run, const char *want);

#define OK(call) check_ok(__FILE__, __LINE__, call)

/* These close the error. */
#define FAILS(call, condition, words) check_error(__FILE__, __LINE__, call, FUSELINE_FAILED, condition, words)
#define MISUSE(call, words) check_error(__FILE__, __LINE__, call, FUSELINE_MISUSE, "INVALID_", words)
#define CANCELED(call) check_error(__FILE__, __LINE__, call, FUSELINE_CANCELED, "OPERATION_CANCELED", "")

/* Reads a run to its end and closes it. Rows are written as "1,a;2,NULL". */
#define ROWS(run, want) check_rows(__FILE__, __LINE__, run, want)

fuseline_connection *connect_with(const char *threads);
fuseline_status try_sql(fuseline_connection *connection, const char *sql, fuseline_query **out);
fuseline_query *prepare(fuseline_connection *connection, const char *sql);
fuseline_run *start(fuseline_query *query, const fuseline_bindings *bindings);
fuseline_run *run_sql(fuseline_connection *connection, const char *sql);

/* Reads a run until it ends or fails, and closes it. rows may be NULL. */
fuseline_status drain(fuseline_run *run, int64_t *rows);

/* These close the table. */
void name_table(fuseline_connection *connection, const char *name, fuseline_table *table);
void name_stream(fuseline_connection *connection, const char *name, struct ArrowArrayStream stream);

/* Registers f(bigint), which returns bigint. */
typedef void callback(void *user_data, const fuseline_call *call, fuseline_outcome *outcome);
fuseline_function function_of(callback *call, void *user_data, uint32_t flags);
void name_function(fuseline_connection *connection, callback *call, void *user_data, uint32_t flags);

/* A callback that doubles its argument. */
callback twice;

/* More rows than any test can wait for. */
#define ENDLESS "SELECT max(id % 7 + id % 11) FROM range(1000000000000000)"

#endif
