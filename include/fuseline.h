/*
 * Fuseline: a SQL and dataframe engine with Spark SQL's semantics. This header is its specification.
 *
 * A CONNECTION holds settings and named tables, views and functions. A QUERY is SQL or a plan, prepared once. A RUN is
 * one execution of a query, which yields Arrow batches. A TABLE is rows that the host provides, and a DETOUR is a call
 * back to the host for the values of one expression. The HOST is the process that loaded the library.
 *
 * These rules hold wherever a declaration does not say otherwise.
 *
 * Status   A call that can fail returns a status. Its last argument may be NULL; if it is not, it receives an error for
 *          the caller to close, or NULL on success. After a failure the other outputs are NULL or marked released.
 * Handles  A handle is a token, not an address, and is never issued twice: using one that is closed, made up or of the
 *          wrong kind is FUSELINE_MISUSE, not a crash. Handles may be closed in any order, because each keeps alive
 *          what it needs. Closing NULL does nothing.
 * Arrow    All data crosses as the structs of the Arrow C data and stream interfaces. One that is passed in is
 *          consumed, even if the call fails. One that is passed out belongs to the caller until the caller releases
 *          it, on any thread, whatever has been closed since. A batch is a struct array with a child for each column.
 * Text     Text is UTF-8 and ends in a NUL, unless a length comes with it. What is passed in is copied. What is passed
 *          out through a char ** is the caller's, for fuseline_free.
 * Structs  A struct that the caller fills starts with its own size, so that later versions can add to it. Zero it, set
 *          size to its sizeof, and fill in what is needed. It is copied.
 * Threads  Any thread may make any call at any time, from inside a callback too. The one limit is that a run can be
 *          asked for only one batch at a time.
 * Calls    The library calls the host (functions, streams, file systems, and every release) only on a thread that is
 *          inside a call of the library, unless FUSELINE_ANY_THREAD allows more. What a run needs is called on the
 *          thread that is asking it for a batch. A callback must return: no longjmp, no C++ exception.
 * Release  Where a struct has user_data and release, release may be NULL. Otherwise it is called exactly once, when
 *          nothing can use user_data any more, which is at once if the call fails.
 * Fork     The library does not work in a process that was forked after it was loaded. Calls there fail with the
 *          condition FORKED_PROCESS, and releasing or closing what was inherited is harmless. Never unload it.
 */

#ifndef FUSELINE_H
#define FUSELINE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Arrow's structs, which its specification asks every user to repeat under these guards. ---- */

#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
    const char *format;
    const char *name;
    const char *metadata;
    int64_t flags;
    int64_t n_children;
    struct ArrowSchema **children;
    struct ArrowSchema *dictionary;
    void (*release)(struct ArrowSchema *);
    void *private_data;
};

struct ArrowArray {
    int64_t length;
    int64_t null_count;
    int64_t offset;
    int64_t n_buffers;
    int64_t n_children;
    const void **buffers;
    struct ArrowArray **children;
    struct ArrowArray *dictionary;
    void (*release)(struct ArrowArray *);
    void *private_data;
};

#endif

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE

struct ArrowArrayStream {
    int (*get_schema)(struct ArrowArrayStream *, struct ArrowSchema *out);
    int (*get_next)(struct ArrowArrayStream *, struct ArrowArray *out);
    const char *(*get_last_error)(struct ArrowArrayStream *);
    void (*release)(struct ArrowArrayStream *);
    void *private_data;
};

#endif

/* ---- Basics ---- */

/* The version of this header. A library serves every header of its own major version that is no newer than itself. */
#define FUSELINE_VERSION "0.1.0"

/* Returns the version of the library. The text is static. */
const char *fuseline_version(void);

/* Frees text that the library passed out. NULL is allowed. */
void fuseline_free(char *text);

typedef struct fuseline_connection fuseline_connection;
typedef struct fuseline_table fuseline_table;
typedef struct fuseline_query fuseline_query;
typedef struct fuseline_run fuseline_run;
typedef struct fuseline_error fuseline_error;

/* ---- Errors ---- */

typedef int32_t fuseline_status;

