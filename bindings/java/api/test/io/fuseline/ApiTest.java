package io.fuseline;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ApiTest {
    private final Connection connection = Connection.open(Map.of("threads", "2"));
    private final List<List<Object>> rows = new ArrayList<>();

    @AfterEach
    void close() {
        connection.close();
    }

    private List<List<Object>> read(Query prepared) {
        rows.clear();
        try (Query query = prepared;
                Run run = query.start()) {
            for (Batch batch = run.next(); batch != null; batch = run.next()) {
                for (int row = 0; row < batch.length(); row++) {
                    rows.add(batch.row(row));
                }
                batch.close();
            }
        }
        return rows;
    }

    private List<List<Object>> read(String sql) {
        return read(connection.sql(sql));
    }

    @Test
    void aStartThatFailsKeepsNoneOfItsFunctions() {
        WeakReference<Object> state = stateOfARefusedStart();
        System.gc();
        assertNull(state.get());
    }

    private WeakReference<Object> stateOfARefusedStart() {
        var state = new ArrayList<Function.Call>();
        var good = new Function("f", List.of(), "int", (call, result) -> state.add(call));
        var bad = new Function("g", List.of(), "no such type", good.body());
        try (Query query = connection.sql("SELECT 1")) {
            assertThrows(FuselineException.class, () -> query.start(Map.of(), List.of(good, bad), 0));
        }
        return new WeakReference<>(state);
    }

    @Test
    void aRunBorrowsItsMemoryAndGivesItBackWhenAsked() {
        var pool = new MemoryManager() {
            long used;

            @Override
            public long reserve(long bytes) {
                used += bytes;
                return bytes;
            }

            @Override
            public void unreserve(long bytes) {
                used -= bytes;
            }
        };

        try (Query query = connection.sql("SELECT id FROM range(1000000) ORDER BY -id");
                Run run = query.start(Map.of(), List.of(), 0, pool)) {
            long seen = 0;
            for (Batch batch = run.next(); batch != null; batch = run.next()) {
                long held = pool.used;
                assertEquals(seen == 0, held > 0);
                assertEquals(held, run.spill(Long.MAX_VALUE));
                assertEquals(List.of(999999 - seen), batch.row(0));
                seen += batch.length();
                batch.close();
            }
            assertEquals(1000000, seen);
            assertTrue(run.profile().matches(".*\"spilled\":[1-9].*"));
        }
        assertEquals(0, pool.used);
    }

    @Test
    void valuesComeOutAsJavaObjects() {
        String wide = "-12345678901234567890123.45";
        assertEquals(
                List.of(Arrays.asList(
                        (byte) 1,
                        2.5f,
                        true,
                        "é😀",
                        null,
                        new BigDecimal(wide),
                        LocalDate.of(2024, 2, 29),
                        Instant.EPOCH,
                        Arrays.asList(1, null),
                        Map.of("k", List.of(7L)))),
                read("SELECT 1Y, 2.5F, true, 'é😀', NULL, " + wide + ", DATE '2024-02-29',"
                        + " TIMESTAMP '1970-01-01 00:00:00Z', array(1, NULL), map('k', named_struct('a', 7L))"));
    }

    @Test
    void parametersAreBound() {
        Query query = connection.sql(
                "SELECT :n + 1", "struct<n:int>", row -> row.child(0).addLong(41));
        assertEquals(List.of(List.of(42)), read(query));
    }

    @Test
    void aFunctionSeesOnlyLiveRowsOnTheCallingThread() {
        Thread caller = Thread.currentThread();
        connection.register(new Function("half", List.of("bigint"), "double", (call, result) -> {
            assertSame(caller, Thread.currentThread());
            Column ids = call.arguments().column(0);
            for (int row = 0; row < ids.length(); row++) {
                assertEquals(0, ids.getLong(row) % 2);
                result.addDouble(ids.getLong(row) / 2.0);
            }
        }));
        assertEquals(
                List.of(List.of(124999750000.0)), read("SELECT sum(half(id)) FROM range(1000000) WHERE id % 2 = 0"));
    }

    @Test
    void aFunctionsExceptionComesBackAfterTheRowsBeforeIt() {
        var thrown = new IOException("the third row");
        connection.register(new Function("brittle", null, "string", (call, result) -> {
            result.addString("a");
            result.addNull();
            throw thrown;
        }));

        assertSame(thrown, assertThrows(IOException.class, () -> read("SELECT brittle(id) FROM range(9)")));
        assertEquals(List.of(List.of("a"), Arrays.asList((Object) null)), rows);
    }

    @Test
    void aShortAnswerIsAnError() {
        connection.register(new Function("lazy", null, "int", (call, result) -> result.addLong(1)));
        var error = assertThrows(FuselineException.class, () -> read("SELECT lazy(id) FROM range(9)"));
        assertEquals("HOST_FUNCTION_WRONG_ANSWER", error.condition());
    }

    @Test
    void aProducersRowsAndExceptionArrive() {
        var thrown = new IllegalStateException("no more");
        try (Table table = Table.of("struct<tags:array<string>>", batch -> {
            batch.child(0).child(0).addString("x");
            batch.child(0).endValue();
            batch.endValue();
            throw thrown;
        })) {
            connection.register("t", table);
        }

        assertSame(thrown, assertThrows(IllegalStateException.class, () -> read("SELECT * FROM t")));
        assertEquals(List.of(List.of(List.of("x"))), rows);
    }

    @Test
    void collectRethrowsItsProducersException() {
        var thrown = new IllegalStateException("no rows");
        Table.Producer failing = batch -> {
            throw thrown;
        };
        assertSame(thrown, assertThrows(IllegalStateException.class, () -> Table.collect("struct<n:int>", failing)));
    }

    @Test
    void oneRunFeedsAnotherAsAnArrowStream() {
        try (var scratch = new Scratch();
                Query query = connection.sql("SELECT id FROM range(5)");
                Run run = query.start()) {
            long stream = scratch.zeros(Native.STREAM_BYTES);
            run.exportStream(stream);
            try (Table table = Table.ofArrowStream(stream)) {
                connection.register("ids", table);
            }
        }
        assertEquals(List.of(List.of(10L)), read("SELECT sum(id) FROM ids"));
    }

    @Test
    void errorsHaveAConditionAndAPlace() {
        var error = assertThrows(FuselineException.class, () -> read("SELECT\n 1 / id FROM range(1)"));
        assertEquals(List.of("DIVIDE_BY_ZERO", "22012", 2), List.of(error.condition(), error.sqlState(), error.line()));
    }

    @Test
    void anotherThreadCancels() {
        try (Query query = connection.sql("SELECT max(hash(id)) FROM range(1000000000000000)");
                Run run = query.start()) {
            CompletableFuture.runAsync(run::cancel);
            assertEquals(
                    "OPERATION_CANCELED",
                    assertThrows(FuselineException.class, run::next).condition());
        }
    }

    @Test
    void misuseThrows() {
        Query query = connection.sql("SELECT 1");
        try (Run run = query.start()) {
            Batch batch = run.next();
            assertThrows(IndexOutOfBoundsException.class, () -> batch.column(0).getLong(1));
            assertThrows(IllegalArgumentException.class, () -> batch.column(0).getString(0));

            batch.close();
            batch.close();
            assertThrows(IllegalStateException.class, () -> batch.column(0).getLong(0));
        }

        query.close();
        assertEquals(
                "INVALID_HANDLE",
                assertThrows(FuselineException.class, query::start).condition());
    }

    @Test
    void aSecondClassLoaderLoadsTheLibraryToo() throws Exception {
        URL[] classes = {Connection.class.getProtectionDomain().getCodeSource().getLocation()};
        try (var loader = new URLClassLoader(classes, ClassLoader.getPlatformClassLoader())) {
            Object type = loader.loadClass(Type.class.getName())
                    .getMethod("of", String.class)
                    .invoke(null, "date");
            assertEquals(Type.of("date").toString(), type.toString());
        }
    }
}
