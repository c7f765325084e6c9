package io.fuseline;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;

/** The objects that the shim calls. None lets an exception out. */
final class Callbacks {
    private Callbacks() {}

    private static void fail(long outcome, Throwable exception) {
        try (var scratch = new Scratch()) {
            Native.report(
                    outcome,
                    Thrown.keep(exception),
                    scratch.text(exception.toString().replace('\0', ' ')));
        }
    }

    static final class Call {
        private final Function.Body body;
        private final Type returns;
        private final Map<Integer, Type> signatures = new ConcurrentHashMap<>();

        /** A builder that no call is using, whose buffers have grown already. */
        private final AtomicReference<ColumnBuilder> spare = new AtomicReference<>();

        Call(Function.Body body, Type returns) {
            this.body = body;
            this.returns = returns;
        }

        void call(
                long arguments,
                long schema,
                long out,
                int signature,
                int site,
                int partition,
                boolean fresh,
                long outcome) {
            ColumnBuilder idle = spare.getAndSet(null);
            ColumnBuilder result = idle != null ? idle : new ColumnBuilder(returns);

            try (var batch = Batch.borrow(arguments, signatures.computeIfAbsent(signature, s -> Type.read(schema)))) {
                try {
                    body.call(new Function.Call(batch, site, partition, fresh), result);
                } catch (Throwable exception) {
                    if (result.length() > 0 && result.length() < batch.length()) {
                        result.export(out);
                    }
                    throw exception;
                }
                result.export(out);
                Native.report(outcome, 0, 0);
            } catch (Throwable exception) {
                fail(outcome, exception);
            }

            result.clear();
            spare.set(result);
        }
    }

    static final class Stream {
        private final Table.Producer producer;
        private final String type;
        private final ColumnBuilder rows;
        private Throwable failure;

        Stream(String type, Table.Producer producer) {
            this.producer = producer;
            this.type = type;
            this.rows = new ColumnBuilder(Type.of(type));
        }

        void schema(long out) {
            Type.export(type, out);
        }

        /** The rows that the producer added before it threw go first, in a batch of their own. */
        boolean next(long out) {
            rows.clear();
            try {
                if (failure == null) {
                    producer.fill(rows);
                }
            } catch (Throwable exception) {
                failure = exception;
            }

            if (rows.length() > 0) {
                rows.export(out);
            } else if (failure != null) {
                Thrown.keepOfStream(failure);
                return false;
            }
            return true;
        }
    }

    static final class Files {
        private static final long MOST_PER_BUFFER = 1 << 30;

        private final Table.FileReader reader;

        Files(Table.FileReader reader) {
            this.reader = reader;
        }

        void read(long path, long offset, long buffer, long length, long outcome) {
            try {
                for (long done = 0; done < length; done += MOST_PER_BUFFER) {
                    long size = Math.min(length - done, MOST_PER_BUFFER);
                    reader.read(Native.text(path), offset + done, Native.view(buffer + done, size));
                }
                Native.report(outcome, 0, 0);
            } catch (Throwable exception) {
                fail(outcome, exception);
            }
        }
    }
}
