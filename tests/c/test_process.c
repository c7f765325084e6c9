/* Living in someone else's process: signals, forks and memory. */

#include "harness.h"

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static void *forbidden_page(void) { return mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); }

/* Makes the library's own code fault, by giving it offsets that cannot be read. */
static void fault_in_the_library(void) {
    struct ArrowArray column = ARRAY(1, NO_BUFFER, NO_BUFFER, NO_BUFFER);
    column.buffers[1] = forbidden_page();

    fuseline_table *table;
    struct ArrowArrayStream stream = stream_of(SCHEMA(FIELD("u", "c")), BATCH(1, column), NULL);
    FAILS(fuseline_table_from_batches(&stream, &table, &error), "INVALID_ARROW_DATA", "invalid memory address");
}

TEST(a_fault_in_the_library_is_an_error) { fault_in_the_library(); }

static sigjmp_buf escape;

static void escape_from_fault(int number) { siglongjmp(escape, number); }

TEST(faults_go_to_their_owners_after_the_host_takes_the_handler) {
    signal(SIGSEGV, SIG_DFL);
    fault_in_the_library();

    signal(SIGSEGV, escape_from_fault);
    for (volatile int i = 0; i < 2; i++) {
        fault_in_the_library();
        if (sigsetjmp(escape, 1) == 0) {
            *(volatile char *)forbidden_page() = 1;
            CHECK(!"the host's handler was not called");
        }
    }
}

static struct sigaction before_reporter;

/* What Python's faulthandler does once it has printed the stack. */
static void report_crash(int number) {
    sigaction(number, &before_reporter, NULL);
    raise(number);
}

TEST(a_crash_of_the_host_still_ends_it) {
    signal(SIGSEGV, SIG_DFL);
    fault_in_the_library();
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = report_crash, .sa_flags = SA_NODEFER}, &before_reporter);
    fault_in_the_library();

    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        *(volatile char *)forbidden_page() = 1;
        _exit(0);
    }

    int status;
    CHECK(waitpid(child, &status, 0) == child && WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV);
}

static atomic_int samples;

/* A profiler's handler, with a frame that would overrun a goroutine's stack. */
static void take_sample(int number) {
    volatile char frame[12 << 10];
    for (size_t i = 0; i < sizeof frame; i += 8) {
        frame[i] = (char)number;
    }
    samples++;
}

static void *cancel_after_samples(void *run) {
    while (samples < 50) {
        usleep(1000);
    }
    OK(fuseline_run_cancel(run));
    return NULL;
}

TEST(a_handler_that_is_installed_late_runs_on_the_signal_stack) {
    fuseline_connection *connection = connect_with("2");
    struct sigaction action = {.sa_handler = take_sample, .sa_flags = SA_RESTART};
    sigaction(SIGPROF, &action, NULL);

    fuseline_run *run = run_sql(connection, ENDLESS);
    sigaction(SIGPROF, NULL, &action);
    CHECK(action.sa_handler == take_sample && action.sa_flags & SA_ONSTACK && action.sa_flags & SA_RESTART);

    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, cancel_after_samples, run) == 0);
    setitimer(ITIMER_PROF, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
    CANCELED(drain(run, NULL));
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);

    CHECK(pthread_join(thread, NULL) == 0);
    OK(fuseline_connection_close(connection));
}

TEST(the_signals_of_the_host_are_left_alone) {
    fuseline_connection *connection = connect_with("2");
    ROWS(run_sql(connection, "SELECT 1"), "1");
    OK(fuseline_connection_close(connection));

    const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGCHLD, SIGUSR1, SIGPROF};
    for (int i = 0; i < COUNT(numbers); i++) {
        struct sigaction action;
        sigaction(numbers[i], NULL, &action);
        CHECK(action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN);
    }
}

