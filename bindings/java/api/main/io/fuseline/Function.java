package io.fuseline;

import java.util.List;
import java.util.function.LongSupplier;

/**
 * Java code that a query calls for a batch of rows at a time. It sees only the rows that pass its guards.
 *
 * @param parameters the SQL types that arguments are cast to, or null to take any arguments
 * @param returns a SQL type
 */
public record Function(String name, List<String> parameters, String returns, Calling calling, Body body) {
    /** How freely the engine may skip calls. */
    public enum Calling {
        /** Equal arguments give equal results, so one answer may serve many rows. */
        DETERMINISTIC(0),
        /** The same, but it is asked about every row. */
        EVERY_ROW(4),
        /** It is asked once for each row, in order. */
        NONDETERMINISTIC(2);

        private final int flags;

        Calling(int flags) {
            this.flags = flags;
        }
    }

    /**
     * One request for values.
     *
     * @param arguments a column for each, which can be read until the body returns
     * @param site which place in the query is asking
     * @param fresh whether this is that place's first call in the partition
     */
    public record Call(Batch arguments, int site, int partition, boolean fresh) {}

    @FunctionalInterface
    public interface Body {
        /** Adds a value for each row. If it throws, the values added so far count, and the next row has failed. */
        void call(Call call, ColumnBuilder result) throws Exception;
    }

    /** A deterministic function. */
    public Function(String name, List<String> parameters, String returns, Body body) {
        this(name, parameters, returns, Calling.DETERMINISTIC, body);
    }

    /** Checks the function, and returns the way to make its fuseline_function, which must be handed to the library. */
    LongSupplier describe(Scratch scratch) {
        var call = new Callbacks.Call(body, Type.of(returns));
        long types = parameters == null ? 0 : scratch.texts(parameters);
        int count = parameters == null ? 0 : parameters.size();
        long named = scratch.text(name);
        long result = scratch.text(returns);
        return () -> scratch.adopt(Native.describeFunction(named, result, types, count, calling.flags, call));
    }
}