#define FUSELINE_OK 0
#define FUSELINE_FAILED 1   /* the query, its data or a callback was at fault: the error says which */
#define FUSELINE_CANCELED 2 /* the run or the call was canceled */
#define FUSELINE_MISUSE 3   /* the call broke a rule of this header */

/*
 * The parts of an error. Text lasts until the error is closed, and is never NULL. Asked about a handle that is not an
 * open error, they describe that mistake.
 */
const char *fuseline_error_condition(const fuseline_error *error); /* Spark's name if it has one: "DIVIDE_BY_ZERO" */
const char *fuseline_error_sqlstate(const fuseline_error *error);  /* five characters: "22012" */
const char *fuseline_error_message(const fuseline_error *error);   /* the cause, without the other parts */
int32_t fuseline_error_line(const fuseline_error *error);          /* in the SQL text, from 1; 0 if there is no place */
int32_t fuseline_error_column(const fuseline_error *error);        /* in characters, from 1 */
uint64_t fuseline_error_exception(const fuseline_error *error);    /* from the fuseline_outcome behind it, or 0 */

fuseline_status fuseline_error_close(fuseline_error *error);

/*
 * How a callback ended. It arrives zeroed, which means failure, so a callback that is cut short cannot pass for one
 * that worked. Nothing is ever retried.
 */
typedef struct fuseline_outcome {
    int32_t succeeded;  /* set it to 1, last of all */
    uint64_t exception; /* on failure, any number by which the host can find its own exception again */
    char message[1024]; /* on failure, the cause; it needs no NUL if it fills the array */
} fuseline_outcome;

/* ---- Types ---- */

/*
 * Types are named in SQL: "decimal(9,2)", "array<string>", "struct<a:int,b:date>". Values leave the library in the
 * Arrow types of PySpark's toArrow(), always at offset 0, and may enter it in any layout. docs/c-api.md has the table.
 */
fuseline_status fuseline_type_to_arrow(const char *type, struct ArrowSchema *out, fuseline_error **error);
fuseline_status fuseline_type_from_arrow(struct ArrowSchema *schema, char **out, fuseline_error **error);

/* ---- Tables ---- */

/*
 * Makes a table that can be read once: a second run over it fails. Batches are asked for only as a run needs them.
 * rows is an estimate for the optimizer, or -1.
 */
fuseline_status fuseline_table_from_stream(struct ArrowArrayStream *stream, int64_t rows, fuseline_table **out,
                                           fuseline_error **error);

/*
 * Makes a table by reading a stream to its end now, and holding on to its batches without copying them. This is the
 * fastest kind for data that is in memory already: it can be read any number of times, and never calls the host.
 */
fuseline_status fuseline_table_from_batches(struct ArrowArrayStream *stream, fuseline_table **out,
                                            fuseline_error **error);

/* Rows that the host can stream any number of times. */
typedef struct fuseline_source {
    size_t size;
    struct ArrowSchema *schema;
    int64_t rows; /* an estimate for the optimizer; 0 or less if there is none */

    /* Starts a pass, by filling out with a stream of that schema. Several passes may be under way at once. */
    void (*open)(void *user_data, struct ArrowArrayStream *out, fuseline_outcome *outcome);

    void *user_data;
    void (*release)(void *user_data);
} fuseline_source;

fuseline_status fuseline_table_from_source(const fuseline_source *source, fuseline_table **out, fuseline_error **error);

/* Reports one file to the library. Its path is whole, as in "s3://bucket/key". */
typedef void (*fuseline_found)(void *listing, const char *path, int64_t length);

