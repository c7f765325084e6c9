import io.fuseline.Batch;
import io.fuseline.Connection;
import io.fuseline.Query;
import io.fuseline.Run;
import java.util.Map;

/** Fails unless the jar on the class path loads its libraries and answers a query. */
class FirstQuery {
    public static void main(String[] arguments) {
        try (Connection connection = Connection.open(Map.of());
                Query query = connection.sql("SELECT sum(id) FROM range(5)");
                Run run = query.start();
                Batch batch = run.next()) {
            if (batch.column(0).getLong(0) != 10) {
                throw new AssertionError("The sum is " + batch.row(0));
            }
        }
    }
}
