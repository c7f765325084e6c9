package io.fuseline;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Settings, and named tables and functions. Any thread may use it, and its queries outlive it. */
public final class Connection implements AutoCloseable {
    private final long handle;

    private Connection(long handle) {
        this.handle = handle;
    }

    public static Connection open() {
        return open(Map.of());
    }

    /** Takes the options of {@code fuseline_connect}, such as threads, memory_limit, ansi and timezone. */
    public static Connection open(Map<String, String> options) {
        try (var scratch = new Scratch()) {
            var texts = options.entrySet().stream().flatMap(option -> Stream.of(option.getKey(), option.getValue()));
            return new Connection(Native.connect(scratch.texts(texts.toList())));
        }
    }

    public void register(String name, Table table) {
        try (var scratch = new Scratch()) {
            Native.registerTable(handle, scratch.text(name), table.handle);
        }
    }

    public void register(Function function) {
        try (var scratch = new Scratch()) {
            Native.registerFunction(handle, function.describe(scratch).getAsLong());
        }
    }

    public Query sql(String text) {
        return prepare(false, text, 0, 0);
    }

    /**
     * Prepares SQL that has parameters.
     *
     * @param type a struct with a field for each: {@code struct<day:date>} for {@code :day}
     * @param values adds one value to each child of the builder
     */
    public Query sql(String text, String type, Consumer<ColumnBuilder> values) {
        var row = new ColumnBuilder(Type.of(type));
        values.accept(row);
        row.endValue();

        try (var scratch = new Scratch()) {
            long schema = scratch.zeros(Native.SCHEMA_BYTES);
            long array = scratch.zeros(Native.ARRAY_BYTES);
            Type.export(type, schema);
            row.export(array);
            return prepare(false, text, schema, array);
        }
    }

    /** Prepares a plan in its JSON form. */
    public Query plan(String json) {
        return prepare(true, json, 0, 0);
    }

    private Query prepare(boolean plan, String text, long schema, long parameters) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        try (var scratch = new Scratch()) {
            return new Query(Native.prepare(handle, plan, scratch.bytes(bytes), bytes.length, schema, parameters));
        }
    }

    @Override
    public void close() {
        Native.closeConnection(handle);
    }
}
