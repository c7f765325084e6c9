package io.fuseline.spark.running

import java.nio.ByteBuffer

import io.fuseline.Function
import io.fuseline.spark.planning.Types
import org.apache.spark.SparkEnv
import org.apache.spark.sql.catalyst.expressions.Expression

/** A detour's expression. Each task makes its own copy, for state of its own and so that accumulators join the task. */
private[spark] final case class DetourCode(label: String, bytes: Array[Byte]) {
  def function(index: Int, partition: Int, meters: Meters): Function = {
    val loader = Thread.currentThread.getContextClassLoader
    val expression =
      SparkEnv.get.closureSerializer.newInstance().deserialize[Expression](ByteBuffer.wrap(bytes), loader)
    val (evaluator, types) = (Evaluator.createObject(expression), Evaluator.argumentsOf(expression).map(_.dataType))
    evaluator.initialize(partition)

    val body: Function.Body = (call, result) => {
      val start = System.nanoTime()
      try evaluator.evaluate(ArrowVector.batch(call.arguments, types), result)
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
