/* Calls that break the rules, or come close to it. */

#include "harness.h"

#include <errno.h>
#include <unistd.h>

TEST(closed_and_made_up_handles_are_errors) {
    fuseline_connection *connection = connect_with("1");
    fuseline_query *query = prepare(connection, "SELECT 1"), *unused;
    fuseline_run *run = start(query, NULL);
    struct ArrowArray batch;

    MISUSE(try_sql(NULL, "SELECT 1", &unused), "NULL");
    MISUSE(try_sql((fuseline_connection *)&batch, "SELECT 1", &unused), "never issued");
    MISUSE(try_sql((fuseline_connection *)1, "SELECT 1", &unused), "never issued");
    MISUSE(try_sql((fuseline_connection *)query, "SELECT 1", &unused), "given a query");
    MISUSE(fuseline_register_table(connection, "t", (fuseline_table *)run, &error), "given a run");
    CHECK(fuseline_query_close((fuseline_query *)run) == FUSELINE_MISUSE);

    OK(fuseline_run_close(run));
    OK(fuseline_query_close(query));
    OK(fuseline_connection_close(connection));

    MISUSE(fuseline_run_next(run, &batch, &error), "run has been closed");
    MISUSE(fuseline_run_start(query, NULL, &run, &error), "query has been closed");
    CHECK(fuseline_query_close(query) == FUSELINE_MISUSE && fuseline_connection_close(connection) == FUSELINE_MISUSE);
    CHECK(fuseline_run_cancel(NULL) == FUSELINE_MISUSE);
    CHECK(fuseline_run_close(NULL) == FUSELINE_OK && fuseline_error_close(NULL) == FUSELINE_OK);

    fuseline_error *closed;
    fuseline_drop(connection, "t", &closed);
    CHECK(fuseline_error_close(closed) == FUSELINE_OK && fuseline_error_close(closed) == FUSELINE_MISUSE);
    CHECK(strcmp(fuseline_error_condition(closed), "INVALID_HANDLE") == 0);
}

TEST(a_failed_call_still_consumes_what_it_was_given) {
    fuseline_connection *connection = connect_with("1");
    fuseline_query *query = prepare(connection, "SELECT 1"), *unused;
    fuseline_run *run;

    struct ArrowSchema schema = SCHEMA(FIELD("l", "a"));
    struct ArrowArray row = BATCH(1, bigints(1, (int64_t[]){1}));
    MISUSE(fuseline_prepare_sql(connection, NULL, 0, &schema, &row, &unused, &error), "text of the query is NULL");
    row = BATCH(1, bigints(1, (int64_t[]){1}));
    MISUSE(fuseline_prepare_sql(connection, "SELECT 1", 8, &schema, &row, &unused, &error), "ArrowSchema has");
    schema = SCHEMA(FIELD("l", "a"));
    MISUSE(fuseline_prepare_sql(connection, "SELECT 1", 8, &schema, &row, &unused, &error), "ArrowArray has");

    struct ArrowArrayStream stream = counting_stream(1);
    MISUSE(fuseline_table_from_stream(&stream, -1, NULL, &error), "output is NULL");
    MISUSE(fuseline_connect(NULL, NULL, &error), "output is NULL");

    fuseline_function broken = function_of(NULL, NULL, 0), sound = function_of(twice, NULL, 0);
    const fuseline_function *functions[] = {&broken, &sound};
    fuseline_bindings bindings = {.size = sizeof bindings, .functions = functions, .function_count = 2};
    MISUSE(fuseline_run_start(query, &bindings, &run, &error), "callback");
    CHECK(loans == 0);

    OK(fuseline_query_close(query));
    OK(fuseline_connection_close(connection));
}

TEST(a_struct_may_be_larger_but_not_smaller) {
    fuseline_connection *connection = connect_with("1");
    fuseline_query *query = prepare(connection, "SELECT 1");
    fuseline_run *run;

    struct {
        fuseline_bindings bindings;
        int64_t later;
    } grown = {0};
    MISUSE(fuseline_run_start(query, &grown.bindings, &run, &error), "sizeof");
    grown.bindings.size = sizeof grown;
    ROWS(start(query, &grown.bindings), "1");
    grown.later = 1;
    MISUSE(fuseline_run_start(query, &grown.bindings, &run, &error), "does not have");

    OK(fuseline_query_close(query));
    OK(fuseline_connection_close(connection));
}

