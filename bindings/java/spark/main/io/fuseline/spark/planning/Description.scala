package io.fuseline.spark.planning

import org.apache.spark.sql.execution._
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec
import org.apache.spark.sql.execution.joins.BaseJoinExec
import org.apache.spark.sql.execution.window.{WindowExec, WindowGroupLimitExec}

/** A stage as a line of text, in the order that rows flow. */
private final class Description(maxFields: Int) {
  def of(stage: Stage): String = {
    val detours = if (stage.detours.isEmpty) "" else s", detours ${list(stage.detours.view.map(_.original))}"
    tree(stage.tree) + detours + (if (stage.packed) ", packed" else "")
  }

  private def tree(node: Tree[Source]): String = node match {
    case Leaf(RangeSource(range)) => s"range(${range.start}, ${range.end}, ${range.step})"
    case Leaf(InputSource(index, _)) => s"input $index"
    case Leaf(ScanSource(scan, _)) =>
      val table = scan.tableIdentifier.orElse(scan.relation.location.rootPaths.headOption.map(_.getName))
      val pruning = if (scan.partitionFilters.isEmpty) "" else s" of partitions ${list(scan.partitionFilters)}"
      s"scan parquet ${table.mkString} ${list(scan.output)}$pruning"
    case Step(operator, _, input, _) => s"${tree(input)} -> ${step(operator)}"
    case Join(operator, _, _, left, right, _) => s"[${tree(left)} | ${tree(right)}] -> ${step(operator)}"
    case coalesced: Coalesced[Source] =>
      s"${tree(coalesced.parts.head)} -> coalesce ${coalesced.operator.numPartitions}"
    case union: Union[Source] =>
      val kind = if (union.aligned) "aligned union" else "union"
      s"$kind of ${union.inputs.size} branches ${list(union.inputs.view.map(tree), " | ")}"
  }

  private def step(operator: SparkPlan): String = operator match {
    case filter: FilterExec => s"filter ${filter.condition}"
    case project: ProjectExec => s"project ${list(project.projectList)}"
    case aggregate: BaseAggregateExec =>
      s"aggregate ${list(aggregate.aggregateExpressions)} by ${list(aggregate.groupingExpressions)}"
    case join: BaseJoinExec =>
      val keys = join.leftKeys.lazyZip(join.rightKeys).map((left, right) => s"$left = $right")
      s"${Joins.kind(join.joinType)} join ${list(keys ++ join.condition)}"
    case sort: SortExec => s"sort ${list(sort.sortOrder)}"
    case window: WindowExec => s"window ${list(window.windowExpression)}"
    case limit: WindowGroupLimitExec => s"first ${limit.limit} of each ${list(limit.partitionSpec)}"
    case generate: GenerateExec => s"generate ${generate.generator}"
    case expand: ExpandExec => s"expand ${expand.projections.size} ways"
    case sample: SampleExec => s"sample ${sample.lowerBound} to ${sample.upperBound}"
    case limit: BaseLimitExec => s"limit ${limit.limit}"
    case other => other.nodeName
  }

  private def list(items: Iterable[Any], separator: String = ", "): String = {
    val rest = items.size - maxFields
    (items.take(maxFields) ++ Option.when(rest > 0)(s"$rest more")).mkString("[", separator, "]")
  }
}
