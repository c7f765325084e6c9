/* Functions that the host evaluates. */

#include "harness.h"

static void twice_but_never_zero(void *user_data, const fuseline_call *call, fuseline_outcome *outcome) {
    for (int64_t row = 0; row < call->arguments->length; row++) {
        CHECK(bigints_in(call->arguments, 0)[row] != 0);
    }
    twice(user_data, call, outcome);
}

TEST(a_detour_sees_only_the_rows_that_pass_its_guards) {
    /* User data need not be an address. */
    fuseline_connection *connection = connect_with("1");
    name_function(connection, twice_but_never_zero, (void *)1, 0);
    ROWS(run_sql(connection, "SELECT CASE WHEN id <> 0 THEN f(id) + 1 END FROM range(3)"), "NULL;3;5");
    OK(fuseline_connection_close(connection));
}

TEST(workers_hand_a_detour_to_the_calling_thread_unless_any_will_do) {
    const char *sql = "SELECT sum(f(id)) FROM range(2000000)";
    fuseline_connection *connection = connect_with("4");
    name_function(connection, twice, NULL, 0);
    ROWS(run_sql(connection, sql), "3999998000000");

    any_thread_allowed = true;
    name_function(connection, twice, NULL, FUSELINE_ANY_THREAD);
    ROWS(run_sql(connection, sql), "3999998000000");
    any_thread_allowed = false;
    OK(fuseline_connection_close(connection));
}

static void fail_at_the_third(void *user_data, const fuseline_call *call, fuseline_outcome *outcome) {
    (void)user_data;
    *call->result = bigints(2, bigints_in(call->arguments, 0));
    outcome->exception = UINT64_MAX;
    memset(outcome->message, 'x', sizeof outcome->message);
}

TEST(a_detour_fails_at_a_row_with_its_own_exception) {
    fuseline_connection *connection = connect_with("2");
    name_function(connection, fail_at_the_third, NULL, 0);

    int64_t rows;
    fuseline_status status = drain(run_sql(connection, "SELECT f(id) FROM range(10)"), &rows);
    CHECK(rows == 2 && fuseline_error_exception(error) == UINT64_MAX);
    FAILS(status, "FAILED_EXECUTE_UDF", "function f failed: xxx");

    ROWS(run_sql(connection, "SELECT 1"), "1");
    OK(fuseline_connection_close(connection));
}

enum answer { SILENCE, NO_ARRAY, TOO_SHORT, WRONG_TYPE, UNKNOWN_TYPE, MALFORMED, OTHER_LAYOUT, THE_ARGUMENT };

static void answer_with(void *answer, const fuseline_call *call, fuseline_outcome *outcome) {
    switch (*(enum answer *)answer) {
    case SILENCE:
        return;
    case NO_ARRAY:
        break;
    case TOO_SHORT:
        *call->result = bigints(1, (int64_t[]){1});
        break;
    case WRONG_TYPE:
    case UNKNOWN_TYPE:
        *call->result = bigints(2, (int64_t[]){1, 2});
        *call->result_schema = FIELD(*(enum answer *)answer == WRONG_TYPE ? "g" : "ttu", "");
        break;
    case MALFORMED:
        *call->result = ARRAY(2, NO_BUFFER, NO_BUFFER);
        break;
    case OTHER_LAYOUT:
        *call->result = ARRAY(2, NO_BUFFER, BUFFER(uint32_t, 7, UINT32_MAX));
        *call->result_schema = FIELD("I", "");
        break;
    case THE_ARGUMENT:
        *call->result = *call->arguments->children[0];
        call->arguments->children[0]->release = NULL;
        call->arguments->release(call->arguments);
        break;
    }
    outcome->succeeded = 1;
}

