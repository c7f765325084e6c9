/*
 * The functions of the header. Each clears its output, checks for a fork and calls its twin in Go, which does the rest.
 * Handles cross as integers: they are not addresses, and Go's collector must not take them for any.
 */

#include <string.h>

#include "_cgo_export.h"

#define CALL(call, error) report(IN_GO(call), error)
#define CLOSE(call, handle) (!(handle) || is_forked() ? FUSELINE_OK : CALL(call((uintptr_t)(handle)), NULL))

/* An output, cleared if there is one. */
#define OUT(out) ((out) ? memset(out, 0, sizeof *(out)) : NULL)

/* Hosts install signal handlers at any time, so these are checked wherever real work begins. */
static void mend_signals(void) {
    if (!is_forked()) {
        use_signal_stacks();
        claim_faults();
    }
}

const char *fuseline_version(void) { return FUSELINE_VERSION; }

void fuseline_free(char *text) { free(text); }

fuseline_status fuseline_type_to_arrow(const char *type, struct ArrowSchema *out, fuseline_error **error) {
    out = OUT(out);
    return CALL(goTypeToArrow((char *)type, out), error);
}

fuseline_status fuseline_type_from_arrow(struct ArrowSchema *schema, char **out, fuseline_error **error) {
    out = OUT(out);
    return CALL(goTypeFromArrow(schema, out), error);
}

fuseline_status fuseline_table_from_stream(struct ArrowArrayStream *stream, int64_t rows, fuseline_table **out,
                                           fuseline_error **error) {
    uintptr_t *handle = OUT(out);
    return CALL(goTableFromStream(stream, rows, handle), error);
}

fuseline_status fuseline_table_from_batches(struct ArrowArrayStream *stream, fuseline_table **out,
                                            fuseline_error **error) {
    uintptr_t *handle = OUT(out);
    mend_signals();
    return CALL(goTableFromBatches(stream, handle), error);
}

fuseline_status fuseline_table_from_source(const fuseline_source *source, fuseline_table **out,
                                           fuseline_error **error) {
    uintptr_t *handle = OUT(out);
    return CALL(goTableFromSource((fuseline_source *)source, handle), error);
}

fuseline_status fuseline_table_from_files(const char *format, const char *description,
                                          const fuseline_file_system *file_system, fuseline_table **out,
                                          fuseline_error **error) {
    uintptr_t *handle = OUT(out);
    mend_signals();
    return CALL(goTableFromFiles((char *)format, (char *)description, (fuseline_file_system *)file_system, handle),
                error);
}

fuseline_status fuseline_table_close(fuseline_table *table) { return CLOSE(goTableClose, table); }

fuseline_status fuseline_connect(const char *const *options, fuseline_connection **out, fuseline_error **error) {
    uintptr_t *handle = OUT(out);
    return CALL(goConnect((char **)options, handle), error);
}

fuseline_status fuseline_connection_close(fuseline_connection *connection) {
    return CLOSE(goConnectionClose, connection);
}

fuseline_status fuseline_register_table(fuseline_connection *connection, const char *name, fuseline_table *table,
                                        fuseline_error **error) {
    return CALL(goRegisterTable((uintptr_t)connection, (char *)name, (uintptr_t)table), error);
}

fuseline_status fuseline_register_view(fuseline_connection *connection, const char *name, fuseline_query *query,
                                       fuseline_error **error) {
    return CALL(goRegisterView((uintptr_t)connection, (char *)name, (uintptr_t)query), error);
}

fuseline_status fuseline_register_function(fuseline_connection *connection, const fuseline_function *function,
                                           fuseline_error **error) {
    return CALL(goRegisterFunction((uintptr_t)connection, (fuseline_function *)function), error);
}

fuseline_status fuseline_drop(fuseline_connection *connection, const char *name, fuseline_error **error) {
    return CALL(goDrop((uintptr_t)connection, (char *)name), error);
}

fuseline_status fuseline_register_file_system(fuseline_connection *connection, const fuseline_file_system *file_system,
                                              fuseline_error **error) {
    return CALL(goRegisterFileSystem((uintptr_t)connection, (fuseline_file_system *)file_system), error);
}

