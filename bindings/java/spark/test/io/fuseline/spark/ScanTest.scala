package io.fuseline.spark

import java.net.URI

import io.fuseline.spark.Differential._
import org.apache.hadoop.fs.RawLocalFileSystem
import org.apache.spark.sql.Row
import org.apache.spark.sql.execution.streaming.runtime.StreamingQueryWrapper
import org.apache.spark.sql.streaming.Trigger
import org.apache.spark.sql.types._
import org.junit.jupiter.api.Assertions._
import org.junit.jupiter.api.Test

/** The local disk under a scheme that the engine does not know. */
final class ElsewhereFileSystem extends RawLocalFileSystem {
  override def getUri: URI = URI.create("elsewhere:///")
  override def getScheme: String = "elsewhere"
}

class ScanTest {
  @Test def everyColumnIsRead(): Unit = {
    sameInOrder(sql("SELECT *, spark_partition_id() FROM t")).fused().detouring()
    same(sql("SELECT count(*) FROM t")).fused()
    same(sql("SELECT m['1'].v, a[2] FROM t WHERE day > DATE '2021-01-01' AND s LIKE 'é1%'")).fused().detouring()
  }

  @Test def splitsHoldEachRowGroupOnce(): Unit = {
    spark.table("t").coalesce(1).write.option("parquet.block.size", 8192L).parquet(path("groups"))
    under("spark.sql.files.maxPartitionBytes" -> 20000) {
      def groups = spark.read.parquet(path("groups"))
      sameInOrder(groups.selectExpr("id", "spark_partition_id()")).fused()
      same(groups.union(groups.where("k > 2")).groupBy("k").sum("id")).fused().saying("packed")
    }
  }

  @Test def partitionsArePrunedAndTheirValuesRead(): Unit = {
    sql("SELECT id, k, nullif(concat('a b%/', k % 2), 'a b%/0') p FROM t").write.partitionBy("k", "p").parquet(path(
      "parts [1]"
    ))
    spark.read.parquet(path("parts \\[1\\]")).createTempView("parts")

    same(sql("SELECT p, id, k FROM parts WHERE k < 3")).fused()
    withAndWithoutAqe {
      val ran = same(sql("""SELECT /*+ BROADCAST(r) */ sum(parts.id) FROM parts
        JOIN (SELECT int(id) k, id v FROM range(7)) r ON parts.k = r.k WHERE r.v % 7 = 3""")).saying("dynamicpruning")

      val scan = ran.stages.find(_.stageSubqueries.nonEmpty).get
      val tables = scan.executeColumnar().partitions.flatMap(_.asInstanceOf[running.StagePartition].plan.tables)
      val files = tables.collect { case files: running.Files => files.splits }.flatten
      assertTrue(files.nonEmpty && files.forall(_.file.getPath.contains("k=3")), files.mkString("\n"))
    }
  }

  @Test def schemasEvolve(): Unit = {
    sql("SELECT 1 ID, 1.5F x, named_struct('a', 1) s").write.parquet(path("evolving"))
    sql("SELECT 2L id, 'new' added, named_struct('b', 2, 'a', 3) s").write.mode("append").parquet(path("evolving"))
    same(
      spark.read.schema("id bigint, x double, added string, s struct<a:int,b:int>").parquet(path("evolving"))
    ).fused()
  }

  @Test def legacyCalendarsAreRebased(): Unit = for (encoding <- Seq("INT96", "TIMESTAMP_MICROS")) {
    under(
      "spark.sql.parquet.outputTimestampType" -> encoding,
      "spark.sql.parquet.datetimeRebaseModeInWrite" -> "LEGACY",
      "spark.sql.parquet.int96RebaseModeInWrite" -> "LEGACY"
    )(sql("SELECT DATE '1001-02-03' d, TIMESTAMP '1400-05-06 07:08:09' ts").write.parquet(path(encoding)))
    same(spark.read.parquet(path(encoding))).fused()
  }

  @Test def otherSchemesAreReadThroughHadoop(): Unit = {
    def reader = spark.read.option("fs.elsewhere.impl", classOf[ElsewhereFileSystem].getName)
    same(
      reader.option("fs.elsewhere.impl.disable.cache", true).parquet("elsewhere://" + path("t")).where("k = 1")
    ).fused()
  }

