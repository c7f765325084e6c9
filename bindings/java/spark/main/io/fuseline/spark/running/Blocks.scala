package io.fuseline.spark.running

import scala.jdk.CollectionConverters._
import scala.util.Using

import io.fuseline.{Batch, ColumnBuilder, Table}
import io.fuseline.spark.Engine
import io.fuseline.spark.planning.{Node, PlanWriter}
import org.apache.spark.{Partition, TaskContext}
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{UnsafeProjection, UnsafeRow}
import org.apache.spark.sql.execution.metric.SQLMetric
import org.apache.spark.sql.types.DataType
import org.apache.spark.sql.vectorized.ColumnarBatch

/** Moves the engine's blocks of rows to and from Spark, which never looks inside one. */
private[spark] object Blocks {
  private val BatchType = "struct<block:binary>"
  private val BatchBytes = 1 << 20

  /** Returns each block of an exchange as a record for a shuffle: its partition, and a row without fields around it. */
  def records(exchange: RDD[ColumnarBatch], rows: SQLMetric): RDD[(Int, InternalRow)] =
    new BlockRDD(exchange, rows)({ (partition, block) =>
      val record = new UnsafeRow(0)
      record.pointTo(block, block.length)
      (partition, record)
    })

  def collect(exchange: RDD[ColumnarBatch], rows: SQLMetric): Array[Array[Byte]] =
    new BlockRDD(exchange, rows)((_, block) => block).collect()

  /** Returns a table that can be read once, and does not ask for its blocks until then. */
  private[running] def stream(blocks: => Iterator[Array[Byte]]): Table = Table.of(BatchType, producer(blocks))

  private[running] def table(blocks: Array[Array[Byte]]): Table = Table.collect(BatchType, producer(blocks.iterator))

  private def producer(compute: => Iterator[Array[Byte]]): Table.Producer = {
    lazy val blocks = compute
    (batch: ColumnBuilder) =>
      while (batch.size < BatchBytes && blocks.hasNext) {
        batch.child(0).addBytes(blocks.next())
        batch.endValue()
      }
  }

  /** Returns the plan that gives the rows of its one input's blocks. */
  private[running] def unpacking(columns: Seq[DataType]): String = {
    val writer = new PlanWriter(Map.empty)
    writer.add(Node.input(TaskPlan.inputName(0), columns, blocks = true))
    writer.json
  }

  /** Unpacks blocks outside any task. The rows may be kept. */
  def readRows[T](blocks: Array[Array[Byte]], columns: Seq[DataType])(read: Iterator[InternalRow] => T): T =
    Using.Manager { use =>
      val inputs = Map(TaskPlan.inputName(0) -> use(stream(blocks.iterator)))
      val run = use(use(Engine.connection.plan(unpacking(columns))).start(inputs.asJava, Nil.asJava, 0))

      val copy = UnsafeProjection.create(columns.toArray)
      def rowsOf(batch: Batch) = ArrowVector.batch(batch, columns).rowIterator().asScala.map(copy(_).copy()).toSeq
      read(Iterator.continually(run.next()).takeWhile(_ != null).flatMap(Using.resource(_)(rowsOf)))
    }.get
}

/** The blocks in the batches of an exchange. It counts the rows in them. */
private final class BlockRDD[T: scala.reflect.ClassTag](exchange: RDD[ColumnarBatch], rows: SQLMetric)(
    wrap: (Int, Array[Byte]) => T
) extends RDD[T](exchange) {
  override protected def getPartitions: Array[Partition] = exchange.partitions

  override def compute(partition: Partition, context: TaskContext): Iterator[T] =
    exchange.iterator(partition, context).flatMap(_.rowIterator().asScala).map { block =>
      rows += block.getInt(1).toLong
      wrap(block.getInt(0), block.getBinary(2))
    }
}

/** The rows of a shuffle's blocks, for an operator of Spark's. A stage reads the blocks themselves. */
private[spark] final class UnpackedRDD(val blocks: RDD[InternalRow], columns: Seq[DataType])
    extends RDD[ColumnarBatch](blocks) {
  override protected def getPartitions: Array[Partition] = blocks.partitions

  override def compute(partition: Partition, context: TaskContext): Iterator[ColumnarBatch] = {
    val plan = TaskPlan(Blocks.unpacking(columns), Seq(Shuffled(0, partition)), Nil, Nil)
    new TaskRun(plan, IndexedSeq(Input.OfBlocks(blocks)), columns, Shared(None, None), new Meters(Map.empty), context)
  }
}
