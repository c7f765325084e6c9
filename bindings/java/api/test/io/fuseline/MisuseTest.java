package io.fuseline;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Each case runs in a JVM of its own, which must end well and in silence. */
class MisuseTest {
    private static final String ENDLESS = "SELECT max(f(id)) FROM range(1000000000000000)";

    // This only keeps a deadlock from hanging the tests.
    private static final long PATIENCE_MINUTES = 5;

    @TempDir
    Path folder;

    @Test
    void misuseWorksOrThrows() throws Exception {
        inChild("misuse");
    }

    @Test
    void theJvmEndsWithQueriesAtWork() throws Exception {
        inChild("return");
        inChild("exit");
        inChild("exit in a function");
    }

    private void inChild(String what) throws Exception {
        Path output = folder.resolve("output");
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process child = new ProcessBuilder(
                        java, "-cp", System.getProperty("java.class.path"), Child.class.getName(), what)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertTrue(child.waitFor(PATIENCE_MINUTES, TimeUnit.MINUTES), what);
            assertEquals(List.of(0, ""), List.of(child.exitValue(), Files.readString(output)), what);
        } finally {
            child.destroyForcibly();
        }
    }

    static final class Child {
        private Child() {}

        public static void main(String[] arguments) throws Exception {
            switch (arguments[0]) {
                case "misuse" -> {
                    closeDuringARun();
                    resultsOutliveAllElseAndAllClosesTwice();
                    aFunctionRunsAQuery();
                    threadsShareAConnection();
                    aProcessIsStartedDuringARun();
                }
                case "return" -> startDaemons();
                case "exit" -> {
                    startDaemons();
                    System.exit(0);
                }
                default -> first(connect(() -> System.exit(0)), ENDLESS);
            }
        }

        private interface Action {
            void run() throws Exception;
        }

        /** Returns a connection whose function f gives its argument back, after an action. */
        private static Connection connect(Action action) {
            Connection connection = Connection.open(Map.of("threads", "2"));
            connection.register(new Function("f", List.of("bigint"), "bigint", (call, result) -> {
                action.run();
                for (int row = 0; row < call.arguments().length(); row++) {
                    result.addLong(call.arguments().column(0).getLong(row));
                }
            }));
            return connection;
        }

        private static long first(Connection connection, String sql) {
            try (Query query = connection.sql(sql);
                    Run run = query.start();
                    Batch batch = run.next()) {
                return batch.column(0).getLong(0);
            }
        }

        private static void assertFails(String condition, Executable call) {
            assertEquals(condition, assertThrows(FuselineException.class, call).condition());
        }

        private static void closeDuringARun() {
            var called = new CountDownLatch(1);
            Connection connection = connect(called::countDown);
            Query query = connection.sql(ENDLESS);
            Run run = query.start();

            new Thread(() -> {
                        await(called);
                        assertFails("INVALID_API_CALL", run::next);
                        connection.close();
                        query.close();
                        run.close();
                    })
                    .start();
            assertFails("OPERATION_CANCELED", run::next);
            assertFails("INVALID_HANDLE", run::next);
        }

        private static void resultsOutliveAllElseAndAllClosesTwice() throws Exception {
            Connection connection = connect(() -> {});
            Query query = connection.sql("SELECT f(7)");
            connection.close();
            Run run = query.start();
            query.close();
            Batch batch = run.next();
            run.close();
            assertEquals(7, batch.column(0).getLong(0));

            for (AutoCloseable closed : List.of(batch, batch, run, query, connection)) {
                closed.close();
            }
            assertFails("INVALID_HANDLE", () -> connection.sql("SELECT 1"));
        }

        private static void aFunctionRunsAQuery() {
            Connection[] own = {null};
            own[0] = connect(() -> assertEquals(45, first(own[0], "SELECT sum(id) FROM range(10)")));
            assertEquals(3, first(own[0], "SELECT sum(f(id)) FROM range(3)"));
        }

        private static void threadsShareAConnection() throws InterruptedException {
            Connection connection = connect(() -> {});
            Runnable often = () -> {
                for (int i = 0; i < 20; i++) {
                    assertEquals(499500, first(connection, "SELECT sum(f(id)) FROM range(1000)"));
                }
            };

            var threads = IntStream.range(0, 6).mapToObj(i -> new Thread(often)).toList();
            threads.forEach(Thread::start);
            for (Thread thread : threads) {
                thread.join();
            }
        }

        /** It is the only way in which a JVM forks. */
        private static void aProcessIsStartedDuringARun() {
            Connection connection = connect(
                    () -> assertEquals(0, new ProcessBuilder("true").start().waitFor()));
            assertEquals(3, first(connection, "SELECT sum(f(id)) FROM range(3)"));
        }

        private static void startDaemons() {
            var called = new CountDownLatch(1);
            Connection connection = connect(called::countDown);
            for (String sql : List.of(ENDLESS.replace("f(id)", "id % 7"), ENDLESS)) {
                var thread = new Thread(() -> first(connection, sql));
                thread.setDaemon(true);
                thread.start();
            }
            await(called);
        }

        private static void await(CountDownLatch latch) {
            try {
                latch.await();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }
}
