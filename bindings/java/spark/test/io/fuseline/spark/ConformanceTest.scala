package io.fuseline.spark

import java.nio.file.{Files, Path}

import scala.jdk.CollectionConverters._

import com.fasterxml.jackson.databind.{JsonNode, ObjectMapper}
import io.fuseline.spark.Differential._
import org.junit.jupiter.api.{Assumptions, DynamicTest, TestFactory}

/** Runs the conformance cases and the fuzzer's queries with the plugin off and on.
  *
  * Each runs as Spark would plan it. One with a join or a shuffle runs without broadcast joins or without AQE too.
  */
class ConformanceTest {
  private val Thorough = java.lang.Boolean.getBoolean("fuseline.thorough")

  private val Variants = Seq("spark.sql.autoBroadcastJoinThreshold" -> -1, "spark.sql.adaptive.enabled" -> false)

  @TestFactory def cases(): java.util.List[DynamicTest] =
    tests(Path.of(System.getProperty("fuseline.root"), "../shared/conformance/cases.jsonl"))(sameOutcome(_))

  /** `make` writes these with tests/oracle/questions.py. */
  @TestFactory def generated(): java.util.List[DynamicTest] =
    tests(Path.of(System.getProperty("fuseline.questions", "questions.jsonl")))(allowedOutcome(_))

  private def tests(file: Path)(compare: (=> org.apache.spark.sql.DataFrame) => Option[Ran]) = {
    Assumptions.assumeTrue(Files.exists(file), s"$file is absent")

    val json = new ObjectMapper
    Files.readAllLines(file).asScala.map(json.readTree).zipWithIndex.map { case (one, index) =>
      def query = sql(one.get("sql").asText)
      def run() = if (one.get("ordered").asBoolean) Some(sameInOrder(query)) else compare(query)

      val variants = if (Thorough) Variants else Seq(Variants(index % Variants.size))
      DynamicTest.dynamicTest(
        one.get("id").asText,
        () => under(settings(one): _*)(if (run().exists(_.exchanges)) variants.foreach(under(_)(run())))
      )
    }.asJava
  }

  private def settings(one: JsonNode) = Seq(
    "spark.sql.ansi.enabled" -> one.get("ansi"),
    "spark.sql.session.timeZone" -> one.get("timezone").asText,
    "spark.fuseline.detour.force" -> ""
  )
}
