package io.fuseline.spark

import io.fuseline.spark.Differential._
import org.apache.spark.sql.DataFrame
import org.apache.spark.sql.functions._
import org.junit.jupiter.api.Assertions._
import org.junit.jupiter.api.Test

class ExchangeTest {
  private def t = spark.table("t")
  private def placed(frame: DataFrame) = frame.withColumn("partition", spark_partition_id())

  @Test def groupsHaveOneZeroAndOneNaN(): Unit = {
    val odd = "element_at(array(-0D, 0D, double('NaN'), -double('NaN'), 1D, NULL), int(id % 6) + 1)"
    sql(s"SELECT $odd d, float($odd) f FROM range(0, 600, 1, 3)").write.mode("overwrite").parquet(path("odd"))
    spark.read.parquet(path("odd")).createOrReplaceTempView("odd")

    for (key <- Seq("d", "f"))
      same(sql(s"SELECT string($key), hash($key), count(*), count(DISTINCT d, f) FROM odd GROUP BY $key")).native()
  }

  @Test def hashesAreSparks(): Unit = withAndWithoutAqe {
    same(placed(t.repartition(7, col("n"), col("s"), col("x"), col("d"), col("day"), col("ts"), col("a")))).native()
    same(placed(t.repartition(300, expr("cast(d AS decimal(30, 5))"), expr("struct(k, -x * 0)")))).native()
  }

  @Test def roundRobinDealsAsSparkDoes(): Unit = withAndWithoutAqe {
    sameInOrder(placed(t.repartition(5))).native()
    sameInOrder(t.repartition(1)).native()
  }

  @Test def rangesGiveATotalOrder(): Unit = withAndWithoutAqe {
    sameInOrder(t.orderBy(col("s").desc, col("x").asc_nulls_last, col("id"))).native()
    sameInOrder(t.repartitionByRange(4, col("n").desc_nulls_first, col("id")).select("n", "id").sortWithinPartitions(
      col("n").desc_nulls_first,
      col("id")
    )).native()
    sameInOrder(t.filter("id < 0").orderBy("s"))
  }

  @Test def statisticsCountRows(): Unit = {
    val ran = same(t.filter("k = 1").repartition(col("n"))).native()
    val shuffle = ran.operators.collectFirst { case shuffle: FuselineShuffleExchangeExec => shuffle }.get
    assertEquals(Some(BigInt(429)), shuffle.runtimeStatistics.rowCount)
    assertTrue(shuffle.runtimeStatistics.sizeInBytes > 429)
  }

  @Test def nothingStillCountsAsZero(): Unit = withAndWithoutAqe {
    same(sql("SELECT count(*), sum(id) FROM t WHERE hash(id) = 1")).native()
    same(sql("SELECT count(*) FROM (SELECT k FROM t WHERE hash(id) = 1 GROUP BY k)"))
    same(sql("SELECT count(*) FROM range(0)"))
  }

  @Test def aShuffleThatAqeTurnsIntoABroadcastIsReadLocally(): Unit =
    under("spark.sql.autoBroadcastJoinThreshold" -> -1, "spark.sql.adaptive.autoBroadcastJoinThreshold" -> "1m") {
      same(sql("SELECT l.id, r.s FROM t l JOIN t r ON l.n = r.id WHERE r.k = 3")).native().saying(
        "AQEShuffleRead local"
      )
    }

  @Test def aBucketedTableMeetsOurShuffle(): Unit = under("spark.sql.autoBroadcastJoinThreshold" -> -1) {
    t.select("id", "s").write.bucketBy(4, "s").saveAsTable("in_buckets")
    val ran = same(sql("SELECT b.id, t.id FROM in_buckets b JOIN t ON b.s = t.s WHERE t.id < 90")).native()
    assertEquals(1, ran.operators.count(_.isInstanceOf[FuselineShuffleExchangeExec]))
  }

  @Test def coalesceJoinsPartitions(): Unit = {
    sameInOrder(placed(spark.range(0, 100, 1, 7).filter("id % 3 = 0").coalesce(3).toDF())).native()
    sameInOrder(spark.range(0, 100, 1, 7).select(rand(1)).coalesce(2))
  }

  @Test def rowsThatOnlyPassThroughStayRows(): Unit = {
    t.select("id", "s").write.csv(path("csv"))
    def read = spark.read.schema("id long, s string").csv(path("csv"))

    val passing = same(read.filter("id % 2 = 0").selectExpr("id + 1 i", "upper(s)").repartition(col("i")).orderBy("i"))
    assertEquals(Nil, passing.saying("would only add conversions").stages)
    assertEquals(Nil, sameInOrder(read.orderBy("id").limit(5)).stages)
    assertEquals(2, same(read.groupBy("s").count()).stages.size)
  }

  @Test def aFailureInABroadcastComesBack(): Unit = withAndWithoutAqe {
    sameError(sql("SELECT /*+ BROADCAST(r) */ * FROM t JOIN (SELECT id div k q FROM t) r ON id = q"))
  }
}
