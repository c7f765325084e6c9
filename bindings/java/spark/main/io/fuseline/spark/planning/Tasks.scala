package io.fuseline.spark.planning

import scala.collection.mutable

import io.fuseline.spark.planning.Node.Op
import io.fuseline.spark.running._
import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.catalyst.expressions.{Expression, Literal}
import org.apache.spark.sql.execution.RangeExec
import org.apache.spark.sql.execution.metric.SQLMetric
import org.apache.spark.sql.types.DataType
import org.apache.spark.util.SerializableConfiguration

/** The part of a source that one task reads. */
private sealed trait Slice

/** The rows of a range from one position up to another. */
private final case class RangeSlice(range: RangeExec, from: BigInt, until: BigInt) extends Slice

private final case class TableSlice(table: TaskTable, columns: Seq[DataType], hosts: Seq[String] = Nil) extends Slice

/** Cuts a stage into tasks, once its subqueries have run. Unless it is packed, they are Spark's own partitions. */
private[spark] final class Tasks(
    stage: Stage,
    session: SparkSession,
    subqueries: IndexedSeq[Expression],
    inputs: IndexedSeq[Input],
    metrics: Map[String, SQLMetric]
) {
  private val texts = mutable.Map.empty[String, String] // tasks over one table have equal plans

  private val trees =
    if (stage.packed) new Packing(stage.tree, session, subqueries)(slices(_).head).trees else cut(stage.tree)

  /** Returns each task's plan, which ends in `tail`. */
  def plans(tail: Node): IndexedSeq[TaskPlan] = trees.zipWithIndex.map { case (tree, task) => write(tree, tail, task) }

  lazy val shared: Shared = {
    val code = stage.detours.map { detour =>
      DetourCode(detour.label, Sealed(detour.bound.transform { case SubqueryValue(index, _) => value(index) }))
    }
    val remote = trees.exists(_.leaves.exists { case TableSlice(files: Files, _, _) => !files.local; case _ => false })

    val spark = session.sparkContext
    Shared(
      Option.when(code.nonEmpty)(spark.broadcast(code)),
      Option.when(remote)(spark.broadcast(new SerializableConfiguration(session.sessionState.newHadoopConf())))
    )
  }

  private def value(subquery: Int) = Literal(subqueries(subquery).eval(), subqueries(subquery).dataType)

  private def cut(tree: Tree[Source]): IndexedSeq[Tree[Slice]] = tree match {
    case Leaf(source) => slices(source).toIndexedSeq.map(Leaf(_))
    case step: Step[Source] =>
      cut(step.input).zipWithIndex.map { case (input, index) => step.copy(input = input, partition = index) }
    case join: Join[Source] =>
      val (left, right) = (cut(join.left), cut(join.right))
      require(!join.zipped || left.size == right.size, "The sides of a join have different numbers of partitions.")

      val pairs = if (join.zipped) left.zip(right) else left.flatMap(one => right.map(one -> _))
      pairs.zipWithIndex.map { case ((one, other), index) => join.copy(left = one, right = other, partition = index) }
    case coalesced: Coalesced[Source] =>
      val parts = cut(coalesced.parts.head)
      val count = coalesced.operator.numPartitions min parts.size max 1
      def edge(task: Int) = (task.toLong * parts.size / count).toInt
      (0 until count).map(task => Coalesced(coalesced.operator, parts.slice(edge(task), edge(task + 1)): _*))
    case union: Union[Source] =>
      val branches = union.branches.toIndexedSeq.map { case (number, branch) => cut(branch).map(number -> _) }
      if (!union.aligned) branches.flatten.map(branch => union.copy(branches = Seq(branch)))
      else (0 until branches.map(_.size).max).map(index => union.copy(branches = branches.flatMap(_.lift(index))))
  }

  private def slices(source: Source): Seq[Slice] = source match {
    case RangeSource(range) =>
      def edge(slice: Int) = range.numElements * slice / range.numSlices
      if (range.isEmptyRange) Nil else (0 until range.numSlices).map(i => RangeSlice(range, edge(i), edge(i + 1)))

    case InputSource(index, operator) =>
      val columns = operator.output.map(_.dataType)
      val tables = inputs(index) match {
        case Input.OfRows(rdd) => rdd.partitions.toSeq.map(Rows(index, _, columns))
        case Input.OfBlocks(rdd) => rdd.partitions.toSeq.map(Shuffled(index, _))
        case _: Input.OfBroadcast => Seq(Sent(index))
      }
      tables.map(TableSlice(_, columns))

    case source @ ScanSource(scan, _) =>
      val (table, columns) = (Scans.files(scan), scan.output.map(_.dataType))
      Scans.partitions(source, subqueries).map { files =>
        val hosts = files.flatMap(_.locations).distinct.filter(_ != "localhost").take(3)
        TableSlice(table.copy(splits = files.map(Scans.split(scan))), columns, hosts)
      }
  }

  private def write(root: Tree[Slice], tail: Node, task: Int): TaskPlan = {
    val writer = new PlanWriter(value)
    val tables = mutable.LinkedHashMap.empty[TaskTable, Int]
    val counted = mutable.ArrayBuffer.empty[Seq[SQLMetric]] // by the labels of the unions

    // Branches with equal tables get the same input, which lets the engine share its scan.
    def input(table: TaskTable, columns: Seq[DataType]): Int = {
      val name = TaskPlan.inputName(tables.getOrElseUpdate(table, tables.size))
      val lasting = table.isInstanceOf[Sent]
      writer.add(Node.input(name, columns, blocks = lasting || table.isInstanceOf[Shuffled], lasting))
    }

    // The engine has a union, and counts its rows, only if there are two branches.
    def union(parts: Seq[Tree[Slice]], columns: Seq[DataType], label: Option[String]): Int = {
      val none = Op("values", "rows" -> Nil, "columns" -> columns.map(t => Map("name" -> "none", "type" -> t)))
      val branches = parts.map(add) ++ Seq.fill(2 - parts.size)(writer.add(none))
      writer.add(Op(
        "set_op",
        "kind" -> "union",
        "all" -> true,
        "aligned" -> true,
        "branches" -> branches,
        "label" -> label
      ))
    }

    def add(tree: Tree[Slice]): Int = tree match {
      case Leaf(TableSlice(table, columns, _)) => input(table, columns)
      case Leaf(RangeSlice(range, from, until)) =>
        def at(row: BigInt) =
          if (row == range.numElements) range.end.toString else (row * range.step + range.start).toString
        writer.add(Op("range", "start" -> at(from), "end" -> at(until), "step" -> range.step.toString))
      case Step(_, node, input, partition) => writer.add(node, add(input), partition)
      case Join(_, node, _, left, right, partition) => writer.add(node, add(left), partition, add(right))
      case Union(_, index, columns, _, branches) =>
        counted += Meters.ofUnion(index, branches.map(_._1)).map(metrics)
        union(branches.map(_._2), columns, Some((counted.size - 1).toString))
      case coalesced: Coalesced[Slice] => union(coalesced.parts, coalesced.operator.output.map(_.dataType), None)
    }

    writer.add(Op("planned", "input" -> tail), add(root), task)
    val json = writer.json
    val hosts = root.leaves.collect { case slice: TableSlice => slice.hosts }.flatten
    val unions = Option.when(counted.nonEmpty)(Sealed(counted.map(_.toArray).toArray))
    TaskPlan(texts.getOrElseUpdate(json, json), tables.keys.toList, writer.detours.toList, hosts.toList, unions)
  }
}
