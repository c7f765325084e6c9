package io.fuseline.spark.running

import scala.jdk.CollectionConverters._

import io.fuseline.{ColumnBuilder, Table}
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters
import org.apache.spark.sql.types._
import org.apache.spark.sql.vectorized.ColumnarBatch

/** Copies values of one type from Spark's rows and arrays into a column for the engine. */
private abstract class ValueWriter {
  def add(from: SpecializedGetters, index: Int, to: ColumnBuilder): Unit

  final def write(from: SpecializedGetters, index: Int, to: ColumnBuilder): Unit =
    if (from.isNullAt(index)) to.addNull() else add(from, index, to)
}

private object ValueWriter {
  def apply(dataType: DataType): ValueWriter = dataType match {
    case NullType => (_, _, to) => to.addNull()
    case BooleanType => (from, i, to) => to.addBoolean(from.getBoolean(i))
    case ByteType => (from, i, to) => to.addLong(from.getByte(i).toLong)
    case ShortType => (from, i, to) => to.addLong(from.getShort(i).toLong)
    case IntegerType | DateType | _: YearMonthIntervalType => (from, i, to) => to.addLong(from.getInt(i).toLong)
    case LongType | TimestampType | TimestampNTZType | _: DayTimeIntervalType =>
      (from, i, to) => to.addLong(from.getLong(i))
    case FloatType => (from, i, to) => to.addDouble(from.getFloat(i).toDouble)
    case DoubleType => (from, i, to) => to.addDouble(from.getDouble(i))
    case _: StringType => (from, i, to) => to.addBytes(from.getUTF8String(i).getBytes)
    case BinaryType => (from, i, to) => to.addBytes(from.getBinary(i))
    case decimal: DecimalType => decimals(decimal)
    case ArrayType(element, _) => arrays(apply(element))
    case MapType(key, value, _) => maps(apply(key), apply(value))
    case StructType(fields) =>
      val row = new RowWriter(fields.toSeq.map(_.dataType))
      (from, i, to) => row.write(from.getStruct(i, fields.length), to)
    case other => throw new IllegalArgumentException(s"The type ${other.sql} cannot cross into Fuseline.")
  }

  private def decimals(t: DecimalType): ValueWriter = (from, i, to) => {
    val value = from.getDecimal(i, t.precision, t.scale)
    if (t.precision <= Decimal.MAX_LONG_DIGITS && value.scale == t.scale) to.addUnscaled(value.toUnscaledLong)
    else to.addDecimal(value.toJavaBigDecimal)
  }

  private def arrays(elements: ValueWriter): ValueWriter = (from, i, to) => {
    val array = from.getArray(i)
    for (j <- 0 until array.numElements()) elements.write(array, j, to.child(0))
    to.endValue()
  }

  private def maps(keys: ValueWriter, values: ValueWriter): ValueWriter = (from, i, to) => {
    val (map, entries) = (from.getMap(i), to.child(0))
    for (j <- 0 until map.numElements()) {
      keys.write(map.keyArray(), j, entries.child(0))
      values.write(map.valueArray(), j, entries.child(1))
      entries.endValue()
    }
    to.endValue()
  }
}

private final class RowWriter(columns: Seq[DataType]) {
  private val writers = columns.map(ValueWriter(_)).toArray

  def write(row: InternalRow, to: ColumnBuilder): Unit = {
    var i = 0
    while (i < writers.length) {
      writers(i).write(row, i, to.child(i))
      i += 1
    }
    to.endValue()
  }
}

/** Feeds the engine one of Spark's partitions, of rows or of batches. It is not computed until the engine asks. */
private final class RowProducer(compute: () => Iterator[Any], columns: Seq[DataType]) extends Table.Producer {
  private val MostRows = 4096
  private val MostBytes = 8 << 20

  private val writer = new RowWriter(columns)

  private lazy val rows: Iterator[InternalRow] = {
    val items = compute().buffered
    items.headOption match {
      case Some(_: ColumnarBatch) => items.flatMap(_.asInstanceOf[ColumnarBatch].rowIterator().asScala)
      case _ => items.asInstanceOf[Iterator[InternalRow]]
    }
  }

  override def fill(batch: ColumnBuilder): Unit = {
    def full = batch.length == MostRows || batch.length % 8 == 1 && batch.size > MostBytes
    while (!full && rows.hasNext) writer.write(rows.next(), batch)
  }
}
