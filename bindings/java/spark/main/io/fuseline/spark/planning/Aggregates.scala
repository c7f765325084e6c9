package io.fuseline.spark.planning

import io.fuseline.spark.{Settings, Shim}
import io.fuseline.spark.planning.Node.{Below, Op, column}
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.aggregate._
import org.apache.spark.sql.execution.aggregate.HashAggregateExec
import org.apache.spark.sql.types.DataType

/** Translates a hash aggregate. Its buffers have Spark's layout, so the phase across a shuffle may run in either engine. */
private final class Aggregates(aggregate: HashAggregateExec, settings: Settings, work: HostWork) {
  import Aggregates._

  private val calls = aggregate.aggregateExpressions

  // Spark finds the buffers that it merges by position: they are the last columns.
  private val merged = calls.filter(readsBuffer).flatMap(_.aggregateFunction.inputAggBufferAttributes)
  private val expressions = new Expressions(aggregate.child.output.dropRight(merged.size) ++ merged, settings, work)

  def translate(): Node = {
    Unsupported.when(!settings.aggregates, "spark.fuseline.aggregate.enabled is false")

    val keys = aggregate.groupingExpressions.map(expressions.typed)
    val grouped = Op("aggregate", "input" -> Below, "keys" -> Node.items(keys), "measures" -> calls.map(measure))
    val keyColumns = aggregate.groupingExpressions.map(_.toAttribute)

    if (calls.exists(givesBuffer)) {
      val buffers = calls.zipWithIndex.flatMap { case (call, i) => results(call, column(keys.size + i)) }
      Node.project(grouped, keyColumns.indices.map(i => column(i) -> keyColumns(i).dataType) ++ buffers)
    } else {
      val above = new Expressions(keyColumns ++ aggregate.aggregateAttributes, settings, work)
      Node.project(grouped, aggregate.resultExpressions.map(above.typed))
    }
  }

  private def measure(call: AggregateExpression): Map[String, Any] = {
    val function = call.aggregateFunction
    val name = function.prettyName
    Unsupported.when(
      !function.children.forall(x => Types.crosses(x.dataType)),
      s"$name takes a type that the engine lacks"
    )

    val declaration = declare(function, Suffixes(call.mode))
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

    val filter = call.filter.filterNot(_ => readsBuffer(call)).map(expressions.translate)
    declaration + ("args" -> arguments.map(expressions.translate)) + ("filter" -> filter)
  }

  /** Spark has removed the duplicates before a DISTINCT call reaches this operator, so that flag is not passed on. */
  private def declare(function: AggregateFunction, suffix: String): Map[String, Any] = {
    def named(name: String, mode: String = Functions.mode(settings.conf.ansiEnabled), ignoreNulls: Boolean = false) =
      Map("function" -> (name + suffix), "name" -> name, "mode" -> mode, "ignore_nulls" -> ignoreNulls)

    function match {
      case _ if Shim.differs(function) => Unsupported(s"${function.prettyName} means something else in this Spark")
      case sum: Sum => named("sum", Functions.mode(sum.evalContext.evalMode))
      case average: Average => named("avg", Functions.mode(average.evalMode))
      case first: First => named("first", ignoreNulls = first.ignoreNulls)
      case last: Last => named("last", ignoreNulls = last.ignoreNulls)
      case _: Count | _: Min | _: Max | _: BitAggregate | _: MinBy | _: MaxBy => named(Functions.name(function))
      case _: StddevSamp if !settings.legacy => named("stddev_samp")
      case _: VarianceSamp if !settings.legacy => named("var_samp")
      case _: CentralMomentAgg | _: Covariance | _: Corr if !settings.legacy => named(Functions.name(function))
      case _ => Unsupported(s"the engine lacks the aggregate ${function.prettyName}")
    }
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

  private def readsBuffer(call: AggregateExpression) = call.mode == PartialMerge || call.mode == Final

  private def givesBuffer(call: AggregateExpression) = call.mode == Partial || call.mode == PartialMerge

  /** Whether an aggregate is a first phase, whose final result depends neither on partitions nor on the order of rows. */
  def ignoresLayout(aggregate: HashAggregateExec): Boolean =
    aggregate.requiredChildDistributionExpressions.isEmpty && aggregate.aggregateExpressions.forall { call =>
      call.mode == Partial && (call.aggregateFunction match {
        case _: First | _: Last | _: MinBy | _: MaxBy => false
        case _ => true
      })
    }
}
