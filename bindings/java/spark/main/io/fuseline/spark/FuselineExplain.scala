package io.fuseline.spark

import io.fuseline.spark.planning.Planner
import org.apache.spark.sql.ExtendedExplainGenerator
import org.apache.spark.sql.execution.{ColumnarToRowExec, InputAdapter, SparkPlan, WholeStageCodegenExec}
import org.apache.spark.sql.execution.adaptive.{AQEShuffleReadExec, AdaptiveSparkPlanExec, QueryStageExec}
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec

/** Adds to explain what runs natively, and why the rest does not. */
final class FuselineExplain extends ExtendedExplainGenerator {
  override def title: String = "Fuseline"

  override def generateExtendedInfo(plan: SparkPlan): String = {
    val settings = new Settings(plan.conf)
    if (!settings.enabled) return "spark.fuseline.enabled is false.\n"

    // The UI asks again after each query stage, and planning the rest every time would slow short queries down.
    plan match {
      case adaptive: AdaptiveSparkPlanExec if hasBegun(adaptive) && !adaptive.isFinalPlan => return "It is running.\n"
      case _ =>
    }

    val all = operators(plan, settings)
    val stages = all.collect { case node: FuselineStageExec => node }
    val (ours, others) = all.partition(_.isInstanceOf[NativeExec])
    val native = stages.map(_.stage.operators).sum + ours.size - stages.size

    val coverage = s"$native of ${native + others.size} operators run natively, in ${stages.size} stages " +
      s"with ${stages.map(_.stage.detours.size).sum} detours."
    val fallbacks = others.map { node =>
      s"${node.nodeName} falls back: ${node.getTagValue(Planner.Reason).getOrElse("it is not an operator that fuses")}"
    }
    (coverage +: stages.map(_.simpleString(plan.conf.maxToStringFields)) ++: fallbacks.distinct).mkString(
      "",
      "\n",
      "\n"
    )
  }

  private def hasBegun(adaptive: AdaptiveSparkPlanExec) = adaptive.executedPlan.exists(_.isInstanceOf[QueryStageExec])

  private def operators(plan: SparkPlan, settings: Settings): Seq[SparkPlan] = plan match {
    // AQE plans each query stage only when it is about to run, so show what would become of them.
    case adaptive: AdaptiveSparkPlanExec if !hasBegun(adaptive) =>
      operators(new Planner(settings).fuse(adaptive.executedPlan), settings)
    case adaptive: AdaptiveSparkPlanExec => operators(adaptive.executedPlan, settings)
    case stage: QueryStageExec => operators(stage.plan, settings)
    case _: WholeStageCodegenExec | _: InputAdapter | _: ColumnarToRowExec | _: AQEShuffleReadExec =>
      operators(plan.children.head, settings)
    case _: ReusedExchangeExec => Nil
    case _ => plan +: plan.children.flatMap(operators(_, settings))
  }
}
