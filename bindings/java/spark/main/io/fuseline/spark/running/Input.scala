package io.fuseline.spark.running

import io.fuseline.spark.{FuselineBroadcastExchangeExec, FuselineShuffleExchangeExec}
import org.apache.spark.broadcast.Broadcast
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.expressions.UnsafeRow
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.adaptive.{AQEShuffleReadExec, ExchangeQueryStageExec}
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec

/** What a stage reads of one of its children. */
private[spark] sealed trait Input

private[spark] object Input {
  sealed trait Partitioned extends Input {
    def rdd: RDD[_]
  }

  /** Spark's rows, or its batches. */
  final case class OfRows(rdd: RDD[_]) extends Partitioned

  /** The blocks of a shuffle, each as a row. */
  final case class OfBlocks(rdd: RDD[_]) extends Partitioned

  final case class OfBroadcast(blocks: Broadcast[Array[UnsafeRow]]) extends Input

  def execute(child: SparkPlan): Input = behind(child) match {
    case broadcast: FuselineBroadcastExchangeExec => OfBroadcast(broadcast.blocks)
    case _: FuselineShuffleExchangeExec => OfBlocks(child.executeColumnar().asInstanceOf[UnpackedRDD].blocks)
    case _ => OfRows(if (child.supportsColumnar) child.executeColumnar() else child.execute())
  }

  def isBroadcast(child: SparkPlan): Boolean = behind(child).isInstanceOf[FuselineBroadcastExchangeExec]

  /** Returns the exchange that a node only reads, or else the node. */
  def behind(node: SparkPlan): SparkPlan = node match {
    case read: AQEShuffleReadExec => behind(read.child)
    case stage: ExchangeQueryStageExec => behind(stage.plan)
    case reused: ReusedExchangeExec => reused.child
    case _ => node
  }
}
