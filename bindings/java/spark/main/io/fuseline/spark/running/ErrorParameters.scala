package io.fuseline.spark.running

import io.fuseline.FuselineException
import io.fuseline.spark.Shim

/** Finds Spark's message parameters in the engine's messages, for the errors that bad data commonly causes. */
private object ErrorParameters {
  private val Ansi = quoted("spark.sql.ansi.enabled")

  private val Cause = """(?s)\[[^\]]*\] (.*) SQLSTATE: .{5}""".r
  private val Casting = """(?s)The (.*?) value (.*) (?:is not a valid|is out of range for) (.*?)\. `try_cast`.*""".r
  private val Operation = """(-?\d+) ([-+*]) (-?\d+) overflows (\w+)\.""".r
  private val Outside = """The \w+ (-?\d+) is outside an array of (\d+) elements.*""".r
  private val Twice = """(?s)The key (.*) is in the map twice\.""".r
  private val Zone = """(?s)There is no time zone '(.*)'\. Name a region.*""".r
  private val File = """ ((?:\w+:)?/.*?)(?: no longer | as Parquet|: | is | has )""".r
  private val Decimal = """DECIMAL\((\d+),(\d+)\)""".r

  private val Lenient = Map("+" -> "try_add", "-" -> "try_subtract", "*" -> "try_multiply")

  def cause(error: FuselineException): String = Cause.findFirstMatchIn(error.getMessage).fold("")(_.group(1))

  def of(error: FuselineException): Option[Map[String, String]] =
    PartialFunction.condOpt((error.condition, cause(error))) {
      case ("DIVIDE_BY_ZERO" | "REMAINDER_BY_ZERO", _) => Map("config" -> Ansi)
      case ("INTERVAL_DIVIDED_BY_ZERO" | "NULL_MAP_KEY" | "INVALID_INDEX_OF_ZERO", _) => Map.empty

      case ("ARITHMETIC_OVERFLOW", Operation(_, symbol, _, kind)) =>
        Map(
          "message" -> Shim.overflowOf(if (kind == "INT") "integer" else "long"),
          "alternative" -> s" Use '${Lenient(symbol)}' to tolerate overflow and return NULL instead.",
          "config" -> Ansi
        )
      case ("BINARY_ARITHMETIC_OVERFLOW", Operation(x, symbol, y, _)) =>
        Map("value1" -> s"${x}S", "symbol" -> symbol, "value2" -> s"${y}S", "functionName" -> s"`${Lenient(symbol)}`")

      case ("CAST_INVALID_INPUT", Casting(from, value, to)) => cast("expression", value, from, to)
      case ("CAST_OVERFLOW", Casting(from, value, to)) => cast("value", value, from, to)
      case (s"NUMERIC_VALUE_OUT_OF_RANGE$_", Casting(_, value, Decimal(precision, scale))) =>
        Map("value" -> value.replace("'", "").trim, "precision" -> precision, "scale" -> scale, "config" -> Ansi)

      case (s"INVALID_ARRAY_INDEX$_", Outside(index, size)) => Map("indexValue" -> index, "arraySize" -> size)
      case ("DUPLICATED_MAP_KEY", Twice(key)) =>
        Map("key" -> key, "mapKeyDedupPolicy" -> quoted("spark.sql.mapKeyDedupPolicy"))
      case ("INVALID_TIMEZONE", Zone(name)) => Map("timeZone" -> name)
    }

  /** The engine's own words say more about a file than Spark's would, so they are kept beside this. */
  def path(error: FuselineException): Map[String, String] =
    File.findFirstMatchIn(error.getMessage).map(_.group(1)).fold(Map.empty[String, String]) { path =>
      Map("path" -> (if (path.startsWith("/")) java.nio.file.Path.of(path).toUri.toString else path))
    }

  private def cast(key: String, value: String, from: String, to: String) =
    Map(key -> literal(value, from), "sourceType" -> quoted(from), "targetType" -> quoted(to), "ansiConfig" -> Ansi)

  private def literal(value: String, kind: String) = kind match {
    case "STRING" => "'" + value.drop(1).dropRight(1).replace("\\", "\\\\").replace("'", "\\'") + "'"
    case "SMALLINT" => value + "S"
    case "BIGINT" => value + "L"
    case "DOUBLE" if value.last.isDigit => value + "D"
    case Decimal(_, _) => value + "BD"
    case "TIMESTAMP" => s"TIMESTAMP '$value'"
    case _ => value
  }

  private def quoted(text: String) = "\"" + text + "\""
}
