package io.fuseline.spark

import org.apache.spark.sql.catalyst.expressions.Expression
import org.apache.spark.sql.execution.SampleExec
import org.apache.spark.sql.execution.adaptive.{CostEvaluator, SimpleCostEvaluator}
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec
import org.apache.spark.sql.internal.SQLConf

/** What is particular to Spark 4.1. */
private[spark] object Shim {
  final val Version = "4.1"

  /** Whether an expression means something else here than in the engine, which follows this very version. */
  val differs: Expression => Boolean = _ => false

  /** Whether a statistic that is merged into an empty buffer stays as it is. */
  val skipsEmptyBuffers: Boolean = false

  val isPipelined: ShuffleExchangeExec => Boolean = _ => false

  /** The conditions that have another name here than in the engine. */
  val renamed: Map[String, String] = Map.empty

  val overflowOf: String => String = kind => s"$kind overflow"

  def costEvaluator(conf: SQLConf): CostEvaluator =
    SimpleCostEvaluator(conf.getConf(SQLConf.ADAPTIVE_FORCE_OPTIMIZE_SKEWED_JOIN))

  def seed(sample: SampleExec): Long = sample.seed
}
