package org.apache.spark.sql.execution.fuseline

import java.util.concurrent.ExecutorService

import scala.concurrent.Future

import org.apache.spark._
import org.apache.spark.memory.TaskMemoryManager
import org.apache.spark.rdd.RDD
import org.apache.spark.shuffle.sort.SortShuffleManager
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec
import org.apache.spark.util.Utils
import org.apache.spark.util.random.XORShiftRandom

/** All that the plugin uses of what Scala keeps private to Spark. To the JVM it is public, so any class loader will do. */
object Internals {
  type MapStatistics = MapOutputStatistics

  def broadcastThreads: ExecutorService = BroadcastExchangeExec.executionContext

  def localDir(conf: SparkConf): String = Utils.getLocalDir(conf)

  def memoryOf(task: TaskContext): TaskMemoryManager = task.taskMemoryManager()

  def countMemory(task: TaskContext, peak: Long, spilled: Long): Unit = {
    task.taskMetrics().incPeakExecutionMemory(peak)
    task.taskMetrics().incDiskBytesSpilled(spilled)
  }

  def hasSparksShuffle: Boolean =
    Set("sort", "tungsten-sort", classOf[SortShuffleManager].getName)
      .exists(_.equalsIgnoreCase(SparkEnv.get.conf.get("spark.shuffle.manager", "sort")))

  def submitMapStage[K, V](spark: SparkContext, shuffle: ShuffleDependency[K, V, V]): Future[MapStatistics] =
    spark.submitMapStage(shuffle)

  /** Returns the partition after which a task starts to deal out its rows, in a round-robin shuffle. */
  def firstTurn(task: Int, partitions: Int): Int = new XORShiftRandom(task.toLong).nextInt(partitions)

  /** Samples keys as Spark does, and returns the last of each partition but the last. */
  def rangeBounds(keys: RDD[(InternalRow, Null)], partitions: Int, samples: Int)(implicit
      order: Ordering[InternalRow]
  ): Seq[InternalRow] = {
    val bounds = classOf[RangePartitioner[_, _]].getDeclaredField("rangeBounds")
    bounds.setAccessible(true)
    bounds.get(new RangePartitioner(partitions, keys, true, samples)).asInstanceOf[Array[InternalRow]].toSeq
  }
}
