package io.fuseline.spark.running

import scala.jdk.CollectionConverters._

import com.fasterxml.jackson.databind.ObjectMapper
import org.apache.spark.SparkContext
import org.apache.spark.sql.execution.metric.{SQLMetric, SQLMetrics}

/** A stage's numbers in the Spark UI. Detours through one function are counted together, since every task gets them all. */
private[spark] final class Meters(metrics: Map[String, SQLMetric]) extends Serializable {
  def rows: SQLMetric = metrics("numOutputRows")
  def time: SQLMetric = metrics("time")

  def countDetour(label: String, rows: Int, nanoseconds: Long): Unit = {
    metrics(s"detour $label rows") += rows.toLong
    metrics(s"detour $label calls") += 1
    metrics(s"detour $label time") += nanoseconds
  }

  /** The engine flattens a union that is directly inside another, and then only the outermost one has a count. */
  def countUnions(unions: Seq[Int], profile: String): Unit = {
    val stages = Meters.Json.readTree(profile).get("stages").asScala.toSeq.reverse
    val counts =
      stages.flatMap(_.get("steps").asScala).filter(_.get("kind").asText == "union").map(_.get("rows").asLong)
    val known = if (counts.size == unions.size) unions else unions.take(1)
    known.lazyZip(counts).foreach((union, rows) => metrics(s"union $union rows") += rows)
  }
}

private[spark] object Meters {
  private val Json = new ObjectMapper

  def create(spark: SparkContext, unions: Int, detours: Seq[String]): Map[String, SQLMetric] = {
    def count(key: String) = key -> SQLMetrics.createMetric(spark, key)
    def time(key: String) = key -> SQLMetrics.createNanoTimingMetric(spark, key)

    Map("numOutputRows" -> SQLMetrics.createMetric(spark, "number of output rows"), time("time")) ++
      (0 until unions).map(union => count(s"union $union rows")) ++
      detours.distinct.flatMap(label =>
        Seq(count(s"detour $label rows"), count(s"detour $label calls"), time(s"detour $label time"))
      )
  }
}
