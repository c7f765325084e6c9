package io.fuseline.spark

import io.fuseline.spark.Differential._
import org.apache.spark.sql.execution.{FormattedMode, SparkPlan}
import org.apache.spark.sql.execution.adaptive.{AdaptiveSparkPlanExec, Cost, CostEvaluator}
import org.junit.jupiter.api.Assertions._
import org.junit.jupiter.api.Test

class TurnsTest {
  private val Many = 200000L
  private val Facts = s"(SELECT id, nullif(id % 5000, 7) k FROM range(0, $Many, 1, 3)) f"

  /** 500 rows of 10,000, which take 4 KB with their hashes. One key is NULL, and some match no fact. */
  private val Few = "(SELECT nullif(id, 20) k, xxhash64(id) h FROM range(10000) WHERE id % 20 = 0) d"

  private def broadcasting[T](bytes: Int)(body: => T) = under("spark.sql.autoBroadcastJoinThreshold" -> bytes)(body)

  private def mostShuffled(ran: Ran) =
    ran.operators.collect { case shuffle: FuselineShuffleExchangeExec => shuffle.metrics("numOutputRows").value }.max

  @Test def aSideThatTurnsOutSmallSparesTheOtherItsShuffle(): Unit = broadcasting(20000) {
    for (from <- Seq(s"$Facts JOIN $Few", s"$Few JOIN $Facts", s"$Facts LEFT JOIN $Few", s"$Facts ANTI JOIN $Few")) {
      val ran = same(sql(s"SELECT count(*), sum(hash(*)) FROM $from ON f.k = d.k")).native()
      assertTrue(mostShuffled(ran) <= 500, () => ran.explain)
    }
  }

  @Test def aSideThatCannotBeBroadcastSievesTheOther(): Unit = broadcasting(2000) {
    val sieved = Seq("JOIN", "LEFT JOIN", "SEMI JOIN", "ANTI JOIN").map(kind => s"$Few $kind $Facts") ++
      Seq("JOIN", "RIGHT JOIN", "SEMI JOIN").map(kind => s"$Facts $kind $Few")
    for (from <- sieved) {
      val ran = same(sql(s"SELECT count(*), sum(hash(*)) FROM $from ON f.k = d.k AND h % 3 < id")).native()
      assertEquals(249 * Many / 5000, mostShuffled(ran), () => ran.explain)
      assertTrue(ran.frame.queryExecution.explainString(FormattedMode).contains("semi join"))
    }
  }

  @Test def rowsThatTheJoinKeepsAreNotSieved(): Unit = broadcasting(2000) {
    val kept = Seq("LEFT", "ANTI", "FULL").map(kind => s"$Facts $kind JOIN $Few") :+ s"$Few RIGHT JOIN $Facts"
    for (from <- kept)
      assertEquals(
        Many,
        mostShuffled(same(sql(s"SELECT sum(hash(*)) FROM $from ON f.k = d.k AND h % 3 < id")).native())
      )

    same(sql(s"SELECT sum(hash(*)) FROM $Facts JOIN $Few ON f.k <=> d.k")).native()
  }

  private val Totals = s"(SELECT k, sum(id) s FROM $Facts GROUP BY 1 HAVING s % 3 > 0) t"

  @Test def theShuffleBelowAnAggregateIsSieved(): Unit =
    for (bytes <- Seq(2000, 20000); from <- Seq(s"$Few JOIN $Totals", s"$Totals RIGHT JOIN $Few"))
      broadcasting(bytes) {
        val ran = same(sql(s"SELECT count(*), sum(hash(*)) FROM $from ON t.k = d.k")).native()
        assertEquals(3 * 249L, mostShuffled(ran), () => ran.explain)
      }

  @Test def groupsThatAreNeededAreNotSieved(): Unit = for (bytes <- Seq(2000, 20000)) broadcasting(bytes) {
    val needed = Seq(
      s"$Totals LEFT JOIN $Few ON t.k = d.k",
      s"$Totals ANTI JOIN $Few ON t.k = d.k AND h > s",
      s"(SELECT k, s % 9973 r FROM $Totals) u JOIN $Few ON r = d.k",
      s"(SELECT k + 1 k, s FROM $Totals) u JOIN $Few ON u.k = d.k",
      s"(SELECT k, s, rank() OVER (ORDER BY s) r FROM $Totals) u JOIN $Few ON u.k = d.k"
    )
    for (from <- needed) {
      val ran = same(sql(s"SELECT count(*), sum(hash(*)) FROM $from"))
      assertTrue(mostShuffled(ran) >= 3 * 4999, () => ran.explain)
    }
  }

  @Test def sparksOwnOperatorsGoWithoutTheSieve(): Unit = broadcasting(2000) {
    spark.range(Many).write.mode("overwrite").csv(path("ids.csv"))
    spark.read.schema("id bigint").csv(path("ids.csv")).createOrReplaceTempView("ids")

    val ran = same(sql(s"SELECT sum(hash(*)) FROM ids JOIN $Few ON id = k"))
    assertFalse(ran.operators.exists(_.nodeName.matches(".*(Sieve|Deferred|Broadcast).*")), () => ran.explain)
  }

  @Test def aDeferredShuffleRunsEvenIfAqeAdoptsNoOtherPlan(): Unit = broadcasting(20000) {
    def frame = sql(s"SELECT sum(hash(*)) FROM $Facts LEFT JOIN $Few ON f.k = d.k")
    val planned = frame.queryExecution.executedPlan.asInstanceOf[AdaptiveSparkPlanExec]
    assertTrue(planned.executedPlan.exists(_.isInstanceOf[adaptive.FuselineDeferredExec]))

    val stuck = under(Settings.CostEvaluator -> classOf[UsersCostEvaluator].getName) {
      planned.copy(inputPlan = planned.executedPlan)
    }
    assertEquals(off(frame.head().getLong(0)), stuck.executeCollect().head.getLong(0))
  }

  @Test def nothingIsDeferredBehindAnEvaluatorOfTheUsers(): Unit = broadcasting(20000) {
    under(Settings.CostEvaluator -> classOf[UsersCostEvaluator].getName) {
      assertEquals(Many, mostShuffled(same(sql(s"SELECT sum(hash(*)) FROM $Facts LEFT JOIN $Few ON f.k = d.k"))))
    }
  }
}

/** Finds every plan dearer than the one before. */
final class UsersCostEvaluator extends CostEvaluator {
  override def evaluateCost(plan: SparkPlan): Cost = new Cost {
    override def compare(earlier: Cost): Int = 1
  }
}
