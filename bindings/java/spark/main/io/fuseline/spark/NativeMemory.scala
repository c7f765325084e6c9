package io.fuseline.spark

import org.apache.spark.SparkConf
import org.slf4j.LoggerFactory

/** How much memory the engine may have in an executor, beside the JVM's heap. */
private[spark] object NativeMemory {
  private val Setting = "spark.fuseline.memory"
  private val Overhead = "spark.executor.memoryOverhead"
  private val LeastOverhead = "spark.executor.minMemoryOverhead"

  /** What the JVM's classes, code and threads take of an overhead, with the engine's own code and small buffers. */
  private val FixedMegabytes = 600L

  def isOffHeap(conf: SparkConf): Boolean = conf.getBoolean("spark.memory.offHeap.enabled", defaultValue = false)

  /** Returns the limit in bytes, for all of an executor's tasks together. */
  def limit(conf: SparkConf, heapBytes: Long): Long = {
    def megabytes(key: String) = Option.when(conf.contains(key))(conf.getSizeAsMb(key))

    megabytes(Setting)
      .map(_ << 20)
      .orElse(Option.when(isOffHeap(conf))(conf.getSizeAsBytes("spark.memory.offHeap.size")))
      .orElse(megabytes(Overhead).map(overhead => (overhead - FixedMegabytes max overhead / 4) << 20))
      .getOrElse(heapBytes / 2 max 1L << 30)
  }

  /** Makes the executors' containers larger by the limit, where there are containers and the user has not sized them. */
  def makeRoom(conf: SparkConf): Unit = {
    val master = conf.get("spark.master", "")
    if ((master == "yarn" || master.startsWith("k8s:")) && !isOffHeap(conf) && !conf.contains(Overhead)) {
      val heap = conf.getSizeAsMb("spark.executor.memory", "1g")
      val factor = conf.getDouble("spark.executor.memoryOverheadFactor", 0.1)
      val usual = conf.getSizeAsMb(LeastOverhead, "384m") max (heap * factor).toLong
      val native = limit(conf, heap << 20) >> 20

      // Spark has read the overhead itself by now, but reads its least value only when it asks for a container.
      conf.set(Setting, s"${native}m").set(LeastOverhead, s"${usual + native}m")
      LoggerFactory
        .getLogger(classOf[FuselinePlugin])
        .warn(s"Fuseline asks for $native MiB more for each executor. Set $Setting or $Overhead to choose the size.")
    }
  }
}
