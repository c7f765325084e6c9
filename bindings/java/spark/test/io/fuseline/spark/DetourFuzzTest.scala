package io.fuseline.spark

import scala.jdk.CollectionConverters._
import scala.util.Random

import io.fuseline.spark.Differential._
import org.apache.spark.sql.Row
import org.apache.spark.sql.types._
import org.junit.jupiter.api.Assertions._
import org.junit.jupiter.api.Test

/** Sends random values of random types into the engine, out through a detour, and back. */
class DetourFuzzTest {
  private val Scalars =
    Seq(BooleanType, ByteType, ShortType, IntegerType, LongType, FloatType, DoubleType, StringType) ++
      Seq(BinaryType, DateType, TimestampType, TimestampNTZType, DayTimeIntervalType(), YearMonthIntervalType())

  private def pick[T](choices: Seq[T])(implicit random: Random) = choices(random.nextInt(choices.size))

  private def someType(depth: Int)(implicit random: Random): DataType = random.nextInt(if (depth == 0) 3 else 6) match {
    case 0 | 1 => pick(Scalars)
    case 2 =>
      val precision = 1 + random.nextInt(38)
      DecimalType(precision, random.nextInt(precision + 1))
    case 3 => ArrayType(someType(depth - 1))
    case 4 => MapType(pick(Seq(IntegerType, StringType, DateType)), someType(depth - 1))
    case _ => StructType(Seq.tabulate(1 + random.nextInt(3))(i => StructField(s"f `$i", someType(depth - 1))))
  }

  private def someValue(t: DataType, nulls: Double)(implicit random: Random): Any = {
    def instant = java.time.Instant.ofEpochMilli(random.nextLong() >> 20)
    def some[T](item: => T) = Seq.fill(random.nextInt(4))(item)

    t match {
      case _ if random.nextDouble() < nulls => null
      case BooleanType => random.nextBoolean()
      case ByteType => random.nextInt().toByte
      case ShortType => random.nextInt().toShort
      case IntegerType => random.nextInt()
      case LongType => random.nextLong()
      case FloatType => pick(Seq(random.nextFloat(), Float.NaN, -0f, Float.NegativeInfinity))
      case DoubleType => pick(Seq(random.nextGaussian(), Double.NaN, -0d, Double.MaxValue))
      case StringType => random.nextString(random.nextInt(20))
      case BinaryType => random.nextBytes(random.nextInt(20))
      case DateType => java.time.LocalDate.ofEpochDay(random.between(-99999L, 99999L))
      case TimestampType => instant
      case TimestampNTZType => java.time.LocalDateTime.ofInstant(instant, java.time.ZoneOffset.UTC)
      case _: DayTimeIntervalType => java.time.Duration.ofMillis(random.nextInt().toLong)
      case _: YearMonthIntervalType => java.time.Period.ofMonths(random.between(-999, 999))
      case decimal: DecimalType =>
        val digits = BigInt(128, random) % BigInt(10).pow(pick(Seq(1, decimal.precision))) * pick(Seq(1, -1))
        new java.math.BigDecimal(digits.bigInteger, decimal.scale)
      case ArrayType(element, _) => some(someValue(element, nulls))
      case MapType(key, value, _) => some(someValue(key, 0) -> someValue(value, nulls)).toMap
      case StructType(fields) => Row.fromSeq(fields.toSeq.map(field => someValue(field.dataType, nulls)))
      case other => fail[Any](s"No values of $other can be made.")
    }
  }

  private def check(types: Seq[DataType], nulls: Double)(expressions: String => Seq[String])(implicit
      random: Random
  ) = {
    val schema = StructType(types.zipWithIndex.map { case (t, i) => StructField(s"c$i", t) }).add("flag", BooleanType)
    val rows = Seq.fill(150)(Row.fromSeq(schema.map(field => someValue(field.dataType, nulls))))
    def query =
      spark.createDataFrame(rows.asJava, schema).selectExpr(schema.fieldNames.toSeq.init.flatMap(expressions): _*)

    under("spark.fuseline.detour.force" -> "*", "spark.sql.ansi.enabled" -> false) {
      assertTrue(sameInOrder(query).fused().detours.size >= types.size)
    }
    under("spark.sql.ansi.enabled" -> false)(sameInOrder(query).fused())
  }

  @Test def randomSchemas(): Unit = for (seed <- 1 to Integer.getInteger("fuseline.seeds", 8)) {
    implicit val random: Random = new Random(seed)
    check(Seq.fill(5)(someType(2)), pick(Seq(0, 0.2, 0.9)))(c => Seq(c, s"if(flag, $c, NULL)", s"array($c, NULL)"))
  }

  @Test def decimalsOfEveryWidth(): Unit = {
    implicit val random: Random = new Random(0)
    for (nulls <- Seq(0, 0.5, 1); precisions <- Seq(Seq(1, 9, 18), Seq(19, 28, 38))) {
      val types = for (precision <- precisions; scale <- Seq(0, precision / 2, precision))
        yield DecimalType(precision, scale)
      check(types, nulls)(c => Seq(s"-$c", s"$c + c1", s"$c * c4"))
    }
  }
}
