/* Arrow arrays made of Java's bytes. They are plain C memory, so any thread may release one without entering the JVM. */

#include <stdlib.h>

#include "shim.h"

enum { MAX_BUFFERS = 3 };

typedef struct {
    const void *buffers[MAX_BUFFERS];
    struct ArrowArray **pointers;
    struct ArrowArray children[];
} holdings;

static void release_array(struct ArrowArray *array) {
    holdings *held = array->private_data;
    for (int64_t i = 0; i < array->n_children; i++) {
        if (held->children[i].release) held->children[i].release(&held->children[i]);
    }
    for (int i = 0; i < MAX_BUFFERS; i++) free((void *)held->buffers[i]);

    free(held->pointers);
    free(held);
    array->release = NULL;
}

/*
 * Fills an array with copies of the buffers, and returns the address of its children, which lie side by side and are
 * the caller's to fill. The array can be released at any point on the way.
 */
jlong export_array(JNIEnv *env, jclass class, jlong out, jint length, jint nulls, jobjectArray buffers, jintArray sizes,
                   jint children) {
    (void)class;
    holdings *held = calloc(1, sizeof *held + (size_t)children * sizeof(struct ArrowArray));
    if (!held) return throw_out_of_memory(env), 0;

    jsize count = (*env)->GetArrayLength(env, buffers);
    held->pointers = calloc((size_t)children + 1, sizeof *held->pointers);
    *(struct ArrowArray *)POINTER(out) = (struct ArrowArray){
        .length = length, .null_count = nulls, .n_buffers = count, .buffers = held->buffers,
        .n_children = children, .children = held->pointers, .release = release_array, .private_data = held,
    };
    if (!held->pointers) return throw_out_of_memory(env), 0;
    for (jint i = 0; i < children; i++) held->pointers[i] = &held->children[i];

    jint size[MAX_BUFFERS];
    (*env)->GetIntArrayRegion(env, sizes, 0, count, size);
    for (jsize i = 0; i < count && !(*env)->ExceptionCheck(env); i++) {
        jbyteArray bytes = (*env)->GetObjectArrayElement(env, buffers, i);
        if (!bytes) continue;

        void *copy = malloc((size_t)size[i] + 1);
        if (!copy) return throw_out_of_memory(env), 0;
        held->buffers[i] = copy;
        (*env)->GetByteArrayRegion(env, bytes, 0, size[i], copy);
    }
    return NUMBER(held->children);
}
