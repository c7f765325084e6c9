package io.fuseline;

import java.nio.ByteBuffer;
import java.util.function.LongUnaryOperator;

/** Rows for queries to read. Closing it does not disturb a connection or a run that has it. */
public final class Table implements AutoCloseable {
    final long handle;

    @FunctionalInterface
    public interface Producer {
        /** Adds the next few thousand rows, each as a struct, or none if there are no more. */
        void fill(ColumnBuilder rows) throws Exception;
    }

    @FunctionalInterface
    public interface FileReader {
        /** Fills the whole buffer with a file's bytes from an offset on. It must not keep the buffer. */
        void read(String path, long offset, ByteBuffer buffer) throws Exception;
    }

    private Table(long handle) {
        this.handle = handle;
    }

    /** Returns a table that can be read once, of a type such as {@code struct<id:bigint,name:string>}. */
    public static Table of(String type, Producer producer) {
        return streamed(type, producer, Native::tableFromStream);
    }

    /** Takes all of a producer's rows now, or rethrows its exception. The table can be read any number of times. */
    public static Table collect(String type, Producer producer) {
        return streamed(type, producer, stream -> new Thrown().during(() -> Native.tableFromBatches(stream)));
    }

    private static Table streamed(String type, Producer producer, LongUnaryOperator open) {
        try (var scratch = new Scratch()) {
            long stream = scratch.zeros(Native.STREAM_BYTES);
            Native.exportStream(new Callbacks.Stream(type, producer), stream);
            return new Table(open.applyAsLong(stream));
        }
    }

    /** Returns a table that can be read once, taking over the ArrowArrayStream at an address. */
    public static Table ofArrowStream(long address) {
        return new Table(Native.tableFromStream(address));
    }

    /** Returns a table of local files, described in JSON: <code>{"paths": ["data/orders"]}</code>. */
    public static Table ofFiles(String format, String description) {
        return ofFiles(format, description, null);
    }

    /** Returns a table of files that only Java can reach. The description must list them as splits. */
    public static Table ofFiles(String format, String description, FileReader reader) {
        try (var scratch = new Scratch()) {
            var files = reader == null ? null : new Callbacks.Files(reader);
            return new Table(Native.tableFromFiles(scratch.text(format), scratch.text(description), files));
        }
    }

    @Override
    public void close() {
        Native.closeTable(handle);
    }
}
