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
