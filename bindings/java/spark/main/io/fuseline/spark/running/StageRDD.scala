package io.fuseline.spark.running

import org.apache.spark.{Dependency, NarrowDependency, Partition, SparkContext, TaskContext}
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.types.DataType
import org.apache.spark.sql.vectorized.ColumnarBatch

private[spark] final class StagePartition(val index: Int, val plan: TaskPlan) extends Partition

/** The partitions of an input that each task reads. Only the scheduler asks. */
private final class InputDependency[T](input: RDD[T], @transient private val read: Map[Int, Seq[Int]])
    extends NarrowDependency[T](input) {
  override def getParents(task: Int): Seq[Int] = read.getOrElse(task, Nil)
}

/** A stage's batches. */
private[spark] final class StageRDD(
    spark: SparkContext,
    inputs: IndexedSeq[Input],
    @transient private val plans: IndexedSeq[TaskPlan],
    columns: Seq[DataType],
    shared: Shared,
    meters: Meters
) extends RDD[ColumnarBatch](spark, StageRDD.dependencies(inputs, plans)) {
  override protected def getPartitions: Array[Partition] =
    Array.tabulate(plans.size)(i => new StagePartition(i, plans(i)))

  override protected def getPreferredLocations(partition: Partition): Seq[String] = plans(partition.index).hosts

  override def compute(partition: Partition, context: TaskContext): Iterator[ColumnarBatch] =
    new TaskRun(partition.asInstanceOf[StagePartition].plan, inputs, columns, shared, meters, context)
}

private object StageRDD {
  private def dependencies(inputs: IndexedSeq[Input], plans: IndexedSeq[TaskPlan]): Seq[Dependency[_]] = {
    val reads = plans.indices.flatMap(task => plans(task).tables.collect { case rows: InputPartition => (task, rows) })
    val byInput = reads.groupBy(_._2.input).withDefaultValue(Nil)
    inputs.zipWithIndex.collect { case (input: Input.Partitioned, i) =>
      new InputDependency(input.rdd, byInput(i).groupMap(_._1)(_._2.partition.index))
    }
  }
}
