package io.fuseline.spark.planning

import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{BoundReference, Expression, UnaryExpression}
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback
import org.apache.spark.sql.catalyst.util.ArrayData
import org.apache.spark.sql.types.{ArrayType, BinaryType, DataType}

/** One phase of an aggregate whose buffer only Spark can read, such as `collect_list`, for one group. The engine groups
  * the rows and gathers their values or buffers into an array, and this takes a detour to feed Spark's function with it.
  * So the phase across a shuffle may run in either engine.
  */
private final case class Collected(
    function: TypedImperativeAggregate[Any],
    child: Expression,
    readsBuffers: Boolean,
    givesBuffer: Boolean
) extends UnaryExpression
    with CodegenFallback {
  override def nullable: Boolean = true
  override def dataType: DataType = if (givesBuffer) BinaryType else function.dataType
  override def prettyName: String = function.prettyName

  override def eval(input: InternalRow): Any = {
    val element = child.dataType.asInstanceOf[ArrayType].elementType
    val values = child.eval(input).asInstanceOf[ArrayData].toSeq[Any](element)

    val buffer = values.foldLeft(function.createAggregationBuffer()) { (buffer, value) =>
      if (readsBuffers) function.merge(buffer, function.deserialize(value.asInstanceOf[Array[Byte]]))
      else function.update(buffer, InternalRow(value))
    }
    if (givesBuffer) function.serialize(buffer) else function.eval(buffer)
  }

  override protected def withNewChildInternal(values: Expression): Expression = copy(child = values)
}

private object Collected {

  /** Returns a function of one argument, reading that from the first field of a row. */
  def bind(function: Expression): TypedImperativeAggregate[Any] =
    function
      .mapChildren(argument => BoundReference(0, argument.dataType, argument.nullable))
      .asInstanceOf[TypedImperativeAggregate[Any]]
}
