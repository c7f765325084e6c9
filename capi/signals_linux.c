/* Keeps the process's signal handlers fit for Go, whatever the host has installed since the library was loaded. */

#define _GNU_SOURCE

#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include "bridge.h"

/* The kernel's own struct. libc's sigaction will not do, because the JVM's libjsig replaces it with one that lies. */
typedef struct {
    void *handler;
    unsigned long flags;
    void *restorer;
    uint64_t mask;
} kernel_action;

static bool swap_action(int number, const kernel_action *action, kernel_action *old) {
    return syscall(SYS_rt_sigaction, number, action, old, sizeof old->mask) == 0;
}

/* A handler without SA_ONSTACK runs on the stack that it interrupts, and a goroutine's is too small for it. */
static void use_signal_stack(int number) {
    kernel_action found, replaced;
    if (!swap_action(number, NULL, &found) || found.handler == SIG_DFL || found.handler == SIG_IGN ||
        found.flags & SA_ONSTACK) {
        return;
    }

    kernel_action mended = found;
    mended.flags |= SA_ONSTACK;
    if (swap_action(number, &mended, &replaced) && replaced.handler != found.handler) {
        swap_action(number, &replaced, NULL); /* the host changed it in the meantime */
    }
}

void use_signal_stacks(void) {
    for (int number = 1; number < NSIG; number++) {
        use_signal_stack(number);
    }
}

/*
 * Go turns a fault in its own code into a panic, which the library recovers from, but only while its handler gets the
 * signal. Python's faulthandler, for one, takes that handler's place when it is switched on or off. route_fault then
 * goes in front: faults in this library's code are Go's, and the rest go where the host wanted them.
 */

extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char __etext[] __attribute__((visibility("hidden")));

static bool is_our_code(uintptr_t address) {
    return (uintptr_t)__ehdr_start <= address && address < (uintptr_t)__etext;
}

static struct route {
    int number;
    struct sigaction go, host;
    volatile sig_atomic_t passed_on;
} routes[] = {{.number = SIGSEGV}, {.number = SIGBUS}};

enum { ROUTE_COUNT = sizeof routes / sizeof *routes };

static uintptr_t faulting_code(const ucontext_t *context) {
#if defined(__x86_64__)
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
    return (uintptr_t)context->uc_mcontext.pc;
#else
#error "Fuseline supports x86-64 and arm64."
#endif
}

static void route_fault(int number, siginfo_t *info, void *context) {
    struct route *route = &routes[number == SIGBUS];
    bool raised = info->si_code <= 0;
    if (!raised && is_our_code(faulting_code(context))) {
        route->go.sa_sigaction(number, info, context);
        return;
    }

    /* A crash reporter ends by raising the signal again, for the handler that it replaced. That may be this one. */
    const struct sigaction *host = &route->host;
    if (host->sa_handler == SIG_DFL || host->sa_handler == SIG_IGN || (raised && route->passed_on)) {
        signal(number, SIG_DFL);
        raise(number);
        return;
    }

    route->passed_on = 1;
    if (host->sa_flags & SA_RESETHAND) {
        signal(number, SIG_DFL);
    }
    if (host->sa_flags & SA_SIGINFO) {
        host->sa_sigaction(number, info, context);
    } else {
        host->sa_handler(number);
    }
}

static int is_jvm(struct dl_phdr_info *library, size_t size, void *unused) {
    (void)size, (void)unused;
    return strstr(library->dlpi_name, "libjvm.so") != NULL;
}

/* A JVM passes on the faults that are not its own, and checks that its handlers stay in place. */
static bool has_jvm(void) {
    static bool found;
    if (!found) {
        found = dl_iterate_phdr(is_jvm, NULL);
    }
    return found;
}

static bool reaches_go(const struct route *route) {
    kernel_action now;
    return !swap_action(route->number, NULL, &now) || is_our_code((uintptr_t)now.handler);
}

void claim_faults(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (is_forked()) {
        return;
    }

    for (struct route *route = routes; route < routes + ROUTE_COUNT; route++) {
        if (!is_our_code((uintptr_t)route->go.sa_sigaction) || reaches_go(route)) {
            continue;
        }

        pthread_mutex_lock(&lock);
        if (!has_jvm() && !reaches_go(route)) {
            struct sigaction router = route->go;
            router.sa_sigaction = route_fault;
            sigaction(route->number, &router, &route->host);
        }
        pthread_mutex_unlock(&lock);
    }
}

/* Go's own constructor, which installs its handlers, is linked first and so has run. */
__attribute__((constructor)) static void note_handlers(void) {
    for (struct route *route = routes; route < routes + ROUTE_COUNT; route++) {
        sigaction(route->number, NULL, &route->go);
    }
    use_signal_stacks();
}
