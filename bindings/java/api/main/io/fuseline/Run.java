package io.fuseline;

/** One execution of a query. One thread at a time may ask it for a batch; any may cancel or close it. */
public final class Run implements AutoCloseable {
    private static final int RELEASE = 8; // the word of an ArrowArray that is NULL after the last batch

    private final long handle;
    private final Type type;
    private final Thrown thrown = new Thrown();

    Run(long handle, Type type) {
        this.handle = handle;
        this.type = type;
    }

    /**
     * Works until there is a batch, which is the caller's to close, and returns null after the last. The rows before a
     * failing row come first. An exception of a function, a producer or a reader is rethrown, even if it is checked.
     */
    public Batch next() {
        long array = Native.allocate(Native.ARRAY_BYTES);
        Batch batch = null;
        try {
            thrown.during(() -> Native.next(handle, array));
            if (Native.words(array, RELEASE + 1)[RELEASE] != 0) {
                batch = Batch.own(array, type);
            }
            return batch;
        } finally {
            if (batch == null) {
                Native.releaseArray(array);
                Native.deallocate(array);
            }
        }
    }

    /** Hands the result to the ArrowArrayStream at an address, such as Arrow Java's, in place of {@link #next}. */
    public void exportStream(long address) {
        Native.runStream(handle, address);
    }

    /** Makes the run fail soon, with the condition {@code OPERATION_CANCELED}. It does not wait. */
    public void cancel() {
        Native.cancel(handle);
    }

    /**
     * Has the run give back some bytes of memory by moving rows to disk, and returns how many it has: more, fewer or
     * none. Its manager, if it has one, has been given as many. Any thread may ask, from inside a callback too.
     */
    public long spill(long bytes) {
        return Native.spill(handle, bytes);
    }

    /** Returns the rows that each step has given so far, the peak memory and the bytes spilled, as JSON. */
    public String profile() {
        return Native.takeText(Native.profile(handle));
    }

    @Override
    public void close() {
        Native.closeRun(handle);
    }
}
