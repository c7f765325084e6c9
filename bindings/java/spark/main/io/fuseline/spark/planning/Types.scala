package io.fuseline.spark.planning

import java.util.HexFormat

import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.util.{ArrayData, MapData}
import org.apache.spark.sql.types._
import org.apache.spark.unsafe.types.UTF8String

/** Spark's types and values, as the plan format writes them. */
private[spark] object Types {

  /** Whether the engine has a type. It has no collations, so only Spark's plain string crosses. */
  def crosses(dataType: DataType): Boolean = dataType match {
    case NullType | BooleanType | ByteType | ShortType | IntegerType | LongType | FloatType | DoubleType => true
    case BinaryType | DateType | TimestampType | TimestampNTZType => true
    case _: DayTimeIntervalType | _: YearMonthIntervalType => true
    case string: StringType => StringType == string
    case decimal: DecimalType => decimal.scale >= 0
    case ArrayType(element, _) => crosses(element)
    case MapType(key, value, _) => key != NullType && crosses(key) && crosses(value)
    case StructType(fields) => fields.forall(field => !field.name.contains('\u0000') && crosses(field.dataType))
    case _ => false
  }

  def isFloating(dataType: DataType): Boolean = dataType == FloatType || dataType == DoubleType

  /** Whether a type passes a test, or if it is nested, one of those at its leaves does. */
  def holds(dataType: DataType)(test: DataType => Boolean): Boolean = dataType match {
    case ArrayType(element, _) => holds(element)(test)
    case MapType(key, value, _) => holds(key)(test) || holds(value)(test)
    case StructType(fields) => fields.exists(field => holds(field.dataType)(test))
    case _ => test(dataType)
  }

  def sql(dataType: DataType): String = dataType match {
    case ArrayType(element, _) => s"array<${sql(element)}>"
    case MapType(key, value, _) => s"map<${sql(key)},${sql(value)}>"
    case StructType(fields) =>
      fields.map(field => s"${quote(field.name)}:${sql(field.dataType)}").mkString("struct<", ",", ">")
    case _ => dataType.catalogString
  }

  /** The type of a batch with these columns. */
  def row(columns: Seq[DataType]): String =
    sql(StructType(columns.zipWithIndex.map { case (column, i) => StructField(s"c$i", column) }))

  private[planning] def schema(columns: StructType): String =
    columns.map(column => s"${quote(column.name)} ${sql(column.dataType)}").mkString(", ")

  private def quote(name: String) = "`" + name.replace("`", "``") + "`"

  /** Returns one of Catalyst's internal values in a form that `Json` writes. */
  private[planning] def value(datum: Any, dataType: DataType): Any = (datum, dataType) match {
    case (null, _) => null
    case (number: Long, _) => number.toString
    case (number: Double, _) if !number.isFinite => number.toString
    case (number: Float, _) if !number.isFinite => number.toString
    case (number: Decimal, _) => number.toJavaBigDecimal.toPlainString
    case (text: UTF8String, _) =>
      if (text.isValid) text.toString else Map("hex" -> HexFormat.of.formatHex(text.getBytes))
    case (bytes: Array[Byte], _) => HexFormat.of.formatHex(bytes)
    case (array: ArrayData, ArrayType(element, _)) => elements(array, element)
    case (map: MapData, MapType(key, item, _)) =>
      elements(map.keyArray(), key).lazyZip(elements(map.valueArray(), item)).map(Seq(_, _))
    case (row: InternalRow, StructType(fields)) =>
      fields.indices.map(i => if (row.isNullAt(i)) null else value(row.get(i, fields(i).dataType), fields(i).dataType))
    case _ => datum
  }

  private def elements(array: ArrayData, element: DataType): Seq[Any] =
    (0 until array.numElements()).map(i => if (array.isNullAt(i)) null else value(array.get(i, element), element))
}
