package io.fuseline;

import io.fuseline.Type.Kind;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Collects values for the engine, in Arrow's layout. To add a struct, an array or a map, add its fields or elements to
 * the children and then call {@link #endValue}. Adding a value of the wrong type throws.
 */
public final class ColumnBuilder {
    private static final VarHandle SHORTS = littleEndian(short[].class);
    private static final VarHandle INTS = littleEndian(int[].class);
    private static final VarHandle LONGS = littleEndian(long[].class);

    private final Type type;
    private final Kind kind;
    private final ColumnBuilder[] children;

    private int length;
    private int capacity;
    private int nulls;
    private byte[] nullBits = {}; // the inverse of Arrow's, so that a value costs nothing here
    private byte[] values = new byte[Integer.BYTES]; // or offsets, which start with a 0
    private byte[] bytes = {};
    private int end; // of the last value, in bytes or in elements

    ColumnBuilder(Type type) {
        this.type = type;
        this.kind = type.kind();
        this.children = type.children().stream().map(ColumnBuilder::new).toArray(ColumnBuilder[]::new);
    }

    private static VarHandle littleEndian(Class<?> array) {
        return MethodHandles.byteArrayViewVarHandle(array, ByteOrder.LITTLE_ENDIAN);
    }

    public int length() {
        return length;
    }

    /** Returns about how many bytes the values take. */
    public long size() {
        long size = valueBytes(length) + (kind.hasBytes() ? end : 0);
        for (ColumnBuilder child : children) {
            size += child.size();
        }
        return size;
    }

    public ColumnBuilder child(int index) {
        return children[index];
    }

    public void addNull() {
        if (kind == Kind.STRUCT) {
            for (ColumnBuilder field : children) {
                field.addNull();
            }
        }

        int row = nextRow();
        nullBits[row >> 3] |= (byte) (1 << (row & 7));
        nulls++;
        if (kind.hasBytes() || kind.hasElements()) {
            INTS.set(values, 4 * length, end);
        }
    }

    public void addBoolean(boolean value) {
        expect(kind == Kind.BOOLEAN, "boolean");
        int row = nextRow();
        int bit = 1 << (row & 7);
        values[row >> 3] = (byte) (value ? values[row >> 3] | bit : values[row >> 3] & ~bit);
    }

    /** Adds what {@link Column#getLong} reads. */
    public void addLong(long value) {
        int spare = Long.SIZE - Byte.SIZE * kind.width;
        expect(kind.width > 0 && spare >= 0 && kind != Kind.FLOAT && kind != Kind.DOUBLE, "long");
        if (value << spare >> spare != value) {
            throw new IllegalArgumentException(value + " does not fit a column of " + kind + ".");
        }

        int row = nextRow();
        switch (kind.width) {
            case 1 -> values[row] = (byte) value;
            case 2 -> SHORTS.set(values, 2 * row, (short) value);
            case 4 -> INTS.set(values, 4 * row, (int) value);
            default -> LONGS.set(values, 8 * row, value);
        }
    }

    public void addDouble(double value) {
        expect(kind == Kind.DOUBLE || kind == Kind.FLOAT, "double");
        int row = nextRow();
        if (kind == Kind.DOUBLE) {
            LONGS.set(values, 8 * row, Double.doubleToRawLongBits(value));
        } else {
            INTS.set(values, 4 * row, Float.floatToRawIntBits((float) value));
        }
    }

    /** Adds a decimal, rounded half up to the column's scale. */
    public void addDecimal(BigDecimal value) {
        BigInteger unscaled = value.setScale(type.scale(), RoundingMode.HALF_UP).unscaledValue();
        addWords(unscaled.longValue(), unscaled.shiftRight(Long.SIZE).longValueExact());
    }

    /** Adds a decimal by its digits: 1250 is 12.50 at a scale of 2. */
    public void addUnscaled(long value) {
        addWords(value, value >> 63);
    }

    private void addWords(long low, long high) {
        expect(kind == Kind.DECIMAL, "decimal");
        int row = nextRow();
        LONGS.set(values, 16 * row, low);
        LONGS.set(values, 16 * row + 8, high);
    }

    public void addString(String value) {
        addBytes(value.getBytes(StandardCharsets.UTF_8));
    }

    public void addBytes(byte[] value) {
        addBytes(value, 0, value.length);
    }

    public void addBytes(byte[] from, int offset, int size) {
        expect(kind.hasBytes(), "string");
        int needed = Math.addExact(end, size);
        if (needed > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(needed, 2 * bytes.length));
        }

        System.arraycopy(from, offset, bytes, end, size);
        endAt(needed);
    }

    /** Adds the struct, array or map that is made of what the children have been given since the last one. */
    public void endValue() {
        if (kind == Kind.STRUCT) {
            nextRow();
        } else {
            expect(kind.hasElements(), "nested value");
            endAt(children[0].length);
        }
    }

    private void endAt(int offset) {
        nextRow();
        end = offset;
        INTS.set(values, 4 * length, end);
    }

    private int nextRow() {
        if (length == capacity) {
            capacity = Math.max(64, Math.multiplyExact(capacity, 2));
            nullBits = Arrays.copyOf(nullBits, capacity / 8);
            values = Arrays.copyOf(values, valueBytes(capacity));
        }
        return length++;
    }

    private int valueBytes(int rows) {
        if (kind == Kind.BOOLEAN) {
            return (rows + 7) / 8;
        }
        return kind.hasBytes() || kind.hasElements()
                ? Math.multiplyExact(4, rows + 1)
                : Math.multiplyExact(rows, kind.width);
    }

    private void expect(boolean fits, String given) {
        if (!fits) {
            throw new IllegalArgumentException("A " + given + " cannot be added to a column of " + kind + ".");
        }
    }

    void clear() {
        if (nulls > 0) {
            Arrays.fill(nullBits, (byte) 0);
        }
        length = nulls = end = 0;
        for (ColumnBuilder child : children) {
            child.clear();
        }
    }

    /** Fills an ArrowArray with a copy of the values. */
    void export(long out) {
        byte[][] buffers =
                switch (kind) {
                    case VOID -> new byte[][] {};
                    case STRUCT -> new byte[][] {validity()};
                    case STRING, BINARY -> new byte[][] {validity(), values, bytes};
                    default -> new byte[][] {validity(), values};
                };
        int[] sizes = {(length + 7) / 8, valueBytes(length), end};

        long first = Native.exportArray(out, length, nulls, buffers, sizes, children.length);
        for (int i = 0; i < children.length; i++) {
            children[i].export(first + (long) i * Native.ARRAY_BYTES);
        }
    }

    private byte[] validity() {
        if (nulls == 0) {
            return null;
        }
        byte[] valid = new byte[(length + 7) / 8];
        for (int i = 0; i < valid.length; i++) {
            valid[i] = (byte) ~nullBits[i];
        }
        return valid;
    }
}
