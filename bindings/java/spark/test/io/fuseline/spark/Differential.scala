package io.fuseline.spark

import java.nio.file.{Files, Path}

import scala.util.{Failure, Success, Try}

import org.apache.spark.SparkThrowable
import org.apache.spark.sql.{DataFrame, Row, SparkSession, SparkSessionExtensions}
import org.apache.spark.sql.catalyst.FunctionIdentifier
import org.apache.spark.sql.catalyst.expressions.{ExpressionInfo, Literal}
import org.apache.spark.sql.execution.{SimpleMode, SparkPlan}
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanHelper
import org.junit.jupiter.api.Assertions._

/** An extension of the user's, which the plugin must keep. */
final class UsersExtension extends (SparkSessionExtensions => Unit) {
  override def apply(extensions: SparkSessionExtensions): Unit =
    extensions.injectFunction((FunctionIdentifier("answer"), new ExpressionInfo("answer", "answer"), _ => Literal(42)))
}

/** A query that has run with the plugin on. */
final class Ran(val frame: DataFrame) extends AdaptiveSparkPlanHelper {
  private val plan = frame.queryExecution.executedPlan

  def operators: Seq[SparkPlan] = collectWithSubqueries(plan) { case node => node }
  def stages: Seq[FuselineStageExec] = operators.collect { case stage: FuselineStageExec => stage }
  def detours: Seq[String] = stages.flatMap(_.stage.detours.map(_.label))
  def exchanges: Boolean = operators.exists(_.nodeName.contains("Exchange"))
  def metric(name: String): Long = stages.flatMap(_.metrics.get(name)).map(_.value).sum
  def explain: String = frame.queryExecution.explainString(SimpleMode)

  /** Checks that there is a stage, and that no operator which could be in one is left to Spark, except these. */
  def fused(except: String*): Ran = {
    val fusible = "Project|Filter|Union|HashAggregate|Range|Expand|Sample|LocalLimit|Scan parquet.*|RowToColumnar"
    assertTrue(stages.nonEmpty, () => explain)
    assertEquals(except.toSet, operators.map(_.nodeName.trim).filter(_.matches(fusible)).toSet, () => explain)
    this
  }

  /** Checks that Spark is left with nothing but the final collect. */
  def native(): Ran = {
    val frames =
      "Fuseline.*|Adaptive.*|.*QueryStage|AQEShuffleRead|Reused.*|Subquery.*|ColumnarToRow|WholeStage.*|InputAdapter"
    assertEquals(Nil, operators.map(_.nodeName).filterNot(_.matches(frames)), () => explain)
    this
  }

  def detouring(labels: String*): Ran = {
    assertEquals(labels.toSet, detours.toSet, () => explain)
    this
  }

  def saying(text: String): Ran = {
    assertTrue(explain.contains(text), () => explain)
    this
  }
}

/** Runs queries with the plugin off and on, each time from a fresh plan. All suites share one session. */
object Differential {
  val folder: Path = Files.createTempDirectory(Path.of("").toAbsolutePath, "spark")

