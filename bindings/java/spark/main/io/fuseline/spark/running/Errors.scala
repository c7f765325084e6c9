package io.fuseline.spark.running

import java.lang.reflect.Modifier

import scala.util.Try

import io.fuseline.FuselineException
import io.fuseline.spark.Shim
import org.apache.spark.{ErrorClassesJsonReader, QueryContext, SparkException, TaskKilledException}

/** Turns the engine's errors into the exceptions that Spark raises for the same conditions. */
private object Errors {
  private val Arithmetic =
    "(?:BINARY_|INTERVAL_)?ARITHMETIC_OVERFLOW.*|.*_BY_ZERO|CAST_OVERFLOW|NUMERIC_.*|DATETIME_OVERFLOW".r
  private val Temporal = "CANNOT_PARSE_TIMESTAMP|DATETIME_FIELD_OUT_OF.*|INVALID_(?:TIMEZONE|FRACTION_OF_SECOND)".r
  private val Argument =
    ("ILLEGAL_DAY_OF_WEEK|(?:INVALID|CANNOT_DECODE)_URL|INVALID_(?:UTF8_STRING|INTERVAL_FORMAT.*)|" +
      "INVALID_FORMAT.MISMATCH_INPUT|INVALID_PARAMETER_VALUE.(?:CHARSET|BIT_POSITION_RANGE|DATETIME_UNIT)|.*_324[23]").r
  private val General = "INTERNAL_ERROR|UNABLE_TO_ACQUIRE_MEMORY|COMPARATOR_RETURNS_NULL".r

  private val Renamed = Shim.renamed + ("FAILED_READ_FILE.CANNOT_READ_FILE_FOOTER" -> "FAILED_READ_FILE.NO_HINT")

  private val NoContext = Array.empty[QueryContext]

  private lazy val templates =
    new ErrorClassesJsonReader(Seq(classOf[SparkException].getClassLoader.getResource("error/error-conditions.json")))

  def toSpark(error: FuselineException): Throwable = {
    val condition = Renamed.getOrElse(error.condition, error.condition)
    val parameters = ErrorParameters.of(error)

    // Another version of Spark may want other parameters.
    val sparksWords = parameters.flatMap(known => Try(templates.getErrorMessage(condition, known)).toOption)
    val message = s"[$condition] ${sparksWords.getOrElse(ErrorParameters.cause(error))} SQLSTATE: ${error.sqlState}"

    def make(name: String) = construct(name, Seq(condition, error.sqlState), message, parameters.getOrElse(Map.empty))
    def general(known: Map[String, String]) = new SparkException(message, error, Some(condition), known, NoContext)

    condition match {
      case "OPERATION_CANCELED" => new TaskKilledException("the task was killed while Fuseline was running")
      case s"FAILED_READ_FILE$_" => general(ErrorParameters.path(error))
      case General() => general(Map.empty)
      case Arithmetic() => make("SparkArithmeticException")
      case Temporal() => make("SparkDateTimeException")
      case Argument() => make("SparkIllegalArgumentException")
      case s"INVALID_ARRAY_INDEX$_" => make("SparkArrayIndexOutOfBoundsException")
      case s"INCONSISTENT_BEHAVIOR_CROSS_VERSION$_" => make("SparkUpgradeException")
      case "CAST_INVALID_INPUT" =>
        parameters.flatMap(_.get("targetType")).mkString match {
          case "\"BOOLEAN\"" => make("SparkRuntimeException")
          case "\"DATE\"" | "\"TIMESTAMP\"" | "\"TIMESTAMP_NTZ\"" => make("SparkDateTimeException")
          case _ => make("SparkNumberFormatException")
        }
      case _ => make("SparkRuntimeException")
    }
  }

  /** What Spark raises when a file system fails under its own reader. */
  def unreadable(path: String, cause: Throwable): Throwable = {
    val kind = if (cause.isInstanceOf[java.io.FileNotFoundException]) "FILE_NOT_EXIST" else "NO_HINT"
    new SparkException(s"FAILED_READ_FILE.$kind", Map("path" -> path), cause)
  }

  /** The public constructors need every parameter of Spark's template, and some are not known here. The private one
    * takes a finished message, and differs between the classes only in the order of its parameters.
    */
  private def construct(name: String, codes: Seq[String], message: String, parameters: Map[String, String]) = {
    val constructors = Class.forName(s"org.apache.spark.$name").getDeclaredConstructors
    val constructor = constructors.filter(c => Modifier.isPrivate(c.getModifiers)).maxBy(_.getParameterCount)
    constructor.setAccessible(true)

    val names = codes.iterator
    val arguments = constructor.getGenericParameterTypes.toSeq.map(_.getTypeName).map {
      case "java.lang.String" => message
      case "scala.Option<java.lang.String>" => names.nextOption()
      case "org.apache.spark.QueryContext[]" => NoContext
      case other => if (other.startsWith("scala.Option")) None else parameters
    }
    constructor.newInstance(arguments: _*).asInstanceOf[Throwable]
  }
}
