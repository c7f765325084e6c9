/* Limits, spilling, and a host that manages the memory. */

#include <stdlib.h>
#include <string.h>

#include "harness.h"

#define MIB (INT64_C(1) << 20)
#define SORTED "SELECT id FROM range(3000000) ORDER BY id % 1000, id"

typedef struct {
    int64_t size, used, most, calls;
    fuseline_run *run; /* asked to spill from inside reserve, as Spark does when its pool is empty */
} pool;

static int64_t reserve(void *user_data, int64_t bytes) {
    pool *p = user_data;
    CHECK(is_host_thread && bytes > 0);
    if (p->used + bytes > p->size && p->run) OK(fuseline_run_spill(p->run, bytes, NULL, &error));

    int64_t granted = bytes < p->size - p->used ? bytes : p->size - p->used;
    p->used += granted;
    p->most = p->used > p->most ? p->used : p->most;
    p->calls++;
    return granted;
}

static void unreserve(void *user_data, int64_t bytes) {
    pool *p = user_data;
    CHECK(is_host_thread && bytes > 0 && bytes <= p->used);
    p->used -= bytes;
}

static fuseline_run *start_in(pool *p, fuseline_connection *connection, const char *sql) {
    fuseline_memory_manager manager = {sizeof manager, reserve, unreserve, lent(p), release_lent};
    fuseline_bindings bindings = {.size = sizeof bindings, .memory_manager = &manager};
    fuseline_query *query = prepare(connection, sql);
    p->run = start(query, &bindings);
    OK(fuseline_query_close(query));
    return p->run;
}

static int64_t in_profile(fuseline_run *run, const char *key) {
    char *profile;
    OK(fuseline_run_profile(run, &profile, &error));
    CHECK(strstr(profile, key));
    int64_t value = atoll(strstr(profile, key) + strlen(key));
    fuseline_free(profile);
    return value;
}

/* Reads up to so many batches of SORTED, checks them, and returns the number of the next row. */
static int64_t read_sorted(fuseline_run *run, int64_t row, int batches) {
    for (struct ArrowArray batch; batches-- > 0; batch.release(&batch)) {
        OK(fuseline_run_next(run, &batch, &error));
        if (!batch.release) break;
        for (int64_t i = 0; i < batch.length; i++, row++) {
            CHECK(bigints_in(&batch, 0)[i] == row % 3000 * 1000 + row / 3000);
        }
    }
    return row;
}

TEST(a_run_spills_when_its_manager_refuses) {
    fuseline_connection *connection = connect_with("2");
    pool p = {.size = 32 * MIB};
    fuseline_run *run = start_in(&p, connection, SORTED);

    CHECK(read_sorted(run, 0, 1000000) == 3000000);
    CHECK(in_profile(run, "\"spilled\":") > 0 && in_profile(run, "\"peak_memory\":") <= p.size);
    CHECK(p.used == 0 && p.most == p.size && p.calls < 100);

    OK(fuseline_run_close(run));
    OK(fuseline_connection_close(connection));
}

TEST(a_run_gives_memory_back_between_batches) {
    fuseline_connection *connection = connect_with("2");
    pool p = {.size = 1024 * MIB};
    fuseline_run *run = start_in(&p, connection, SORTED);

    int64_t row = read_sorted(run, 0, 3), held = p.used, freed;
    CHECK(held > 64 * MIB && in_profile(run, "\"spilled\":") == 0);
    OK(fuseline_run_spill(run, 1, &freed, &error));
    CHECK(freed == held && p.used == 0);
    CHECK(read_sorted(run, row, 1000000) == 3000000);

    OK(fuseline_run_spill(run, 1, &freed, &error));
    CHECK(freed == 0);
    MISUSE(fuseline_run_spill(run, -1, &freed, &error), "negative");
    OK(fuseline_run_close(run));
    OK(fuseline_connection_close(connection));
}

static int64_t freed_in_calls;

static void twice_after_spilling(void *user_data, const fuseline_call *call, fuseline_outcome *outcome) {
    int64_t freed;
    OK(fuseline_run_spill(*(fuseline_run **)user_data, INT64_MAX, &freed, &error));
    freed_in_calls += freed;
    twice(NULL, call, outcome);
}

TEST(a_run_gives_memory_back_from_inside_a_callback) {
    fuseline_connection *connection = connect_with("1");
    static fuseline_run *run;
    name_function(connection, twice_after_spilling, &run, 0);

    int64_t rows;
    run = run_sql(connection, "SELECT count(*) AS n FROM range(600000) GROUP BY f(id % 300000) HAVING n = 2");
    OK(drain(run, &rows));
    CHECK(rows == 300000);
    CHECK(freed_in_calls > 4 * MIB);
    OK(fuseline_connection_close(connection));
}

TEST(a_manager_needs_both_callbacks) {
    fuseline_connection *connection = connect_with("1");
    fuseline_query *query = prepare(connection, "SELECT 1");
    fuseline_memory_manager manager = {sizeof manager, reserve, NULL, lent(NULL), release_lent};
    fuseline_bindings bindings = {.size = sizeof bindings, .memory_manager = &manager};

    fuseline_run *run;
    MISUSE(fuseline_run_start(query, &bindings, &run, &error), "unreserve");
    OK(fuseline_query_close(query));
    OK(fuseline_connection_close(connection));
}

TEST(a_folder_that_cannot_be_spilled_to_is_named) {
    fuseline_connection *connection;
    const char *options[] = {"memory_limit", "1MB", "temp_dir", "/dev/null/spill", NULL};
    OK(fuseline_connect(options, &connection, &error));
    FAILS(drain(run_sql(connection, SORTED), NULL), "SPILL_IO_FAILED", "/dev/null/spill");
    ROWS(run_sql(connection, "SELECT 1"), "1");
    OK(fuseline_connection_close(connection));
}
