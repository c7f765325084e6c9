/* The methods of io.fuseline.Native. Text comes as the address of a C string, which Java allocates and frees. */

#include <stdlib.h>
#include <string.h>

#include "shim.h"

/* Every native method takes an environment and a class, and few need both. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

static jmethodID raise_error;

void throw_out_of_memory(JNIEnv *env) {
    jclass class = (*env)->FindClass(env, "java/lang/OutOfMemoryError");
    if (class) (*env)->ThrowNew(env, class, "Fuseline could not allocate native memory.");
}

static jbyteArray bytes_of(JNIEnv *env, const char *text) {
    jsize length = (jsize)strlen(text);
    jbyteArray bytes = (*env)->NewByteArray(env, length);
    if (bytes) (*env)->SetByteArrayRegion(env, bytes, 0, length, (const jbyte *)text);
    return bytes;
}

/* Leaves an exception pending if there is an error, and returns result either way. */
static jlong finish(JNIEnv *env, jclass class, fuseline_error *error, const void *result) {
    if (error) {
        (*env)->CallStaticVoidMethod(env, class, raise_error, NUMBER(fuseline_error_condition(error)),
                                     NUMBER(fuseline_error_sqlstate(error)), NUMBER(fuseline_error_message(error)),
                                     fuseline_error_line(error), fuseline_error_column(error),
                                     (jlong)fuseline_error_exception(error));
        fuseline_error_close(error);
    }
    return NUMBER(result);
}

/* The body of a method whose call gives a handle or text through `out`, or nothing. */
#define CHECKED(type, call)                                                                                            \
    type *out = NULL;                                                                                                  \
    fuseline_error *error = NULL;                                                                                      \
    call;                                                                                                              \
    return finish(env, class, error, out)

#define METHOD(result, name, ...) static result name(JNIEnv *env, jclass class, __VA_ARGS__)

/* ---- Memory ---- */

METHOD(jlong, allocate, jlong size) {
    void *memory = calloc(1, (size_t)size);
    if (!memory) throw_out_of_memory(env);
    return NUMBER(memory);
}

METHOD(void, deallocate, jlong address) { free(POINTER(address)); }

METHOD(jobject, wrap, jlong address, jlong size) { return (*env)->NewDirectByteBuffer(env, POINTER(address), size); }

METHOD(jbyteArray, bytes, jlong text) { return bytes_of(env, POINTER(text)); }

METHOD(jlongArray, words, jlong address, jint count) {
    jlongArray array = (*env)->NewLongArray(env, count);
    if (array && count) (*env)->SetLongArrayRegion(env, array, 0, count, POINTER(address));
    return array;
}

METHOD(void, freeText, jlong text) { fuseline_free(POINTER(text)); }

METHOD(void, releaseArray, jlong address) {
    struct ArrowArray *array = POINTER(address);
    if (array->release) array->release(array);
}

METHOD(void, releaseSchema, jlong address) {
    struct ArrowSchema *schema = POINTER(address);
    if (schema->release) schema->release(schema);
}

METHOD(void, report, jlong address, jlong exception, jlong message) {
    fuseline_outcome *outcome = POINTER(address);
    outcome->exception = (uint64_t)exception;
    if (message) strncpy(outcome->message, POINTER(message), sizeof outcome->message - 1);
    outcome->succeeded = !message;
}

METHOD(jlong, typeToArrow, jlong type, jlong schema) {
    CHECKED(void, fuseline_type_to_arrow(POINTER(type), POINTER(schema), &error));
}

/* ---- Tables and functions ---- */

METHOD(void, exportStream, jobject stream, jlong out) { bind_stream(env, stream, POINTER(out)); }

METHOD(jlong, tableFromStream, jlong stream) {
    CHECKED(fuseline_table, fuseline_table_from_stream(POINTER(stream), -1, &out, &error));
}

METHOD(jlong, tableFromBatches, jlong stream) {
    CHECKED(fuseline_table, fuseline_table_from_batches(POINTER(stream), &out, &error));
}

METHOD(jlong, tableFromFiles, jlong format, jlong description, jobject files) {
    fuseline_file_system system;
    if (files) bind_file_system(env, files, &system);
    CHECKED(fuseline_table,
            fuseline_table_from_files(POINTER(format), POINTER(description), files ? &system : NULL, &out, &error));
}

METHOD(void, closeTable, jlong table) { fuseline_table_close(POINTER(table)); }

/* Returns a fuseline_function for the caller to hand to the library, and then to deallocate. */
METHOD(jlong, describeFunction, jlong name, jlong returns, jlong parameters, jint count, jint flags, jobject call) {
    fuseline_function *function = POINTER(allocate(env, class, sizeof *function));
    if (!function) return 0;

    *function = (fuseline_function){
        .size = sizeof *function, .name = POINTER(name), .returns = POINTER(returns),
        .parameters = POINTER(parameters), .parameter_count = count, .flags = (uint32_t)flags,
    };
    bind_function(env, call, function);
    return NUMBER(function);
}

/* ---- Connections ---- */

METHOD(jlong, connect, jlong options) { CHECKED(fuseline_connection, fuseline_connect(POINTER(options), &out, &error)); }

METHOD(void, closeConnection, jlong connection) { fuseline_connection_close(POINTER(connection)); }

