package io.fuseline.spark.planning

import io.fuseline.spark.{Engine, FuselineStageExec, Settings}
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.plans.physical.{HashPartitioning, SinglePartition}
import org.apache.spark.sql.catalyst.trees.TreeNodeTag
import org.apache.spark.sql.execution._
import org.apache.spark.sql.execution.aggregate.HashAggregateExec
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike
import org.apache.spark.sql.execution.joins.{BroadcastNestedLoopJoinExec, HashJoin}

/** Replaces each longest run of operators that the engine has with a stage, where that is worth it. */
private[spark] final class Planner(settings: Settings) {
  def fuse(plan: SparkPlan): SparkPlan =
    if (!settings.enabled) plan
    else
      Engine.failure.orElse(obstacle(plan)) match {
        case None => rewrite(plan, None)
        case Some(reason) =>
          plan.foreach(_.setTagValue(Planner.Reason, reason))
          plan
      }

  /** Returns why no part of a plan can be fused, if there is a reason. */
  private def obstacle(plan: SparkPlan): Option[String] = {
    def readsFileName(e: Expression) = e.exists {
      case _: InputFileName | _: InputFileBlockStart | _: InputFileBlockLength => true
      case _ => false
    }

    plan.collectFirst {
      case node if node.logicalLink.exists(_.isStreaming) => "the query is streaming"
      case node if node.expressions.exists(readsFileName) => "the query asks Spark's reader which file it is in"
    }
  }

  private def rewrite(operator: SparkPlan, parent: Option[SparkPlan]): SparkPlan = {
    val operators = new Operators(settings)
    val tree = operators.tree(operator)

    objection(operator, parent, tree) match {
      case Some(reason) =>
        if (!tree.isInstanceOf[Leaf[_]] || operator.isInstanceOf[RangeExec])
          operator.setTagValue(Planner.Reason, reason)
        rewriteBelow(operator)
      case None =>
        val detours = operators.work.detours.toIndexedSeq
        val packed = operators.unions > 0 && !detours.exists(_.userCode) && parent.exists(hidesLayout) && canPack(tree)
        val stage = new Stage(operator, tree, detours, operators.unions, packed)

        val inputs = operators.inputs.toSeq.map(rewriteBelow)
        val node = FuselineStageExec(stage, operator.output, operators.work.subqueries.toSeq, inputs)
        operator.logicalLink.foreach(node.setTagValue(SparkPlan.LOGICAL_PLAN_TAG, _))
        if (operator.supportsColumnar) node else ColumnarToRowExec(node)
    }
  }

  private def rewriteBelow(operator: SparkPlan): SparkPlan = operator.mapChildren(rewrite(_, Some(operator)))

  /** Returns why a stage is better left to Spark, if it is. */
  private def objection(top: SparkPlan, parent: Option[SparkPlan], tree: Tree[Source]): Option[String] = {
    val steps = tree.operators
    val heavy = steps.exists(step => step.isInstanceOf[HashAggregateExec] || step.isInstanceOf[UnionExec])
    val computes = steps.exists {
      case project: ProjectExec => !project.projectList.forall(_.isInstanceOf[Attribute])
      case step => !step.isInstanceOf[BaseLimitExec]
    }

    val pays = heavy || (tree.leaves.head match {
      case _: ScanSource => true
      case _: RangeSource => steps.nonEmpty
      case InputSource(_, _: LeafExecNode | _: SerializeFromObjectExec) => computes
      case InputSource(_, input) => computes && !input.isInstanceOf[CodegenSupport]
    })

    if (!pays) Some("a stage here would only add conversions")
    else Option.when(parent.exists(defers(_, top)))(
      "it can fail, and Spark evaluates it only for the rows that its parent keeps"
    )
  }

  /** Spark's generated code evaluates a projection at its first use, which is never for a row that is dropped before. */
  private def defers(parent: SparkPlan, child: SparkPlan): Boolean = (parent, child) match {
    case (_: HashJoin | _: BroadcastNestedLoopJoinExec | _: FilterExec, project: ProjectExec) =>
      project.projectList.exists(item => item.deterministic && !Functions.cannotFail(item))
    case _ => false
  }

  private def hidesLayout(parent: SparkPlan): Boolean = parent match {
    case shuffle: ShuffleExchangeLike =>
      shuffle.outputPartitioning == SinglePartition || shuffle.outputPartitioning.isInstanceOf[HashPartitioning]
    case _ => false
  }

  private def canPack(tree: Tree[Source]): Boolean = {
    val rowByRow = tree.operators.tail.forall {
      case _: ProjectExec | _: FilterExec | _: UnionExec | _: ExpandExec => true
      case _ => false
    }
    val deterministic = tree.operators.forall(_.expressions.forall(_.deterministic))

    rowByRow && deterministic && !tree.leaves.exists(_.isInstanceOf[InputSource]) && (tree.operators.head match {
      case aggregate: HashAggregateExec => Aggregates.ignoresLayout(aggregate)
      case _ => false
    })
  }
}

private[spark] object Planner {

  /** Why an operator stayed Spark's. Only explain reads it. */
  val Reason: TreeNodeTag[String] = TreeNodeTag("fuseline.fallback")
}
