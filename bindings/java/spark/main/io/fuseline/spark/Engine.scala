package io.fuseline.spark

import java.util.concurrent.ConcurrentHashMap

import scala.jdk.CollectionConverters._

import io.fuseline.{Connection, FuselineException}
import org.apache.spark.{SparkConf, SparkEnv}
import org.slf4j.LoggerFactory

/** The one connection of this process. Its runs share a memory budget, and each works on its caller's thread alone. */
private[spark] object Engine {
  private val MostVerdicts = 10000
  private val verdicts = new ConcurrentHashMap[String, Option[String]]

  lazy val connection: Connection =
    Connection.open((Map("threads" -> "1") ++ memoryLimit(SparkEnv.get.conf).map("memory_limit" -> _.toString)).asJava)

  /** Why the library cannot be used here, if it cannot. */
  lazy val failure: Option[String] =
    try {
      connection
      None
    } catch {
      case error: LinkageError =>
        LoggerFactory.getLogger(getClass).error("Fuseline cannot load, so Spark will run every query itself.", error)
        Some(s"the native library cannot load: $error")
    }

  /** Returns why the engine refuses to prepare a plan, if it does. */
  def refusal(plan: String): Option[String] = {
    if (verdicts.size > MostVerdicts) verdicts.clear()
    verdicts.computeIfAbsent(plan, _ => prepare(plan))
  }

  private def prepare(plan: String): Option[String] =
    try {
      connection.plan(plan).close()
      None
    } catch { case error: FuselineException => Some(error.getMessage) }

  /** Without a setting, the limit is the room that the executor's container has beside the heap, if that was given. */
  private def memoryLimit(conf: SparkConf): Option[Long] = {
    def size(key: String) = Option.when(conf.contains(key))(conf.getSizeAsMb(key) << 20)
    val offHeap = conf.getBoolean("spark.memory.offHeap.enabled", defaultValue = false)

    size("spark.fuseline.memory")
      .orElse(Option.when(offHeap)(conf.getSizeAsBytes("spark.memory.offHeap.size")))
      .orElse(size("spark.executor.memoryOverhead"))
  }
}
