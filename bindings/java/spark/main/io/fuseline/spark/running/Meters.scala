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

  def countRun(profile: String, plan: TaskPlan, context: TaskContext): Unit = {
    val run = Meters.Json.readTree(profile)
    val (peak, spilled) = (run.get("peak_memory").asLong, run.get("spilled").asLong)
    add("peak memory", peak)
    add("spilled", spilled)
    Internals.countMemory(context, peak, spilled)

    val steps = run.get("stages").asScala.flatMap(_.get("steps").asScala)
    for (unions <- plan.unions.map(_.open()); union <- steps if union.has("label")) {
      val counts = union.get("rows") +: union.get("rows_in").asScala.toSeq
      unions(union.get("label").asInt).lazyZip(counts).foreach(_ += _.asLong)
    }
  }

  /** For a stage whose batches are not its own rows. */
  def withoutRows: Meters = new Meters(metrics - "numOutputRows")

  private def add(name: String, amount: Long): Unit = metrics.get(name).foreach(_ += amount)
}

private[spark] object Meters {
  private val Json = new ObjectMapper

  /** Returns the names of a union's meter, and of those of some of its branches. */
  def ofUnion(index: Int, branches: Seq[Int]): Seq[String] =
    s"union $index rows" +: branches.map(branch => s"union $index branch $branch rows")

  /** These go only to the tasks that feed them, since a union may have as many branches as its stage has tasks. */
  def forUnions(spark: SparkContext, branches: Seq[Int]): Map[String, SQLMetric] =
    branches.zipWithIndex
      .flatMap { case (count, index) => ofUnion(index, 0 until count) }
      .map(key => key -> SQLMetrics.createMetric(spark, key))
      .toMap

  def forEveryTask(spark: SparkContext, detours: Seq[String]): Map[String, SQLMetric] = {
    def count(key: String) = key -> SQLMetrics.createMetric(spark, key)
    def time(key: String) = key -> SQLMetrics.createNanoTimingMetric(spark, key)

    Map("numOutputRows" -> SQLMetrics.createMetric(spark, "number of output rows"), time("time")) ++
      Seq("peak memory", "spilled").map(key => key -> SQLMetrics.createSizeMetric(spark, key)) ++
      detours.distinct.flatMap(label =>
        Seq(count(s"detour $label rows"), count(s"detour $label calls"), time(s"detour $label time"))
      )
  }
}
