/* Arrow data from the host: its layouts, its faults and its lifetime. */

#include "harness.h"

/* Runs SQL over the table t, whose one column c is the given array. */
static fuseline_run *run_over(struct ArrowSchema field, struct ArrowArray column, const char *sql) {
    fuseline_connection *connection = connect_with("2");
    name_stream(connection, "t", stream_of(SCHEMA(field), BATCH(column.length, column), NULL));
    fuseline_run *run = run_sql(connection, sql);
    OK(fuseline_connection_close(connection));
    return run;
}

static fuseline_run *scan(struct ArrowSchema field, struct ArrowArray column) {
    return run_over(field, column, "SELECT c FROM t");
}

TEST(slices_are_read_at_every_level) {
    struct ArrowArray numbers = ARRAY(4, BUFFER(uint8_t, 0x1b), BUFFER(int32_t, 9, 1, 2, 3, 4));
    numbers.offset = 1;
    struct ArrowArray structs = BATCH(3, numbers);
    structs.offset = 1;
    struct ArrowArray lists = array_of(3, LIST(buffer, NO_BUFFER, BUFFER(int32_t, 0, 0, 0, 2, 3)), 1, &structs);
    lists.offset = 1;
    struct ArrowArray batch = BATCH(2, lists);
    batch.offset = 1;

    struct ArrowSchema element = SCHEMA(FIELD("i", "x"));
    fuseline_connection *connection = connect_with("1");
    name_stream(connection, "t", stream_of(SCHEMA(schema_of("+l", "c", 1, &element)), batch, NULL));
    ROWS(run_sql(connection, "SELECT c FROM t"), "[NULL 3];[4]");
    OK(fuseline_connection_close(connection));
}

TEST(strings_come_in_every_layout) {
    ROWS(scan(FIELD("U", "c"), ARRAY(2, NO_BUFFER, BUFFER(int64_t, 0, 2, 5), TEXT("abcde"))), "ab;cde");
    ROWS(scan(FIELD("u", "c"), ARRAY(2, NO_BUFFER, BUFFER(int32_t, 0, 0, 0), NO_BUFFER)), ";");

    buffer views = BUFFER(int32_t, 2, 'o' | 'k' << 8, 0, 0, 13, 0, 0, 1);
    ROWS(scan(FIELD("vu", "c"), ARRAY(2, NO_BUFFER, views, TEXT("-thirteen long"), BUFFER(int64_t, 14))),
         "ok;thirteen long");

    struct ArrowSchema field = FIELD("c", "c"), words_field = FIELD("u", "");
    struct ArrowArray codes = ARRAY(3, BUFFER(uint8_t, 5), BUFFER(int8_t, 1, 99, 0));
    struct ArrowArray words = ARRAY(2, NO_BUFFER, BUFFER(int32_t, 0, 2, 5), TEXT("noyes"));
    field.dictionary = &words_field;
    codes.dictionary = &words;
    ROWS(scan(field, codes), "yes;NULL;no");

    struct ArrowArray ends = ARRAY(2, NO_BUFFER, BUFFER(int16_t, 2, 3));
    words = ARRAY(2, NO_BUFFER, BUFFER(int32_t, 0, 2, 5), TEXT("noyes"));
    ROWS(scan(schema_of("+r", "c", LIST(struct ArrowSchema, FIELD("s", "ends"), FIELD("u", "values"))),
              array_of(3, 0, &NO_BUFFER, LIST(struct ArrowArray, ends, words))),
         "no;no;yes");
}

