package io.fuseline.spark.running

import io.fuseline.Function
import io.fuseline.spark.planning.Types
import org.apache.spark.sql.catalyst.expressions.Expression

/** A detour's expression. Each task has a copy, with state of its own. */
private[spark] final case class DetourCode(label: String, code: Sealed[Expression]) {
  def function(index: Int, partition: Int, meters: Meters): Function = {
    val expression = code.open()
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
}