typedef struct {
    fuseline_run *run;
    fuseline_status (*stop)(fuseline_run *);
} interruption;

static void *interrupt(void *argument) {
    is_host_thread = true;
    const interruption *how = argument;

    /* The outcome is the same if the run has not begun by then. */
    usleep(50 * 1000);

    char *profile;
    OK(fuseline_run_profile(how->run, &profile, &error));
    fuseline_free(profile);
    OK(how->stop(how->run));
    return NULL;
}

/* Doubles its argument, and has another thread stop the run meanwhile. */
static void twice_with_interruption(void *argument, const fuseline_call *call, fuseline_outcome *outcome) {
    if (call->fresh) {
        pthread_t thread;
        CHECK(pthread_create(&thread, NULL, interrupt, argument) == 0 && pthread_join(thread, NULL) == 0);
    }
    twice(NULL, call, outcome);
}

TEST(another_thread_can_cancel) {
    fuseline_connection *connection = connect_with("3");
    interruption how = {run_sql(connection, ENDLESS), fuseline_run_cancel};
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, interrupt, &how) == 0);

    struct ArrowArrayStream stream;
    struct ArrowArray batch;
    OK(fuseline_run_stream(how.run, &stream, &error));
    CHECK(stream.get_next(&stream, &batch) == ECANCELED);
    CHECK(pthread_join(thread, NULL) == 0);
    stream.release(&stream);

    CANCELED(fuseline_run_error(how.run, &error));
    OK(fuseline_run_cancel(how.run));
    OK(fuseline_run_close(how.run));
    ROWS(run_sql(connection, "SELECT 1"), "1");
    OK(fuseline_connection_close(connection));
}

typedef struct {
    uint64_t thread;
    atomic_bool ended;
} preparation;

/* A cancel does nothing before the call has begun, so it is repeated. */
static void *cancel_preparation(void *argument) {
    const preparation *p = argument;
    CHECK(fuseline_this_thread() != p->thread);
    while (!p->ended) {
        OK(fuseline_thread_cancel(p->thread));
        usleep(1000);
    }
    return NULL;
}

TEST(another_thread_can_cancel_a_preparation) {
    fuseline_connection *connection = connect_with("2");
    preparation p = {.thread = fuseline_this_thread()};
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, cancel_preparation, &p) == 0);

    fuseline_query *query;
    const char *endless = "CREATE TEMP VIEW v AS SELECT 1 LIMIT levenshtein(space(2000000), space(2000000))";
    CANCELED(try_sql(connection, endless, &query));
    p.ended = true;
    CHECK(pthread_join(thread, NULL) == 0);

    OK(fuseline_thread_cancel(p.thread));
    FAILS(try_sql(connection, "SELECT * FROM v", &query), "TABLE_OR_VIEW_NOT_FOUND", "v");
    OK(fuseline_connection_close(connection));
}

TEST(a_batch_outlives_all_else) {
    fuseline_connection *connection = connect_with("2");
    fuseline_run *run = run_sql(connection, "SELECT id FROM range(5, 100000000)");
    struct ArrowArray batch;
    OK(fuseline_run_next(run, &batch, &error));
    OK(fuseline_connection_close(connection));
    OK(fuseline_run_close(run));
    CHECK(fuseline_run_close(run) == FUSELINE_MISUSE);

    CHECK(bigints_in(&batch, 0)[0] == 5);
    batch.release(&batch);
    CHECK(!batch.release);
}

