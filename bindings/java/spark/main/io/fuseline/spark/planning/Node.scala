package io.fuseline.spark.planning

import scala.collection.mutable

import com.fasterxml.jackson.core.io.JsonStringEncoder
import org.apache.spark.sql.catalyst.expressions.Literal
import org.apache.spark.sql.types.DataType

/** A relation or an expression of the plan format, with holes for what is not known until a task is cut. */
private[spark] sealed trait Node

private[spark] object Node {

  /** A field holds a node, a data type, a string, a number, a boolean, an option, or a Seq or a Map of those. */
  final case class Op(name: String, fields: (String, Any)*) extends Node

  /** The relation that a step reads. */
  case object Below extends Node

  /** The right side of a join, whose left side is Below. */
  case object Beside extends Node

  /** A node that depends on the partition index which its step has in Spark. Below a union, that is not the task's. */
  final case class ByPartition(node: Int => Node) extends Node

  /** The value of one of the stage's subqueries. */
  final case class Subquery(index: Int) extends Node

  /** The call of one of the stage's detours. */
  final case class DetourCall(index: Int, call: Op) extends Node

  def column(index: Int): Node = Op("column", "index" -> index)

  def literal(constant: Literal): Node =
    Op("literal", "type" -> constant.dataType, "value" -> Types.value(constant.value, constant.dataType))

  def call(name: String, arguments: Node*): Node = Op("call", "name" -> name, "args" -> arguments)

  def input(name: String, columns: Seq[DataType], blocks: Boolean = false, lasting: Boolean = false): Node =
    Op(
      "input",
      "name" -> name,
      "blocks" -> blocks,
      "lasting" -> lasting,
      "schema" -> columns.zipWithIndex.map { case (t, i) => Map("name" -> s"c$i", "type" -> t) }
    )

  def items(values: Seq[(Node, DataType)]): Seq[Map[String, Any]] =
    values.zipWithIndex.map { case ((value, t), i) => Map("expr" -> value, "name" -> s"c$i", "type" -> t) }

  def project(input: Node, values: Seq[(Node, DataType)]): Node =
    Op("project", "input" -> input, "items" -> items(values))
}

private object Json {
  def write(value: Any): String = value match {
    case null | None => "null"
    case Some(present) => write(present)
    case text: String => "\"" + new String(JsonStringEncoder.getInstance.quoteAsString(text)) + "\""
    case dataType: DataType => write(Types.sql(dataType))
    case fields: Map[_, _] => fields.iterator.map { case (k, v) => write(k) + ":" + write(v) }.mkString("{", ",", "}")
    case list: Seq[_] => list.iterator.map(write).mkString("[", ",", "]")
    case scalar => scalar.toString
  }
}

/** Writes one plan. Its root is the node that was added last. */
private[spark] final class PlanWriter(subquery: Int => Literal) {
  private val nodes = mutable.ArrayBuffer.empty[String]

  /** The detours that the plan calls, each with its partition index. */
  val detours: mutable.Map[Int, Int] = mutable.Map.empty

  /** Adds a node after those that it refers to, and returns its index. */
  def add(node: Node, below: Int = -1, partition: Int = 0, beside: Int = -1): Int = {
    def refer(value: Any): Any = value match {
      case inner: Node => add(inner, below, partition, beside)
      case _: DataType => value
      case fields: Map[_, _] => fields.map { case (name, field) => name -> refer(field) }
      case list: Seq[_] => list.map(refer)
      case optional: Option[_] => optional.map(refer)
      case _ => value
    }

    node match {
      case Node.Below => below
      case Node.Beside => beside
      case Node.ByPartition(inner) => add(inner(partition), below, partition, beside)
      case Node.Subquery(index) => add(Node.literal(subquery(index)), below, partition, beside)
      case Node.DetourCall(index, call) =>
        detours(index) = partition
        add(call, below, partition, beside)
      case op: Node.Op =>
        val text = Json.write(refer(op.fields.toMap + ("op" -> op.name)))
        nodes += text
        nodes.size - 1
    }
  }

  def json: String = nodes.mkString("""{"version":1,"nodes":[""", ",", "]}")
}
