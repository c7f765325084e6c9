package io.fuseline;

/** An error of the engine. */
public final class FuselineException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String condition;
    private final String sqlState;
    private final int line;
    private final int column;

    FuselineException(String condition, String sqlState, String message, int line, int column) {
        super("[" + condition + "] " + message + " SQLSTATE: " + sqlState);
        this.condition = condition;
        this.sqlState = sqlState;
        this.line = line;
        this.column = column;
    }

    /** Spark's name for the error where it has one, such as {@code DIVIDE_BY_ZERO}. */
    public String condition() {
        return condition;
    }

    public String sqlState() {
        return sqlState;
    }

    /** The line in the SQL text, from 1, or 0 if the error has no place. */
    public int line() {
        return line;
    }

    public int column() {
        return column;
    }
}