fuseline_status fuseline_prepare_sql(fuseline_connection *connection, const char *sql, size_t length,
                                     struct ArrowSchema *parameter_schema, struct ArrowArray *parameters,
                                     fuseline_query **out, fuseline_error **error) {
    uintptr_t *handle = OUT(out);
    mend_signals();
    return CALL(goPrepareSQL((uintptr_t)connection, (char *)sql, length, parameter_schema, parameters, handle), error);
}

fuseline_status fuseline_prepare_plan(fuseline_connection *connection, const char *json, size_t length,
                                      struct ArrowSchema *parameter_schema, struct ArrowArray *parameters,
                                      fuseline_query **out, fuseline_error **error) {
    uintptr_t *handle = OUT(out);
    mend_signals();
    return CALL(goPreparePlan((uintptr_t)connection, (char *)json, length, parameter_schema, parameters, handle),
                error);
}

fuseline_status fuseline_thread_cancel(uint64_t thread) { return CALL(goThreadCancel(thread), NULL); }

fuseline_status fuseline_query_schema(fuseline_query *query, struct ArrowSchema *out, fuseline_error **error) {
    out = OUT(out);
    return CALL(goQuerySchema((uintptr_t)query, out), error);
}

fuseline_status fuseline_query_type(fuseline_query *query, char **out, fuseline_error **error) {
    out = OUT(out);
    return CALL(goQueryType((uintptr_t)query, out), error);
}

fuseline_status fuseline_query_writes(fuseline_query *query, int32_t *out, fuseline_error **error) {
    out = OUT(out);
    return CALL(goQueryWrites((uintptr_t)query, out), error);
}

fuseline_status fuseline_query_explain(fuseline_query *query, char **out, fuseline_error **error) {
    out = OUT(out);
    return CALL(goQueryExplain((uintptr_t)query, out), error);
}

fuseline_status fuseline_query_close(fuseline_query *query) { return CLOSE(goQueryClose, query); }

fuseline_status fuseline_run_start(fuseline_query *query, const fuseline_bindings *bindings, fuseline_run **out,
                                   fuseline_error **error) {
    uintptr_t *handle = OUT(out);
    mend_signals();
    return CALL(goRunStart((uintptr_t)query, (fuseline_bindings *)bindings, handle), error);
}

fuseline_status fuseline_run_next(fuseline_run *run, struct ArrowArray *out, fuseline_error **error) {
    out = OUT(out);
    claim_faults();
    return CALL(goRunNext((uintptr_t)run, out), error);
}

fuseline_status fuseline_run_stream(fuseline_run *run, struct ArrowArrayStream *out, fuseline_error **error) {
    out = OUT(out);
    return CALL(goRunStream((uintptr_t)run, out), error);
}

fuseline_status fuseline_run_error(fuseline_run *run, fuseline_error **error) {
    return CALL(goRunError((uintptr_t)run), error);
}

fuseline_status fuseline_run_cancel(fuseline_run *run) { return CALL(goRunCancel((uintptr_t)run), NULL); }

fuseline_status fuseline_run_progress(fuseline_run *run, int64_t *rows, double *fraction, fuseline_error **error) {
    rows = OUT(rows);
    fraction = OUT(fraction);
    return CALL(goRunProgress((uintptr_t)run, rows, fraction), error);
}

fuseline_status fuseline_run_spill(fuseline_run *run, int64_t bytes, int64_t *freed, fuseline_error **error) {
    freed = OUT(freed);
    return CALL(goRunSpill((uintptr_t)run, bytes, freed), error);
}

fuseline_status fuseline_run_profile(fuseline_run *run, char **out, fuseline_error **error) {
    out = OUT(out);
    return CALL(goRunProfile((uintptr_t)run, out), error);
}

fuseline_status fuseline_run_explain(fuseline_run *run, char **out, fuseline_error **error) {
    out = OUT(out);
    return CALL(goRunExplain((uintptr_t)run, out), error);
}

fuseline_status fuseline_run_close(fuseline_run *run) { return CLOSE(goRunClose, run); }
