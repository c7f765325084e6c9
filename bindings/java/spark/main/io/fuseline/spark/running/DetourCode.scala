package io.fuseline.spark.running

import java.nio.ByteBuffer

import io.fuseline.{ColumnBuilder, Function}
import io.fuseline.spark.planning.Types
import org.apache.spark.SparkEnv
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.types.{ArrayType, MapType, StructType}

/** A detour's expression. Each task makes its own copy, for state of its own and so that accumulators join the task. */
private[spark] final case class DetourCode(label: String, bytes: Array[Byte]) {
  def function(index: Int, partition: Int, meters: Meters): Function = {
    val loader = Thread.currentThread.getContextClassLoader
    val expression =
      SparkEnv.get.closureSerializer.newInstance().deserialize[Expression](ByteBuffer.wrap(bytes), loader)
    val evaluator = new Evaluator(expression, partition)

    val body: Function.Body = (call, result) => {
      val start = System.nanoTime()
      try evaluator.evaluate(call, result)
      finally meters.countDetour(label, call.arguments.length, System.nanoTime() - start)
    }
    new Function(DetourCode.name(index), null, Types.sql(expression.dataType), body)
  }
}

private[spark] object DetourCode {
  def name(index: Int): String = s"detour$index"

  def serialize(expression: Expression): Array[Byte] = {
    val buffer = SparkEnv.get.closureSerializer.newInstance().serialize(expression)
    val bytes = new Array[Byte](buffer.remaining)
    buffer.get(bytes)
    bytes
  }
}

/** Evaluates an expression with Spark's own generated code, which reads its arguments where the engine left them. */
private final class Evaluator(expression: Expression, partition: Int) {
  private val arguments = expression.collect { case argument: BoundReference => argument }.distinct.sortBy(_.ordinal)
  private val types = arguments.map(_.dataType)
  private val writer = ValueWriter(expression.dataType)

  private val projection =
    MutableProjection.create(Seq(expression)).target(new SpecificInternalRow(Seq(expression.dataType)))
  projection.initialize(partition)

  /** Spark's views of nested columns lack some of what its expressions may ask of a value, so those are copied. */
  private val prepare: InternalRow => InternalRow = {
    val nested = types.exists { case _: ArrayType | _: MapType | _: StructType => true; case _ => false }
    if (nested) UnsafeProjection.create(arguments) else identity
  }

  def evaluate(call: Function.Call, result: ColumnBuilder): Unit = {
    val batch = ArrowVector.batch(call.arguments, types)
    var row = 0
    while (row < batch.numRows) {
      writer.write(projection(prepare(batch.getRow(row))), 0, result)
      row += 1
    }
  }
}
