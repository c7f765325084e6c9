package io.fuseline.spark.planning

import io.fuseline.spark.Settings
import io.fuseline.spark.planning.Node.{Below, Op, call, column, literal}
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression
import org.apache.spark.sql.catalyst.util.TypeUtils
import org.apache.spark.sql.execution.window.{WindowExec, WindowGroupLimitExec}

/** Translates windows. The engine sorts their rows itself, into the order that Spark's own window requires. */
private final class Windows(input: Seq[Attribute], settings: Settings, work: HostWork) {
  private val expressions = new Expressions(input, settings, work)

  /** Spark's optimizer may have wrapped a call, as it does a sum of decimals. */
  def translate(window: WindowExec): Node = {
    val calls = window.windowExpression.flatMap(_.collect { case call: WindowExpression => call }).distinct
    val results = calls.map(call => AttributeReference("window", call.dataType)())
    val items = window.windowExpression.map(_.transform { case call: WindowExpression => results(calls.indexOf(call)) })

    val measures = calls.map(call => measure(call.windowFunction, call.windowSpec.frameSpecification))
    val above = new Expressions(input ++ results, settings, work)
    Node.project(windowed(window.partitionSpec, window.orderSpec, measures), (input ++ items).map(above.typed))
  }

  def translate(limit: WindowGroupLimitExec): Node = {
    val frame = SpecifiedWindowFrame(RowFrame, UnboundedPreceding, CurrentRow)
    val ranked = windowed(limit.partitionSpec, limit.orderSpec, Seq(measure(limit.rankLikeFunction, frame)))
    val condition = call("<=", column(input.size), literal(Literal(limit.limit)))
    Node.project(Op("filter", "input" -> ranked, "condition" -> condition), input.map(expressions.typed))
  }

  private def windowed(partitionBy: Seq[Expression], order: Seq[SortOrder], measures: Seq[Map[String, Any]]): Node = Op(
    "window",
    "input" -> Below,
    "partition_by" -> partitionBy.map(expressions.translate),
    "order_by" -> Sorts.keys(order, order.map(key => expressions.translate(key.child))),
    "measures" -> measures
  )

  private def measure(function: Expression, frame: WindowFrame): Map[String, Any] = {
    def named(arguments: Seq[Expression], ignoreNulls: Boolean = false) = Map(
      "function" -> function.prettyName,
      "name" -> function.prettyName,
      "args" -> arguments.map(expressions.translate),
      "ignore_nulls" -> ignoreNulls
    )

    val declaration = function match {
      case AggregateExpression(aggregate, _, false, filter, _) =>
        Aggregates.declare(aggregate, "", settings) ++
          Map("args" -> aggregate.children.map(expressions.translate), "filter" -> filter.map(expressions.translate))
      case _: RowNumber | _: RankLike | _: CumeDist => named(Nil)
      case _: NTile => named(function.children)
      case offset: OffsetWindowFunction => named(function.children, offset.ignoreNulls)
      case _ => Unsupported(s"the engine lacks the window function ${function.prettyName}")
    }
    declaration ++ Map("type" -> function.dataType, "frame" -> translate(frame))
  }

  private def translate(frame: WindowFrame): Map[String, Any] = frame match {
    case SpecifiedWindowFrame(unit, start, end) =>
      Map("rows" -> (unit == RowFrame), "start" -> bound(start), "end" -> bound(end))
    case _ => Unsupported("its frame is not specified")
  }

  /** Spark writes "preceding" as a negative distance. */
  private def bound(edge: Expression): Map[String, Any] = edge match {
    case UnboundedPreceding => Map("kind" -> "unbounded_preceding")
    case UnboundedFollowing => Map("kind" -> "unbounded_following")
    case CurrentRow => Map("kind" -> "current_row")
    case _ =>
      val t = edge.dataType
      Unsupported.when(!Types.crosses(t), s"its frame is measured in ${t.sql}, which the engine lacks")

      val (distance, order) = (edge.eval(), TypeUtils.getInterpretedOrdering(t))
      if (order.gteq(distance, Literal.default(t).value))
        Map("kind" -> "following", "at" -> literal(Literal(distance, t)))
      else {
        val back = TryEval(UnaryMinus(edge, failOnError = true)).eval()
        Unsupported.when(back == null, "its frame starts too far back")
        Map("kind" -> "preceding", "at" -> literal(Literal(back, t)))
      }
  }
}
