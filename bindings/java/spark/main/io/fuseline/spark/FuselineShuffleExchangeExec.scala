package io.fuseline.spark

import scala.concurrent.Future

import io.fuseline.spark.planning.Routes
import io.fuseline.spark.running.{Blocks, RowsRDD, UnpackedRDD}
import org.apache.spark.{HashPartitioner, ShuffleDependency}
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.plans.logical.Statistics
import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.execution._
import org.apache.spark.sql.execution.exchange.{ShuffleExchangeExec, ShuffleExchangeLike, ShuffleOrigin}
import org.apache.spark.sql.execution.fuseline.Internals
import org.apache.spark.sql.execution.metric._
import org.apache.spark.sql.vectorized.ColumnarBatch

/** A shuffle of the blocks that a stage packs its rows into.
  *
  * Each block travels as one record, so Spark's own writers, codec and readers serve, and with them all that AQE does to
  * partitions. Only the statistics, which AQE reads as rows, need to be counted here.
  *
  * @param child a stage
  */
final case class FuselineShuffleExchangeExec(
    override val outputPartitioning: Partitioning,
    child: SparkPlan,
    shuffleOrigin: ShuffleOrigin,
    advisoryPartitionSize: Option[Long]
) extends ShuffleExchangeLike with NativeExec {
  private lazy val writeMetrics = SQLShuffleWriteMetricsReporter.createShuffleWriteMetrics(sparkContext)
  private lazy val readMetrics = SQLShuffleReadMetricsReporter.createShuffleReadMetrics(sparkContext)

  override lazy val metrics: Map[String, SQLMetric] = writeMetrics ++ readMetrics ++ Map(
    "dataSize" -> SQLMetrics.createSizeMetric(sparkContext, "data size"),
    "numOutputRows" -> SQLMetrics.createMetric(sparkContext, "number of output rows")
  )

  @transient private lazy val dependency: ShuffleDependency[Int, InternalRow, InternalRow] = {
    val route = Routes.of(outputPartitioning, child.asInstanceOf[FuselineStageExec], shuffleOrigin)

    // A partition's number is its own hash.
    new ShuffleDependency[Int, InternalRow, InternalRow](
      Blocks.records(route.blocks, Seq(this, child).map(_.metrics("numOutputRows"))),
      new HashPartitioner(route.partitions),
      new UnsafeRowSerializer(0, metrics("dataSize")),
      shuffleWriterProcessor = ShuffleExchangeExec.createShuffleWriteProcessor(writeMetrics)
    )
  }

  @transient override lazy val mapOutputStatisticsFuture: Future[Internals.MapStatistics] =
    if (numMappers == 0) Future.successful(null) else Internals.submitMapStage(sparkContext, dependency)

  override def numMappers: Int = dependency.rdd.getNumPartitions
  override def numPartitions: Int = dependency.partitioner.numPartitions
  override def shuffleId: Int = dependency.shuffleId
  override def supportsColumnar: Boolean = true

  override def runtimeStatistics: Statistics =
    Statistics(metrics("dataSize").value, Some(metrics("numOutputRows").value))

  override def getShuffleRDD(specs: Array[ShufflePartitionSpec]): RDD[ColumnarBatch] =
    new UnpackedRDD(new ShuffledRowRDD(dependency, readMetrics, specs), output.map(_.dataType))

  override protected def doExecuteColumnar(): RDD[ColumnarBatch] =
    getShuffleRDD(Array.tabulate(numPartitions)(i => CoalescedPartitionSpec(i, i + 1)))

  override protected def doExecute(): RDD[InternalRow] = new RowsRDD(doExecuteColumnar(), output.map(_.dataType))

  override protected def withNewChildInternal(stage: SparkPlan): SparkPlan = copy(child = stage)
}
