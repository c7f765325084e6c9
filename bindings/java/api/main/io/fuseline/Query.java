package io.fuseline;

import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/** A prepared query. It can run any number of times at once, and its runs outlive it. */
public final class Query implements AutoCloseable {
    private final long handle;

    Query(long handle) {
        this.handle = handle;
    }

    /** Returns a struct with a field for each column of the result. */
    public Type type() {
        try (var scratch = new Scratch()) {
            long schema = scratch.zeros(Native.SCHEMA_BYTES);
            Native.querySchema(handle, schema);
            return Type.take(schema);
        }
    }

    /** Describes the stages, branches, shared scans and detours. */
    public String explain() {
        return Native.takeText(Native.explainQuery(handle));
    }

    public Run start() {
        return start(Map.of(), List.of(), 0);
    }

    /** Starts a run with the inputs and the detours that a plan declares, and the index of its first partition. */
    public Run start(Map<String, Table> inputs, List<Function> functions, int partition) {
        return start(inputs, functions, partition, null);
    }

    /** Starts such a run, on the calling thread alone, whose memory a manager must grant. Null is for no manager. */
    public Run start(Map<String, Table> inputs, List<Function> functions, int partition, MemoryManager memory) {
        Type type = type();
        try (var scratch = new Scratch()) {
            long names = scratch.texts(inputs.keySet());
            long tables = scratch.pointers(
                    inputs.values().stream().mapToLong(table -> table.handle).toArray());

            // All are checked first, since only the library lets go of one that has been made.
            List<LongSupplier> checked = functions.stream()
                    .map(function -> function.describe(scratch))
                    .toList();
            long code = scratch.pointers(
                    checked.stream().mapToLong(LongSupplier::getAsLong).toArray());
            long run = Native.start(handle, names, tables, inputs.size(), code, functions.size(), partition, memory);
            return new Run(run, type);
        }
    }

    @Override
    public void close() {
        Native.closeQuery(handle);
    }
}