TEST(the_answer_of_a_detour_is_checked) {
    enum answer answer;
    fuseline_connection *connection = connect_with("1");
    name_function(connection, answer_with, &answer, 0);
    fuseline_query *query = prepare(connection, "SELECT f(id) FROM range(2)");

    answer = SILENCE;
    FAILS(drain(start(query, NULL), NULL), "FAILED_EXECUTE_UDF", "did not report success");
    for (answer = NO_ARRAY; answer <= MALFORMED; answer++) {
        FAILS(drain(start(query, NULL), NULL), "HOST_FUNCTION_WRONG_ANSWER", "function f");
    }
    answer = OTHER_LAYOUT;
    ROWS(start(query, NULL), "7;4294967295");
    answer = THE_ARGUMENT;
    ROWS(start(query, NULL), "0;1");

    OK(fuseline_query_close(query));
    OK(fuseline_connection_close(connection));
}

/* Answers with the signature, and ten times the number of arguments. */
static void describe_call(void *user_data, const fuseline_call *call, fuseline_outcome *outcome) {
    (void)user_data;
    CHECK(call->arguments->length == 1 && call->argument_schema->n_children == call->arguments->n_children);
    *call->result = bigints(1, (int64_t[]){10 * call->argument_schema->n_children + call->signature});
    call->argument_schema->release(call->argument_schema);
    outcome->succeeded = 1;
}

TEST(each_list_of_argument_types_has_a_signature) {
    fuseline_connection *connection = connect_with("1");
    fuseline_function function = function_of(describe_call, NULL, 0);
    function.parameters = NULL;
    OK(fuseline_register_function(connection, &function, &error));

    ROWS(run_sql(connection, "SELECT f(id, 'a') FROM range(1)"), "20");
    ROWS(run_sql(connection, "SELECT f() FROM range(1)"), "1");
    ROWS(run_sql(connection, "SELECT f(id + 1, 'b') FROM range(1)"), "20");
    OK(fuseline_connection_close(connection));
}

/* Numbers the rows of each partition, from a hundred times its index. */
static void number_rows(void *next, const fuseline_call *call, fuseline_outcome *outcome) {
    if (call->fresh) {
        *(int64_t *)next = 100 * call->partition;
    }

    twice(NULL, call, outcome);
    for (int64_t row = 0; row < call->result->length; row++) {
        ((int64_t *)call->result->buffers[1])[row] = (*(int64_t *)next)++;
    }
}

TEST(a_nondeterministic_detour_has_state_for_each_partition) {
    int64_t next = -1;
    fuseline_connection *connection = connect_with("1");
    name_function(connection, number_rows, &next, FUSELINE_NONDETERMINISTIC);

    fuseline_query *query = prepare(connection, "SELECT f(5), spark_partition_id() FROM range(0, 4, 1, 2)");
    ROWS(start(query, &(fuseline_bindings){.size = sizeof(fuseline_bindings), .partition = 3}),
         "300,3;301,3;400,4;401,4");

    OK(fuseline_query_close(query));
    OK(fuseline_connection_close(connection));
}

TEST(user_data_is_released_when_nothing_can_use_it) {
    fuseline_connection *connection = connect_with("1");
    name_function(connection, twice, NULL, 0);
    fuseline_run *run = run_sql(connection, "SELECT f(4)");
    OK(fuseline_drop(connection, "F", &error));
    CHECK(loans == 1);
    ROWS(run, "8");
    CHECK(loans == 0);

    name_function(connection, twice, NULL, 0);
    OK(fuseline_query_close(prepare(connection, "CREATE TEMPORARY VIEW v AS SELECT f(5)")));
    name_function(connection, fail_at_the_third, NULL, 0);
    ROWS(run_sql(connection, "SELECT * FROM v"), "10");
    OK(fuseline_drop(connection, "v", &error));
    CHECK(loans == 1);
    OK(fuseline_connection_close(connection));

    fuseline_function function = function_of(twice, NULL, 0);
    MISUSE(fuseline_register_function(connection, &function, &error), "closed");
    function = function_of(NULL, NULL, 0);
    MISUSE(fuseline_register_function(connection, &function, &error), "callback");
    function = function_of(twice, NULL, 1 << 20);
    MISUSE(fuseline_register_function(connection, &function, &error), "flags");
}