TEST(what_is_legal_but_odd_is_read) {
    ROWS(scan(FIELD("u", "c"), ARRAY(0, NO_BUFFER, NO_BUFFER, NO_BUFFER)), "");
    ROWS(scan(FIELD("n", "c"), array_of(2, 0, &NO_BUFFER, 0, NULL)), "NULL;NULL");

    /* A map's keys have no NULLs, but may have a bitmap that has not been counted. */
    struct ArrowSchema entry = SCHEMA(FIELD("i", "key"), FIELD("l", "value"));
    struct ArrowArray entries = BATCH(1, ARRAY(1, BUFFER(uint8_t, 1), BUFFER(int32_t, 4)), bigints(1, (int64_t[]){5}));
    struct ArrowArray maps = array_of(1, LIST(buffer, NO_BUFFER, BUFFER(int32_t, 0, 1)), 1, &entries);
    ROWS(scan(schema_of("+m", "c", 1, &entry), maps), "[4,5]");

    /* Rust's empty buffers are at address 1. */
    struct ArrowArray empty = ARRAY(1, NO_BUFFER, BUFFER(int32_t, 0, 0), NO_BUFFER);
    empty.buffers[2] = (void *)1;
    ROWS(run_over(FIELD("u", "c"), empty, "SELECT length(c) FROM t"), "0");

    /* Java's decimals are aligned to 8 bytes. */
    struct ArrowArray decimals = ARRAY(2, NO_BUFFER, BUFFER(int64_t, 0, 150, 0, -250, -1));
    decimals.buffers[1] = (const int64_t *)decimals.buffers[1] + 1;
    ROWS(run_over(FIELD("d:20,2", "c"), decimals, "SELECT CAST(c AS string) FROM t"), "1.50;-2.50");

    fuseline_connection *connection = connect_with("1");
    name_stream(connection, "t", stream_of(schema_of("+s", "", 0, NULL), array_of(5, 1, &NO_BUFFER, 0, NULL), NULL));
    ROWS(run_sql(connection, "SELECT count(*) FROM t"), "5");
    OK(fuseline_connection_close(connection));
}

TEST(an_unknown_type_is_refused_only_when_it_is_used) {
    fuseline_connection *connection = connect_with("1");
    struct ArrowArray batch = BATCH(1, ARRAY(1, NO_BUFFER, BUFFER(int32_t, 5)), bigints(1, (int64_t[]){6}));
    name_stream(connection, "t", stream_of(SCHEMA(FIELD("tts", "clock"), FIELD("l", "n")), batch, NULL));

    fuseline_query *query;
    FAILS(try_sql(connection, "SELECT clock FROM t", &query), "UNSUPPORTED", "time32");
    ROWS(run_sql(connection, "SELECT n FROM t"), "6");
    OK(fuseline_connection_close(connection));
}

#define REFUSED(format, column, words) FAILS(drain(scan(FIELD(format, "c"), column), NULL), "INVALID_ARROW_DATA", words)

TEST(malformed_arrays_are_refused) {
    REFUSED("l", ARRAY(1, NO_BUFFER), "has 1 buffers");
    REFUSED("l", ARRAY(1, NO_BUFFER, NO_BUFFER), "lacks buffer 1");
    REFUSED("l", ARRAY(-1, NO_BUFFER, NO_BUFFER), "length -1");
    REFUSED("u", ARRAY(2, NO_BUFFER, BUFFER(int32_t, 0, 9, 3), TEXT("abc")), "column c");
    REFUSED("u", ARRAY(1, NO_BUFFER, BUFFER(int32_t, 0, -3), TEXT("abc")), "-3");
    REFUSED("vu", ARRAY(1, NO_BUFFER, BUFFER(int32_t, 20, 0, 3, 0), NO_BUFFER), "a view");

    struct ArrowArray column = bigints(1, (int64_t[]){1});
    column.null_count = 1;
    REFUSED("l", column, "lacks buffer 0");

    column = bigints(1, (int64_t[]){1});
    column.release(&column);
    REFUSED("l", column, "released");

    struct ArrowSchema field = FIELD("c", "c"), values = FIELD("u", "");
    field.dictionary = &values;
    FAILS(drain(scan(field, ARRAY(1, NO_BUFFER, BUFFER(int8_t, 0))), NULL), "INVALID_ARROW_DATA", "missing");

    fuseline_table *table;
    struct ArrowArrayStream stream = stream_of(SCHEMA(FIELD("l", "c")), BATCH(2, bigints(1, (int64_t[]){1})), NULL);
    FAILS(fuseline_table_from_batches(&stream, &table, &error), "INVALID_ARROW_DATA", "needs 2 rows");
    stream = stream_of(FIELD("l", "c"), bigints(1, (int64_t[]){1}), NULL);
    FAILS(fuseline_table_from_batches(&stream, &table, &error), "INVALID_ARROW_DATA", "must be a struct");
    MISUSE(fuseline_table_from_batches(&stream, &table, &error), "released");
}

