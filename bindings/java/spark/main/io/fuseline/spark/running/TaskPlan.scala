package io.fuseline.spark.running

import java.net.URI

import org.apache.spark.Partition
import org.apache.spark.broadcast.Broadcast
import org.apache.spark.sql.execution.metric.SQLMetric
import org.apache.spark.sql.types.DataType
import org.apache.spark.util.SerializableConfiguration

/** All that one task needs of its own. It travels with the task, so no task unpacks the branches of another.
  *
  * @param tables one for each input of the plan
  * @param detours the stage's index of each that the plan calls, with the partition index that it is to see
  * @param unions for each, by its label, the meter of its rows and those of the branches that this task has
  */
private[spark] final case class TaskPlan(
    json: String,
    tables: Seq[TaskTable],
    detours: Seq[(Int, Int)],
    hosts: Seq[String],
    unions: Option[Sealed[Array[Array[SQLMetric]]]]
)

private[spark] object TaskPlan {
  def inputName(index: Int): String = s"input$index"
}

/** What the tasks of a stage have in common, each part only if one of them needs it. */
private[spark] final case class Shared(
    detours: Option[Broadcast[IndexedSeq[DetourCode]]],
    hadoop: Option[Broadcast[SerializableConfiguration]]
)

private[spark] sealed trait TaskTable

/** A partition of one of the stage's inputs. */
private[spark] sealed trait InputPartition extends TaskTable {
  def input: Int
  def partition: Partition
}

private[spark] final case class Rows(input: Int, partition: Partition, columns: Seq[DataType]) extends InputPartition

private[spark] final case class Shuffled(input: Int, partition: Partition) extends InputPartition

/** All of an input that is a broadcast. */
private[spark] final case class Sent(input: Int) extends TaskTable

/** Parquet files. `rules` is the engine's description of them, all but the splits, and `options` are for Hadoop. */
private[spark] final case class Files(rules: String, options: Seq[(String, String)], splits: Seq[Split])
    extends TaskTable {
  def local: Boolean = splits.forall(_.file.getScheme == "file")
}

/** `values` is the file's partition values, as JSON. */
private[spark] final case class Split(file: URI, size: Long, offset: Long, length: Long, values: String)
