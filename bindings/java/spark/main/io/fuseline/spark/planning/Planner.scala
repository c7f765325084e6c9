package io.fuseline.spark.planning

import java.util.IdentityHashMap

import io.fuseline.spark._
import io.fuseline.spark.adaptive.{FuselineDeferredExec, FuselineSieveExec}
import org.apache.spark.sql.catalyst.expressions.{Left => _, Right => _, _}
import org.apache.spark.sql.catalyst.trees.TreeNodeTag
import org.apache.spark.sql.execution._
import org.apache.spark.sql.execution.exchange.{BroadcastExchangeExec, Exchange, ShuffleExchangeExec}

/** Replaces each longest run of operators that the engine has with a stage, where that is worth it. */
private[spark] final class Planner(settings: Settings) {
  private val inputs = new IdentityHashMap[SparkPlan, SparkPlan]

  def fuse(plan: SparkPlan): SparkPlan =
    if (settings.enabled) fuseWhole(FileNames.asColumns(FuselineDeferredExec.revealed(plan))) else plan

  private def fuseWhole(plan: SparkPlan): SparkPlan =
    Engine.failure.orElse(obstacle(plan)) match {
      case None => rewrite(plan, None)
      case Some(reason) =>
        plan.foreach(_.setTagValue(Planner.Reason, reason))
        plan
    }

  /** Returns why no part of a plan can be fused, if there is a reason. */
  private def obstacle(plan: SparkPlan): Option[String] = plan.collectFirst {
    case node if node.logicalLink.exists(_.isStreaming) => "the query is streaming"
    case node if node.expressions.exists(FileNames.areIn) => "the query asks Spark's reader which file it is in"
  }

  /** Returns an operator with all that is below it rewritten, as a parent that stays Spark's reads it. */
  private def rewrite(operator: SparkPlan, parent: Option[SparkPlan]): SparkPlan = {
    val ordered = !parent.exists(node => node.isInstanceOf[Exchange] || node.isInstanceOf[SortExec])
    val draft = new Draft(operator, parent, ordered)

    val rewritten = Costs.objection(draft).fold[SparkPlan](draft.node(Nil)) { reason =>
      if (draft.holdsOperators) operator.setTagValue(Planner.Reason, reason)
      rewriteInput(operator)
    }

    rewritten match {
      case _ if operator.supportsColumnar || !rewritten.supportsColumnar => rewritten
      case _: Exchange if parent.isEmpty => rewritten // AQE wants the root of a query stage to stay an exchange
      case stage: FuselineStageExec if !parent.exists(_.isInstanceOf[CodegenSupport]) =>
        val ofRows = stage.copy(supportsColumnar = false)
        ofRows.copyTagsFrom(stage)
        ofRows
      case _ => ColumnarToRowExec(rewritten)
    }
  }

  /** Rewrites an operator that is in no stage. A stage that is drafted and given up asks for its inputs again. */
  private def rewriteInput(operator: SparkPlan): SparkPlan = Option(inputs.get(operator)).getOrElse {
    val replacement = operator match {
      case shuffle: ShuffleExchangeExec => attempt(shuffle)(shuffled(shuffle))
      case broadcast: BroadcastExchangeExec => attempt(broadcast)(broadcasted(broadcast))
      case top: TakeOrderedAndProjectExec => attempt(top)(firstRows(top))
      case sieve: FuselineSieveExec => Some(rewrite(sieve.child, Some(sieve)))
      case _ => None
    }

    val rewritten = replacement.getOrElse(operator.mapChildren(rewrite(_, Some(operator))))
    inputs.put(operator, rewritten)
    rewritten
  }

  private def attempt(operator: SparkPlan)(replace: => SparkPlan): Option[SparkPlan] =
    Unsupported.caught(replace) match {
      case Right(replacement) =>
        operator.logicalLink.foreach(replacement.setTagValue(SparkPlan.LOGICAL_PLAN_TAG, _))
        Some(replacement)
      case Left(reason) =>
        operator.setTagValue(Planner.Reason, reason)
        None
    }

  private def shuffled(shuffle: ShuffleExchangeExec): SparkPlan = {
    val (partitioning, child) = (shuffle.outputPartitioning, shuffle.child)
    val keys = Routes.keys(partitioning, child.output, settings.conf)
    Unsupported.when(!settings.exchanges, "spark.fuseline.exchange.enabled is false")
    Unsupported.when(Shim.isPipelined(shuffle), "it is pipelined")
    Unsupported.when(
      !keys.forall(_.deterministic) || settings.checksShuffles && child.exists(_.expressions.exists(!_.deterministic)),
      "Spark must notice if a task that is tried again gives other rows"
    )

    val draft = new Draft(child, Some(shuffle), ordered = false, packsRows = true)
    Costs.objection(draft).foreach(Unsupported(_))
    FuselineShuffleExchangeExec(partitioning, draft.node(keys), shuffle.shuffleOrigin, shuffle.advisoryPartitionSize)
  }

  /** A broadcast is small, and the join that reads it can be native only if it is, so no cost speaks against it. */
  private def broadcasted(broadcast: BroadcastExchangeExec): SparkPlan = {
    Unsupported.when(!settings.exchanges, "spark.fuseline.exchange.enabled is false")
    val draft = new Draft(broadcast.child, Some(broadcast), ordered = false, packsRows = true)
    FuselineBroadcastExchangeExec(broadcast.mode, draft.node(Nil))
  }

  private def firstRows(top: TakeOrderedAndProjectExec): SparkPlan = {
    val draft = new Draft(Sorts.inSteps(top), None, ordered = true)
    val whole = draft.tree.operators.exists(_.isInstanceOf[SortExec]) && !draft.children.exists {
      case _: ShuffleExchangeExec => true
      case _ => false
    }

    Unsupported.when(!whole, "its keys or its rows are not native")
    Costs.objection(draft).foreach(Unsupported(_))
    draft.node(Nil)
  }

  /** The longest stage that ends in an operator, before it is known to be worth having. */
  private final class Draft(
      val top: SparkPlan,
      val parent: Option[SparkPlan],
      ordered: Boolean,
      val packsRows: Boolean = false
  ) extends Costs.Candidate {
    private val operators = new Operators(settings, rewriteInput)
    val tree: Tree[Source] = operators.tree(top, Above(ordered))

    lazy val children: IndexedSeq[SparkPlan] = operators.inputs.toIndexedSeq.map(rewriteInput)

    def holdsOperators: Boolean = !tree.isInstanceOf[Leaf[_]] || top.isInstanceOf[RangeExec]

    def node(keys: Seq[Expression]): FuselineStageExec = {
      operators.checkTypes(top.output)
      val expressions = new Expressions(top.output, settings, operators.work)
      val translated = keys.map(expressions.translate)

      val detours = operators.work.detours.toIndexedSeq
      val packed = operators.unions.nonEmpty && !detours.exists(_.userCode) && Packing.suits(this)
      val stage = new Stage(top, tree, detours, translated, operators.unions.toSeq, ordered, packed)

      val node = FuselineStageExec(stage, top.output, operators.work.subqueries.toSeq, children)
      top.logicalLink.foreach(node.setTagValue(SparkPlan.LOGICAL_PLAN_TAG, _))
      node
    }
  }
}

private[spark] object Planner {

  /** Why an operator stayed Spark's. Only explain reads it. */
  val Reason: TreeNodeTag[String] = TreeNodeTag("fuseline.fallback")
}