/* Files that only the host can reach, such as those in an object store. */
typedef struct fuseline_file_system {
    size_t size;

    /*
     * Calls found(listing, ...) for the file at path or, if it is a folder, for every file at any depth below it. If
     * nothing is there, it succeeds without finding anything.
     */
    void (*list)(void *user_data, const char *path, fuseline_found found, void *listing, fuseline_outcome *outcome);

    /* Fills the whole buffer with the bytes of a file from offset on. The buffer is lent until the callback returns. */
    void (*read)(void *user_data, const char *path, int64_t offset, void *buffer, int64_t length,
                 fuseline_outcome *outcome);

    /*
     * The next three are for writing, and are all NULL if the files can only be read.
     *
     * write adds length bytes to a file that has offset bytes so far. At offset 0 it creates the file, and any folders
     * above it. If last is 1, the file is then finished. Several files may be unfinished at once.
     */
    void (*write)(void *user_data, const char *path, int64_t offset, const void *data, int64_t length, int32_t last,
                  fuseline_outcome *outcome);

    /* Gives a finished file another path, in place of any file that has it, and creates the folders above that. */
    void (*move)(void *user_data, const char *from, const char *to, fuseline_outcome *outcome);

    /* Deletes the file at path or all the files below it, unfinished ones too. If nothing is there, it succeeds. */
    void (*remove)(void *user_data, const char *path, fuseline_outcome *outcome);

    void *user_data;
    void (*release)(void *user_data);
} fuseline_file_system;

/*
 * Makes a table of files. format is "parquet", "csv", "json", "arrow" or "text", or "" to detect it and all else.
 * description is JSON that says which files and how to read them:
 * {"paths": ["data/orders"], "options": {"mergeSchema": "false"}}. file_system is NULL for the local one.
 */
fuseline_status fuseline_table_from_files(const char *format, const char *description,
                                          const fuseline_file_system *file_system, fuseline_table **out,
                                          fuseline_error **error);

/* Closes the handle. The table lasts while a connection, a query or a run uses it. */
fuseline_status fuseline_table_close(fuseline_table *table);

/* ---- Detours ---- */

/* One request for the values of a function. The library fills it, and it lasts until the callback returns. */
typedef struct fuseline_call {
    size_t size;

    int32_t site;      /* which place in the query is asking; a function with state keeps one for each */
    int32_t partition; /* the partition index of the rows, as the branch that they come from sees it */
    int32_t fresh;     /* 1 on a site's first call in a partition: start its state anew */

    /*
     * The arguments: a batch with a column for each, and only the rows that need a value. Move it out to keep it;
     * otherwise the library releases it.
     */
    struct ArrowArray *arguments;

    /*
     * Their schema, which is exported only once and then lent to each call. Calls of one function that have the same
     * signature have the same schema, and signatures count up from 0, so a host need import it only when it meets a new
     * one. Releasing it is allowed and does nothing; nothing may point into it afterwards.
     */
    int32_t signature;
    struct ArrowSchema *argument_schema;

    /*
     * The callback fills result with a value for each row. To fail at some row, it fills result with the values of the
     * rows before that one, or leaves it alone if there are none, and does not report success.
     */
    struct ArrowArray *result;

    /* The callback fills this too, unless result has exactly the type that fuseline_type_to_arrow gives for returns. */
    struct ArrowSchema *result_schema;
} fuseline_call;

/* A flag: the function may be called, and its results released, on the library's own threads, several at once. */
#define FUSELINE_ANY_THREAD 1u

/* A flag: the function may give different values for the same arguments. It is asked once a row, in order. */
#define FUSELINE_NONDETERMINISTIC 2u

/* A flag: ask about every row, even if the arguments repeat. */
#define FUSELINE_EVERY_ROW 4u

/* A function that the host evaluates. It never sees a row that a filter, CASE, AND or the like has ruled out. */
typedef struct fuseline_function {
    size_t size;
    const char *name;
    const char *returns; /* a type */

    /* The types that arguments are cast to. A NULL entry takes any type, and a NULL array any arguments at all. */
    const char *const *parameters;
    int32_t parameter_count;

    uint32_t flags; /* FUSELINE_ANY_THREAD, FUSELINE_NONDETERMINISTIC, FUSELINE_EVERY_ROW */

    void (*call)(void *user_data, const fuseline_call *call, fuseline_outcome *outcome);

    void *user_data;
    void (*release)(void *user_data);
} fuseline_function;

/* ---- Connections ---- */

/*
 * Opens a connection. options is NULL, or names and values in turn and then a NULL:
 *
 *   threads       the most that work on one run; the default is the number of cores
 *   memory_limit  for all its runs together, in bytes or with a unit: "2GB"; what does not fit is spilled to disk. The
 *                 default is three quarters of the container's memory, or else of the machine's; "0" is no limit
 *   temp_dir      the folder to spill to, which is made if need be; the default is $TMPDIR, or else /tmp
 *   ansi          "true" (the default) or "false", as spark.sql.ansi.enabled
 *   timezone      the session's time zone: "Europe/Paris"
 *   union_fusion  "true" (the default) or "false"
 *   simd          "true" (the default) or "false"
 */
