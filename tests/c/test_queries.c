/* Preparing and running. */

#include "harness.h"

#include <errno.h>

TEST(sql_runs) {
    CHECK(strcmp(fuseline_version(), FUSELINE_VERSION) == 0);

    fuseline_connection *connection;
    OK(fuseline_connect(NULL, &connection, &error));
    ROWS(run_sql(connection, "SELECT id, 'a' FROM range(2) UNION ALL SELECT 7, NULL"), "0,a;1,a;7,NULL");
    ROWS(run_sql(connection, "SELECT 1 WHERE false"), "");
    OK(fuseline_connection_close(connection));
}

TEST(options_and_statements_change_a_connection) {
    fuseline_connection *connection;
    OK(fuseline_connect((const char *[]){"ansi", "false", "memory_limit", "1GB", NULL}, &connection, &error));
    ROWS(run_sql(connection, "SELECT CAST('x' AS int)"), "NULL");
    OK(fuseline_query_close(prepare(connection, "SET ansi = true")));
    FAILS(drain(run_sql(connection, "SELECT CAST('x' AS int)"), NULL), "CAST_INVALID_INPUT", "");
    OK(fuseline_connection_close(connection));

    FAILS(fuseline_connect((const char *[]){"colour", "red", NULL}, &connection, &error), "", "colour");
    FAILS(fuseline_connect((const char *[]){"threads", "many", NULL}, &connection, &error), "", "many");
    MISUSE(fuseline_connect((const char *[]){"threads", NULL}, &connection, &error), "no value");
    CHECK(!connection);
}

TEST(a_query_describes_itself) {
    fuseline_connection *connection = connect_with("1");
    fuseline_query *query = prepare(connection, "SELECT id AS a, INTERVAL 1 HOUR AS a FROM range(1234)");

    struct ArrowSchema schema;
    OK(fuseline_query_schema(query, &schema, &error));
    CHECK(schema.n_children == 2 && strcmp(schema.children[1]->name, "a") == 0);
    CHECK(strcmp(schema.children[1]->format, "tDu") == 0);
    schema.release(&schema);

    char *text;
    OK(fuseline_query_type(query, &text, &error));
    CHECK(strcmp(text, "struct<a:bigint,a:interval hour>") == 0);
    fuseline_free(text);
    OK(fuseline_query_explain(query, &text, &error));
    CHECK(strcasestr(text, "range"));
    fuseline_free(text);

    /* A profile can be had after the stream has ended the run. */
    struct ArrowArrayStream stream;
    struct ArrowArray batch;
    fuseline_run *run = start(query, &(fuseline_bindings){.size = sizeof(fuseline_bindings), .timed = 1});
    OK(fuseline_run_stream(run, &stream, &error));
    while (stream.get_next(&stream, &batch) == 0 && batch.release) {
        batch.release(&batch);
    }
    stream.release(&stream);

    OK(fuseline_run_profile(run, &text, &error));
    CHECK(text[0] == '{' && strstr(text, ":1234"));
    fuseline_free(text);
    OK(fuseline_run_explain(run, &text, &error));
    CHECK(strstr(text, "rows"));
    fuseline_free(text);

    OK(fuseline_run_close(run));
    OK(fuseline_query_close(query));
    OK(fuseline_connection_close(connection));
}

TEST(types_go_to_arrow_and_back) {
    const char *types[] = {"void", "decimal(9,2)", "timestamp_ntz", "map<string,array<struct<a:int,a:date>>>"};
    struct ArrowSchema schema;
    char *text;
    for (int i = 0; i < COUNT(types); i++) {
        OK(fuseline_type_to_arrow(types[i], &schema, &error));
        OK(fuseline_type_from_arrow(&schema, &text, &error));
        CHECK(strcmp(text, types[i]) == 0 && !schema.release);
        fuseline_free(text);
    }

    FAILS(fuseline_type_to_arrow("array<", &schema, &error), "", "");
    schema = FIELD("tts", "");
    FAILS(fuseline_type_from_arrow(&schema, &text, &error), "UNSUPPORTED_DATATYPE", "time32");
    schema = FIELD("?", "");
    FAILS(fuseline_type_from_arrow(&schema, &text, &error), "INVALID_ARROW_DATA", "");
}

