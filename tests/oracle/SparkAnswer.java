import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Hex;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import scala.Option;

/**
 * Spark's side of a comparison. It reads a question in JSON from each line of its input, and writes
 * a reply as the engine's command does.
 *
 * <p>A small query costs less than what a dataframe does around it, so the plan is run directly,
 * with no listeners told, and Spark's cast to string is applied to the rows that it gave.
 */
public class SparkAnswer {
  private static final String EXCLUDED_RULES = "spark.sql.optimizer.excludedRules";

  public static void main(String[] arguments) throws IOException {
    PrintStream replies = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    System.setOut(System.err);

    SparkSession root = SparkSession.builder().getOrCreate();
    SparkSession session = root.newSession();

    ObjectMapper json = new ObjectMapper();
    var questions = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = questions.readLine()) != null; ) {
      JsonNode question = json.readTree(line);
      if (question.path("reset").asBoolean()) {
        session = root.newSession();
      }

      session.conf().set("spark.sql.ansi.enabled", question.get("ansi").asText());
      session.conf().set("spark.sql.session.timeZone", question.get("timezone").asText());
      session.conf().set(EXCLUDED_RULES, question.get("without").asText());
      replies.println(json.writeValueAsString(answer(session, question.get("sql").asText())));
    }
    root.stop();
  }

  private static Map<String, ?> answer(SparkSession session, String sql) {
    SparkSession.setActiveSession(session);
    try {
      return SQLExecution.withSQLConfPropagated(session, () -> run(session, sql));
    } catch (Exception | StackOverflowError | AssertionError | OutOfMemoryError error) {
      String condition = error instanceof SparkThrowable named ? named.getCondition() : null;
      String message = String.valueOf(error.getMessage()).lines().findFirst().orElse("");
      String name = condition != null ? condition : error.getClass().getSimpleName();
      return Map.of("error", name, "message", message);
    }
  }

  private static Map<String, ?> run(SparkSession session, String sql) {
    QueryExecution query = session.sql(sql).queryExecution();
    Option<String> zone = Option.apply(session.sessionState().conf().sessionLocalTimeZone());

    List<String> names = new ArrayList<>();
    List<String> types = new ArrayList<>();
    List<Expression> texts = new ArrayList<>();
    for (StructField field : query.analyzed().schema().fields()) {
      DataType type = field.dataType();
      Expression column = new BoundReference(names.size(), type, true);
      boolean binary = type.equals(DataTypes.BinaryType);

      names.add(field.name());
      types.add(type.catalogString());
      texts.add(binary ? new Hex(column) : new Cast(column, DataTypes.StringType, zone));
    }

    InternalRow[] rows = query.executedPlan().executeCollect();
    var written = Arrays.stream(rows).map(row -> write(row, texts)).toList();
    return Map.of("names", names, "types", types, "rows", written);
  }

  private static List<String> write(InternalRow row, List<Expression> texts) {
    return texts.stream()
        .map(text -> text.eval(row))
        .map(value -> value == null ? null : value.toString())
        .toList();
  }
}
