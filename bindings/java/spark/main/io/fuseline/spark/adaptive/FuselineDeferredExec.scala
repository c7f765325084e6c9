package io.fuseline.spark.adaptive

import io.fuseline.spark.Shim
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.Attribute
import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.execution.{SparkPlan, UnaryExecNode}
import org.apache.spark.sql.execution.adaptive.{Cost, CostEvaluator}
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec
import org.apache.spark.sql.internal.SQLConf

/** A shuffle that AQE does not recognise, and so does not start. The next plan that AQE adopts decides its fate anew. If
  * it adopts none, the shuffle runs with the stage above it, as it would without AQE.
  */
final case class FuselineDeferredExec(override val outputPartitioning: Partitioning, child: SparkPlan)
    extends UnaryExecNode {
  override def output: Seq[Attribute] = child.output

  private def shuffle = ShuffleExchangeExec(outputPartitioning, child)

  override protected def doExecute(): RDD[InternalRow] = shuffle.execute()

  override protected def withNewChildInternal(input: SparkPlan): SparkPlan = copy(child = input)
}

private[spark] object FuselineDeferredExec {
  def apply(shuffle: ShuffleExchangeExec): FuselineDeferredExec = apply(shuffle.outputPartitioning, shuffle.child)

  def revealed(plan: SparkPlan): SparkPlan = plan.transformUp { case deferred: FuselineDeferredExec =>
    deferred.shuffle
  }
}

/** Spark's own cost of a plan, with its deferred shuffles counted. AQE would otherwise never adopt a plan that starts one. */
final class FuselineCostEvaluator extends CostEvaluator {
  override def evaluateCost(plan: SparkPlan): Cost =
    Shim.costEvaluator(SQLConf.get).evaluateCost(FuselineDeferredExec.revealed(plan))
}
