package io.fuseline.spark.running

import io.fuseline.{Batch, Column}
import org.apache.spark.sql.types._
import org.apache.spark.sql.vectorized.{ColumnVector, ColumnarArray, ColumnarBatch, ColumnarMap}
import org.apache.spark.unsafe.Platform
import org.apache.spark.unsafe.types.UTF8String

/** Lets Spark read one of the engine's columns in place. Whoever owns the batch frees it. */
private final class ArrowVector(column: Column, sparkType: DataType) extends ColumnVector(sparkType) {
  private val nulls = column.nullCount
  private val validity = column.bufferAddress(0)
  private val values = column.bufferAddress(1) // or offsets
  private val bytes = column.bufferAddress(2)

  private val children: Array[ArrowVector] = sparkType match {
    case ArrayType(element, _) => ArrowVector.all(column.children, Seq(element))
    case MapType(key, value, _) => ArrowVector.all(column.children.get(0).children, Seq(key, value))
    case StructType(fields) => ArrowVector.all(column.children, fields.toSeq.map(_.dataType))
    case _ => null
  }

  private def bit(address: Long, row: Int) = (Platform.getByte(null, address + (row >> 3)) >> (row & 7) & 1) != 0
  private def start(row: Int) = getInt(row)
  private def length(row: Int) = getInt(row + 1) - getInt(row)

  override def close(): Unit = ()
  override def hasNull: Boolean = nulls > 0
  override def numNulls: Int = nulls
  override def isNullAt(row: Int): Boolean = nulls > 0 && (validity == 0 || !bit(validity, row))

  override def getBoolean(row: Int): Boolean = bit(values, row)
  override def getByte(row: Int): Byte = Platform.getByte(null, values + row)
  override def getShort(row: Int): Short = Platform.getShort(null, values + 2L * row)
  override def getInt(row: Int): Int = Platform.getInt(null, values + 4L * row)
  override def getLong(row: Int): Long = Platform.getLong(null, values + 8L * row)
  override def getFloat(row: Int): Float = Platform.getFloat(null, values + 4L * row)
  override def getDouble(row: Int): Double = Platform.getDouble(null, values + 8L * row)

  override def getDecimal(row: Int, precision: Int, scale: Int): Decimal =
    if (isNullAt(row)) null
    else if (precision > Decimal.MAX_LONG_DIGITS) Decimal(column.getDecimal(row), precision, scale)
    else Decimal.createUnsafe(Platform.getLong(null, values + 16L * row), precision, scale)

  override def getUTF8String(row: Int): UTF8String =
    if (isNullAt(row)) null else UTF8String.fromAddress(null, bytes + start(row), length(row))

  override def getBinary(row: Int): Array[Byte] = if (isNullAt(row)) null else getUTF8String(row).getBytes

  override def getArray(row: Int): ColumnarArray =
    if (isNullAt(row)) null else new ColumnarArray(children(0), start(row), length(row))

  override def getMap(row: Int): ColumnarMap =
    if (isNullAt(row)) null else new ColumnarMap(children(0), children(1), start(row), length(row))

  override def getChild(index: Int): ColumnVector = children(index)

  /** Copies some values of a type of fixed length into zeroed fields of Spark's rows, which lie a stride apart. */
  def spread(first: Int, count: Int, rows: Array[Byte], field: Long, stride: Int): Unit = {
    val width = if (sparkType.isInstanceOf[DecimalType]) 16L else sparkType.defaultSize.toLong
    var (i, from, to) = (0, values + first * width, field)

    if (width >= 8) while (i < count) {
      Platform.putLong(rows, to, Platform.getLong(null, from))
      i += 1; from += width; to += stride
    }
    else if (width == 4) while (i < count) {
      Platform.putInt(rows, to, Platform.getInt(null, from))
      i += 1; from += width; to += stride
    }
    else if (sparkType != NullType) while (i < count) {
      if (sparkType == BooleanType) Platform.putBoolean(rows, to, getBoolean(first + i))
      else Platform.copyMemory(null, from, rows, to, width)
      i += 1; from += width; to += stride
    }
  }
}

private object ArrowVector {
  def batch(batch: Batch, types: Seq[DataType]): ColumnarBatch =
    new ColumnarBatch(all(batch.columns, types).toArray[ColumnVector], batch.length)

  private def all(columns: java.util.List[Column], types: Seq[DataType]): Array[ArrowVector] =
    types.iterator.zipWithIndex.map { case (t, i) => new ArrowVector(columns.get(i), t) }.toArray
}
