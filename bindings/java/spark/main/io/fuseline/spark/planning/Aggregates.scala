package io.fuseline.spark.planning

import io.fuseline.spark.{Settings, Shim}
import io.fuseline.spark.planning.Node.{Below, Op, column}
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.aggregate._
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec
import org.apache.spark.sql.types.{ArrayType, DataType}

/** Translates an aggregate. Its buffers have Spark's layout, so the phase across a shuffle may run in either engine. */
private final class Aggregates(aggregate: BaseAggregateExec, settings: Settings, work: HostWork) {
  import Aggregates._

  private val calls = aggregate.aggregateExpressions

  // Spark finds the buffers that it merges by position: they are the last columns.
  private val merged = calls.filter(readsBuffer).flatMap(_.aggregateFunction.inputAggBufferAttributes)
  private val expressions = new Expressions(aggregate.child.output.dropRight(merged.size) ++ merged, settings, work)

  def translate(): Node = {
    Unsupported.when(!settings.aggregates, "spark.fuseline.aggregate.enabled is false")

    val keys = aggregate.groupingExpressions.map(key => expressions.typed(unnormalized(key)))
    val grouped =
      Op("aggregate", "input" -> Below, "keys" -> Node.items(keys), "measures" -> calls.map(asRun).map(measure))
    val keyColumns = aggregate.groupingExpressions.map(_.toAttribute)

    val gathered = calls.map { call =>
      val held =
        if (isFinishedApart(call)) call.aggregateFunction.aggBufferSchema else ArrayType(gatheredValue(call).dataType)
      AttributeReference("gathered", held)()
    }
    val groups = new Expressions(keyColumns ++ gathered, settings, work)
    val values = calls.zipWithIndex.flatMap {
      case (call, i) if isGathered(call) =>
        val function = Collected.bind(call.aggregateFunction)
        Seq(groups.typed(Collected(function, gathered(i), readsBuffer(call), givesBuffer(call))))
      case (call, i) if isFinishedApart(call) => Seq(groups.typed(finished(call, gathered(i))))
      case (call, i) => results(call, column(keys.size + i))
    }
    val phase = Node.project(grouped, keyColumns.indices.map(i => column(i) -> keyColumns(i).dataType) ++ values)

    if (calls.exists(givesBuffer)) phase
    else {
      val above = new Expressions(keyColumns ++ aggregate.aggregateAttributes, settings, work)
      Node.project(phase, aggregate.resultExpressions.map(above.typed))
    }
  }

  /** The engine ends a statistic as Spark 4.1 does after a shuffle, where an infinite mean makes it NaN. Elsewhere it
    * gives only the buffer, for Spark's own formula.
    */
  private def isFinishedApart(call: AggregateExpression) = call.aggregateFunction match {
    case _: CentralMomentAgg | _: Covariance | _: Corr =>
      call.mode == Complete || call.mode == Final && Shim.skipsEmptyBuffers
    case _ => false
  }

  private def asRun(call: AggregateExpression) =
    if (isFinishedApart(call)) call.copy(mode = if (readsBuffer(call)) PartialMerge else Partial) else call

  private def finished(call: AggregateExpression, buffer: Attribute): Expression = {
    val function = call.aggregateFunction.asInstanceOf[DeclarativeAggregate]
    function.evaluateExpression.transform {
      case field: Attribute if field.exprId != buffer.exprId =>
        GetStructField(buffer, function.aggBufferAttributes.indexWhere(_.exprId == field.exprId))
    }
  }

  private def isGathered(call: AggregateExpression) = call.aggregateFunction match {
    case function @ (_: CollectList | _: CollectSet) => !Shim.differs(function)
    case _ => false
  }

  private def gatheredValue(call: AggregateExpression): Expression =
    if (!isGathered(call)) Literal(null)
    else if (readsBuffer(call)) call.aggregateFunction.inputAggBufferAttributes.head
    else call.aggregateFunction.children.head

  private def measure(call: AggregateExpression): Map[String, Any] = {
    val declaration =
      if (!isGathered(call)) native(call)
      else Map(
        "function" -> "collect_list",
        "name" -> "gathered",
        "args" -> Seq(expressions.translate(gatheredValue(call)))
      )
    declaration + ("filter" -> call.filter.filterNot(_ => readsBuffer(call)).map(expressions.translate))
  }

