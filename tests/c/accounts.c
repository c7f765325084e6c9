/* Counts what the library has of ours, and what it has of the C heap. */

#include "harness.h"

#include <errno.h>
#include <link.h>
#include <malloc.h>
#include <sys/auxv.h>

atomic_int loans;
_Thread_local bool is_host_thread;
bool any_thread_allowed;

void lend(void) { loans++; }

void take_back(void) {
    CHECK(is_host_thread || any_thread_allowed);
    CHECK(loans-- > 0);
}

void *lent(void *user_data) {
    lend();
    return user_data;
}

void release_lent(void *user_data) {
    (void)user_data;
    take_back();
}

/*
 * The allocator below takes the place of glibc's for the whole process. It marks the end of each block that counts,
 * which is all but the loader's: those go with threads, which Go starts when it likes and never ends.
 */

void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);

static atomic_long blocks;

long blocks_in_use(void) { return blocks; }

static bool is_in_loader(const void *code) {
    const ElfW(Ehdr) *loader = (const void *)getauxval(AT_BASE);
    const ElfW(Phdr) *segments = (const void *)((const char *)loader + loader->e_phoff);
    for (int i = 0; i < loader->e_phnum; i++) {
        if (segments[i].p_type == PT_LOAD &&
            (uintptr_t)code - (uintptr_t)loader - segments[i].p_vaddr < segments[i].p_memsz) {
            return true;
        }
    }
    return false;
}

static char *mark_of(void *block) { return (char *)block + malloc_usable_size(block) - 1; }

static void *allocate(size_t alignment, size_t size, const void *caller) {
    void *block = __libc_memalign(alignment, size + 1);
    if (block) {
        *mark_of(block) = !is_in_loader(caller);
        blocks += *mark_of(block);
    }
    return block;
}

#define CALLER __builtin_return_address(0)

void *malloc(size_t size) { return allocate(16, size, CALLER); }

void *aligned_alloc(size_t alignment, size_t size) { return allocate(alignment, size, CALLER); }

int posix_memalign(void **out, size_t alignment, size_t size) {
    *out = allocate(alignment, size, CALLER);
    return *out ? 0 : ENOMEM;
}

void *calloc(size_t count, size_t size) {
    void *block = allocate(16, count * size, CALLER);
    return block ? memset(block, 0, count * size) : NULL;
}

/* Scribbling makes a use after free show. */
void free(void *block) {
    if (block) {
        blocks -= *mark_of(block);
        memset(block, 0, malloc_usable_size(block));
        __libc_free(block);
    }
}

void *realloc(void *old, size_t size) {
    void *block = allocate(16, size, CALLER);
    if (block && old) {
        size_t had = malloc_usable_size(old) - 1;
        memcpy(block, old, had < size ? had : size);
        free(old);
    }
    return block;
}
