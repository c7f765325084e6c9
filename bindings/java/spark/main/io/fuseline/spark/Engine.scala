package io.fuseline.spark

import java.util.concurrent.ConcurrentHashMap

import scala.jdk.CollectionConverters._
import scala.util.Using

import io.fuseline.{Connection, FuselineException, Query}
import org.apache.spark.SparkEnv
import org.apache.spark.sql.execution.fuseline.Internals

/** The one connection of this process. Its runs share a memory budget, and each works on its caller's thread alone. */
private[spark] object Engine {
  private val MostVerdicts = 10000
  private val verdicts = new ConcurrentHashMap[String, Option[String]]

  lazy val connection: Connection = {
    val conf = SparkEnv.get.conf
    val limit = NativeMemory.limit(conf, Runtime.getRuntime.maxMemory)
    Connection.open(Map(
      "threads" -> "1",
      "memory_limit" -> limit.toString,
      "temp_dir" -> Internals.localDir(conf)
    ).asJava)
  }

  /** Why the library cannot be used in this process, if it cannot. */
  lazy val ownFailure: Option[String] =
    try {
      connection
      None
    } catch { case error: LinkageError => Some(s"the native library cannot load: $error") }

  /** On the driver, the same as an executor has reported it. */
  @volatile var executorsFailure: Option[String] = None

  def failure: Option[String] = ownFailure.orElse(executorsFailure)

  /** Returns why the engine refuses to prepare a plan, if it does. */
  def refusal(plan: String): Option[String] = verdict(plan)(_ => ())

  /** Whether a plan without inputs runs. A text that is no time says nothing against the pattern that read it. */
  def runs(plan: String): Boolean =
    verdict(plan)(query => Using.resource(query.start())(_.next().close())).forall(_.contains("CANNOT_PARSE_TIMESTAMP"))

  private def verdict(plan: String)(use: Query => Unit): Option[String] = {
    def ask() =
      try {
        Using.resource(connection.plan(plan))(use)
        None
      } catch { case error: FuselineException => Some(error.getMessage) }

    if (verdicts.size > MostVerdicts) verdicts.clear()
    verdicts.computeIfAbsent(plan, _ => ask())
  }
}
