package io.fuseline.spark

import io.fuseline.spark.planning.{Stage, Tasks}
import io.fuseline.spark.running.{Meters, StageRDD}
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{Attribute, AttributeSet, Expression, SortOrder}
import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.execution.{ColumnarToRowExec, SparkPlan}
import org.apache.spark.sql.execution.metric.SQLMetric
import org.apache.spark.sql.vectorized.ColumnarBatch

/** A stage, as one node of Spark's plan.
  *
  * @param stageSubqueries those of its steps, in the open so that Spark reuses them and runs them first
  * @param children its inputs
  */
final case class FuselineStageExec(
    stage: Stage,
    output: Seq[Attribute],
    stageSubqueries: Seq[Expression],
    children: Seq[SparkPlan]
) extends SparkPlan {
  override def supportsColumnar: Boolean = true
  override def outputPartitioning: Partitioning = stage.partitioning
  override def outputOrdering: Seq[SortOrder] = stage.ordering
  override def producedAttributes: AttributeSet = outputSet ++ AttributeSet(stageSubqueries)

  override lazy val metrics: Map[String, SQLMetric] =
    Meters.create(sparkContext, stage.unions, stage.detours.map(_.label))

  override def simpleString(maxFields: Int): String = s"$nodeName ${stage.describe(maxFields)}"

  override def verboseStringWithOperatorId(): String =
    s"""$formattedNodeName
       |Output [${output.size}]: ${output.mkString("[", ", ", "]")}
       |Steps: ${stage.describe(conf.maxToStringFields)}
       |""".stripMargin

  @transient private lazy val batches: RDD[ColumnarBatch] = {
    val inputs = children.map(child => if (child.supportsColumnar) child.executeColumnar() else child.execute())
    val tasks = new Tasks(stage, session, stageSubqueries.toIndexedSeq, inputs.toIndexedSeq)
    new StageRDD(
      sparkContext,
      inputs.toIndexedSeq,
      tasks.plans,
      output.map(_.dataType),
      tasks.shared,
      new Meters(metrics)
    )
  }

  override protected def doExecuteColumnar(): RDD[ColumnarBatch] = batches

  override protected def doExecute(): RDD[InternalRow] = ColumnarToRowExec(this).execute()

  override protected def withNewChildrenInternal(inputs: IndexedSeq[SparkPlan]): SparkPlan = copy(children = inputs)
}
