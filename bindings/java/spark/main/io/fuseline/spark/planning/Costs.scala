package io.fuseline.spark.planning

import io.fuseline.spark.NativeExec
import io.fuseline.spark.running.Input
import org.apache.spark.sql.catalyst.expressions.Attribute
import org.apache.spark.sql.execution._
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanExecBase
import org.apache.spark.sql.execution.exchange.Exchange
import org.apache.spark.sql.execution.joins.{BroadcastNestedLoopJoinExec, HashJoin, ShuffledJoin}
import org.apache.spark.sql.execution.window.WindowExec

/** Judges a stage as a whole. Turning Spark's rows into columns and back costs about as much as Spark's own generated code
  * takes to filter and project them, so a stage must either start from columns or hold an operator that costs far more.
  */
private object Costs {
  trait Candidate {
    def top: SparkPlan
    def parent: Option[SparkPlan]
    def tree: Tree[Source]

    /** Its inputs, as they will run. */
    def children: IndexedSeq[SparkPlan]

    /** Whether its rows go into the blocks of an exchange, rather than back to Spark. */
    def packsRows: Boolean
  }

  /** Returns why a stage is better left to Spark, if it is. */
  def objection(stage: Candidate): Option[String] =
    if (!pays(stage)) Some("a stage here would only add conversions")
    else
      Option.when(stage.parent.exists(defers(_, stage.top)))(
        "it can fail, and Spark evaluates it only for the rows that its parent keeps"
      )

  private def pays(stage: Candidate): Boolean = {
    val steps = stage.tree.operators
    val works = steps.nonEmpty || stage.packsRows
    val heavy = steps.exists {
      case _: BaseAggregateExec | _: ShuffledJoin | _: WindowExec => true
      case _ => false
    }
    val computes = steps.exists {
      case project: ProjectExec => !project.projectList.forall(_.isInstanceOf[Attribute])
      case step => !step.isInstanceOf[BaseLimitExec]
    }

    heavy || stage.tree.leaves.exists {
      case _: ScanSource => true
      case _: RangeSource => works
      case InputSource(_, _) if !works => false
      case InputSource(index, _) =>
        Input.behind(stage.children(index)) match {
          case broadcast if Input.isBroadcast(broadcast) => false
          case _: NativeExec => true
          case _: FileSourceScanExec | _: DataSourceV2ScanExecBase | _: Exchange => false
          case _: LeafExecNode | _: SerializeFromObjectExec => computes
          case _ => false
        }
    }
  }

  /** Spark's generated code evaluates a projection at its first use, which is never for a row that is dropped before. */
  private def defers(parent: SparkPlan, child: SparkPlan): Boolean = (parent, child) match {
    case (_: HashJoin | _: BroadcastNestedLoopJoinExec | _: FilterExec, project: ProjectExec) =>
      project.projectList.exists(item => item.deterministic && !Functions.cannotFail(item))
    case _ => false
  }
}
