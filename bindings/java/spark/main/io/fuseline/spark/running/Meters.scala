package io.fuseline.spark.running

import scala.jdk.CollectionConverters._

import com.fasterxml.jackson.databind.ObjectMapper
import org.apache.spark.{SparkContext, TaskContext}
import org.apache.spark.sql.execution.fuseline.Internals
import org.apache.spark.sql.execution.metric.{SQLMetric, SQLMetrics}

/** A stage's numbers in the Spark UI. Detours through one function are counted together, since every task gets them all. */
private[spark] final class Meters(metrics: Map[String, SQLMetric]) extends Serializable {
  def countRows(rows: Int): Unit = add("numOutputRows", rows.toLong)
  def countTime(nanoseconds: Long): Unit = add("time", nanoseconds)

  def countDetour(label: String, rows: Int, nanoseconds: Long): Unit = {
    add(s"detour $label rows", rows.toLong)
    add(s"detour $label calls", 1)
    add(s"detour $label time", nanoseconds)
  }

  /** The engine flattens a union that is directly inside another, and then only the outermost one has a count. */
  def countRun(profile: String, context: TaskContext): Unit = {
    val run = Meters.Json.readTree(profile)
    val (peak, spilled) = (run.get("peak_memory").asLong, run.get("spilled").asLong)
    add("peak memory", peak)
    add("spilled", spilled)
    Internals.countMemory(context, peak, spilled)

    val steps = run.get("stages").asScala.flatMap(_.get("steps").asScala)
    steps.filter(_.has("label")).foreach(union => add(union.get("label").asText, union.get("rows").asLong))
  }

  /** For a stage whose batches are not its own rows. */
  def withoutRows: Meters = new Meters(metrics - "numOutputRows")

  private def add(name: String, amount: Long): Unit = metrics.get(name).foreach(_ += amount)
}

private[spark] object Meters {
  private val Json = new ObjectMapper

  def unionRows(index: Int): String = s"union $index rows"

  def create(spark: SparkContext, unions: Int, detours: Seq[String]): Map[String, SQLMetric] = {
    def count(key: String) = key -> SQLMetrics.createMetric(spark, key)
    def time(key: String) = key -> SQLMetrics.createNanoTimingMetric(spark, key)

    Map("numOutputRows" -> SQLMetrics.createMetric(spark, "number of output rows"), time("time")) ++
      Seq("peak memory", "spilled").map(key => key -> SQLMetrics.createSizeMetric(spark, key)) ++
      (0 until unions).map(union => count(unionRows(union))) ++
      detours.distinct.flatMap(label =>
        Seq(count(s"detour $label rows"), count(s"detour $label calls"), time(s"detour $label time"))
      )
  }
}