TEST(a_stream_is_read_once_and_only_as_far_as_needed) {
    fuseline_connection *connection = connect_with("4");
    name_stream(connection, "t", counting_stream(300000));
    ROWS(run_sql(connection, "SELECT count(*), max(n) FROM t"), "300000,299999");
    CHECK(loans == 0);
    FAILS(drain(run_sql(connection, "SELECT n FROM t"), NULL), "INPUT_ALREADY_CONSUMED", "");

    name_stream(connection, "t", counting_stream(INT64_MAX));
    ROWS(run_sql(connection, "SELECT n FROM t LIMIT 2"), "0;1");

    name_stream(connection, "never_read", counting_stream(1));
    OK(fuseline_connection_close(connection));
}

TEST(the_error_of_a_stream_comes_back) {
    fuseline_connection *connection = connect_with("2");
    name_stream(connection, "t", stream_of(SCHEMA(FIELD("l", "c")), BATCH(1, bigints(1, (int64_t[]){1})), "it broke"));

    int64_t rows;
    FAILS(drain(run_sql(connection, "SELECT c FROM t"), &rows), "INPUT_STREAM_FAILED", "it broke");
    CHECK(rows == 1);
    OK(fuseline_connection_close(connection));
}

static void open_pass(void *passes, struct ArrowArrayStream *out, fuseline_outcome *outcome) {
    CHECK(is_host_thread);
    switch (++*(int *)passes) {
    case 3:
        *outcome = (fuseline_outcome){.exception = 77, .message = "not now"};
        return;
    case 4:
        *out = stream_of(SCHEMA(FIELD("i", "n")), (struct ArrowArray){0}, NULL);
        break;
    default:
        *out = counting_stream(3);
    }
    outcome->succeeded = 1;
}

TEST(a_source_is_opened_for_each_pass) {
    int passes = 0;
    struct ArrowSchema schema = SCHEMA(FIELD("l", "n"));
    fuseline_source source = {sizeof source, &schema, 3, open_pass, lent(&passes), release_lent};
    fuseline_table *table;
    OK(fuseline_table_from_source(&source, &table, &error));

    fuseline_connection *connection = connect_with("2");
    name_table(connection, "t", table);
    fuseline_query *query = prepare(connection, "SELECT n FROM t");
    ROWS(start(query, NULL), "0;1;2");
    ROWS(start(query, NULL), "0;1;2");

    fuseline_status status = drain(start(query, NULL), NULL);
    CHECK(fuseline_error_exception(error) == 77);
    FAILS(status, "INPUT_STREAM_FAILED", "not now");
    FAILS(drain(start(query, NULL), NULL), "INVALID_ARROW_DATA", "declared");

    OK(fuseline_query_close(query));
    OK(fuseline_connection_close(connection));
}

static void name_batches(fuseline_connection *connection, const char *name, int64_t rows) {
    struct ArrowArrayStream stream = counting_stream(rows);
    fuseline_table *table;
    OK(fuseline_table_from_batches(&stream, &table, &error));
    name_table(connection, name, table);
}

TEST(a_table_lasts_while_anything_can_reach_it) {
    fuseline_connection *connection = connect_with("2"), *other = connect_with("1");

    name_batches(connection, "t", 1);
    int one_table = loans;
    name_batches(connection, "T", 2);
    CHECK(loans == one_table);

    fuseline_query *query = prepare(connection, "SELECT n FROM t");
    OK(fuseline_drop(connection, "t", &error));
    ROWS(start(query, NULL), "0;1");

    OK(fuseline_register_view(other, "v", query, &error));
    OK(fuseline_query_close(query));
    OK(fuseline_connection_close(connection));
    OK(fuseline_query_close(prepare(other, "CREATE TEMPORARY VIEW w AS SELECT n + 1 FROM v")));
    OK(fuseline_drop(other, "v", &error));
    ROWS(run_sql(other, "SELECT * FROM w"), "1;2");

    CHECK(loans == one_table);
    OK(fuseline_query_close(prepare(other, "DROP VIEW w")));
    CHECK(loans == 0);
    OK(fuseline_connection_close(other));
}
