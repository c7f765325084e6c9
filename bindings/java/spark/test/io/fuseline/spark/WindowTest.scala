package io.fuseline.spark

import io.fuseline.spark.Differential._
import org.junit.jupiter.api.Test

/** Windows, and the other operators that order, multiply or collect rows. */
class WindowTest {
  private def over(window: String, calls: String*) =
    sql(s"SELECT id, ${calls.map(_ + s" OVER ($window)").mkString(", ")} FROM t")

  @Test def ranksAndOffsets(): Unit = {
    same(over("PARTITION BY k ORDER BY n DESC", "rank()", "dense_rank()", "percent_rank()", "cume_dist()")).native()
    same(
      over(
        "PARTITION BY s ORDER BY id",
        "row_number()",
        "ntile(4)",
        "lag(n)",
        "lag(x, -2, 7)",
        "lead(a, 3)",
        "lead(n, 1) IGNORE NULLS",
        "nth_value(x, 2) IGNORE NULLS"
      )
    ).native()
  }

  @Test def framesOfEveryKind(): Unit = Seq(
    "",
    "PARTITION BY k ORDER BY n",
    "ORDER BY id ROWS BETWEEN 3 PRECEDING AND 1 PRECEDING",
    "PARTITION BY k ORDER BY id DESC ROWS BETWEEN 0 PRECEDING AND UNBOUNDED FOLLOWING",
    "PARTITION BY k ORDER BY n DESC RANGE BETWEEN 2 PRECEDING AND 5 FOLLOWING",
    "PARTITION BY k ORDER BY d RANGE BETWEEN 1.5 FOLLOWING AND 20 FOLLOWING",
    "ORDER BY day RANGE BETWEEN 7 PRECEDING AND CURRENT ROW",
    "ORDER BY ts RANGE BETWEEN INTERVAL 3 DAYS PRECEDING AND CURRENT ROW"
  ).foreach(window => same(over(window, "sum(d)", "avg(d)", "count(n)", "max(s)", "avg(n)")).native())

  @Test def theFirstRowsOfEachGroup(): Unit = for (rank <- Seq("row_number", "rank", "dense_rank"))
    same(sql(s"SELECT k, n FROM (SELECT *, $rank() OVER (PARTITION BY k ORDER BY n) r FROM t) WHERE r < 4"))
      .native()
      .saying("first 3 of each")

  @Test def theFirstRowsOfAll(): Unit = withAndWithoutAqe {
    sameInOrder(sql("SELECT s, id + 1 FROM t ORDER BY x DESC NULLS FIRST, id LIMIT 20 OFFSET 5")).native()
    sameInOrder(sql("SELECT sum(id) FROM (SELECT id FROM t ORDER BY s, id LIMIT 100)")).native()
  }

  @Test def detoursStandInSortsAndWindows(): Unit = {
    spark.udf.register("scrambled", (id: Long) => id * 7919 % 3001)
    sameInOrder(sql("SELECT id FROM t ORDER BY scrambled(id)")).native().detouring("scrambled")
    same(over("PARTITION BY scrambled(k) ORDER BY scrambled(id)", "sum(scrambled(n))")).native().detouring("scrambled")
  }

  @Test def generators(): Unit =
    Seq(
      "explode(a)",
      "posexplode_outer(a)",
      "posexplode(m)",
      "inline_outer(if(k = 1, NULL, array(struct(n, s), NULL)))"
    )
      .foreach(generator => sameInOrder(sql(s"SELECT id, $generator FROM t")).native())

  @Test def aggregatesThatSparkSortsForOrKeepsAsObjects(): Unit = withAndWithoutAqe {
    same(sql("SELECT k, min(s), max(a), first(s) FROM t GROUP BY k")).native()
    same(
      sql("SELECT s, collect_list(n), sort_array(collect_set(k)), count(DISTINCT n) FROM t WHERE n = 7 GROUP BY s")
    ).native()
    same(sql("SELECT collect_list(a) FILTER (WHERE k = 2), collect_set(s) FROM t WHERE id < 90")).native()
    same(sql("SELECT collect_list(id) FROM t WHERE hash(id) = 1")).native()
  }
}
