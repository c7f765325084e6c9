/* Plans as JSON, with the inputs and the functions that each run brings. */

#include "harness.h"

/* SELECT f(n), spark_partition_id() FROM rows WHERE n > 0 UNION ALL SELECT 9, 9 */
static const char plan[] =
    "{\"version\": 1, \"nodes\": ["
    "{\"op\": \"input\", \"name\": \"rows\", \"schema\": [{\"name\": \"n\", \"type\": \"bigint\"}]},"
    "{\"op\": \"name\", \"parts\": [\"n\"]},"
    "{\"op\": \"sql_expr\", \"text\": \"n > 0\"},"
    "{\"op\": \"filter\", \"input\": 0, \"condition\": 2},"
    "{\"op\": \"detour\", \"name\": \"f\", \"args\": [1], \"returns\": \"bigint\"},"
    "{\"op\": \"call\", \"name\": \"spark_partition_id\"},"
    "{\"op\": \"select\", \"input\": 3, \"items\": [4, 5]},"
    "{\"op\": \"sql\", \"text\": \"SELECT 9, 9\"},"
    "{\"op\": \"set_op\", \"kind\": \"union\", \"all\": true, \"branches\": [6, 7]}]}";

static fuseline_status start_plan(fuseline_query *query, struct ArrowArrayStream rows, const char *function_name,
                                  int32_t partition, fuseline_run **out) {
    fuseline_table *table;
    OK(fuseline_table_from_stream(&rows, -1, &table, &error));
    fuseline_function function = function_of(twice, NULL, 0);
    function.name = function_name;

    fuseline_bindings bindings = {
        .size = sizeof bindings,
        .input_names = (const char *[]){"rows"},
        .inputs = &table,
        .input_count = 1,
        .functions = (const fuseline_function *[]){&function},
        .function_count = 1,
        .partition = partition,
        .threads = 1,
    };
    fuseline_status status = fuseline_run_start(query, &bindings, out, &error);
    CHECK(fuseline_table_close(table) == FUSELINE_OK);
    return status;
}

TEST(each_run_of_a_plan_has_its_own_inputs_and_functions) {
    fuseline_connection *connection = connect_with("2");
    fuseline_query *query;
    OK(fuseline_prepare_plan(connection, plan, strlen(plan), NULL, NULL, &query, &error));

    fuseline_run *first, *second;
    OK(start_plan(query, counting_stream(3), "f", 5, &first));
    OK(start_plan(query, counting_stream(2), "f", 6, &second));
    ROWS(second, "2,6;9,9");
    ROWS(first, "2,5;4,5;9,9");
    CHECK(loans == 0);

    FAILS(fuseline_run_start(query, NULL, &first, &error), "", "input rows");
    FAILS(start_plan(query, counting_stream(1), "g", 0, &first), "", "function f");
    FAILS(start_plan(query, stream_of(SCHEMA(FIELD("u", "n")), (struct ArrowArray){0}, NULL), "f", 0, &first), "",
          "declared as");
    MISUSE(start_plan(query, counting_stream(1), "f", -1, &first), "negative");

    OK(fuseline_query_close(query));
    OK(fuseline_connection_close(connection));
}
