/* What the parts of the JNI shim share. The shim only translates: io.fuseline.Native lists what it offers. */

#ifndef FUSELINE_SHIM_H
#define FUSELINE_SHIM_H

#include <jni.h>
#include <stdint.h>

#include "fuseline.h"

/* Java holds handles and addresses as longs. */
#define POINTER(number) ((void *)(intptr_t)(number))
#define NUMBER(pointer) ((jlong)(intptr_t)(pointer))

/* Finds the Java methods that callbacks call. It returns 0, with an exception pending, if one is missing. */
int find_callbacks(JavaVM *vm, JNIEnv *env);

/* These make the library call a Java object, which they keep alive until the library releases it. */
void bind_function(JNIEnv *env, jobject function, fuseline_function *out);
void bind_stream(JNIEnv *env, jobject stream, struct ArrowArrayStream *out);
void bind_file_system(JNIEnv *env, jobject files, fuseline_file_system *out);
void bind_memory_manager(JNIEnv *env, jobject manager, fuseline_memory_manager *out);

void throw_out_of_memory(JNIEnv *env);

jlong export_array(JNIEnv *env, jclass, jlong out, jint length, jint nulls, jobjectArray buffers, jintArray sizes,
                   jint children);

#endif
