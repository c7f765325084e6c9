package io.fuseline.spark.planning

import io.fuseline.spark.planning.Node.Op
import org.apache.spark.sql.catalyst.expressions.{Expression, Literal, TimeZoneAwareExpression}

/** How the engine computes an expression: the arguments that it needs, and the node to make of them.
  *
  * @param tried whether to evaluate it once while planning. The engine finds out that it lacks a part of a pattern
  *   only when it first uses the pattern.
  */
private final case class Form(arguments: Seq[Expression], build: Seq[Node] => Node, tried: Boolean = false) {

  /** Returns the form if its pattern is a constant, and so can be tried. */
  def withPattern(index: Int)(alike: String => Boolean): Option[Form] = arguments(index) match {
    case Literal(pattern, _) if alike(String.valueOf(pattern)) => Some(copy(tried = true))
    case _ => None
  }
}

private object Form {

  /** A call that must have the expression's type, in the expression's time zone. */
  def call(e: Expression, name: String, arguments: Seq[Expression], mode: String): Form = {
    val zone = PartialFunction.condOpt(e) { case zoned: TimeZoneAwareExpression => zoned.timeZoneId }.flatten
    Form(
      arguments,
      args => Op("call", "name" -> name, "args" -> args, "type" -> e.dataType, "mode" -> mode, "zone" -> zone)
    )
  }
}