  private def native(call: AggregateExpression): Map[String, Any] = {
    val function = call.aggregateFunction
    val name = function.prettyName
    Unsupported.when(
      !function.children.forall(x => Types.crosses(x.dataType)),
      s"$name takes a type that the engine lacks"
    )

    val declaration = declare(function, Suffixes(call.mode), settings)
    val arguments = function match {
      case _ if !readsBuffer(call) => function.children
      case _: Count => function.inputAggBufferAttributes
      case _ => function.children.map(child => Literal(null, child.dataType)) ++ function.inputAggBufferAttributes
    }

    val refusal = Expressions.refusal(arguments) { args =>
      val alone = Op("aggregate", "input" -> Below, "measures" -> Seq(declaration + ("args" -> args)))
      Node.project(alone, results(call, column(0)))
    }
    refusal.foreach(why => Unsupported(s"the engine refuses $name: $why"))
    declaration + ("args" -> arguments.map(expressions.translate))
  }

  private def results(call: AggregateExpression, measured: Node): Seq[(Node, DataType)] =
    if (!givesBuffer(call)) Seq(measured -> call.dataType)
    else
      call.aggregateFunction.aggBufferAttributes.zipWithIndex.map { case (field, i) =>
        Node.call("get_field", measured, Node.literal(Literal(i))) -> field.dataType
      }
}

private object Aggregates {
  private val Suffixes =
    Map[AggregateMode, String](Partial -> "_partial", PartialMerge -> "_merge", Final -> "_final", Complete -> "")

  /** The engine's groups have one zero and one NaN anyway, and a plain column may keep its dictionary. */
  private def unnormalized(key: Expression): Expression = key match {
    case Alias(KnownFloatingPointNormalized(NormalizeNaNAndZero(number)), _) => number
    case _ => key
  }

  private def readsBuffer(call: AggregateExpression) = call.mode == PartialMerge || call.mode == Final

  private def givesBuffer(call: AggregateExpression) = call.mode == Partial || call.mode == PartialMerge

  /** Spark has removed the duplicates before a DISTINCT call reaches this operator, so that flag is not passed on. */
  def declare(function: AggregateFunction, suffix: String, settings: Settings): Map[String, Any] = {
    def named(name: String, mode: String = Functions.mode(settings.conf.ansiEnabled), ignoreNulls: Boolean = false) =
      Map("function" -> (name + suffix), "name" -> name, "mode" -> mode, "ignore_nulls" -> ignoreNulls)

    function match {
      case _ if Shim.differs(function) => Unsupported(s"${function.prettyName} means something else in this Spark")
      case sum: Sum => named("sum", Functions.mode(sum.evalContext.evalMode))
      case average: Average => named("avg", Functions.mode(average.evalMode))
      case first: First => named("first", ignoreNulls = first.ignoreNulls)
      case last: Last => named("last", ignoreNulls = last.ignoreNulls)
      case _: Count | _: Min | _: Max | _: BitAggregate | _: MinBy | _: MaxBy => named(Functions.name(function))
      case _: CollectList | _: CollectSet if suffix.isEmpty => named(Functions.name(function))
      case _: StddevSamp if !settings.legacy => named("stddev_samp")
      case _: VarianceSamp if !settings.legacy => named("var_samp")
      case _: CentralMomentAgg | _: Covariance | _: Corr if !settings.legacy => named(Functions.name(function))
      case _ => Unsupported(s"the engine lacks the aggregate ${function.prettyName}")
    }
  }

  /** Whether an aggregate's result may depend on the order of its rows. */
  def seesOrder(aggregate: BaseAggregateExec): Boolean =
    aggregate.aggregateExpressions.map(_.aggregateFunction).exists {
      case _: First | _: Last | _: MinBy | _: MaxBy | _: Collect[_] => true
      case _ => false
    }

  /** Whether an aggregate is a first phase, whose final result depends neither on partitions nor on the order of rows. */
  def ignoresLayout(aggregate: BaseAggregateExec): Boolean =
    aggregate.requiredChildDistributionExpressions.isEmpty && aggregate.aggregateExpressions.forall(
      _.mode == Partial
    ) &&
      !seesOrder(aggregate)
}