fuseline_status fuseline_connect(const char *const *options, fuseline_connection **out, fuseline_error **error);

/* Closes the handle. Its queries and runs go on working. */
fuseline_status fuseline_connection_close(fuseline_connection *connection);

/*
 * These give a name to something, in place of whatever had it, and fuseline_drop takes a name away. Case does not
 * matter. Queries that are prepared already do not change. The caller still closes the table or the query.
 */
fuseline_status fuseline_register_table(fuseline_connection *connection, const char *name, fuseline_table *table,
                                        fuseline_error **error);
fuseline_status fuseline_register_view(fuseline_connection *connection, const char *name, fuseline_query *query,
                                       fuseline_error **error);
fuseline_status fuseline_register_function(fuseline_connection *connection, const fuseline_function *function,
                                           fuseline_error **error);
fuseline_status fuseline_drop(fuseline_connection *connection, const char *name, fuseline_error **error);

/*
 * Has a file system serve every path with a scheme other than file:, such as 's3://bucket/key', that the connection's
 * queries read or write. A connection can be given only one, which tells the schemes apart itself.
 */
fuseline_status fuseline_register_file_system(fuseline_connection *connection, const fuseline_file_system *file_system,
                                              fuseline_error **error);

/* ---- Queries ---- */

/*
 * These prepare one SQL statement, or a plan in its JSON form. A statement that changes the connection, such as SET or
 * CREATE VIEW, takes effect here.
 *
 * Parameters are a batch of one row, with a column for each: "day" for :day, and "1", "2" and so on for each ? in
 * turn. With both a schema and values they are constants of the query. With a schema alone they stay open, and each run
 * gives values. Both are NULL if there are no parameters.
 */
fuseline_status fuseline_prepare_sql(fuseline_connection *connection, const char *sql, size_t length,
                                     struct ArrowSchema *parameter_schema, struct ArrowArray *parameters,
                                     fuseline_query **out, fuseline_error **error);
fuseline_status fuseline_prepare_plan(fuseline_connection *connection, const char *json, size_t length,
                                      struct ArrowSchema *parameter_schema, struct ArrowArray *parameters,
                                      fuseline_query **out, fuseline_error **error);

/* Returns the number of the calling thread, which is never 0, and which no other thread is ever given. */
uint64_t fuseline_this_thread(void);

/*
 * Makes the calls of fuseline_prepare_sql, fuseline_prepare_plan and fuseline_table_from_files that a thread is inside
 * fail soon with FUSELINE_CANCELED, without having had any effect. These may read many files, and have no handle to be
 * canceled by. It does nothing to a call that begins later, or to a run. In all else it is like fuseline_run_cancel.
 */
fuseline_status fuseline_thread_cancel(uint64_t thread);

/* Gives the schema of the query's batches. */
fuseline_status fuseline_query_schema(fuseline_query *query, struct ArrowSchema *out, fuseline_error **error);

/* Gives the same as a SQL struct type, which also has what Arrow cannot say, such as the units of an interval. */
fuseline_status fuseline_query_type(fuseline_query *query, char **out, fuseline_error **error);

/*
 * Gives 1 if the query writes files, as INSERT OVERWRITE DIRECTORY does, and otherwise 0. Preparing it writes nothing.
 * Each run does the whole write in its first fuseline_run_next, and has neither columns nor batches.
 */
fuseline_status fuseline_query_writes(fuseline_query *query, int32_t *out, fuseline_error **error);

/* Describes the query's stages, branches, shared scans and detours, for people to read. */
fuseline_status fuseline_query_explain(fuseline_query *query, char **out, fuseline_error **error);

/* Closes the handle. Its runs go on working. */
fuseline_status fuseline_query_close(fuseline_query *query);

/* ---- Runs ---- */

/*
 * A host's own account of memory, from which a run must be granted what it allocates, as well as keeping to its limit.
 * The run asks in steps of many megabytes, spills when it is refused, and has given all back by the time it has ended.
 */
