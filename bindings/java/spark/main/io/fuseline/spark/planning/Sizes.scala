package io.fuseline.spark.planning

import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.adaptive.QueryStageExec

/** Without statistics of columns Spark takes a join for as large as the product of its sides, so we go by what is read. */
private[spark] object Sizes {

  /** Returns the bytes that a plan reads: as measured where AQE has run it, and elsewhere as Spark estimates. */
  def read(plan: SparkPlan): BigInt = plan.collectLeaves().map { leaf =>
    val measured = Some(leaf).collect { case stage: QueryStageExec => stage.computeStats() }.flatten
    measured.orElse(leaf.logicalLink.map(_.stats)).fold(BigInt(0))(_.sizeInBytes)
  }.sum
}
