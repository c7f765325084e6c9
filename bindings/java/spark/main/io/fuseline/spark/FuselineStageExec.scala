package io.fuseline.spark

import io.fuseline.spark.planning.{Node, Stage, Tasks}
import io.fuseline.spark.running.{Input, Meters, RowsRDD, StageRDD}
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{Attribute, AttributeSet, Expression, SortOrder}
import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.execution.{GenerateExec, SparkPlan}
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec
import org.apache.spark.sql.execution.metric.SQLMetric
import org.apache.spark.sql.types.DataType
import org.apache.spark.sql.vectorized.ColumnarBatch

/** A stage, as one node of Spark's plan.
  *
  * @param stageSubqueries those of its steps, in the open so that Spark reuses them and runs them first
  * @param children its inputs
  * @param supportsColumnar false if the operator above asks for its rows, and not for its batches
  */
final case class FuselineStageExec(
    stage: Stage,
    output: Seq[Attribute],
    stageSubqueries: Seq[Expression],
    children: Seq[SparkPlan],
    override val supportsColumnar: Boolean = true
) extends NativeExec {
  override def outputPartitioning: Partitioning = stage.partitioning
  override def outputOrdering: Seq[SortOrder] = stage.ordering
  override def producedAttributes: AttributeSet = outputSet ++ AttributeSet(stageSubqueries)

  @transient private lazy val taskMetrics = Meters.forEveryTask(sparkContext, stage.detours.map(_.label))
  @transient override lazy val metrics: Map[String, SQLMetric] =
    Meters.forUnions(sparkContext, stage.unions) ++ taskMetrics

  override def simpleString(maxFields: Int): String = s"$nodeName ${stage.describe(maxFields)}"

  override def verboseStringWithOperatorId(): String =
    s"""$formattedNodeName
       |Output [${output.size}]: ${output.mkString("[", ", ", "]")}
       |Steps: ${stage.describe(conf.maxToStringFields)}
       |""".stripMargin

  @transient private lazy val inputs = children.map(Input.execute).toIndexedSeq
  @transient private lazy val tasks = new Tasks(stage, session, stageSubqueries.toIndexedSeq, inputs, metrics)

  private def rdd(tail: Node, columns: Seq[DataType], meters: Meters) =
    new StageRDD(sparkContext, inputs, tasks.plans(tail), columns, tasks.shared, meters)

  /** Runs the stage with one more step at its end, for the exchange above it, which counts the rows. */
  private[spark] def executeInto(tail: Node, columns: Seq[DataType]): RDD[ColumnarBatch] =
    executeQuery(rdd(tail, columns, new Meters(taskMetrics).withoutRows))

  /** Whether the stage is one task over shuffles that AQE found too small to share out, and makes no more rows than that. */
  private[spark] def isSmall: Boolean =
    stage.tree.leaves.size == 1 && !stage.tree.operators.exists(_.isInstanceOf[GenerateExec]) && children.exists {
      case read: AQEShuffleReadExec => read.isCoalescedRead && read.partitionSpecs.size == 1
      case _ => false
    }

  override protected def doExecuteColumnar(): RDD[ColumnarBatch] =
    rdd(Node.Below, output.map(_.dataType), new Meters(taskMetrics))

  override protected def doExecute(): RDD[InternalRow] = new RowsRDD(doExecuteColumnar(), output.map(_.dataType))

  override protected def withNewChildrenInternal(inputs: IndexedSeq[SparkPlan]): SparkPlan = copy(children = inputs)
}
