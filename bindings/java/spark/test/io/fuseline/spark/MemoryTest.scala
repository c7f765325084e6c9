package io.fuseline.spark

import io.fuseline.spark.Differential._
import org.apache.spark.SparkConf
import org.junit.jupiter.api.Assertions._
import org.junit.jupiter.api.Test

/** The suites' session has 96 MB off the heap. */
class MemoryTest {
  private val Wide = "(SELECT xxhash64(id) k, repeat(string(id), 8) s FROM range(0, 1500000, 1, 1))"

  private def conf(settings: (String, String)*) = new SparkConf(false).setAll(settings)
  private def limit(settings: (String, String)*) = NativeMemory.limit(conf(settings: _*), 8L << 30) >> 20

  @Test def whatOutgrowsATasksShareSpills(): Unit = {
    val ran =
      same(sql(s"SELECT sum(hash(k, s, n)) FROM (SELECT *, row_number() OVER (ORDER BY k) n FROM $Wide)")).native()
    assertTrue(ran.metric("spilled") > 0)
    assertTrue(ran.metric("peak memory") > (16 << 20))
  }

  @Test def sparksOwnOperatorGetsMemoryBack(): Unit = under("spark.fuseline.aggregate.enabled" -> false) {
    val ran =
      same(sql(s"SELECT count(DISTINCT s, n) FROM (SELECT *, rank() OVER (ORDER BY k) n FROM $Wide LIMIT 900000)"))
    assertTrue(ran.metric("spilled") > 0)
  }

  @Test def theLimitFollowsTheSettings(): Unit = {
    assertEquals(4096L, limit())
    assertEquals(424L, limit("spark.executor.memoryOverhead" -> "1g"))
    assertEquals(100L, limit("spark.executor.memoryOverhead" -> "400"))
    assertEquals(2048L, limit("spark.memory.offHeap.enabled" -> "true", "spark.memory.offHeap.size" -> "2g"))
    assertEquals(300L, limit("spark.fuseline.memory" -> "300m", "spark.executor.memoryOverhead" -> "1g"))
  }

  @Test def containersGrowUnlessTheUserSizedThem(): Unit = {
    def least(settings: (String, String)*) = {
      val changed = conf(settings :+ ("spark.executor.memory" -> "10g"): _*)
      NativeMemory.makeRoom(changed)
      changed.getOption("spark.executor.minMemoryOverhead")
    }

    assertEquals(Some("6144m"), least("spark.master" -> "yarn"))
    assertEquals(Some("2048m"), least("spark.master" -> "yarn", "spark.fuseline.memory" -> "1g"))
    assertEquals(None, least("spark.master" -> "yarn", "spark.executor.memoryOverhead" -> "3g"))
    assertEquals(None, least("spark.master" -> "local[2]"))
  }
}