METHOD(jlong, registerTable, jlong connection, jlong name, jlong table) {
    CHECKED(void, fuseline_register_table(POINTER(connection), POINTER(name), POINTER(table), &error));
}

METHOD(jlong, registerFunction, jlong connection, jlong function) {
    CHECKED(void, fuseline_register_function(POINTER(connection), POINTER(function), &error));
}

/* ---- Queries ---- */

METHOD(jlong, prepare, jlong connection, jboolean plan, jlong text, jlong length, jlong schema, jlong parameters) {
    CHECKED(fuseline_query, (plan ? fuseline_prepare_plan : fuseline_prepare_sql)(
                                POINTER(connection), POINTER(text), (size_t)length, POINTER(schema),
                                POINTER(parameters), &out, &error));
}

METHOD(jlong, querySchema, jlong query, jlong schema) {
    CHECKED(void, fuseline_query_schema(POINTER(query), POINTER(schema), &error));
}

METHOD(jlong, explainQuery, jlong query) { CHECKED(char, fuseline_query_explain(POINTER(query), &out, &error)); }

METHOD(void, closeQuery, jlong query) { fuseline_query_close(POINTER(query)); }

/* ---- Runs ---- */

METHOD(jlong, start, jlong query, jlong names, jlong inputs, jint input_count, jlong functions, jint function_count,
       jint partition, jobject memory) {
    fuseline_memory_manager manager;
    if (memory) bind_memory_manager(env, memory, &manager);
    fuseline_bindings bindings = {
        .size = sizeof bindings, .input_names = POINTER(names), .inputs = POINTER(inputs), .input_count = input_count,
        .functions = POINTER(functions), .function_count = function_count, .partition = partition,
        .memory_manager = memory ? &manager : NULL,
    };
    CHECKED(fuseline_run, fuseline_run_start(POINTER(query), &bindings, &out, &error));
}

METHOD(jlong, next, jlong run, jlong array) { CHECKED(void, fuseline_run_next(POINTER(run), POINTER(array), &error)); }

METHOD(jlong, runStream, jlong run, jlong stream) {
    CHECKED(void, fuseline_run_stream(POINTER(run), POINTER(stream), &error));
}

METHOD(jlong, profile, jlong run) { CHECKED(char, fuseline_run_profile(POINTER(run), &out, &error)); }

METHOD(jlong, spill, jlong run, jlong bytes) {
    int64_t freed;
    fuseline_error *error = NULL;
    fuseline_run_spill(POINTER(run), bytes, &freed, &error);
    return finish(env, class, error, POINTER(freed));
}

METHOD(void, cancel, jlong run) { fuseline_run_cancel(POINTER(run)); }

METHOD(void, closeRun, jlong run) { fuseline_run_close(POINTER(run)); }

#define ENTRY(name, signature) {#name, signature, (void *)name}

static const JNINativeMethod methods[] = {
    ENTRY(allocate, "(J)J"),
    ENTRY(deallocate, "(J)V"),
    ENTRY(wrap, "(JJ)Ljava/nio/ByteBuffer;"),
    ENTRY(bytes, "(J)[B"),
    ENTRY(words, "(JI)[J"),
    ENTRY(freeText, "(J)V"),
    {"exportArray", "(JII[[B[II)J", (void *)export_array},
    ENTRY(releaseArray, "(J)V"),
    ENTRY(releaseSchema, "(J)V"),
    ENTRY(report, "(JJJ)V"),
    ENTRY(typeToArrow, "(JJ)J"),
    ENTRY(exportStream, "(Lio/fuseline/Callbacks$Stream;J)V"),
    ENTRY(tableFromStream, "(J)J"),
    ENTRY(tableFromBatches, "(J)J"),
    ENTRY(tableFromFiles, "(JJLio/fuseline/Callbacks$Files;)J"),
    ENTRY(closeTable, "(J)V"),
    ENTRY(describeFunction, "(JJJIILio/fuseline/Callbacks$Call;)J"),
    ENTRY(connect, "(J)J"),
    ENTRY(closeConnection, "(J)V"),
    ENTRY(registerTable, "(JJJ)J"),
    ENTRY(registerFunction, "(JJ)J"),
    ENTRY(prepare, "(JZJJJJ)J"),
    ENTRY(querySchema, "(JJ)J"),
    ENTRY(explainQuery, "(J)J"),
    ENTRY(closeQuery, "(J)V"),
    ENTRY(start, "(JJJIJIILio/fuseline/MemoryManager;)J"),
    ENTRY(next, "(JJ)J"),
    ENTRY(runStream, "(JJ)J"),
    ENTRY(profile, "(J)J"),
    ENTRY(spill, "(JJ)J"),
    ENTRY(cancel, "(J)V"),
    ENTRY(closeRun, "(J)V"),
};

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
    JNIEnv *env;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_OK) return JNI_ERR;

    jclass class = (*env)->FindClass(env, "io/fuseline/Native");
    int ready = class && (raise_error = (*env)->GetStaticMethodID(env, class, "raise", "(JJJIIJ)V")) &&
                find_callbacks(vm, env) &&
                (*env)->RegisterNatives(env, class, methods, sizeof methods / sizeof *methods) == JNI_OK;
    return ready ? JNI_VERSION_1_8 : JNI_ERR;
}
