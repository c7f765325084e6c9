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
import org.apache.spark.sql.execution.fuseline.Internals
import org.apache.spark.sql.execution.metric.SQLMetric
import org.apache.spark.sql.types.DataType
import org.apache.spark.sql.vectorized.ColumnarBatch
import org.apache.spark.unsafe.Platform

/** Moves the engine's blocks of rows to and from Spark, which sees each as a row without fields, and never looks inside. */
private[spark] object Blocks {
  private val BatchType = "struct<block:binary>"
  private val BatchBytes = 256 << 10

  /** Returns each block of an exchange with its partition. Spark's own shuffle writes one before it asks for the next. */
  def records(exchange: RDD[ColumnarBatch], rows: Seq[SQLMetric]): RDD[(Int, UnsafeRow)] =
    new BlockRDD(exchange, rows, reusesBuffer = Internals.hasSparksShuffle)

  def collect(exchange: RDD[ColumnarBatch], rows: Seq[SQLMetric]): Array[UnsafeRow] = {
    val blocks = new BlockRDD(exchange, rows, reusesBuffer = false)
    blocks.context.runJob(blocks, Collector, blocks.partitions.indices).flatten
  }

  /** Spark would read the class files behind a closure for every job, which takes longer than many a broadcast. */
  private object Collector extends ((TaskContext, Iterator[(Int, UnsafeRow)]) => Array[UnsafeRow]) with Serializable {
    override def apply(task: TaskContext, blocks: Iterator[(Int, UnsafeRow)]): Array[UnsafeRow] =
      blocks.map(_._2).toArray
  }

  /** Returns a table that can be read once, and does not ask for its blocks until then. */
  private[running] def stream(blocks: => Iterator[UnsafeRow]): Table = Table.of(BatchType, producer(blocks))

  private[running] def table(blocks: Array[UnsafeRow]): Table = Table.collect(BatchType, producer(blocks.iterator))

  private def producer(compute: => Iterator[UnsafeRow]): Table.Producer = {
    lazy val blocks = compute
    (batch: ColumnBuilder) =>
      while (batch.size < BatchBytes && blocks.hasNext) {
        val block = blocks.next()
        val start = (block.getBaseOffset - Platform.BYTE_ARRAY_OFFSET).toInt
        batch.child(0).addBytes(block.getBaseObject.asInstanceOf[Array[Byte]], start, block.getSizeInBytes)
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
  def readRows[T](blocks: Array[UnsafeRow], columns: Seq[DataType])(read: Iterator[InternalRow] => T): T =
    Using.Manager { use =>
      val inputs = Map(TaskPlan.inputName(0) -> use(stream(blocks.iterator)))
      val run = use(use(Engine.connection.plan(unpacking(columns))).start(inputs.asJava, Nil.asJava, 0))

      val copy = UnsafeProjection.create(columns.toArray)
      def rowsOf(batch: Batch) = ArrowVector.batch(batch, columns).rowIterator().asScala.map(copy(_).copy()).toSeq
      read(Iterator.continually(run.next()).takeWhile(_ != null).flatMap(Using.resource(_)(rowsOf)))
    }.get
}

/** The blocks in the batches of an exchange. It counts the rows in them. */
private final class BlockRDD(exchange: RDD[ColumnarBatch], rows: Seq[SQLMetric], reusesBuffer: Boolean)
    extends RDD[(Int, UnsafeRow)](exchange) {
  override protected def getPartitions: Array[Partition] = exchange.partitions

  override def compute(partition: Partition, context: TaskContext): Iterator[(Int, UnsafeRow)] = {
    var buffer = Array.emptyByteArray

    exchange.iterator(partition, context).flatMap(_.rowIterator().asScala).map { block =>
      val bytes = block.getUTF8String(2) // a view, where getBinary would copy
      if (!reusesBuffer) buffer = new Array[Byte](bytes.numBytes)
      else if (buffer.length < bytes.numBytes) buffer = new Array[Byte](bytes.numBytes max 2 * buffer.length)
      bytes.writeToMemory(buffer, Platform.BYTE_ARRAY_OFFSET.toLong)

      val record = new UnsafeRow(0)
      record.pointTo(buffer, bytes.numBytes)
      rows.foreach(_ += block.getInt(1).toLong)
      (block.getInt(0), record)
    }
  }
}

/** The rows of a shuffle's blocks, for an operator of Spark's. A stage reads the blocks themselves. */
private[spark] final class UnpackedRDD(val blocks: RDD[InternalRow], columns: Seq[DataType])
    extends RDD[ColumnarBatch](blocks) {
  override protected def getPartitions: Array[Partition] = blocks.partitions

  override def compute(partition: Partition, context: TaskContext): Iterator[ColumnarBatch] = {
    val plan = TaskPlan(Blocks.unpacking(columns), Seq(Shuffled(0, partition)), Nil, Nil, None)
    new TaskRun(plan, IndexedSeq(Input.OfBlocks(blocks)), columns, Shared(None, None), new Meters(Map.empty), context)
  }
}
