package io.fuseline.spark.planning

import scala.collection.mutable

import io.fuseline.spark.planning.Node.Op
import io.fuseline.spark.running._
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.catalyst.expressions.{Expression, Literal}
import org.apache.spark.sql.execution.RangeExec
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
    inputs: IndexedSeq[RDD[_]]
) {
  private val texts = mutable.Map.empty[String, String] // tasks over one table have equal plans

  val plans: IndexedSeq[TaskPlan] = {
    val trees = if (stage.packed) new Packing(stage.tree, session, subqueries).trees else cut(stage.tree)
    trees.map(write)
  }

  def shared: Shared = {
    val code = stage.detours.map { detour =>
      DetourCode(
        detour.label,
        DetourCode.serialize(detour.bound.transform { case SubqueryValue(index, _) => value(index) })
      )
    }
    val remote = plans.exists(_.tables.exists { case files: Files => !files.local; case _ => false })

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
    case union: Union[Source] if union.aligned =>
      val branches = union.branches.map(cut)
      (0 until branches.map(_.size).max).map(index => union.copy(branches = branches.flatMap(_.lift(index))))
    case union: Union[Source] =>
      union.branches.toIndexedSeq.flatMap(cut).map(branch => union.copy(branches = Seq(branch)))
  }

  private def slices(source: Source): Seq[Slice] = source match {
    case RangeSource(range) =>
      def edge(slice: Int) = range.numElements * slice / range.numSlices
      if (range.isEmptyRange) Nil else (0 until range.numSlices).map(i => RangeSlice(range, edge(i), edge(i + 1)))

    case InputSource(index, operator) =>
      val columns = operator.output.map(_.dataType)
      inputs(index).partitions.toSeq.map(partition => TableSlice(Rows(index, partition, columns), columns))

    case source @ ScanSource(scan, _) =>
      val (table, columns) = (Scans.files(scan), scan.output.map(_.dataType))
      Scans.partitions(source, subqueries).map { files =>
        val hosts = files.flatMap(_.locations).distinct.filter(_ != "localhost").take(3)
        TableSlice(table.copy(splits = files.map(Scans.split(scan))), columns, hosts)
      }
  }

  private def write(root: Tree[Slice]): TaskPlan = {
    val writer = new PlanWriter(value)
    val tables = mutable.LinkedHashMap.empty[TaskTable, Int]
    val unions = mutable.ArrayBuffer.empty[Int]

    // Branches with equal tables get the same input, which lets the engine share its scan.
    def input(table: TaskTable, columns: Seq[DataType]): Int =
      writer.add(Node.input(TaskPlan.inputName(tables.getOrElseUpdate(table, tables.size)), columns))

    def add(tree: Tree[Slice]): Int = tree match {
      case Leaf(TableSlice(table, columns, _)) => input(table, columns)
      case Leaf(RangeSlice(range, from, until)) =>
        def at(row: BigInt) =
          if (row == range.numElements) range.end.toString else (row * range.step + range.start).toString
        writer.add(Op("range", "start" -> at(from), "end" -> at(until), "step" -> range.step.toString))
      case Step(_, node, input, partition) => writer.add(node, add(input), partition)
      case Union(_, index, columns, _, branches) =>
        unions += index

        // The engine counts the rows of a union only if there is one, which takes two branches.
        val all = branches.map(add) ++ Option.when(branches.size == 1)(input(NoRows(columns), columns))
        writer.add(Op("set_op", "kind" -> "union", "all" -> true, "aligned" -> true, "branches" -> all))
    }

    add(root)
    val json = writer.json
    val hosts = root.leaves.collect { case slice: TableSlice => slice.hosts }.flatten
    TaskPlan(texts.getOrElseUpdate(json, json), tables.keys.toList, writer.detours.toList, unions.toList, hosts.toList)
  }
}
