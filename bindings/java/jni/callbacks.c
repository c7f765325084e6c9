/*
 * The library's calls into Java. None asks for FUSELINE_ANY_THREAD, so each comes on a Java thread that is inside a
 * native method. One such method can serve millions of them, so none may leave a local reference behind.
 */

#include <errno.h>
#include <string.h>

#include "shim.h"

static JavaVM *jvm;
static jmethodID function_call, stream_schema, stream_next, files_read, memory_reserve, memory_unreserve;

static jmethodID method(JNIEnv *env, const char *class_name, const char *name, const char *signature) {
    jclass class = (*env)->FindClass(env, class_name);
    return class ? (*env)->GetMethodID(env, class, name, signature) : NULL;
}

int find_callbacks(JavaVM *vm, JNIEnv *env) {
    jvm = vm;
    return (function_call = method(env, "io/fuseline/Callbacks$Call", "call", "(JJJIIIZJ)V")) &&
           (stream_schema = method(env, "io/fuseline/Callbacks$Stream", "schema", "(J)V")) &&
           (stream_next = method(env, "io/fuseline/Callbacks$Stream", "next", "(J)Z")) &&
           (memory_reserve = method(env, "io/fuseline/MemoryManager", "reserve", "(J)J")) &&
           (memory_unreserve = method(env, "io/fuseline/MemoryManager", "unreserve", "(J)V")) &&
           (files_read = method(env, "io/fuseline/Callbacks$Files", "read", "(JJJJJ)V"));
}

static JNIEnv *current(void) {
    void *env = NULL;
    return (*jvm)->GetEnv(jvm, &env, JNI_VERSION_1_8) == JNI_OK ? env : NULL;
}

/* Java catches what its callbacks throw. This is for what strikes while it does, such as a stack overflow. */
static int threw(JNIEnv *env) {
    if (!(*env)->ExceptionCheck(env)) return 0;
    (*env)->ExceptionClear(env);
    return 1;
}

static void check(JNIEnv *env, fuseline_outcome *outcome) {
    if (env && !threw(env)) return;
    outcome->succeeded = 0;
    strcpy(outcome->message, "The JVM could not complete the callback.");
}

static void forget(void *object) {
    JNIEnv *env = current();
    if (env) (*env)->DeleteGlobalRef(env, object);
}

static void call_function(void *function, const fuseline_call *call, fuseline_outcome *outcome) {
    JNIEnv *env = current();
    if (env) {
        (*env)->CallVoidMethod(env, function, function_call, NUMBER(call->arguments), NUMBER(call->argument_schema),
                               NUMBER(call->result), call->signature, call->site, call->partition,
                               (jboolean)call->fresh, NUMBER(outcome));
    }
    check(env, outcome);
}

void bind_function(JNIEnv *env, jobject function, fuseline_function *out) {
    out->call = call_function;
    out->user_data = (*env)->NewGlobalRef(env, function);
    out->release = forget;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out) {
    JNIEnv *env = current();
    if (!env) return EIO;
    (*env)->CallVoidMethod(env, stream->private_data, stream_schema, NUMBER(out));
    return threw(env) ? EIO : 0;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out) {
    JNIEnv *env = current();
    if (!env) return EIO;

    out->release = NULL;
    jboolean succeeded = (*env)->CallBooleanMethod(env, stream->private_data, stream_next, NUMBER(out));
    if (!threw(env) && succeeded) return 0;
    if (out->release) out->release(out);
    return EIO;
}

static const char *get_last_error(struct ArrowArrayStream *stream) {
    (void)stream;
    return "Its Java producer threw an exception.";
}

static void release_stream(struct ArrowArrayStream *stream) {
    forget(stream->private_data);
    stream->release = NULL;
}

void bind_stream(JNIEnv *env, jobject stream, struct ArrowArrayStream *out) {
    *out = (struct ArrowArrayStream){get_schema, get_next, get_last_error, release_stream,
                                     (*env)->NewGlobalRef(env, stream)};
}

static void list_files(void *files, const char *path, fuseline_found found, void *listing, fuseline_outcome *outcome) {
    (void)files, (void)path, (void)found, (void)listing;
    strcpy(outcome->message, "A Java FileReader cannot list files. Describe them as splits.");
}

static void read_file(void *files, const char *path, int64_t offset, void *buffer, int64_t length,
                      fuseline_outcome *outcome) {
    JNIEnv *env = current();
    if (env) {
        (*env)->CallVoidMethod(env, files, files_read, NUMBER(path), (jlong)offset, NUMBER(buffer), (jlong)length,
                               NUMBER(outcome));
    }
    check(env, outcome);
}

void bind_file_system(JNIEnv *env, jobject files, fuseline_file_system *out) {
    *out = (fuseline_file_system){.size = sizeof *out, .list = list_files, .read = read_file,
                                  .user_data = (*env)->NewGlobalRef(env, files), .release = forget};
}

static int64_t reserve(void *manager, int64_t bytes) {
    JNIEnv *env = current();
    if (!env) return 0;
    jlong granted = (*env)->CallLongMethod(env, manager, memory_reserve, (jlong)bytes);
    return threw(env) ? 0 : granted;
}

static void unreserve(void *manager, int64_t bytes) {
    JNIEnv *env = current();
    if (!env) return;
    (*env)->CallVoidMethod(env, manager, memory_unreserve, (jlong)bytes);
    threw(env);
}

void bind_memory_manager(JNIEnv *env, jobject manager, fuseline_memory_manager *out) {
    *out = (fuseline_memory_manager){sizeof *out, reserve, unreserve, (*env)->NewGlobalRef(env, manager), forget};
}
