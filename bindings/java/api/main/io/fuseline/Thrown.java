package io.fuseline;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * What the callbacks of one run have thrown. The library delivers the rows before a failure first, so an exception may
 * come back several batches later, or never.
 */
final class Thrown {
    private static final ThreadLocal<Thrown> SERVING = new ThreadLocal<>();

    private final List<Throwable> numbered = new ArrayList<>();
    private Throwable ofStream;

    /** Makes a call of the library, keeping here what its callbacks throw. They may start runs of their own. */
    long during(LongSupplier call) {
        Thrown outer = SERVING.get();
        SERVING.set(this);
        try {
            return call.getAsLong();
        } finally {
            SERVING.set(outer);
        }
    }

    /** Returns the number under which the exception will come back, or 0 if no run is asking. */
    static long keep(Throwable exception) {
        Thrown thrown = SERVING.get();
        if (thrown == null) {
            return 0;
        }
        thrown.numbered.add(exception);
        return thrown.numbered.size();
    }

    /** An Arrow stream has no place for a number. */
    static void keepOfStream(Throwable exception) {
        Thrown thrown = SERVING.get();
        if (thrown != null && thrown.ofStream == null) {
            thrown.ofStream = exception;
        }
    }

    /** Returns the exception that caused an error, or else the error. */
    static Throwable behind(FuselineException error, long number) {
        Thrown thrown = SERVING.get();
        if (thrown == null) {
            return error;
        }
        if (number > 0 && number <= thrown.numbered.size()) {
            return thrown.numbered.get((int) number - 1);
        }
        return thrown.ofStream != null && error.condition().equals("INPUT_STREAM_FAILED") ? thrown.ofStream : error;
    }
}