  val spark: SparkSession = SparkSession
    .builder()
    .master("local[2]")
    .config("spark.plugins", classOf[FuselinePlugin].getName)
    .config("spark.sql.extensions", classOf[UsersExtension].getName)
    .config("spark.fuseline.detour.force", "sha1,crc32") // these stand for what the engine lacks
    .config("spark.memory.offHeap.enabled", "true")
    .config("spark.memory.offHeap.size", "96m")
    .config("spark.sql.columnVector.offheap.enabled", "false") // Spark 4.3 itself misreads NULL elements in those
    .config("spark.ui.enabled", "false")
    .config("spark.log.level", "OFF")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.driver.bindAddress", "127.0.0.1")
    .config("spark.sql.shuffle.partitions", "3")
    .config("spark.sql.session.timeZone", "UTC")
    .config("spark.sql.datetime.java8API.enabled", "true")
    .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toString)
    .config("spark.sql.optimizer.excludedRules", "org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation")
    .getOrCreate()

  // The table t: 3,000 rows in two files, a good part of them NULL.
  spark
    .range(0, 3000, 1, 2)
    .selectExpr(
      "id",
      "cast(id % 7 AS int) k",
      "if(id % 3 = 0, NULL, cast(id % 50 - 10 AS int)) n",
      "if(id % 5 = 0, NULL, id / 4) x",
      "if(id % 4 = 0, NULL, concat('é', id % 40, repeat('ab', cast(id % 9 AS int)))) s",
      "if(id % 6 = 0, NULL, cast(id / 7 AS decimal(7, 2))) d",
      "date_add(DATE '2020-01-01', cast(id AS int)) day",
      "timestamp_seconds(id * 100000) ts",
      "if(id % 8 = 0, NULL, array(id, NULL, id % 3)) a",
      "map(string(id % 3), named_struct('v', id)) m"
    )
    .write
    .parquet(path("t"))
  spark.read.parquet(path("t")).createTempView("t")

  def path(name: String): String = folder.resolve(name).toString

  def under[T](settings: (String, Any)*)(body: => T): T = {
    val before = spark.conf.getAll
    settings.foreach { case (key, value) => spark.conf.set(key, value.toString) }
    try body
    finally settings.foreach { case (key, _) => before.get(key).fold(spark.conf.unset(key))(spark.conf.set(key, _)) }
  }

  def withAndWithoutAqe(body: => Any): Unit =
    Seq(true, false).foreach(on => under("spark.sql.adaptive.enabled" -> on)(body))

  def sql(text: String): DataFrame = spark.sql(text)

  /** Checks that the rows are the same, in any order. */
  def same(query: => DataFrame): Ran = compare(query, _.sorted)

  /** Checks that the rows are the same, in the same order. */
  def sameInOrder(query: => DataFrame): Ran = compare(query, identity)

  /** Checks that both fail with the same class and condition, and returns the plugin's exception. */
  def sameError(query: => DataFrame): Throwable = {
    val expected = assertThrows(classOf[Exception], () => off(query.collect()))
    val actual = assertThrows(classOf[Exception], () => query.collect())
    assertEquals(kind(expected), kind(actual), () => actual.toString)
    actual
  }

  /** Checks that the rows or the errors are the same, and returns the query if it ran. */
  def sameOutcome(query: => DataFrame): Option[Ran] = off(Try(rows(query))) match {
    case Success(expected) => Some(check(expected, query, _.sorted))
    case Failure(expected) =>
      val actual = assertThrows(classOf[Exception], () => query.collect())
      assertEquals(kind(expected), kind(actual), () => actual.toString)
      None
  }

  /** The same, but for the differences that are allowed: which row's error is raised, and success where Spark only lets
    * one of Java's own exceptions through, or refuses a pattern that no row needs.
    */
  def allowedOutcome(query: => DataFrame): Option[Ran] = off(Try(rows(query))) match {
    case Success(expected) => Some(check(expected, query, _.sorted))
    case Failure(expected) =>
      def isUnneeded(condition: String) = condition.startsWith("INVALID_DATETIME_PATTERN") &&
        Try(query.collect()).toOption.exists(_.forall(row => row.isNullAt(row.size - 1)))

      for (condition <- Option(kind(expected)._2) if condition != "INTERNAL_ERROR" && !isUnneeded(condition)) {
        val actual = assertThrows(classOf[Exception], () => query.collect(), () => expected.toString)
        assertNotEquals("INTERNAL_ERROR", kind(actual)._2, () => actual.toString)
        if (condition == kind(actual)._2) assertEquals(expected.getClass, actual.getClass, () => actual.toString)
      }
      None
  }

  def off[T](body: => T): T = under("spark.fuseline.enabled" -> false)(body)

  private def kind(error: Throwable): (Class[_], String) = error match {
    case known: SparkThrowable => (error.getClass, known.getCondition)
    case _ => (error.getClass, null)
  }

  private def compare(query: => DataFrame, arrange: Seq[String] => Seq[String]) =
    check(off(rows(query)), query, arrange)

  private def check(expected: Seq[String], frame: DataFrame, arrange: Seq[String] => Seq[String]): Ran = {
    val (actual, ran) = (rows(frame), new Ran(frame))
    arrange(expected).zipAll(arrange(actual), "no row", "no row").find { case (a, b) => a != b }.foreach {
      case (wanted, got) =>
        fail[Unit](s"Spark gives $wanted, but the plugin $got.\n${frame.queryExecution.executedPlan}")
    }
    ran
  }

  private def rows(frame: DataFrame): Seq[String] = frame.collect().toSeq.map(text)

  /** The last digits of a sum or a transcendental function may differ. */
  private def text(value: Any): String = value match {
    case number: Double => "%.11e".format(number)
    case string: String => s"'$string'"
    case bytes: Array[Byte] => bytes.mkString("bytes(", ",", ")")
    case row: Row => row.toSeq.map(text).mkString("(", ",", ")")
    case map: collection.Map[_, _] =>
      map.toSeq.map { case (k, v) => s"${text(k)}:${text(v)}" }.sorted.mkString("{", ",", "}")
    case items: Iterable[_] => items.map(text).mkString("[", ",", "]")
    case other => String.valueOf(other)
  }
}
