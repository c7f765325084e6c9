package io.fuseline.spark

import java.time.Duration

import scala.concurrent.{ExecutionContext, Future}

import io.fuseline.spark.Differential._
import org.apache.spark.sql.functions._
import org.junit.jupiter.api.Assertions._
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.function.Executable

class StageTest {
  @Test def theUsersExtensionsAreKept(): Unit = same(sql("SELECT id + answer() FROM range(3)")).fused()

  @Test def aggregatesRunInEveryPhase(): Unit = for (ansi <- Seq(true, false)) {
    under("spark.sql.ansi.enabled" -> ansi, "spark.sql.adaptive.enabled" -> ansi) {
      same(
        sql("""SELECT s, count(*), count(n), sum(n), sum(d * d), avg(n), avg(d * d), min(day), max(x), try_sum(id),
        stddev(x), covar_pop(x, id), bit_xor(id), max_by(x, id), bool_or(n > 3) FROM t GROUP BY s""")
      ).fused().detouring()
      same(sql("SELECT k, count(DISTINCT n), sum(d), avg(d), sum(x) FILTER (WHERE n > 0) FROM t GROUP BY k")).fused()
      same(sql("SELECT count(DISTINCT n), count(DISTINCT s), avg(x) FROM t")).fused()
      same(sql("SELECT DISTINCT (x - 5) * 0 FROM t")).fused().detouring()
    }
  }

  @Test def eitherPhaseMayBeSparks(): Unit = under("spark.fuseline.detour.enabled" -> false) {
    val measures = "sum(d * d), avg(n), try_sum(id), stddev(x), count(*), first(k)"
    same(sql(s"SELECT k, $measures, sha1(string(max(id))) FROM t GROUP BY k")).fused(except = "HashAggregate")
    same(sql(s"SELECT k, $measures, sum(crc32(s)) FROM t GROUP BY k")).fused(except = "HashAggregate")
  }

  @Test def limitsAndSamples(): Unit = {
    sameInOrder(spark.range(0, 9000, 1, 1).offset(5000).limit(10).select(rand(1), col("id"))).fused()
    sameInOrder(spark.table("t").sample(0.3, 7).select("id")).fused()
    sameInOrder(spark.range(Long.MaxValue - 2, Long.MinValue, Long.MinValue / 3, 4).select(col("id") % 10)).fused()
  }

  @Test def rowsFromSparkAreInputs(): Unit = {
    val rows = spark.sparkContext.parallelize(1 to 10000, 3).map(i => (i, s"row $i"))
    sameInOrder(spark.createDataFrame(rows).selectExpr("_1 * 2", "length(_2)")).fused()
    same(spark.createDataFrame(rows).selectExpr("count(*)")).fused()
    sameInOrder(sql("SELECT rand(1)")).fused()
  }

  @Test def anInputsExceptionComesBack(): Unit = {
    val rows = spark.sparkContext.parallelize(1 to 100, 1).map(i => if (i == 50) throw new Refusal else Tuple1(i))
    assertInstanceOf(classOf[Refusal], sameError(spark.createDataFrame(rows).selectExpr("_1 + 1")).getCause)
    sameInOrder(spark.createDataFrame(rows).selectExpr("_1 + 1").limit(10)).fused()
  }

  @Test def aRowThatAJoinDropsRaisesNothing(): Unit =
    same(sql("SELECT /*+ BROADCAST(r) */ q FROM (SELECT k, id / k q FROM t) JOIN range(1, 3) r ON k = r.id"))

  @Test def equalExchangesAreReusedAndOthersAreNot(): Unit = withAndWithoutAqe {
    def side(least: Int) = s"(SELECT k, sum(id) v FROM t WHERE n > $least GROUP BY k)"
    val ran =
      same(sql(s"SELECT * FROM ${side(1)} UNION ALL SELECT * FROM ${side(1)} UNION ALL SELECT * FROM ${side(2)}"))
    assertEquals(1, ran.fused().operators.count(_.nodeName == "ReusedExchange"))
  }

  @Test def explainShowsStagesBeforeAnAdaptiveQueryRuns(): Unit =
    new Ran(sql("SELECT sha1(s), count(*) FROM t GROUP BY 1 ORDER BY 2"))
      .saying("FuselineStage scan parquet")
      .saying("detours [sha1(")
      .saying("-> sort [")

  @Test def aKilledTaskStops(): Unit = {
    val context = spark.sparkContext
    def running = context.statusTracker.getExecutorInfos.map(_.numRunningTasks).sum
    Future(sql("SELECT max(hash(id)) FROM range(0, 1000000000000000, 1, 2)").collect())(ExecutionContext.global)

    // The tasks would run for days, and the next query needs their slots.
    val killAndGoOn: Executable = () => {
      while (running == 0 || context.statusTracker.getActiveJobIds().isEmpty) Thread.sleep(50)
      Thread.sleep(500)
      context.cancelAllJobs()
      assertEquals(3L, spark.range(3).count())
    }
    assertTimeoutPreemptively(Duration.ofMinutes(2), killAndGoOn)
  }
}
