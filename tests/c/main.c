/* Runs every test, each in a new process; or, given a name, runs that test here. */

#include "harness.h"

#include <spawn.h>
#include <stdarg.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_TESTS = 200, SECONDS_BEFORE_HUNG = 120, TENTHS_FOR_CLEANING = 300 };

static struct test {
    const char *name;
    void (*body)(void);
} tests[MAX_TESTS];

static int test_count;

void add_test(const char *name, void (*body)(void)) {
    CHECK(test_count < MAX_TESTS);
    tests[test_count++] = (struct test){name, body};
}

void fail(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: ", file, line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _exit(1);
}

static void run_here(const struct test *test) {
    alarm(SECONDS_BEFORE_HUNG);
    is_host_thread = true;

    long before = blocks_in_use();
    test->body();
    if (loans != 0) {
        fail(__FILE__, __LINE__, "%d things were never released", loans);
    }

    /* The library keeps large buffers for reuse until it has been idle for a while. */
    for (int tenths = 0; blocks_in_use() > before; tenths++) {
        if (tenths == TENTHS_FOR_CLEANING) {
            fail(__FILE__, __LINE__, "%ld blocks of memory were never freed", blocks_in_use() - before);
        }
        usleep(100 * 1000);
    }
}

static bool passes_in_child(const struct test *test) {
    char *arguments[] = {"harness", (char *)test->name, NULL};
    pid_t child;
    int status;
    CHECK(posix_spawn(&child, "/proc/self/exe", NULL, NULL, arguments, environ) == 0);
    CHECK(waitpid(child, &status, 0) == child);

    if (status != 0) {
        fprintf(stderr, "FAILED %s%s%s\n", test->name, WIFSIGNALED(status) ? ": " : "",
                WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "");
    }
    return status == 0;
}

int main(int count, char **arguments) {
    int passed = 0;
    for (const struct test *test = tests; test < tests + test_count; test++) {
        if (count == 1) {
            passed += passes_in_child(test);
        } else if (strcmp(arguments[1], test->name) == 0) {
            run_here(test);
            return 0;
        }
    }
    if (count > 1) {
        fail(__FILE__, __LINE__, "there is no test %s", arguments[1]);
    }

    printf("%d passed, %d failed\n", passed, test_count - passed);
    return passed != test_count;
}
