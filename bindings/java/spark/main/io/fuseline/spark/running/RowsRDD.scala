package io.fuseline.spark.running

import java.util.Arrays

import scala.jdk.CollectionConverters._

import org.apache.spark.{Partition, TaskContext}
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{UnsafeProjection, UnsafeRow}
import org.apache.spark.sql.types._
import org.apache.spark.sql.vectorized.{ColumnVector, ColumnarBatch}
import org.apache.spark.unsafe.Platform

/** The rows of the engine's batches in Spark's own form, for an operator that is not generated code. One that is reads the
  * batches itself.
  */
private[spark] final class RowsRDD(batches: RDD[ColumnarBatch], columns: Seq[DataType])
    extends RDD[InternalRow](batches) {
  override protected def getPartitions: Array[Partition] = batches.partitions

  override def compute(partition: Partition, context: TaskContext): Iterator[InternalRow] = {
    val input = batches.iterator(partition, context)
    if (columns.forall(UnsafeRow.isFixedLength)) new FixedRows(input, columns.toArray)
    else {
      val projection = UnsafeProjection.create(columns.toArray)
      input.flatMap(_.rowIterator().asScala).map(projection)
    }
  }
}

/** Makes rows that all have the same size. It fills a few hundred at once, a column at a time, in loops that decide nothing. */
private final class FixedRows(batches: Iterator[ColumnarBatch], columns: Array[DataType])
    extends Iterator[InternalRow] {
  private val nullBytes = UnsafeRow.calculateBitSetWidthInBytes(columns.length)
  private val rowBytes = nullBytes + java.lang.Long.BYTES * columns.length
  private val capacity = FixedRows.BufferBytes / (rowBytes max 1) max 1
  private val buffer = new Array[Byte](capacity * rowBytes)
  private val row = new UnsafeRow(columns.length)

  private var batch = new ColumnarBatch(Array.empty, 0)
  private var first, count, taken = 0 // the rows of the batch that are in the buffer, and how many of them have gone

  override def hasNext: Boolean = taken < count || refill()

  override def next(): InternalRow = {
    if (!hasNext) throw new NoSuchElementException("The stage has no more rows.")
    row.pointTo(buffer, at(taken), rowBytes)
    taken += 1
    row
  }

  private def at(index: Int): Long = Platform.BYTE_ARRAY_OFFSET.toLong + index * rowBytes

  private def refill(): Boolean = {
    first += count
    count = 0
    taken = 0
    while (first == batch.numRows && batches.hasNext) {
      batch = batches.next()
      first = 0
    }

    count = capacity min batch.numRows - first
    Arrays.fill(buffer, 0, count * rowBytes, 0.toByte)
    if (count > 0) columns.indices.foreach(i => fill(i, batch.column(i).asInstanceOf[ArrowVector]))
    count > 0
  }

  private def fill(index: Int, column: ArrowVector): Unit = {
    val field = at(0) + nullBytes + java.lang.Long.BYTES * index
    column.spread(first, count, buffer, field, rowBytes)
    if (column.hasNull) markNulls(index, column)
  }

  private def markNulls(index: Int, column: ColumnVector): Unit = {
    var i = 0
    while (i < count) {
      if (column.isNullAt(first + i)) {
        row.pointTo(buffer, at(i), rowBytes)
        row.setNullAt(index)
      }
      i += 1
    }
  }
}

private object FixedRows {
  private val BufferBytes = 16 << 10
}
