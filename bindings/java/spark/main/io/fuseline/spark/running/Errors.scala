package io.fuseline.spark.running

import java.lang.reflect.Modifier

import io.fuseline.FuselineException
import org.apache.spark.{QueryContext, SparkException, TaskKilledException}

/** Turns the engine's errors into the exceptions that Spark raises for the same conditions. */
private object Errors {
  private val Arithmetic =
    "(BINARY_)?ARITHMETIC_OVERFLOW|.*_BY_ZERO|CAST_OVERFLOW|NUMERIC_(VALUE_)?OUT_OF_.*|INTERVAL_ARITHMETIC_.*|DATETIME_OVERFLOW".r
  private val Temporal = "CANNOT_PARSE_TIMESTAMP|DATETIME_FIELD_OUT_OF_BOUNDS.*|INVALID_TIMEZONE".r
  private val Index = "INVALID_ARRAY_INDEX.*".r
  private val General = "FAILED_READ_FILE.*|INTERNAL_ERROR|UNABLE_TO_ACQUIRE_MEMORY".r
  private val CastTarget = """(?s).*\b(DATE|TIMESTAMP|TIMESTAMP_NTZ|BOOLEAN)\b[^']*""".r

  def toSpark(error: FuselineException): Throwable = error.condition match {
    case "OPERATION_CANCELED" => new TaskKilledException("the task was killed while Fuseline was running")
    case General() => new SparkException(
        error.getMessage,
        error,
        Some(error.condition),
        Map.empty[String, String],
        Array.empty[QueryContext]
      )
    case Arithmetic(_*) => construct("SparkArithmeticException", error)
    case Temporal() => construct("SparkDateTimeException", error)
    case Index() => construct("SparkArrayIndexOutOfBoundsException", error)
    case "CAST_INVALID_INPUT" =>
      error.getMessage match {
        case CastTarget("BOOLEAN") => construct("SparkRuntimeException", error)
        case CastTarget(_) => construct("SparkDateTimeException", error)
        case _ => construct("SparkNumberFormatException", error)
      }
    case _ => construct("SparkRuntimeException", error)
  }

  /** The public constructors fill in Spark's templates, from parameters that the engine does not report. The private one
    * takes a finished message, and differs between the classes only in the order of its parameters.
    */
  private def construct(name: String, error: FuselineException): Throwable = {
    val constructors = Class.forName(s"org.apache.spark.$name").getDeclaredConstructors
    val constructor = constructors.filter(c => Modifier.isPrivate(c.getModifiers)).maxBy(_.getParameterCount)
    constructor.setAccessible(true)

    val names = Iterator(error.condition, error.sqlState)
    val arguments = constructor.getGenericParameterTypes.toSeq.map(_.getTypeName).map {
      case "java.lang.String" => error.getMessage
      case "scala.Option<java.lang.String>" => names.nextOption()
      case "org.apache.spark.QueryContext[]" => Array.empty[QueryContext]
      case other => if (other.startsWith("scala.Option")) None else Map.empty[String, String]
    }
    constructor.newInstance(arguments: _*).asInstanceOf[Throwable]
  }
}
