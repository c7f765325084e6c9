package io.fuseline.spark.adaptive

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.Attribute
import org.apache.spark.sql.catalyst.optimizer.BuildRight
import org.apache.spark.sql.catalyst.plans.{LeftSemi, QueryPlan}
import org.apache.spark.sql.execution.{CoalescedPartitionSpec, ProjectExec, SparkPlan, UnaryExecNode}
import org.apache.spark.sql.execution.adaptive.{AQEShuffleReadExec, ShuffleQueryStageExec}
import org.apache.spark.sql.catalyst.plans.physical.BroadcastDistribution
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec

/** Leave to drop the rows whose keys are not in the other side of the join above. A stage takes it as a semi join, which
  * the engine carries down to the scans. Outside a stage it does nothing.
  *
  * @param known where each key is among the columns of `other`
  * @param other a shuffle that has run; it is no child, so that AQE leaves it alone
  */
final case class FuselineSieveExec(keys: Seq[Attribute], known: Seq[Int], @transient other: SparkPlan, child: SparkPlan)
    extends UnaryExecNode {
  override def output: Seq[Attribute] = child.output

  @transient private[spark] lazy val asJoin: BroadcastHashJoinExec = {
    val wanted = known.map(other.output)
    val join = BroadcastHashJoinExec(keys, wanted, LeftSemi, BuildRight, None, child, ProjectExec(wanted, otherRows))
    val mode = join.requiredChildDistribution.collectFirst { case BroadcastDistribution(mode) => mode }
    join.copy(right = BroadcastExchangeExec(mode.get, join.right))
  }

  /** Reads the other side in no more tasks than its size calls for. */
  private def otherRows: SparkPlan = {
    val bytes = other.asInstanceOf[ShuffleQueryStageExec].mapStats.fold(Array(0L))(_.bytesByPartitionId)
    val partitions = other.outputPartitioning.numPartitions
    val tasks = (bytes.sum / conf.filesMaxPartitionBytes + 1).min(partitions.toLong)

    val edges = (0L to tasks).map(task => (task * partitions / tasks).toInt)
    val specs = edges.zip(edges.tail).map { case (from, until) =>
      CoalescedPartitionSpec(from, until, bytes.slice(from, until).sum)
    }
    AQEShuffleReadExec(other, specs)
  }

  override protected def stringArgs: Iterator[Any] = Iterator(keys)

  override protected def doCanonicalize(): SparkPlan =
    copy(keys.map(QueryPlan.normalizeExpressions(_, output)), known, other.canonicalized, child.canonicalized)

  override protected def doExecute(): RDD[InternalRow] = child.execute()

  override protected def withNewChildInternal(input: SparkPlan): SparkPlan = copy(child = input)
}