TEST(another_thread_can_close_a_run_that_is_at_work) {
    interruption how = {.stop = fuseline_run_close};
    fuseline_connection *connection = connect_with("3");
    name_function(connection, twice_with_interruption, &how, FUSELINE_NONDETERMINISTIC);
    name_stream(connection, "t", counting_stream(INT64_MAX));
    how.run = run_sql(connection, "SELECT n FROM t WHERE f(n) < 0");
    OK(fuseline_connection_close(connection));

    struct ArrowArray batch;
    CANCELED(fuseline_run_next(how.run, &batch, &error));
    CHECK(loans == 0);
}

typedef struct {
    fuseline_connection *connection;
    fuseline_run *run;
} surroundings;

static void call_back_in(void *argument, const fuseline_call *call, fuseline_outcome *outcome) {
    const surroundings *around = argument;
    name_function(around->connection, twice, NULL, 0);
    ROWS(run_sql(around->connection, "SELECT sum(f(id)) FROM range(4)"), "12");

    struct ArrowArray batch;
    MISUSE(fuseline_run_next(around->run, &batch, &error), "already at work");
    OK(fuseline_run_close(around->run));
    OK(fuseline_connection_close(around->connection));
    twice(NULL, call, outcome);
}

TEST(a_callback_can_run_queries_and_close_everything) {
    surroundings around = {.connection = connect_with("2")};
    name_function(around.connection, call_back_in, &around, 0);
    around.run = run_sql(around.connection, "SELECT max(f(id)) FROM range(1000000000000)");

    struct ArrowArray batch;
    CANCELED(fuseline_run_next(around.run, &batch, &error));
}

TEST(a_stream_takes_the_place_of_the_handle) {
    fuseline_connection *connection = connect_with("2");
    fuseline_run *run = run_sql(connection, "SELECT 1");

    struct ArrowArrayStream stream, second;
    struct ArrowArray batch;
    OK(fuseline_run_stream(run, &stream, &error));
    MISUSE(fuseline_run_stream(run, &second, &error), "handed to a stream");
    MISUSE(fuseline_run_next(run, &batch, &error), "handed to a stream");
    stream.release(&stream);
    CHECK(!stream.release && stream.get_next(&stream, &batch) == EINVAL);

    OK(fuseline_run_close(run));
    OK(fuseline_connection_close(connection));
}

static void *run_often(void *query) {
    is_host_thread = true;
    for (int i = 0; i < 20; i++) {
        ROWS(start(query, NULL), "999000");
    }
    return NULL;
}

static void *rename_often(void *connection) {
    is_host_thread = true;
    for (int i = 0; i < 100; i++) {
        name_function(connection, twice, NULL, 0);
        ROWS(run_sql(connection, "SELECT f(2)"), "4");
    }
    return NULL;
}

TEST(threads_share_a_query_and_a_connection) {
    fuseline_connection *connection = connect_with("2");
    name_function(connection, twice, NULL, 0);
    fuseline_query *query = prepare(connection, "SELECT sum(f(id)) FROM range(1000)");

    pthread_t threads[8];
    for (int i = 0; i < COUNT(threads); i++) {
        void *shared = i % 2 ? (void *)query : connection;
        CHECK(pthread_create(&threads[i], NULL, i % 2 ? run_often : rename_often, shared) == 0);
    }
    for (int i = 0; i < COUNT(threads); i++) {
        CHECK(pthread_join(threads[i], NULL) == 0);
    }

    OK(fuseline_query_close(query));
    OK(fuseline_connection_close(connection));
}

static void *take_one_batch(void *run) {
    is_host_thread = true;
    struct ArrowArray batch;
    OK(fuseline_run_next(run, &batch, &error));
    batch.release(&batch);
    return NULL;
}

TEST(a_run_moves_between_threads_and_is_closed_half_read) {
    fuseline_connection *connection = connect_with("3");
    name_function(connection, twice, NULL, 0);
    name_stream(connection, "t", counting_stream(INT64_MAX));
    fuseline_run *run = run_sql(connection, "SELECT f(n) FROM t");

    for (int i = 0; i < 3; i++) {
        pthread_t thread;
        CHECK(pthread_create(&thread, NULL, take_one_batch, run) == 0 && pthread_join(thread, NULL) == 0);
    }

    OK(fuseline_run_close(run));
    OK(fuseline_connection_close(connection));
}
