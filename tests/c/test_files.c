/* Tables of files, on the local file system and on the host's. */

#include "harness.h"

/* One bigint column n, with the values 1, 2 and 3. */
#define SAMPLE "tests/c/testdata/one_two_three.parquet"

TEST(local_files_are_read) {
    fuseline_table *table;
    OK(fuseline_table_from_files("parquet", "{\"paths\": [\"" SAMPLE "\"]}", NULL, &table, &error));
    fuseline_connection *connection = connect_with("2");
    name_table(connection, "t", table);
    ROWS(run_sql(connection, "SELECT n FROM t"), "1;2;3");
    OK(fuseline_connection_close(connection));

    FAILS(fuseline_table_from_files("parquet", "{\"paths\": [\"tests/c/absent\"]}", NULL, &table, &error),
          "PATH_NOT_FOUND", "absent");
    FAILS(fuseline_table_from_files("parquet", "{", NULL, &table, &error), "", "");
    FAILS(fuseline_table_from_files("scroll", "{\"paths\": [\"" SAMPLE "\"]}", NULL, &table, &error), "", "scroll");
}

/* A file system in which every file is the sample. */
typedef struct {
    char bytes[4096];
    int64_t length;
    bool broken;
} store;

static void list_files(void *user_data, const char *path, fuseline_found found, void *listing,
                       fuseline_outcome *outcome) {
    CHECK(is_host_thread);
    const char *paths[] = {"mock://store/t/day=2/a.parquet", "mock://store/t/day=1/a.parquet"};
    for (int i = 0; i < COUNT(paths); i++) {
        if (strncmp(paths[i], path, strlen(path)) == 0) {
            found(listing, paths[i], ((const store *)user_data)->length);
        }
    }
    outcome->succeeded = 1;
}

static void read_range(void *user_data, const char *path, int64_t offset, void *buffer, int64_t length,
                       fuseline_outcome *outcome) {
    const store *s = user_data;
    CHECK(is_host_thread && strstr(path, ".parquet") && offset >= 0 && offset + length <= s->length);
    if (s->broken) {
        *outcome = (fuseline_outcome){.exception = 403, .message = "access denied"};
        return;
    }

    memcpy(buffer, s->bytes + offset, length);
    outcome->succeeded = 1;
}

TEST(the_host_serves_files) {
    store s = {0};
    FILE *sample = fopen(SAMPLE, "rb");
    CHECK(sample);
    s.length = fread(s.bytes, 1, sizeof s.bytes, sample);
    fclose(sample);

    fuseline_table *table;
    fuseline_file_system system = {
        .size = sizeof system, .list = list_files, .read = read_range, .user_data = lent(&s), .release = release_lent};
    FAILS(fuseline_table_from_files("parquet", "{\"paths\": [\"mock://store/u\"]}", &system, &table, &error),
          "PATH_NOT_FOUND", "mock://store/u");
    CHECK(loans == 0);

    lend();
    OK(fuseline_table_from_files("parquet", "{\"paths\": [\"mock://store/t\"]}", &system, &table, &error));
    fuseline_connection *connection = connect_with("3");
    name_table(connection, "t", table);
    ROWS(run_sql(connection, "SELECT day, n FROM t WHERE n <> 2"), "1,1;1,3;2,1;2,3");

    s.broken = true;
    fuseline_status status = drain(run_sql(connection, "SELECT n FROM t"), NULL);
    CHECK(fuseline_error_exception(error) == 403);
    FAILS(status, "FAILED_READ_FILE", "access denied");
    OK(fuseline_connection_close(connection));
}

/* A file system that keeps the one file that is written to it. */
static void list_nothing(void *user_data, const char *path, fuseline_found found, void *listing,
                         fuseline_outcome *outcome) {
    (void)user_data, (void)path, (void)found, (void)listing;
    outcome->succeeded = 1;
}

static void write_range(void *user_data, const char *path, int64_t offset, const void *data, int64_t length,
                        int32_t last, fuseline_outcome *outcome) {
    store *s = user_data;
    CHECK(is_host_thread && strstr(path, "mock://store/t/_temporary-") && (length > 0 || last));
    if (length > 0) {
        memcpy(s->bytes + offset, data, length);
    }
    outcome->succeeded = 1;
}

static void move_file(void *user_data, const char *from, const char *to, fuseline_outcome *outcome) {
    CHECK(is_host_thread && strstr(from, "_temporary-") && !strstr(to, "_temporary-"));
    ((store *)user_data)->length++;
    outcome->succeeded = 1;
}

static void remove_files(void *user_data, const char *path, fuseline_outcome *outcome) {
    CHECK(is_host_thread && user_data && strstr(path, "_temporary-"));
    outcome->succeeded = 1;
}

TEST(the_host_takes_written_files) {
    store s = {0};
    fuseline_file_system system = {
        sizeof system, list_nothing, read_range, write_range, NULL, remove_files, lent(&s), release_lent};
    fuseline_connection *connection = connect_with("3");
    MISUSE(fuseline_register_file_system(connection, &system, &error), "or none");

    lend();
    system.move = move_file;
    OK(fuseline_register_file_system(connection, &system, &error));
    lend();
    MISUSE(fuseline_register_file_system(connection, &system, &error), "already");

    int32_t writes;
    fuseline_query *query = prepare(connection, "INSERT OVERWRITE DIRECTORY 'mock://store/t' USING csv FROM range(3)");
    OK(fuseline_connection_close(connection));
    OK(fuseline_query_writes(query, &writes, &error));
    CHECK(writes == 1 && s.length == 0 && loans == 1);

    int64_t rows;
    double fraction;
    struct ArrowArray batch;
    fuseline_run *run = start(query, NULL);
    OK(fuseline_run_next(run, &batch, &error));
    OK(fuseline_run_progress(run, &rows, &fraction, &error));
    CHECK(!batch.release && rows == 3 && fraction == 1);
    CHECK(strcmp(s.bytes, "0\n1\n2\n") == 0 && s.length == 2);

    OK(fuseline_run_close(run));
    OK(fuseline_query_close(query));
}
