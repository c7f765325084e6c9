/* The steps that most tests take, and the checks of what comes back. */

#include "harness.h"

#include <inttypes.h>

_Thread_local fuseline_error *error;

void check_ok(const char *file, int line, fuseline_status status) {
    if (status != FUSELINE_OK || error) {
        fail(file, line, "status %d: [%s] %s", status, fuseline_error_condition(error), fuseline_error_message(error));
    }
}

void check_error(const char *file, int line, fuseline_status status, fuseline_status want, const char *condition,
                 const char *words) {
    const char *found = fuseline_error_condition(error), *message = fuseline_error_message(error);
    if (status != want || !error || !strstr(found, condition) || !strstr(message, words)) {
        fail(file, line, "wanted status %d, [%s] ...%s..., but got %d, [%s] %s", want, condition, words, status, found,
             message);
    }

    CHECK(strlen(fuseline_error_sqlstate(error)) == 5);
    CHECK(fuseline_error_close(error) == FUSELINE_OK);
    error = NULL;
}

static void print_value(FILE *out, const struct ArrowSchema *schema, const struct ArrowArray *array, int64_t row) {
    CHECK(array->offset == 0);
    const uint8_t *validity = array->n_buffers > 0 ? array->buffers[0] : NULL;
    const int32_t *offsets = array->n_buffers > 1 ? array->buffers[1] : NULL;
    const char *format = schema->format;

    if (strcmp(format, "n") == 0 || (validity && !(validity[row / 8] >> row % 8 & 1))) {
        fputs("NULL", out);
    } else if (strcmp(format, "l") == 0) {
        fprintf(out, "%" PRId64, ((const int64_t *)array->buffers[1])[row]);
    } else if (strcmp(format, "i") == 0) {
        fprintf(out, "%" PRId32, ((const int32_t *)array->buffers[1])[row]);
    } else if (strcmp(format, "u") == 0) {
        fwrite((const char *)array->buffers[2] + offsets[row], 1, offsets[row + 1] - offsets[row], out);
    } else if (strcmp(format, "+l") == 0 || strcmp(format, "+m") == 0) {
        fputs("[", out);
        for (int32_t i = offsets[row]; i < offsets[row + 1]; i++) {
            fputs(i > offsets[row] ? " " : "", out);
            print_value(out, schema->children[0], array->children[0], i);
        }
        fputs("]", out);
    } else {
        CHECK(strcmp(format, "+s") == 0);
        for (int64_t i = 0; i < schema->n_children; i++) {
            fputs(i > 0 ? "," : "", out);
            print_value(out, schema->children[i], array->children[i], row);
        }
    }
}

void check_rows(const char *file, int line, fuseline_run *run, const char *want) {
    struct ArrowArrayStream stream;
    struct ArrowSchema schema;
    struct ArrowArray batch;
    check_ok(file, line, fuseline_run_stream(run, &stream, &error));
    CHECK(fuseline_run_close(run) == FUSELINE_OK);
    CHECK(stream.get_schema(&stream, &schema) == 0);

    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    for (const char *separator = "";; batch.release(&batch)) {
        if (stream.get_next(&stream, &batch) != 0) {
            fail(file, line, "%s", stream.get_last_error(&stream));
        }
        if (!batch.release) {
            break;
        }
        for (int64_t row = 0; row < batch.length; row++, separator = ";") {
            fputs(separator, out);
            print_value(out, &schema, &batch, row);
        }
    }
    fclose(out);
    schema.release(&schema);
    stream.release(&stream);

    if (strcmp(text, want) != 0) {
        fail(file, line, "wanted the rows %s, but got %s", want, text);
    }
    free(text);
}

fuseline_connection *connect_with(const char *threads) {
    fuseline_connection *connection;
    OK(fuseline_connect((const char *[]){"threads", threads, NULL}, &connection, &error));
    return connection;
}

fuseline_status try_sql(fuseline_connection *connection, const char *sql, fuseline_query **out) {
    return fuseline_prepare_sql(connection, sql, strlen(sql), NULL, NULL, out, &error);
}

fuseline_query *prepare(fuseline_connection *connection, const char *sql) {
    fuseline_query *query;
    OK(try_sql(connection, sql, &query));
    return query;
}

fuseline_run *start(fuseline_query *query, const fuseline_bindings *bindings) {
    fuseline_run *run;
    OK(fuseline_run_start(query, bindings, &run, &error));
    return run;
}

fuseline_run *run_sql(fuseline_connection *connection, const char *sql) {
    fuseline_query *query = prepare(connection, sql);
    fuseline_run *run = start(query, NULL);
    OK(fuseline_query_close(query));
    return run;
}

fuseline_status drain(fuseline_run *run, int64_t *rows) {
    int64_t count = 0;
    struct ArrowArray batch;
    fuseline_status status;
    while ((status = fuseline_run_next(run, &batch, &error)) == FUSELINE_OK && batch.release) {
        count += batch.length;
        batch.release(&batch);
    }

    CHECK(!batch.release && fuseline_run_close(run) == FUSELINE_OK);
    if (rows) {
        *rows = count;
    }
    return status;
}

void name_table(fuseline_connection *connection, const char *name, fuseline_table *table) {
    OK(fuseline_register_table(connection, name, table, &error));
    OK(fuseline_table_close(table));
}

void name_stream(fuseline_connection *connection, const char *name, struct ArrowArrayStream stream) {
    fuseline_table *table;
    OK(fuseline_table_from_stream(&stream, -1, &table, &error));
    CHECK(!stream.release);
    name_table(connection, name, table);
}

fuseline_function function_of(callback *call, void *user_data, uint32_t flags) {
    static const char *const parameters[] = {"bigint"};
    return (fuseline_function){
        .size = sizeof(fuseline_function),
        .name = "f",
        .returns = "bigint",
        .parameters = parameters,
        .parameter_count = 1,
        .flags = flags,
        .call = call,
        .user_data = lent(user_data),
        .release = release_lent,
    };
}

void name_function(fuseline_connection *connection, callback *call, void *user_data, uint32_t flags) {
    fuseline_function function = function_of(call, user_data, flags);
    OK(fuseline_register_function(connection, &function, &error));
}

void twice(void *user_data, const fuseline_call *call, fuseline_outcome *outcome) {
    (void)user_data;
    CHECK(is_host_thread || any_thread_allowed);
    CHECK(call->size == sizeof *call && !outcome->succeeded);

    *call->result = bigints(call->arguments->length, bigints_in(call->arguments, 0));
    int64_t *values = (int64_t *)call->result->buffers[1];
    for (int64_t row = 0; row < call->result->length; row++) {
        values[row] *= 2;
    }
    outcome->succeeded = 1;
}