TEST(parameters_are_bound_now_or_by_each_run) {
    fuseline_connection *connection = connect_with("1");
    fuseline_query *query;
    fuseline_run *run;

    const char *sql = "SELECT ? + 1, ?";
    struct ArrowSchema schema = SCHEMA(FIELD("l", "1"), FIELD("u", "2"));
    struct ArrowArray word = ARRAY(1, NO_BUFFER, BUFFER(int32_t, 0, 2), TEXT("hi"));
    struct ArrowArray row = BATCH(1, bigints(1, (int64_t[]){41}), word);
    OK(fuseline_prepare_sql(connection, sql, strlen(sql), &schema, &row, &query, &error));
    CHECK(loans == 0);
    ROWS(start(query, NULL), "42,hi");
    OK(fuseline_query_close(query));

    sql = "SELECT id FROM range(4) WHERE id > :low";
    schema = SCHEMA(FIELD("l", "low"));
    OK(fuseline_prepare_sql(connection, sql, strlen(sql), &schema, NULL, &query, &error));

    fuseline_bindings bindings = {.size = sizeof bindings, .parameter_schema = &schema, .parameters = &row};
    for (int64_t low = 1; low <= 2; low++) {
        schema = SCHEMA(FIELD("l", "low"));
        row = BATCH(1, bigints(1, &low));
        ROWS(start(query, &bindings), low == 1 ? "2;3" : "3");
    }

    FAILS(fuseline_run_start(query, NULL, &run, &error), "", "low");
    schema = SCHEMA(FIELD("l", "low"));
    row = BATCH(2, bigints(2, (int64_t[]){1, 2}));
    MISUSE(fuseline_run_start(query, &bindings, &run, &error), "2 rows");

    OK(fuseline_query_close(query));
    OK(fuseline_connection_close(connection));
}

TEST(an_error_has_a_condition_and_a_place) {
    fuseline_connection *connection = connect_with("1");
    fuseline_query *query;

    fuseline_status status = try_sql(connection, "SELECT 1,\n  nothing", &query);
    CHECK(!query && fuseline_error_line(error) == 2 && fuseline_error_column(error) == 3);
    CHECK(strcmp(fuseline_error_sqlstate(error), "42703") == 0 && fuseline_error_exception(error) == 0);
    FAILS(status, "UNRESOLVED_COLUMN", "nothing");

    FAILS(try_sql(connection, "SELECT FROM WHERE (", &query), "PARSE_SYNTAX_ERROR", "");
    FAILS(fuseline_prepare_plan(connection, "{\"version\":", 11, NULL, NULL, &query, &error), "INVALID_PLAN", "");
    FAILS(fuseline_prepare_sql(connection, "", SIZE_MAX, NULL, NULL, &query, &error), "LIMIT_EXCEEDED", "");
    CHECK(fuseline_prepare_sql(connection, "?", 1, NULL, NULL, &query, NULL) == FUSELINE_FAILED);
    OK(fuseline_connection_close(connection));
}

TEST(rows_come_before_their_error_and_it_stays) {
    fuseline_connection *connection = connect_with("2");
    fuseline_run *run = run_sql(connection, "SELECT 6 DIV (3 - id) FROM range(5)");

    struct ArrowArray batch;
    OK(fuseline_run_next(run, &batch, &error));
    CHECK(batch.length == 3 && bigints_in(&batch, 0)[2] == 6);
    batch.release(&batch);
    OK(fuseline_run_error(run, &error));

    FAILS(fuseline_run_next(run, &batch, &error), "DIVIDE_BY_ZERO", "");
    FAILS(fuseline_run_next(run, &batch, &error), "DIVIDE_BY_ZERO", "");

    struct ArrowArrayStream stream;
    OK(fuseline_run_stream(run, &stream, &error));
    CHECK(stream.get_next(&stream, &batch) == EIO && !batch.release);
    CHECK(strstr(stream.get_last_error(&stream), "[DIVIDE_BY_ZERO]"));
    stream.release(&stream);
    FAILS(fuseline_run_error(run, &error), "DIVIDE_BY_ZERO", "");

    OK(fuseline_run_close(run));
    OK(fuseline_connection_close(connection));
}

TEST(a_run_has_its_own_memory_limit) {
    fuseline_connection *connection = connect_with("1");
    fuseline_query *query = prepare(connection, "SELECT median(id) FROM range(10000000)");

    fuseline_bindings bindings = {.size = sizeof bindings, .memory_limit = 100};
    FAILS(drain(start(query, &bindings), NULL), "UNABLE_TO_ACQUIRE_MEMORY", "memory_limit");

    OK(fuseline_query_close(query));
    OK(fuseline_connection_close(connection));
}

TEST(a_column_outlives_its_batch_its_run_and_its_connection) {
    fuseline_connection *connection = connect_with("2");
    fuseline_query *query = prepare(connection, "SELECT id, -id FROM range(1000000)");
    OK(fuseline_connection_close(connection));
    fuseline_run *run = start(query, NULL);
    OK(fuseline_query_close(query));

    struct ArrowArray batch;
    OK(fuseline_run_next(run, &batch, &error));
    struct ArrowArray column = *batch.children[1];
    batch.children[1]->release = NULL;
    batch.release(&batch);

    int64_t rest;
    OK(drain(run, &rest));
    CHECK(column.length + rest == 1000000 && (uintptr_t)column.buffers[1] % 64 == 0);
    for (int64_t row = 0; row < column.length; row++) {
        CHECK(((const int64_t *)column.buffers[1])[row] == -row);
    }
    column.release(&column);
}
