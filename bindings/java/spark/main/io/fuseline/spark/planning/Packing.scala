package io.fuseline.spark.planning

import java.util.IdentityHashMap

import scala.collection.mutable

import io.fuseline.spark.running.{Files, Input}
import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.catalyst.expressions.Expression
import org.apache.spark.sql.catalyst.plans.physical.{HashPartitioning, SinglePartition}
import org.apache.spark.sql.execution.{ExpandExec, FilterExec, ProjectExec, UnionExec}
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec

/** Cuts a stage whose partitions nobody can see into as few tasks as keep the cluster busy.
  *
  * The sources are laid end to end, and each task takes an equal stretch of their bytes. Branches that read the same
  * files in the same way count as one source, so they land in the same tasks, where the engine shares their scan.
  */
private final class Packing(tree: Tree[Source], session: SparkSession, subqueries: IndexedSeq[Expression])(
    broadcast: InputSource => Slice
) {

  /** Some bytes, the sources that read them, and how to make a slice of those from one offset up to another. */
  private class Stretch(val readers: Seq[Source], val bytes: BigInt, val slice: (BigInt, BigInt) => Slice)

  private val RowBytes = java.lang.Long.BYTES

  def trees: IndexedSeq[Tree[Slice]] = {
    val stretches = ranges ++ scans
    val total = stretches.map(_.bytes).sum
    val cores = session.sparkContext.defaultParallelism
    val wanted = (total / session.sessionState.conf.filesMaxPartitionBytes / cores + 1) * cores
    val count = wanted.min(Packing.MostTasks max cores).toInt
    val share = total / count + 1

    val tasks = IndexedSeq.fill(count)(new IdentityHashMap[Source, Slice])
    for ((stretch, start) <- stretches.zip(stretches.scanLeft(BigInt(0))(_ + _.bytes)) if stretch.bytes > 0) {
      for (task <- (start / share).toInt to ((start + stretch.bytes - 1) / share).toInt) {
        val slice = stretch.slice((share * task - start) max 0, (share * (task + 1) - start) min stretch.bytes)
        stretch.readers.foreach(tasks(task).put(_, slice))
      }
    }
    tasks.flatMap(prune(tree, _))
  }

  private def ranges: Seq[Stretch] = tree.leaves.collect {
    case source @ RangeSource(range) if !range.isEmptyRange =>
      new Stretch(
        Seq(source),
        range.numElements * RowBytes,
        (from, until) => RangeSlice(range, from / RowBytes, until / RowBytes)
      )
  }

  private def scans: Seq[Stretch] = {
    val readers = mutable.LinkedHashMap.empty[Files, List[ScanSource]]
    tree.leaves.collect { case source: ScanSource => source }.foreach { source =>
      val files = Scans.files(source.scan).copy(splits = Scans.splits(source, subqueries))
      readers(files) = source :: readers.getOrElse(files, Nil)
    }

    readers.toSeq.map { case (files, sources) =>
      val columns = sources.head.scan.output.map(_.dataType)
      val bytes = files.splits.map(_.length).sum
      new Stretch(sources, bytes, (from, until) => TableSlice(part(files, from.toLong, until.toLong), columns))
    }
  }

  /** A row group belongs to the split that holds its midpoint, so a file can be cut anywhere. */
  private def part(files: Files, from: Long, until: Long): Files = {
    val starts = files.splits.scanLeft(0L)(_ + _.length)
    files.copy(splits = files.splits.zip(starts).flatMap { case (split, start) =>
      val (first, last) = ((from - start) max 0, (until - start) min split.length)
      Option.when(first < last)(split.copy(offset = split.offset + first, length = last - first))
    })
  }

  private def prune(node: Tree[Source], slices: IdentityHashMap[Source, Slice]): Option[Tree[Slice]] = node match {
    case Leaf(source: InputSource) => Some(Leaf(broadcast(source)))
    case Leaf(source) => Option(slices.get(source)).map(Leaf(_))
    case step: Step[Source] => prune(step.input, slices).map(input => step.copy(input = input))
    case join: Join[Source] =>
      for (left <- prune(join.left, slices); right <- prune(join.right, slices))
        yield join.copy(left = left, right = right)
    case coalesced: Coalesced[Source] => prune(coalesced.parts.head, slices)
    case union: Union[Source] =>
      val branches = union.branches.flatMap { case (number, branch) => prune(branch, slices).map(number -> _) }
      Option.when(branches.nonEmpty)(union.copy(branches = branches))
  }
}

private object Packing {
  private val MostTasks = 100000

  /** Whether a stage takes rows one by one from scans and ranges, into an aggregate and a shuffle that hide their layout. */
  def suits(stage: Costs.Candidate): Boolean = {
    val operators = stage.tree.operators
    val hidden = stage.parent.exists {
      case shuffle: ShuffleExchangeLike =>
        shuffle.outputPartitioning == SinglePartition || shuffle.outputPartitioning.isInstanceOf[HashPartitioning]
      case _ => false
    }
    val rowByRow = operators.tail.forall {
      case _: ProjectExec | _: FilterExec | _: UnionExec | _: ExpandExec | _: BroadcastHashJoinExec => true
      case _ => false
    }
    val deterministic = operators.forall(_.expressions.forall(_.deterministic))

    hidden && rowByRow && deterministic && stage.children.forall(Input.isBroadcast) && (operators.head match {
      case aggregate: BaseAggregateExec => Aggregates.ignoresLayout(aggregate)
      case _ => false
    })
  }
}
