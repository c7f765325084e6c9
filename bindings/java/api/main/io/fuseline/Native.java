package io.fuseline;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** The calls of fuseline.h, and access to C memory. Every long is a handle, an address or a size. */
final class Native {
    /** The sizes of Arrow's structs. */
    static final int SCHEMA_BYTES = 72, ARRAY_BYTES = 80, STREAM_BYTES = 40;

    static {
        Library.load();
    }

    private Native() {}

    static ByteBuffer view(long address, long size) {
        return (size == 0 ? ByteBuffer.allocate(0) : wrap(address, size)).order(ByteOrder.LITTLE_ENDIAN);
    }

    static String text(long address) {
        return address == 0 ? "" : new String(bytes(address), StandardCharsets.UTF_8);
    }

    /** Reads text that the library passed out, and frees it. */
    static String takeText(long address) {
        try {
            return text(address);
        } finally {
            freeText(address);
        }
    }

    /** The shim calls this for each error. */
    static void raise(long condition, long sqlState, long message, int line, int column, long exception)
            throws Throwable {
        var error = new FuselineException(text(condition), text(sqlState), text(message), line, column);
        throw Thrown.behind(error, exception);
    }

    static native long allocate(long size);

    static native void deallocate(long address);

    private static native ByteBuffer wrap(long address, long size);

    private static native byte[] bytes(long text);

    static native long[] words(long address, int count);

    private static native void freeText(long text);

    static native long exportArray(long out, int length, int nulls, byte[][] buffers, int[] sizes, int children);

    static native void releaseArray(long array);

    static native void releaseSchema(long schema);

    /** Fills a fuseline_outcome: with success if there is no message. */
    static native void report(long outcome, long exception, long message);

    static native long typeToArrow(long type, long schema);

    static native void exportStream(Callbacks.Stream stream, long out);

    static native long tableFromStream(long stream);

    static native long tableFromBatches(long stream);

    static native long tableFromFiles(long format, long description, Callbacks.Files files);

    static native void closeTable(long table);

    static native long describeFunction(
            long name, long returns, long parameters, int count, int flags, Callbacks.Call call);

    static native long connect(long options);

    static native void closeConnection(long connection);

    static native long registerTable(long connection, long name, long table);

    static native long registerFunction(long connection, long function);

    static native long prepare(long connection, boolean plan, long text, long length, long schema, long parameters);

    static native long querySchema(long query, long schema);

    static native long explainQuery(long query);

    static native void closeQuery(long query);

    static native long start(
            long query,
            long names,
            long inputs,
            int inputCount,
            long functions,
            int functionCount,
            int partition,
            MemoryManager memory);

    static native long next(long run, long array);

    static native long runStream(long run, long stream);

    static native long profile(long run);

    static native long spill(long run, long bytes);

    static native void cancel(long run);

    static native void closeRun(long run);
}
