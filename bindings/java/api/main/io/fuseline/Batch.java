package io.fuseline;

import java.util.List;

/** Rows in native memory, as an Arrow struct array. It must not be closed while another thread is reading it. */
public final class Batch implements AutoCloseable {
    private final long address;
    private final boolean owned;
    private final Column rows;
    private boolean closed;

    private Batch(long address, Type type, boolean owned) {
        this.address = address;
        this.owned = owned;
        this.rows = new Column(this, address, type);
    }

    static Batch own(long address, Type type) {
        return new Batch(address, type, true);
    }

    static Batch borrow(long address, Type type) {
        return new Batch(address, type, false);
    }

    public int length() {
        return rows.length();
    }

    public List<Column> columns() {
        return rows.children();
    }

    public Column column(int index) {
        return columns().get(index);
    }

    /** Returns the values of one row, as {@link Column#get} gives them. */
    public List<Object> row(int index) {
        return rows.fields(index);
    }

    void checkOpen() {
        if (closed) {
            throw new IllegalStateException("The batch is closed.");
        }
    }

    @Override
    public synchronized void close() {
        if (owned && !closed) {
            Native.releaseArray(address);
            Native.deallocate(address);
        }
        closed = true;
    }
}
