package io.fuseline.spark

import java.util.concurrent.{CompletableFuture, TimeUnit, TimeoutException}

import scala.concurrent.Future
import scala.jdk.FutureConverters._

import io.fuseline.spark.planning.Routes
import io.fuseline.spark.running.Blocks
import org.apache.spark.SparkException
import org.apache.spark.broadcast.Broadcast
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.UnsafeRow
import org.apache.spark.sql.catalyst.plans.logical.Statistics
import org.apache.spark.sql.catalyst.plans.physical.{BroadcastMode, BroadcastPartitioning, Partitioning}
import org.apache.spark.sql.execution.{SQLExecution, SparkPlan}
import org.apache.spark.sql.execution.exchange.BroadcastExchangeLike
import org.apache.spark.sql.execution.fuseline.Internals
import org.apache.spark.sql.execution.metric.{SQLMetric, SQLMetrics}

/** A broadcast of the blocks that a stage packs its rows into.
  *
  * AQE runs a broadcast before it plans the join that reads it. So whatever stays Spark's, a join or the subquery of
  * dynamic partition pruning, can still ask for Spark's own relation, which is then made of the blocks.
  *
  * @param child a stage
  */
final case class FuselineBroadcastExchangeExec(mode: BroadcastMode, child: SparkPlan) extends BroadcastExchangeLike
    with NativeExec {
  override lazy val metrics: Map[String, SQLMetric] = Map(
    "dataSize" -> SQLMetrics.createSizeMetric(sparkContext, "data size"),
    "numOutputRows" -> SQLMetrics.createMetric(sparkContext, "number of output rows")
  )

  @transient override lazy val relationFuture: CompletableFuture[Broadcast[Any]] = {
    val result = new CompletableFuture[Broadcast[Any]]
    SQLExecution.withThreadLocalCaptured(session, Internals.broadcastThreads) {
      try result.complete(collectAndSend())
      catch { case error: Throwable => result.completeExceptionally(error) }
    }
    result
  }

  private def collectAndSend(): Broadcast[Any] = {
    sparkContext.addJobTag(jobTag)
    sparkContext.setInterruptOnCancel(true)

    val route = Routes.single(child.asInstanceOf[FuselineStageExec])
    val blocks = Blocks.collect(route.blocks, Seq(this, child).map(_.metrics("numOutputRows")))
    val (bytes, most) = (blocks.iterator.map(_.getSizeInBytes.toLong).sum, conf.maxBroadcastTableSizeInBytes)
    if (bytes >= most) throw new SparkException(s"A broadcast of $bytes bytes exceeds spark.sql.maxBroadcastTableSize.")

    metrics("dataSize") += bytes
    val execution = sparkContext.getLocalProperty(SQLExecution.EXECUTION_ID_KEY)
    SQLMetrics.postDriverMetricUpdates(sparkContext, execution, Seq(metrics("dataSize")))
    sparkContext.broadcast(blocks)
  }

  /** Waits for the blocks. */
  private[spark] def blocks: Broadcast[Array[UnsafeRow]] =
    try relationFuture.get(conf.broadcastTimeout, TimeUnit.SECONDS).asInstanceOf[Broadcast[Array[UnsafeRow]]]
    catch {
      case late: TimeoutException =>
        sparkContext.cancelJobsWithTag(jobTag)
        throw new SparkException("A broadcast took longer than spark.sql.broadcastTimeout allows.", late)
    }

  @transient private lazy val sparksRelation: Broadcast[Any] = {
    val sent = blocks.value
    val rows = Some(metrics("numOutputRows").value)
    sparkContext.broadcast(Blocks.readRows(sent, output.map(_.dataType))(mode.transform(_, rows)))
  }

  override def outputPartitioning: Partitioning = BroadcastPartitioning(mode)

  override def runtimeStatistics: Statistics =
    Statistics(metrics("dataSize").value, Some(metrics("numOutputRows").value))

  override protected def completionFuture: Future[Broadcast[Any]] = relationFuture.asScala

  override protected def doPrepare(): Unit = relationFuture: Unit

  override def doExecuteBroadcast[T](): Broadcast[T] = sparksRelation.asInstanceOf[Broadcast[T]]

  override protected def doExecute(): RDD[InternalRow] =
    throw new UnsupportedOperationException("A broadcast has no partitions.")

  override protected def doCanonicalize(): SparkPlan = copy(mode.canonicalized, child.canonicalized)

  override protected def withNewChildInternal(stage: SparkPlan): SparkPlan = copy(child = stage)
}