typedef struct fuseline_memory_manager {
    size_t size;

    int64_t (*reserve)(void *user_data, int64_t bytes); /* returns how many of the bytes it grants */
    void (*unreserve)(void *user_data, int64_t bytes);  /* takes back bytes that it granted */

    void *user_data;
    void (*release)(void *user_data);
} fuseline_memory_manager;

/* What one run has of its own. */
typedef struct fuseline_bindings {
    size_t size;

    /* Values for the parameters that were left open. */
    struct ArrowSchema *parameter_schema;
    struct ArrowArray *parameters;

    /* A table for each input that the plan declares. The caller still closes the tables. */
    const char *const *input_names;
    fuseline_table *const *inputs;
    int32_t input_count;

    /* The code of functions that the plan declares. Of the flags, only FUSELINE_ANY_THREAD counts here. */
    const fuseline_function *const *functions;
    int32_t function_count;

    int32_t partition;    /* the index of the first partition, for spark_partition_id, rand and their kin */
    int32_t threads;      /* 0 for the connection's setting; with 1, all the work is done by the calling thread */
    int64_t memory_limit; /* in bytes; 0 to share the connection's */
    int32_t timed;        /* 1 to have the time of each step in the profile, which costs a few percent */

    /* NULL if there is none. A run that has one does all its work on the calling thread, whatever threads says. */
    const fuseline_memory_manager *memory_manager;
} fuseline_bindings;

/* Starts a run, without reading anything yet. bindings may be NULL. A query may have any number of runs at once. */
fuseline_status fuseline_run_start(fuseline_query *query, const fuseline_bindings *bindings, fuseline_run **out,
                                   fuseline_error **error);

/*
 * Works until there is a batch, serving callbacks meanwhile. After the last batch it succeeds with out->release NULL.
 * The rows before a failing row are delivered first, and once a run has failed it fails in the same way every time.
 */
fuseline_status fuseline_run_next(fuseline_run *run, struct ArrowArray *out, fuseline_error **error);

/*
 * Hands the run over to a stream, which takes the place of fuseline_run_next, and whose release ends the run. The
 * handle is still to be closed, before or after that; until then it serves to cancel, and to ask about the run.
 */
fuseline_status fuseline_run_stream(fuseline_run *run, struct ArrowArrayStream *out, fuseline_error **error);

/* Gives the status and the error that the run has failed with, if any. A stream can pass on only a message. */
fuseline_status fuseline_run_error(fuseline_run *run, fuseline_error **error);

/*
 * Makes the run fail soon with FUSELINE_CANCELED. It does not wait, and cannot interrupt a callback. Any thread may
 * call it at any time, but a signal handler may not.
 */
fuseline_status fuseline_run_cancel(fuseline_run *run);

/*
 * Has the run give back some bytes of memory now, by moving rows to disk on this thread. Unless freed is NULL, it
 * receives how many the run has given back, which may be more, or fewer, or none. A run with a memory manager has
 * passed as many to unreserve. What the run is using at this very moment is not waited for, but spilled soon after if
 * it can be. If spilling fails, so does the run.
 */
fuseline_status fuseline_run_spill(fuseline_run *run, int64_t bytes, int64_t *freed, fuseline_error **error);

/*
 * Gives the rows that the run has read from tables so far, and an estimate from 0 to 1 of how much of its work is done,
 * or -1 if the size of a table is unknown. It is cheap, and meant for another thread to call while the run works.
 */
fuseline_status fuseline_run_progress(fuseline_run *run, int64_t *rows, double *fraction, fuseline_error **error);

/* These give what each step has done so far: as JSON, and added to the text of fuseline_query_explain. */
fuseline_status fuseline_run_profile(fuseline_run *run, char **out, fuseline_error **error);
fuseline_status fuseline_run_explain(fuseline_run *run, char **out, fuseline_error **error);

/*
 * Closes the handle, and ends the run unless a stream owns it. If a call of fuseline_run_next is under way, that call
 * is canceled, and ends the run before it returns.
 */
fuseline_status fuseline_run_close(fuseline_run *run);

#ifdef __cplusplus
}
#endif

#endif
