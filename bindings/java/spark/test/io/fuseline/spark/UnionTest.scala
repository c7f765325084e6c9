package io.fuseline.spark

import io.fuseline.spark.Differential._
import org.apache.spark.TaskContext
import org.apache.spark.sql.DataFrame
import org.apache.spark.sql.functions._
import org.junit.jupiter.api.Assertions._
import org.junit.jupiter.api.Test

class UnionTest {
  private def range(from: Long, until: Long, slices: Int): DataFrame = spark.range(from, until, 1, slices).toDF()

  /** Spark's parser cannot take a long flat chain. */
  private def unionOf(count: Int)(branch: Int => String) = {
    def chain(queries: IterableOnce[String]) = queries.iterator.mkString("(", " UNION ALL ", ")")
    chain((0 until count).map(branch).grouped(32).map(chain))
  }

  @Test def aUnionIsOneStageWithTheStepsAboveIt(): Unit = {
    val ran = sameInOrder {
      range(0, 100, 3).union(range(5, 5, 2)).union(range(7, 9, 5)).select(col("id") * 2, spark_partition_id())
    }.fused()
    assertEquals(1, ran.stages.size)
    assertEquals(102L, ran.metric("union 0 rows"))
    assertEquals(Seq(100L, 0L, 2L), (0 to 2).map(i => ran.metric(s"union 0 branch $i rows")))
    assertEquals(102L, ran.metric("numOutputRows"))
  }

  @Test def nestedUnionsSeeThePartitionsOfTheirOwnLevel(): Unit = {
    def mark(frame: DataFrame, seed: Long) =
      frame.select(
        (col("id") + monotonically_increasing_id() + (rand(seed) * 1e6).cast("long") + spark_partition_id()).as("id")
      )

    for (forced <- Seq("", "rand,monotonically_increasing_id,spark_partition_id")) {
      under("spark.fuseline.detour.force" -> forced) {
        val ran = sameInOrder {
          val inner = mark(range(0, 9000, 2), 1).union(mark(range(0, 50, 3), 2).sample(0.5, 3))
          mark(range(0, 10, 2).union(mark(inner, 4)), 5)
        }.fused()
        assertEquals(1, ran.stages.size)
        assertEquals(forced.isEmpty, ran.detours.isEmpty)
      }
    }
  }

  @Test def branchesHoldJoins(): Unit = withAndWithoutAqe {
    same(sql("""SELECT k, count(*), sum(v) FROM (
      SELECT /*+ MERGE(a) */ a.k, b.id v FROM t a JOIN range(100) b ON a.id = b.id UNION ALL
      SELECT /*+ BROADCAST(b) */ a.k, b.id FROM t a LEFT JOIN range(50) b ON a.n = b.id UNION ALL
      SELECT k, id FROM t) GROUP BY k""")).saying("union of 3 branches")
  }

  @Test def aPartitioningAwareUnionKeepsEqualKeysTogether(): Unit = withAndWithoutAqe {
    same {
      def side(rows: Long) = range(0, rows, 2).select((col("id") % 10).as("k")).repartition(4, col("k"))
      side(100).union(side(57)).groupBy("k").count()
    }.fused().saying("aligned union")

    same(sql("SELECT sum(c) FROM (SELECT count(*) c FROM t UNION ALL SELECT max(id) FROM t)")).fused()
  }

  @Test def branchesAreWidened(): Unit =
    sameInOrder(
      sql("""SELECT k, d, s, named_struct('p', 1) FROM t UNION ALL SELECT id, n, NULL, named_struct('q', n) FROM t
      UNION ALL SELECT * FROM VALUES (1, 2.12345, 'x', named_struct('r', 3))""")
    ).fused()

  @Test def aThousandBranchesPackIntoAFewTasks(): Unit = under("spark.sql.adaptive.enabled" -> false) {
    val branches = unionOf(1000)(i => s"SELECT id + $i v FROM range(${10 * i}, ${10 * i + 10}, 1, 2) WHERE id % 3 > 0")
    val frame = sql(s"SELECT v % 10 k, count(*), sum(v) FROM $branches GROUP BY 1")
    val values = for (i <- 0L until 1000L; id <- 10 * i until 10 * i + 10 if id % 3 > 0) yield id + i

    val expected = values.groupBy(_ % 10).map { case (k, group) => Seq(k, group.size.toLong, group.sum) }.toSet
    assertEquals(expected, frame.collect().map(_.toSeq).toSet)
    assertEquals(2, new Ran(frame).fused().stages.last.executeColumnar().getNumPartitions)
  }

  @Test def branchesOverOneTableShareItsScan(): Unit = withAndWithoutAqe {
    val branches = unionOf(8)(i => s"SELECT $i b, d FROM t WHERE n > ${i * 4}")
    val ran = same(sql(s"SELECT b, sum(d), count(*) FROM $branches GROUP BY b")).fused().saying("packed")
    assertEquals(sql(s"SELECT * FROM $branches").count(), ran.metric("union 0 rows"))
    assertEquals(spark.table("t").where("n > 28").count(), ran.metric("union 0 branch 7 rows"))

    val task = ran.stages.last.executeColumnar().partitions.head.asInstanceOf[running.StagePartition].plan
    assertEquals(1, task.tables.size)
    val query = Engine.connection.plan(task.json)
    try assertTrue(query.explain().contains("shared scan for 8 branches"), query.explain())
    finally query.close()
  }

  @Test def tasksAreKeptWhereAUdfOrAnAggregateCouldSeeThem(): Unit = {
    val task = udf((id: Long) => TaskContext.getPartitionId() + id)
    def both = range(0, 10, 3).union(range(10, 20, 4))
    for (ran <- Seq(same(both.agg(sum(task(col("id"))))), same(both.agg(first("id"), last("id"))))) {
      assertFalse(ran.fused().stages.exists(_.stage.packed))
    }
  }

  @Test def emptyBranchesGiveACountOfZero(): Unit = withAndWithoutAqe {
    same(sql("SELECT count(*), sum(id) FROM (SELECT id FROM t WHERE id < 0 UNION ALL SELECT id FROM range(0))")).fused()
  }

  @Test def cachedBranchesFuse(): Unit = {
    val cached = sql("SELECT id, x FROM t").cache()
    try sameInOrder(cached.union(cached).union(sql("SELECT id + 1, x FROM t")).where("x > 5")).saying(
        "union of 3 branches"
      )
    finally cached.unpersist()
  }

  @Test def fusionCanBeSwitchedOff(): Unit = under("spark.fuseline.union.enabled" -> false) {
    sameInOrder(sql("SELECT id + 1 FROM t UNION ALL SELECT id * 2 FROM range(9)"))
      .fused(except = "Union")
      .saying("Union falls back: spark.fuseline.union.enabled is false")
  }
}
