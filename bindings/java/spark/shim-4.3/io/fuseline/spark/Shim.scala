package io.fuseline.spark

import org.apache.spark.sql.catalyst.expressions.{Acosh, Asinh, Ceil, Expression, Floor}
import org.apache.spark.sql.catalyst.expressions.aggregate.{CollectList, CollectSet, Corr}
import org.apache.spark.sql.execution.SampleExec
import org.apache.spark.sql.execution.adaptive.{CostEvaluator, SimpleCostEvaluator}
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.sql.types.DoubleType

/** What is particular to Spark 4.3. */
private[spark] object Shim {
  final val Version = "4.3"

  /** Whether an expression means something else here than in the engine, which follows Spark 4.1. */
  val differs: Expression => Boolean = {
    case e @ (_: Ceil | _: Floor) => e.children.head.dataType == DoubleType // fails beyond a long, under ANSI
    case _: Asinh | _: Acosh => true // are accurate for large arguments
    case _: Corr => true // is NULL for a constant
    case list: CollectList => !list.ignoreNulls
    case set: CollectSet => !set.ignoreNulls
    case _ => false
  }

  /** Whether a statistic that is merged into an empty buffer stays as it is. */
  val skipsEmptyBuffers: Boolean = true

  val isPipelined: ShuffleExchangeExec => Boolean = _.pipelined

  /** The conditions that have another name here than in the engine. */
  val renamed: Map[String, String] =
    Map("DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION" -> "DATETIME_FIELD_OUT_OF_BOUNDS.WITHOUT_SUGGESTION")

  val overflowOf: String => String = _ => "overflow"

  def costEvaluator(conf: SQLConf): CostEvaluator =
    SimpleCostEvaluator(
      conf.getConf(SQLConf.ADAPTIVE_FORCE_OPTIMIZE_SKEWED_JOIN),
      conf.costEvaluatorCountLocalSortEnabled
    )

  def seed(sample: SampleExec): Long = sample.resolvedSeed
}