  @Test def metadataIsReadByTheScan(): Unit = under("spark.sql.files.maxPartitionBytes" -> 20000) {
    spark.table("t").select("id", "k").write.partitionBy("k").parquet(path("with metadata"))
    def table = spark.read.parquet(path("with metadata"))

    sameInOrder(table.select("_metadata", "k", "id")).fused()
    sameInOrder(table.where("_metadata.row_index % 9 = 0 AND _metadata.file_path LIKE '%k=3%'").select("id")).fused()
  }

  @Test def theNameOfTheFileIsAColumnOfTheScan(): Unit = withAndWithoutAqe {
    sameInOrder(sql("SELECT input_file_name(), input_file_block_start(), input_file_block_length(), id + 1 FROM t"))
      .fused()
      .detouring()
    sameInOrder(sql("SELECT id FROM t WHERE k > 1 AND input_file_name() LIKE '%part-00001%'")).fused().detouring()
    same(sql("SELECT input_file_name() f, sum(id) FROM t WHERE n > 0 GROUP BY f")).fused().detouring()
    same(sql("SELECT input_file_name(), id FROM t UNION ALL SELECT 'none', id + 1 FROM t")).fused()

    same(spark.read.option("ignoreCorruptFiles", true).parquet(path("t")).selectExpr("input_file_name()", "id + 1"))
    same(sql("SELECT input_file_name(), explode(a) FROM t"))
  }

  @Test def columnsAreFoundByFieldId(): Unit = under("spark.sql.parquet.fieldId.read.enabled" -> true) {
    def field(name: String, id: Long, t: DataType) =
      StructField(name, t, metadata = new MetadataBuilder().putLong("parquet.field.id", id).build())
    def schema(first: String, second: String) = {
      val inner = StructType(Seq(field(first, 3, IntegerType), field(second, 4, IntegerType)))
      StructType(Seq(field(first, 1, IntegerType), field(second, 2, ArrayType(inner))))
    }

    spark.createDataFrame(java.util.List.of(Row(1, Seq(Row(2, 3)))), schema("a", "b")).write.parquet(path("ids"))
    same(spark.read.schema(schema("x", "y").add(field("c", 9, LongType))).parquet(path("ids"))).fused()

    def withoutIds = spark.read.schema(StructType(Seq(field("id", 1, LongType)))).parquet(path("t"))
    sameError(withoutIds)
    under("spark.sql.parquet.fieldId.read.ignoreMissing" -> true)(same(withoutIds).fused())
  }

  @Test def bucketsKeepTheirPartitioning(): Unit = withAndWithoutAqe {
    spark.table("t").select("id", "k").write.mode("overwrite").bucketBy(4, "k").saveAsTable("buckets")

    assertFalse(same(sql("SELECT k, sum(id), spark_partition_id() FROM buckets GROUP BY k")).fused().exchanges)
    assertFalse(same(sql("SELECT /*+ MERGE(a) */ a.id FROM buckets a JOIN buckets b ON a.k = b.k AND a.id = b.id * 8"))
      .stages.isEmpty)
    same(sql("SELECT k, count(*) FROM (SELECT * FROM buckets WHERE k = 3 UNION ALL TABLE buckets) GROUP BY k")).fused()
  }

  @Test def whatTheEngineCannotHonourFallsBack(): Unit =
    same(spark.read.option("ignoreCorruptFiles", true).parquet(path("t")).select("id")).saying("ignores corrupt")

  @Test def aStreamingQueryIsLeftToSpark(): Unit = {
    val stream = spark.readStream.schema("id bigint").parquet(path("t")).selectExpr("id + 1 id")
    val query = stream.writeStream.format("memory").queryName("streamed").trigger(Trigger.AvailableNow()).start()
    query.awaitTermination()

    val plan = query.asInstanceOf[StreamingQueryWrapper].streamingQuery.lastExecution.executedPlan
    assertFalse(plan.toString.contains("Fuseline"), plan.toString)
    assertEquals(3000L * 3001 / 2, sql("SELECT sum(id) FROM streamed").head().getLong(0))
  }
}
