package io.fuseline.spark

import java.nio.file.{Files, Path}

import scala.jdk.CollectionConverters._

import com.fasterxml.jackson.databind.ObjectMapper
import io.fuseline.spark.Differential._
import org.junit.jupiter.api.{Assumptions, DynamicTest, TestFactory}

/** Runs the conformance cases, whose answers are Spark's, with the plugin off and on. */
class ConformanceTest {
  @TestFactory def cases(): java.util.List[DynamicTest] = {
    val file = Path.of(System.getProperty("fuseline.root"), "../shared/conformance/cases.jsonl")
    Assumptions.assumeTrue(Files.exists(file), s"$file is absent")

    val json = new ObjectMapper
    Files.readAllLines(file).asScala.map(json.readTree).map { one =>
      val settings =
        Seq("spark.sql.ansi.enabled" -> one.get("ansi"), "spark.sql.session.timeZone" -> one.get("timezone").asText)
      def query = sql(one.get("sql").asText)
      DynamicTest.dynamicTest(
        one.get("id").asText,
        () => under(settings: _*)(if (one.get("ordered").asBoolean) sameInOrder(query) else sameOutcome(query))
      )
    }.asJava
  }
}
