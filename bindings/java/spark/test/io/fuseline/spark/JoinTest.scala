package io.fuseline.spark

import io.fuseline.spark.Differential._
import org.apache.spark.sql.functions._
import org.junit.jupiter.api.Assertions._
import org.junit.jupiter.api.Test

class JoinTest {
  private val Left = "(SELECT id, n, s, x FROM t WHERE id < 400) l"
  private val Right = "(SELECT id, n, s, d FROM t WHERE id % 19 = 0) r"
  private val Kinds = Seq("INNER", "LEFT", "RIGHT", "FULL", "LEFT SEMI", "LEFT ANTI")

  @Test def everyKindUnderEveryStrategy(): Unit =
    for (hint <- Seq("BROADCAST(r)", "BROADCAST(l)", "SHUFFLE_HASH(l)", "MERGE(r)")) {
      val joins = Kinds.map { kind =>
        s"SELECT /*+ $hint */ '$kind', hash(*) FROM $Left $kind JOIN $Right ON l.n = r.n AND l.id < r.id"
      }
      same(sql(joins.mkString(" UNION ALL "))).native()
    }

  @Test def keysOfManyTypes(): Unit = withAndWithoutAqe {
    same(sql(s"SELECT /*+ MERGE(r) */ * FROM $Left JOIN $Right ON l.s <=> r.s AND l.x * 0 = -(r.d * 0D)")).native()
    same(sql("SELECT count(*) FROM t l JOIN t r ON l.a = r.a AND l.day = r.day AND l.d = r.d")).native()
  }

  @Test def subqueriesBecomeJoins(): Unit = {
    same(sql("SELECT id FROM t WHERE n NOT IN (SELECT k FROM t)")).native()
    same(sql("SELECT id FROM t WHERE k NOT IN (SELECT n FROM t)"))
    same(sql("SELECT id FROM t WHERE k = 1 OR EXISTS (SELECT 1 FROM t r WHERE r.n = t.id)")).native()
    same(sql("SELECT id, (SELECT s FROM t r WHERE r.id = t.n) FROM t")).native()
    sameError(sql("SELECT id, (SELECT s FROM t r WHERE r.k = t.n) FROM t"))
  }

  @Test def nestedLoops(): Unit = {
    same(sql(s"SELECT /*+ BROADCAST(r) */ * FROM $Left LEFT JOIN $Right ON l.id BETWEEN r.id AND r.id + 3")).native()
    same(sql(s"SELECT /*+ SHUFFLE_REPLICATE_NL(r) */ count(*), sum(x * d) FROM $Left, $Right WHERE x < d")).native()
    same(sql(s"SELECT * FROM $Left FULL JOIN $Right ON l.id BETWEEN r.id AND r.id + 3"))
      .saying("which broadcast rows no task has matched")
  }

  @Test def anOrderThatSparkReliedOnIsRestored(): Unit = withAndWithoutAqe {
    def joined = spark.table("t").select("id").hint("merge").join(spark.range(0, 3000, 3).hint("merge"), "id")
    under("spark.sql.adaptive.coalescePartitions.enabled" -> false) {
      sameInOrder(joined.sortWithinPartitions("id")).native()
      sameInOrder(joined.sortWithinPartitions("id").select(col("id"), monotonically_increasing_id())).native()
    }
  }

  @Test def aSkewedPartitionIsSplit(): Unit = under(
    "spark.sql.autoBroadcastJoinThreshold" -> -1,
    "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes" -> 1000,
    "spark.sql.adaptive.advisoryPartitionSizeInBytes" -> 1000
  ) {
    val skewed = "(SELECT if(id < 19000, 0, id) k, xxhash64(id) v FROM range(0, 20000, 1, 4))"
    val ran = same(sql(s"SELECT k, v FROM $skewed JOIN range(20000) r ON k = r.id")).native()
    assertTrue(ran.explain.contains("skewed"), () => ran.explain)
  }

  @Test def branchesOfAUnionHoldJoins(): Unit = withAndWithoutAqe {
    val branches = (0 until 4).map(i => s"SELECT $i b, l.x FROM t l JOIN $Right ON l.k = r.n + $i")
    val ran = same(sql(s"SELECT b, sum(x) FROM (${branches.mkString(" UNION ALL ")}) GROUP BY b")).native()
    assertTrue(ran.stages.exists(_.stage.packed))

    val merged = branches.map(_.replace("SELECT", "SELECT /*+ MERGE(l) */"))
    same(sql(s"SELECT b, x + rand(3) * 0 FROM (${merged.mkString(" UNION ALL ")})")).native()
  }

  @Test def detoursStandInKeysAndConditions(): Unit = {
    spark.udf.register("tenth", (id: Long) => id / 10)
    spark.udf.register("strictly", (n: Int, m: Int) => if (n == m) true else throw new Refusal)
    for (hint <- Seq("BROADCAST", "MERGE")) {
      same(sql(s"SELECT /*+ $hint(r) */ * FROM $Left JOIN $Right ON tenth(l.id) = tenth(r.id)")).native()
      same(sql(s"SELECT /*+ $hint(r) */ * FROM $Left JOIN $Right ON l.n = r.n AND strictly(l.n, r.n)")).native()
    }
  }

  @Test def sparksOwnJoinReadsOurExchanges(): Unit = withAndWithoutAqe {
    under("spark.fuseline.detour.enabled" -> false) {
      spark.udf.register("before", (a: Long, b: Long) => a < b)
      for (hint <- Seq("BROADCAST", "MERGE")) {
        val ran = same(sql(s"SELECT /*+ $hint(r) */ * FROM $Left JOIN $Right ON l.n = r.n AND before(l.id, r.id)"))
        assertTrue(ran.operators.exists(_.nodeName.endsWith("Join")))
        assertTrue(ran.operators.exists(_.nodeName.matches("Fuseline.*Exchange")))
      }
    }
  }

  @Test def dynamicPruningReadsNoMoreFiles(): Unit = {
    spark.table("t").select("id", "k").repartition(1).write.partitionBy("k").parquet(path("facts"))
    spark.read.parquet(path("facts")).createTempView("facts")

    // Spark has listed the files, but a query that opened a pruned one would find it damaged.
    for (k <- Seq(0, 1, 3, 4, 5, 6); file <- new java.io.File(path(s"facts/k=$k")).listFiles)
      java.nio.file.Files.write(file.toPath, new Array[Byte](file.length.toInt))

    withAndWithoutAqe {
      val ran = same(sql("SELECT sum(f.id) FROM facts f JOIN t ON f.k = t.k WHERE t.id = 2"))
      assertTrue(ran.stages.exists(_.toString.contains("dynamicpruning")), () => ran.explain)
    }
  }
}
