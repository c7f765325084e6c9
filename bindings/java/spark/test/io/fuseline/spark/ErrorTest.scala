package io.fuseline.spark

import java.nio.file.{Files, Path}

import scala.jdk.CollectionConverters._

import io.fuseline.spark.Differential._
import org.apache.spark.SparkThrowable
import org.junit.jupiter.api.Assertions._
import org.junit.jupiter.api.Test

class ErrorTest {
  private def select(expression: String) = sql(s"SELECT $expression FROM t WHERE id = 1407")

  @Test def commonErrorsHaveSparksParametersAndWords(): Unit = Seq(
    "id / k",
    "id % k",
    "id * 9223372036854775807",
    "k - 9 - 2147483647",
    "smallint(id) * 1000S",
    "int(s || '\\'')",
    "date(s)",
    "boolean(s)",
    "tinyint(id)",
    "tinyint(x)",
    "tinyint(d)",
    "cast(d AS decimal(2,1))",
    "a[k + 5]",
    "element_at(a, k + 5)",
    "element_at(a, k)",
    "map(k, 1, 0, 2)",
    "from_utc_timestamp(ts, s)",
    "raise_error(s)"
  ).foreach { expression =>
    val expected = assertThrows(classOf[Exception], () => off(select(expression).collect()))
    val actual = sameError(select(expression))

    def parameters(error: Throwable) =
      error.asInstanceOf[SparkThrowable].getMessageParameters.asScala.toMap - "ansiConfig"
    assertEquals(parameters(expected), parameters(actual), expression)
    assertTrue(expected.getMessage.startsWith(actual.getMessage), () => s"$expected\n$actual")
  }

  @Test def othersHaveSparksClassAndCondition(): Unit = Seq(
    "to_timestamp(s, 'yyyy')",
    "make_date(2020, k, 1)",
    "make_timestamp(2020, 1, 1, 1, k, 60.5)",
    "next_day(day, s)",
    "slice(a, k, 1)",
    "bit_get(k, int(id))",
    "encode(s, s)",
    "encode(s, 'US-ASCII')",
    "url_decode('%' || s)",
    "parse_url(' ' || s, 'HOST')",
    "to_number(s, '99')",
    "regexp_extract(s, 'é', k + 1)",
    "make_dt_interval(1) / k",
    "map(nullif(k, 0), 1)",
    "validate_utf8(string(unhex('f' || k)))",
    "cast(s AS interval day)"
  ).foreach(expression => sameError(select(expression)))

  @Test def aFileThatIsGoneOrDamagedFailsAsInSpark(): Unit = {
    spark.range(0, 9, 1, 1).write.parquet(path("fragile"))
    val table = spark.read.parquet(path("fragile"))
    val file = Path.of(new java.net.URI(table.inputFiles.head))

    Files.delete(file.resolveSibling(s".${file.getFileName}.crc"))
    Files.write(file, new Array[Byte](Files.size(file).toInt))
    sameError(table.selectExpr("id + 1"))

    Files.delete(file)
    val missing = sameError(table.selectExpr("id + 1")).asInstanceOf[SparkThrowable]
    assertEquals(file.toUri.toString, missing.getMessageParameters.get("path"))
  }
}
