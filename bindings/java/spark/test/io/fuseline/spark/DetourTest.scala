package io.fuseline.spark

import io.fuseline.spark.Differential._
import org.apache.spark.TaskContext
import org.apache.spark.sql.api.java.UDF1
import org.apache.spark.sql.functions._
import org.apache.spark.sql.types.IntegerType
import org.junit.jupiter.api.Assertions._
import org.junit.jupiter.api.Test

final class Refusal extends RuntimeException("refused")

class DetourTest {
  private def forcing[T](functions: String)(body: => T) = under("spark.fuseline.detour.force" -> functions)(body)

  @Test def onlyTheUnsupportedExpressionLeaves(): Unit = forcing("sqrt") {
    val ran = sameInOrder(sql("SELECT sqrt(x * x + 1) + 1, id + 1, s FROM t WHERE k > 2")).fused().detouring("SQRT")
    assertEquals("SQRT(input[0, double, true])", ran.stages.head.stage.detours.head.bound.toString)
    assertEquals(Nil, ran.operators.map(_.nodeName).filter(_.contains("Row")))
    assertTrue(ran.stages.head.children.isEmpty)

    assertEquals(ran.metric("numOutputRows"), ran.metric("detour SQRT rows"))
    assertTrue(ran.metric("detour SQRT calls") > 0 && ran.metric("detour SQRT time") > 0)
  }

  @Test def itWorksInEveryOperator(): Unit = forcing("sqrt") {
    withAndWithoutAqe {
      same(sql("""SELECT round(sqrt(k)), sum(sqrt(x)) FILTER (WHERE sqrt(n) > 2), sqrt(count(*)) FROM t
        WHERE sqrt(id) > 3 GROUP BY ROLLUP (round(sqrt(k)))""")).fused().detouring("SQRT")
    }
  }

  @Test def catalystsOwnExpressionsDetourOverEveryKindOfType(): Unit = forcing("*") {
    sameInOrder(sql("""SELECT regexp_replace(s, '(ab)+', '$1'), transform(a, (v, i) -> v + i + n), to_json(m),
      from_json(to_json(named_struct('d', d, 'ts', ts)), 'd decimal(30,4), ts timestamp'), map_values(m),
      transform_values(m, (key, v) -> array(day)), ts + make_interval(0, k), sha2(s, 256) FROM t""")).fused()
  }

  @Test def itSeesOnlyRowsThatPassItsGuards(): Unit = {
    spark.udf.register("strict", (s => s.length): UDF1[String, Int], IntegerType)
    spark.udf.register("inverse", (n: Int) => 100 / n)

    sameInOrder(sql("SELECT id FROM t WHERE strict(s) > 3 AND s IS NOT NULL")).fused()
    sameInOrder(sql("""SELECT if(k = 0, 0, inverse(k)), k = 0 OR inverse(k) > 20, coalesce(nullif(k, 1), inverse(k)),
      CASE WHEN s IS NOT NULL THEN strict(s) END FROM t""")).fused()
    sameInOrder(sql("SELECT inverse(k) FROM t WHERE k > 0")).fused()
  }

  @Test def aChildThatCanFailStaysBehindTheDetoursOwnGuard(): Unit = forcing("if") {
    sameInOrder(sql("SELECT if(k = 0, 0, id / k), transform(filter(a, v -> k > 0), v -> id / k) FROM t")).fused()
  }

  @Test def subqueriesReachItAndItsSiblings(): Unit = withAndWithoutAqe {
    sameInOrder(
      sql("""SELECT transform(a, v -> crc32(s)), sha1(s || (SELECT max(k) FROM t)),
      regexp_replace(s, (SELECT string(max(k)) FROM t), 'x'),
      id + (SELECT min(n) FROM t), (SELECT max(x) FROM t WHERE id < 0) FROM t WHERE id > (SELECT avg(id) FROM t)""")
    ).fused()
  }

  @Test def aUsersFunctionIsCalledForEveryRowOnTheTasksThread(): Unit = {
    val calls = spark.sparkContext.longAccumulator
    val counted = udf { (_: String) => calls.add(1); TaskContext.get().partitionId() }

    sameInOrder(spark.table("t").select(counted(col("s")))).fused().detouring("UDF")
    assertEquals(2 * 3000L, calls.sum)
  }

  @Test def sparksOwnExpressionIsAskedOnceForEachValueOfADictionary(): Unit = {
    val ran = same(sql("SELECT crc32(s) FROM t")).fused().detouring("crc32")
    assertTrue(ran.metric("detour crc32 rows") < 3000 / 2, () => ran.metric("detour crc32 rows").toString)
    assertFalse(ran.explain.contains("falls back"), () => ran.explain)
  }

  @Test def randomnessInsideAndBesideADetourUnderAUnion(): Unit = {
    def branch(seed: Int) = s"""SELECT sha1(string(rand($seed) + monotonically_increasing_id())), rand($seed),
      monotonically_increasing_id() FROM t WHERE rand(9) < 0.5 AND n > 0"""
    sameInOrder(sql(s"${branch(1)} UNION ALL ${branch(2)}")).fused().detouring("sha1")
  }

  @Test def theUsersExceptionComesBack(): Unit = {
    val refuse = udf((id: Long) => if (id == 700) throw new Refusal else id)
    def query = spark.range(0, 1000, 1, 1).select(refuse(col("id")))

    assertInstanceOf(classOf[Refusal], sameError(query).getCause)
    sameInOrder(query.limit(700)).fused()
  }

  @Test def noRowsMakeNoCalls(): Unit = {
    val ran = same(sql("SELECT sha1(s) FROM t WHERE id + k < 0")).fused().detouring("sha1")
    assertEquals(0L, ran.metric("detour sha1 calls"))
  }

  @Test def aSiblingThatCannotDetourMakesItsOperatorFallBack(): Unit =
    same(sql("SELECT sha1(s), make_interval(k) FROM t WHERE k > 1"))
      .fused(except = "Project")
      .detouring()
      .saying("Project falls back: make_interval")

  @Test def detoursCanBeSwitchedOff(): Unit = under("spark.fuseline.detour.enabled" -> false) {
    same(sql("SELECT sha1(s) FROM t WHERE k > 1")).fused(except = "Project").saying("sha1 needs a detour")
  }
}
