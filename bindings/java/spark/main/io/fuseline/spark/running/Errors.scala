package io.fuseline.spark.running

import java.lang.reflect.Modifier

import scala.util.Try

import io.fuseline.FuselineException
import org.apache.spark.{ErrorClassesJsonReader, QueryContext, SparkException, TaskKilledException}

/** Turns the engine's errors into the exceptions that Spark raises for the same conditions. */
private object Errors {
  private val Arithmetic =
    "(?:BINARY_|INTERVAL_)?ARITHMETIC_OVERFLOW.*|.*_BY_ZERO|CAST_OVERFLOW|NUMERIC_.*|DATETIME_OVERFLOW".r
  private val Temporal = "CANNOT_PARSE_TIMESTAMP|DATETIME_FIELD_OUT_OF.*|INVALID_(?:TIMEZONE|FRACTION_OF_SECOND)".r
  private val Argument = ("ILLEGAL_DAY_OF_WEEK|(?:INVALID|CANNOT_DECODE)_URL|INVALID_(?:UTF8_STRING|INTERVAL_FORMAT.*)|" +
    "INVALID_FORMAT.MISMATCH_INPUT|INVALID_PARAMETER_VALUE.(?:CHARSET|BIT_POSITION_RANGE|DATETIME_UNIT)|.*_324[23]").r
  private val General = "INTERNAL_ERROR|UNABLE_TO_ACQUIRE_MEMORY|COMPARATOR_RETURNS_NULL".r

  private val NoContext = Array.empty[QueryContext]

  private lazy val templates =
    new ErrorClassesJsonReader(Seq(classOf[SparkException].getClassLoader.getResource("error/error-conditions.json")))

  def toSpark(error: FuselineException): Throwable = {
    val parameters = ErrorParameters.of(error)
    val message = parameters.fold(error.getMessage)(inSparksWords(error, _))
    def make(name: String) = construct(name, error, message, parameters.getOrElse(Map.empty))

    error.condition match {
      case "OPERATION_CANCELED" => new TaskKilledException("the task was killed while Fuseline was running")
      case s"FAILED_READ_FILE.$kind" =>
        val condition = if (kind == "CANNOT_READ_FILE_FOOTER") "FAILED_READ_FILE.NO_HINT" else error.condition
        new SparkException(message, error, Some(condition), ErrorParameters.path(error), NoContext)
      case General() => new SparkException(message, error, Some(error.condition), Map.empty[String, String], NoContext)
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

  /** Another version of Spark may want other parameters. */
  private def inSparksWords(error: FuselineException, parameters: Map[String, String]): String =
    Try(templates.getErrorMessage(error.condition, parameters))
      .fold(_ => error.getMessage, text => s"[${error.condition}] $text SQLSTATE: ${error.sqlState}")

  /** The public constructors need every parameter of Spark's template, and some are not known here. The private one
    * takes a finished message, and differs between the classes only in the order of its parameters.
    */
  private def construct(name: String, error: FuselineException, message: String, parameters: Map[String, String]) = {
    val constructors = Class.forName(s"org.apache.spark.$name").getDeclaredConstructors
    val constructor = constructors.filter(c => Modifier.isPrivate(c.getModifiers)).maxBy(_.getParameterCount)
    constructor.setAccessible(true)

    val names = Iterator(error.condition, error.sqlState)
    val arguments = constructor.getGenericParameterTypes.toSeq.map(_.getTypeName).map {
      case "java.lang.String" => message
      case "scala.Option<java.lang.String>" => names.nextOption()
      case "org.apache.spark.QueryContext[]" => NoContext
      case other => if (other.startsWith("scala.Option")) None else parameters
    }
    constructor.newInstance(arguments: _*).asInstanceOf[Throwable]
  }
}
