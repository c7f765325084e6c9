package io.fuseline;

import java.util.Arrays;
import java.util.List;

/**
 * The type of a column, with its name. A struct's children are its fields, an array's child is its element, and a map's
 * child is a struct of a key and a value.
 */
public record Type(String name, Kind kind, int scale, List<Type> children) {
    /** A family of SQL types, with the bytes that a value takes if that is fixed. */
    public enum Kind {
        VOID("n", 0),
        BOOLEAN("b", 0),
        TINYINT("c", 1),
        SMALLINT("s", 2),
        INT("i", 4),
        BIGINT("l", 8),
        FLOAT("f", 4),
        DOUBLE("g", 8),
        DECIMAL("d:", 16),
        STRING("u", 0),
        BINARY("z", 0),
        DATE("tdD", 4),
        TIMESTAMP("tsu:UTC", 8),
        TIMESTAMP_NTZ("tsu:", 8),
        DAY_TIME_INTERVAL("tDu", 8),
        YEAR_MONTH_INTERVAL("tiM", 4),
        ARRAY("+l", 0),
        MAP("+m", 0),
        STRUCT("+s", 0);

        private final String format;
        final int width;

        Kind(String format, int width) {
            this.format = format;
            this.width = width;
        }

        boolean hasBytes() {
            return this == STRING || this == BINARY;
        }

        boolean hasElements() {
            return this == ARRAY || this == MAP;
        }

        private static Kind of(String format) {
            for (Kind kind : values()) {
                if (format.startsWith(kind.format)) {
                    return kind;
                }
            }
            throw new IllegalArgumentException("The Arrow format " + format + " is not one that Fuseline gives.");
        }
    }

    /** Returns the type that SQL names, such as {@code struct<id:bigint,tags:array<string>>}. */
    public static Type of(String sql) {
        try (var scratch = new Scratch()) {
            long schema = scratch.zeros(Native.SCHEMA_BYTES);
            export(sql, schema);
            return take(schema);
        }
    }

    static void export(String sql, long schema) {
        try (var scratch = new Scratch()) {
            Native.typeToArrow(scratch.text(sql), schema);
        }
    }

    static Type take(long schema) {
        try {
            return read(schema);
        } finally {
            Native.releaseSchema(schema);
        }
    }

    static Type read(long schema) {
        long[] fields = Native.words(schema, 6); // format, name, metadata, flags, n_children, children
        String format = Native.text(fields[0]);
        Kind kind = Kind.of(format);

        int scale = kind == Kind.DECIMAL ? Integer.parseInt(format.split(",")[1]) : 0;
        long[] children = Native.words(fields[5], (int) fields[4]);
        return new Type(
                Native.text(fields[1]),
                kind,
                scale,
                Arrays.stream(children).mapToObj(Type::read).toList());
    }
}
