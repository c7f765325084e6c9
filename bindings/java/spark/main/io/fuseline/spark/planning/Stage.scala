package io.fuseline.spark.planning

import java.util.UUID

import org.apache.spark.sql.catalyst.expressions.{Expression, SortOrder}
import org.apache.spark.sql.catalyst.plans.physical.{Partitioning, UnknownPartitioning}
import org.apache.spark.sql.execution.{CoalesceExec, FileSourceScanExec, RangeExec, SparkPlan}
import org.apache.spark.sql.types.DataType

/** Steps, unions and joins over leaves: over sources for a whole stage, and over slices of them for one task. */
private[spark] sealed trait Tree[+L] {
  def leaves: Seq[L] = this match {
    case Leaf(leaf) => Seq(leaf)
    case branch: Inner[L] => branch.inputs.flatMap(_.leaves)
  }

  def operators: Seq[SparkPlan] = this match {
    case Leaf(_) => Nil
    case branch: Inner[L] => branch.operator +: branch.inputs.flatMap(_.operators)
  }
}

private[spark] final case class Leaf[+L](leaf: L) extends Tree[L]

private[spark] sealed abstract class Inner[+L](val inputs: Seq[Tree[L]]) extends Tree[L] {
  def operator: SparkPlan
}

private[spark] final case class Step[+L](operator: SparkPlan, node: Node, input: Tree[L], partition: Int = 0)
    extends Inner[L](Seq(input))

/** Unless it is zipped, each partition of one side meets every partition of the other. A broadcast has just one. */
private[spark] final case class Join[+L](
    operator: SparkPlan,
    node: Node,
    zipped: Boolean,
    left: Tree[L],
    right: Tree[L],
    partition: Int = 0
) extends Inner[L](Seq(left, right))

/** In a stage it has one input. In a task it has the partitions of that which the task reads, one after another. */
private[spark] final case class Coalesced[+L](operator: CoalesceExec, parts: Tree[L]*) extends Inner[L](parts)

/** In an aligned union, partition i is partition i of every branch. Otherwise the partitions follow one another.
  *
  * @param branches by their numbers; a task has only some
  */
private[spark] final case class Union[+L](
    operator: SparkPlan,
    index: Int,
    columns: Seq[DataType],
    aligned: Boolean,
    branches: Seq[(Int, Tree[L])]
) extends Inner[L](branches.map(_._2))

private[spark] sealed trait Source
private[spark] final case class RangeSource(range: RangeExec) extends Source

/** `subqueries` has the stage's index of each subquery in the scan's partition filters. */
private[spark] final case class ScanSource(scan: FileSourceScanExec, subqueries: Seq[(Expression, Int)]) extends Source

/** The rows of one of the node's children. */
private[spark] final case class InputSource(index: Int, operator: SparkPlan) extends Source

/** An expression for Spark to evaluate, bound to a row of its arguments. */
private[spark] final case class Detour(label: String, original: Expression, bound: Expression, userCode: Boolean)

/** A run of Spark's operators, translated.
  *
  * Spark serializes the plans below some operators into their tasks. So the bulk of a stage is transient, and a copy on
  * an executor knows little more than which stage it is.
  *
  * @param replaced the operator at its top, with all that was below it
  * @param unions the number of branches of each
  * @param keys what the exchange above it, if there is one, needs of each row
  * @param ordered whether it keeps the order that `replaced` promises
  * @param packed whether nothing above can see partitions or order, so that its tasks may be cut freely
  */
private[spark] final class Stage(
    @transient private val replaced: SparkPlan,
    @transient val tree: Tree[Source],
    @transient val detours: IndexedSeq[Detour],
    @transient val keys: Seq[Node],
    @transient val unions: Seq[Int],
    val ordered: Boolean,
    val packed: Boolean
) extends Serializable {
  private val id = UUID.randomUUID()

  val partitioning: Partitioning = if (packed) UnknownPartitioning(0) else replaced.outputPartitioning
  val ordering: Seq[SortOrder] = if (ordered) replaced.outputOrdering else Nil

  /** How many of Spark's operators it stands for. */
  def operators: Int = tree.operators.size + tree.leaves.count(!_.isInstanceOf[InputSource])

  def describe(maxFields: Int): String = if (tree == null) "" else new Description(maxFields).of(this)

  /** Spark reuses an exchange or a subquery whose plan is equal to another's. */
  override def equals(other: Any): Boolean = other match {
    case that: Stage if replaced == null || that.replaced == null => id == that.id
    case that: Stage =>
      id == that.id || packed == that.packed && ordered == that.ordered && replaced.sameResult(that.replaced)
    case _ => false
  }

  override def hashCode: Int = if (replaced == null) id.hashCode else replaced.semanticHash()
}
