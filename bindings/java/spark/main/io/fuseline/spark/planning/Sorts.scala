package io.fuseline.spark.planning

import io.fuseline.spark.planning.Node.Op
import org.apache.spark.sql.catalyst.expressions.{Descending, NullsFirst, SortOrder}
import org.apache.spark.sql.catalyst.plans.physical.SinglePartition
import org.apache.spark.sql.execution._
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec

/** Sorts: those that a query asks for, and those that only Spark's own algorithms need. */
private object Sorts {
  def keys(order: Seq[SortOrder], values: Seq[Node]): Seq[Map[String, Any]] =
    order.lazyZip(values).map { (key, value) =>
      Map(
        "expr" -> value,
        "descending" -> (key.direction == Descending),
        "nulls_first" -> (key.nullOrdering == NullsFirst)
      )
    }

  /** A constant orders nothing, and the plan format would take an integer for a column's position. */
  def sorted(input: Node, order: Seq[SortOrder], expressions: Expressions): Node = {
    val varying = order.filterNot(_.child.foldable)
    if (varying.isEmpty) input
    else Op("sort", "input" -> input, "keys" -> keys(varying, varying.map(key => expressions.translate(key.child))))
  }

  /** Returns a child of an operator, without a sort that does no more than that operator requires. */
  def unsorted(operator: SparkPlan, side: Int): SparkPlan = operator.children(side) match {
    case sort: SortExec if sort.sortOrder.size <= operator.requiredChildOrdering(side).size => sort.child
    case child => child
  }

  /** Returns the first rows of each partition, and then the first of those, in operators that stages hold. */
  def inSteps(top: TakeOrderedAndProjectExec): SparkPlan = {
    def sort(child: SparkPlan) = SortExec(top.sortOrder, global = false, child)

    val candidates =
      if (top.child.outputPartitioning.numPartitions == 1) top.child
      else ShuffleExchangeExec(SinglePartition, LocalLimitExec(top.limit, sort(top.child)))
    ProjectExec(top.projectList, GlobalLimitExec(top.limit, sort(candidates), top.offset))
  }
}
