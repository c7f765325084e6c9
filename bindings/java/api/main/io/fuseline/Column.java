package io.fuseline;

import io.fuseline.Type.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * One column of a batch, read in place. Reading the wrong type, past the end or after the batch is closed throws. The
 * typed getters give an arbitrary value for a NULL.
 */
public final class Column {
    private static final int VALIDITY = 0, VALUES = 1, BYTES = 2;

    private final Batch batch;
    private final Type type;
    private final int length;
    private final int nulls;
    private final long[] buffers;
    private final ByteBuffer[] views = new ByteBuffer[3];
    private final List<Column> children;

    Column(Batch batch, long array, Type type) {
        long[] fields = Native.words(array, 7); // length, null_count, offset, n_buffers, n_children, buffers, children
        this.batch = batch;
        this.type = type;
        this.length = Math.toIntExact(fields[0]);
        this.nulls = type.kind() == Kind.VOID ? length : (int) fields[1];
        this.buffers = Native.words(fields[5], (int) fields[3]);

        long[] arrays = Native.words(fields[6], (int) fields[4]);
        Column[] columns = new Column[arrays.length];
        for (int i = 0; i < arrays.length; i++) {
            columns[i] = new Column(batch, arrays[i], type.children().get(i));
        }
        this.children = List.of(columns);
    }

    public Type type() {
        return type;
    }

    public int length() {
        return length;
    }

    public int nullCount() {
        return nulls;
    }

    public List<Column> children() {
        return children;
    }

    /** Returns the address of one of Arrow's buffers, or 0 if there is none. It is valid until the batch is closed. */
    public long bufferAddress(int index) {
        batch.checkOpen();
        return index < buffers.length ? buffers[index] : 0;
    }

    public boolean isNull(int row) {
        Objects.checkIndex(row, length);
        return nulls == length || nulls != 0 && !bit(VALIDITY, row);
    }

    public boolean getBoolean(int row) {
        expect(type.kind() == Kind.BOOLEAN, "boolean");
        return bit(VALUES, Objects.checkIndex(row, length));
    }

    /** Reads any integer, a date's days, a timestamp's microseconds, or an interval's months or microseconds. */
    public long getLong(int row) {
        Objects.checkIndex(row, length);
        return switch (type.kind()) {
            case TINYINT -> values().get(row);
            case SMALLINT -> values().getShort(2 * row);
            case INT, DATE, YEAR_MONTH_INTERVAL -> values().getInt(4 * row);
            case BIGINT, TIMESTAMP, TIMESTAMP_NTZ, DAY_TIME_INTERVAL -> values().getLong(8 * row);
            default -> throw mismatch("long");
        };
    }

    public double getDouble(int row) {
        Objects.checkIndex(row, length);
        expect(type.kind() == Kind.FLOAT || type.kind() == Kind.DOUBLE, "double");
        return type.kind() == Kind.FLOAT ? values().getFloat(4 * row) : values().getDouble(8 * row);
    }

    public BigDecimal getDecimal(int row) {
        expect(type.kind() == Kind.DECIMAL, "decimal");
        long low = values().getLong(16 * Objects.checkIndex(row, length));
        long high = values().getLong(16 * row + 8);
        if (high == low >> 63) {
            return BigDecimal.valueOf(low, type.scale());
        }
        return new BigDecimal(
                new BigInteger(
                        ByteBuffer.allocate(16).putLong(high).putLong(low).array()),
                type.scale());
    }

    public byte[] getBytes(int row) {
        expect(type.kind().hasBytes(), "bytes");
        int start = offset(Objects.checkIndex(row, length));
        byte[] bytes = new byte[offset(row + 1) - start];
        view(BYTES, offset(length)).get(start, bytes);
        return bytes;
    }

    public String getString(int row) {
        return new String(getBytes(row), StandardCharsets.UTF_8);
    }

    /** Returns a value as an object: null, a box, BigDecimal, String, byte[], a java.time value, a List or a Map. */
    public Object get(int row) {
        if (isNull(row)) {
            return null;
        }
        return switch (type.kind()) {
            case VOID -> null;
            case BOOLEAN -> getBoolean(row);
            case TINYINT -> (byte) getLong(row);
            case SMALLINT -> (short) getLong(row);
            case INT -> (int) getLong(row);
            case BIGINT -> getLong(row);
            case FLOAT -> (float) getDouble(row);
            case DOUBLE -> getDouble(row);
            case DECIMAL -> getDecimal(row);
            case STRING -> getString(row);
            case BINARY -> getBytes(row);
            case DATE -> LocalDate.ofEpochDay(getLong(row));
            case TIMESTAMP -> instant(row);
            case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(instant(row), ZoneOffset.UTC);
            case DAY_TIME_INTERVAL -> Duration.of(getLong(row), ChronoUnit.MICROS);
            case YEAR_MONTH_INTERVAL -> Period.ofMonths((int) getLong(row)).normalized();
            case ARRAY -> elements(row).mapToObj(children.get(0)::get).toList();
            case MAP -> entries(row);
            case STRUCT -> fields(row);
        };
    }

    List<Object> fields(int row) {
        return children.stream().map(field -> field.get(row)).toList();
    }

    private Map<Object, Object> entries(int row) {
        Map<Object, Object> map = new LinkedHashMap<>();
        elements(row).mapToObj(children.get(0)::fields).forEach(entry -> map.put(entry.get(0), entry.get(1)));
        return map;
    }

    private IntStream elements(int row) {
        return IntStream.range(offset(row), offset(row + 1));
    }

    private Instant instant(int row) {
        return Instant.EPOCH.plus(getLong(row), ChronoUnit.MICROS);
    }

    private int offset(int index) {
        return view(VALUES, 4L * (length + 1)).getInt(4 * index);
    }

    private boolean bit(int buffer, int row) {
        return (view(buffer, (length + 7) / 8).get(row >> 3) >> (row & 7) & 1) != 0;
    }

    private ByteBuffer values() {
        return view(VALUES, (long) length * type.kind().width);
    }

    private ByteBuffer view(int buffer, long size) {
        batch.checkOpen();
        if (views[buffer] == null) {
            views[buffer] = Native.view(buffers[buffer], size);
        }
        return views[buffer];
    }

    private void expect(boolean fits, String wanted) {
        if (!fits) {
            throw mismatch(wanted);
        }
    }

    private IllegalArgumentException mismatch(String wanted) {
        return new IllegalArgumentException("A column of " + type.kind() + " cannot be read as " + wanted + ".");
    }
}
