package io.fuseline.spark

import io.fuseline.spark.Differential._
import org.apache.spark.sql.catalyst.expressions.Expression
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable

/** What needs Hive's and Amazon's libraries, and an S3 server: `make test-spark-integrations`. */
@EnabledIfEnvironmentVariable(named = "FUSELINE_TEST_S3", matches = ".+")
class IntegrationTest {

  /** This is what CREATE FUNCTION does, without a metastore. */
  private def registerHive(name: String, udf: String): Unit = {
    val builder = Class.forName("org.apache.spark.sql.hive.HiveUDFExpressionBuilder")
    val make = builder.getMethods.find(_.getName == "makeExpression").get
    val function = Class.forName(s"org.apache.hadoop.hive.ql.udf.$udf")

    spark.sessionState.functionRegistry
      .createOrReplaceTempFunction(name, make.invoke(null, name, function, _).asInstanceOf[Expression], "hive")
  }

  @Test def hiveFunctionsDetour(): Unit = {
    registerHive("simple", "UDFReverse")
    registerHive("generic", "generic.GenericUDFConcat")
    registerHive("nested", "generic.GenericUDFSplit")

    sameInOrder(sql("SELECT simple(upper(s)), generic(s, string(d)), nested(s, 'a'), id + 1 FROM t WHERE k > 1"))
      .fused()
      .detouring("simple", "generic", "nested")
  }

  @Test def s3IsScannedNatively(): Unit = {
    val hadoop = spark.sparkContext.hadoopConfiguration
    Map(
      "endpoint" -> sys.env("FUSELINE_TEST_S3"),
      "endpoint.region" -> sys.env("AWS_REGION"),
      "access.key" -> sys.env("AWS_ACCESS_KEY_ID"),
      "secret.key" -> sys.env("AWS_SECRET_ACCESS_KEY"),
      "aws.credentials.provider" -> "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
      "path.style.access" -> "true",
      "connection.ssl.enabled" -> "false",
      "retry.limit" -> "1"
    ).foreach { case (key, value) => hadoop.set(s"fs.s3a.$key", value) }

    val folder = "s3a://fuseline/some table"
    spark.table("t").selectExpr("*", "id % 2 odd").coalesce(1).write.option("parquet.block.size", 8192L)
      .partitionBy("odd").parquet(folder)
    val table = spark.read.parquet(folder)

    under("spark.sql.files.maxPartitionBytes" -> 30000) {
      sameInOrder(table.selectExpr("*", "input_file_name()", "_metadata.row_index")).fused()
      same(table.where("odd = 1 AND k > 2").union(table).groupBy("k").sum("d")).fused()
    }

    val lost = new org.apache.hadoop.fs.Path(new java.net.URI(table.inputFiles.head))
    lost.getFileSystem(hadoop).delete(lost, false)
    sameError(table.selectExpr("sum(id)"))
  }
}
