package io.fuseline.spark

import java.util.Locale

import io.fuseline.spark.adaptive.FuselineCostEvaluator
import org.apache.spark.sql.internal.SQLConf

/** What the session says, at the time that a query is planned. */
private[spark] final class Settings(val conf: SQLConf) {
  val enabled: Boolean = flag("spark.fuseline.enabled")
  val unions: Boolean = flag("spark.fuseline.union.enabled")
  val aggregates: Boolean = flag("spark.fuseline.aggregate.enabled")
  val exchanges: Boolean = flag("spark.fuseline.exchange.enabled")
  val detours: Boolean = flag("spark.fuseline.detour.enabled")

  private val forced = conf.getConfString("spark.fuseline.detour.force", "").split(',').map(normal).toSet

  /** Whether a setting is in force that may change what a function means in a way that the engine does not model. */
  lazy val legacy: Boolean = conf.getAllConfs.keys.exists {
    case s"spark.sql.legacy.$name" => !Settings.BesideFunctions.matches(name)
    case key => key.startsWith("spark.sql.icu.")
  }

  /** Whether dates and times may be read and written as Spark 2 did it. */
  def oldTimeParser: Boolean = conf.legacyTimeParserPolicy.toString != "CORRECTED"

  /** Whether Spark compares the rows of a map task's attempts, which it cannot do inside blocks. */
  def checksShuffles: Boolean = conf.shuffleChecksumMismatchFullRetryEnabled

  /** Whether AQE counts a shuffle that we defer, which it does not if the user has brought an evaluator of costs. */
  def mayDefer: Boolean = conf.getConfString(Settings.CostEvaluator, "") == classOf[FuselineCostEvaluator].getName

  def forces(function: String): Boolean = forced("*") || forced(normal(function))

  private def normal(text: String) = text.trim.toLowerCase(Locale.ROOT)

  private def flag(key: String): Boolean = {
    val text = conf.getConfString(key, "true")
    text.trim.toBooleanOption.getOrElse(throw new IllegalArgumentException(s"$key must be true or false, not '$text'."))
  }
}

private object Settings {
  final val CostEvaluator = "spark.sql.adaptive.customCostEvaluatorClass"

  /** The legacy settings that are about files, tables and syntax, and the one that has a method of its own. */
  private val BesideFunctions = Seq(
    "(parquet|avro|orc|csv|sources|bucketedTableScan|pathOptionBehavior)[.].*",
    "createHiveTableByDefault|charVarcharAsString|ctePrecedencePolicy|allowNonEmptyLocationInCTAS",
    "timeParserPolicy"
  ).mkString("|").r
}