TEST(the_library_writes_nothing) {
    FILE *file = tmpfile();
    CHECK(file);
    int output = fileno(file), real_errors = dup(STDERR_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);

    fault_in_the_library();
    fuseline_connection *connection = connect_with("2");
    FAILS(drain(run_sql(connection, "SELECT 1 DIV id FROM range(2)"), NULL), "DIVIDE_BY_ZERO", "");
    OK(fuseline_connection_close(connection));

    dup2(real_errors, STDERR_FILENO);
    CHECK(lseek(output, 0, SEEK_END) == 0);
    fclose(file);
}

TEST(a_forked_child_gets_errors_and_can_drop_what_it_inherited) {
    fuseline_connection *connection = connect_with("2");
    fuseline_run *run = run_sql(connection, "SELECT id FROM range(100000000)");
    struct ArrowArrayStream stream;
    struct ArrowSchema schema;
    struct ArrowArray batch, next;
    OK(fuseline_run_stream(run, &stream, &error));
    CHECK(stream.get_schema(&stream, &schema) == 0 && stream.get_next(&stream, &batch) == 0);

    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        fuseline_connection *another;
        FAILS(fuseline_connect(NULL, &another, &error), "FORKED_PROCESS", "spawn");
        CHECK(stream.get_next(&stream, &next) == EIO && strstr(stream.get_last_error(&stream), "spawn"));

        /* Go would free memory, so this shows that Go is not entered. */
        long blocks = blocks_in_use();
        batch.children[0]->release(batch.children[0]);
        schema.children[0]->release(schema.children[0]);
        CHECK(blocks_in_use() == blocks);
    } else {
        int status;
        CHECK(waitpid(child, &status, 0) == child && status == 0);
        CHECK(stream.get_next(&stream, &next) == 0 && bigints_in(&next, 0)[0] == batch.length);
        next.release(&next);
    }

    batch.release(&batch);
    schema.release(&schema);
    stream.release(&stream);
    CHECK(!batch.release && !schema.release && !stream.release);
    OK(fuseline_run_close(run));
    OK(fuseline_connection_close(connection));
    if (child == 0) {
        _exit(0);
    }
}

static void *work_for_ever(void *connection) {
    is_host_thread = true;
    drain(run_sql(connection, ENDLESS), NULL);
    CHECK(!"the query has ended");
    return NULL;
}

static void exit_now(void *unused, const fuseline_call *call, fuseline_outcome *outcome) {
    (void)unused, (void)call, (void)outcome;
    exit(0);
}

TEST(the_process_exits_from_a_callback_while_other_queries_are_at_work) {
    fuseline_connection *connection = connect_with("3");
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, work_for_ever, connection) == 0);

    /* The outcome is the same if the other run has not begun by then. */
    usleep(50 * 1000);
    name_function(connection, exit_now, NULL, 0);
    drain(run_sql(connection, "SELECT max(f(id)) FROM range(10000000)"), NULL);
    CHECK(!"the callback has returned");
}

static long resident_megabytes(void) {
    long pages;
    FILE *statistics = fopen("/proc/self/statm", "r");
    CHECK(statistics && fscanf(statistics, "%*d %ld", &pages) == 1);
    fclose(statistics);
    return pages * sysconf(_SC_PAGESIZE) >> 20;
}

TEST(memory_goes_back_to_the_system_when_the_library_is_idle) {
    fuseline_connection *connection = connect_with("1");
    ROWS(run_sql(connection, "SELECT 1"), "1");
    long before = resident_megabytes();

    /* The text of a query is copied to Go's heap. */
    size_t length = 60 << 20;
    char *sql = memset(malloc(length), ' ', length);
    memcpy(sql, "SELECT 1", 8);
    fuseline_query *query;
    OK(fuseline_prepare_sql(connection, sql, length, NULL, NULL, &query, &error));
    OK(fuseline_query_close(query));
    free(sql);
    CHECK(resident_megabytes() > before + 50);

    for (int tenths = 0; resident_megabytes() > before + 20; tenths++) {
        CHECK(tenths < 300);
        usleep(100 * 1000);
    }
    OK(fuseline_connection_close(connection));
}
