package io.fuseline.spark.planning

import java.util.TimeZone

import io.fuseline.spark.running.{Files, Split}
import org.apache.spark.sql.catalyst.{FileSourceOptions, InternalRow}
import org.apache.spark.sql.catalyst.expressions.{Expression, PlanExpression}
import org.apache.spark.sql.execution.{ExecSubqueryExpression, FileSourceScanExec}
import org.apache.spark.sql.execution.datasources.{FilePartition, PartitionedFile}
import org.apache.spark.sql.execution.datasources.parquet.{ParquetFileFormat, ParquetOptions, ParquetUtils}

/** Parquet scans. Spark lists the files, and the engine reads them. */
private object Scans {
  def source(scan: FileSourceScanExec, work: HostWork): ScanSource = {
    check(scan)
    val subqueries = scan.partitionFilters.flatMap(_.collect { case subquery: ExecSubqueryExpression => subquery })
    ScanSource(scan, subqueries.map(subquery => subquery -> work.addSubquery(subquery)))
  }

  private def check(scan: FileSourceScanExec): Unit = {
    val (relation, conf) = (scan.relation, scan.conf)

    // A subclass, such as Delta's, may hide rows that the files hold.
    Unsupported.when(relation.fileFormat.getClass != classOf[ParquetFileFormat], "its format is not plain Parquet")

    val stored = scan.requiredSchema
    val metadata = scan.output.size != stored.size + relation.partitionSchema.size ||
      stored.fieldNames.contains(ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME)
    Unsupported.when(metadata, "it reads _metadata")

    val annotations = stored.json
    Unsupported.when(annotations.contains("EXISTS_DEFAULT"), "a column has a default value")
    Unsupported.when(annotations.contains("__VARIANT_METADATA_KEY"), "it reads inside a variant")
    Unsupported.when(conf.parquetFieldIdReadEnabled && ParquetUtils.hasFieldIds(stored), "it finds columns by field id")
    Unsupported.when(conf.isParquetINT96TimestampConversion, "it shifts Impala's timestamps")
    Unsupported.when(conf.legacyParquetNanosAsLong, "it reads nanoseconds as numbers")

    val options = new FileSourceOptions(relation.options)
    Unsupported.when(options.ignoreCorruptFiles || options.ignoreMissingFiles, "it ignores corrupt or missing files")

    val encrypted = Seq("parquet.crypto.factory.class").exists { key =>
      relation.options.contains(key) || conf.contains(key) ||
      relation.sparkSession.sparkContext.hadoopConfiguration.get(key) != null
    }
    Unsupported.when(encrypted, "its files may be encrypted")
  }

  /** Returns the files of each of Spark's own partitions. */
  def partitions(source: ScanSource, subqueries: IndexedSeq[Expression]): Seq[Seq[PartitionedFile]] = {
    val scan = source.scan
    val pruning = scan.partitionFilters.map(_.transform { case planned: ExecSubqueryExpression =>
      source.subqueries.collectFirst { case (known, index) if known eq planned => subqueries(index) }.get
    })

    // The filter above the scan has these conditions too, and has run their subqueries.
    val listing = scan.copy(partitionFilters = pruning, dataFilters = scan.dataFilters.filterNot(hasSubquery))
    val rdd = if (listing.supportsColumnar) listing.executeColumnar() else listing.execute()
    rdd.partitions.toSeq.map(_.asInstanceOf[FilePartition].files.toSeq)
  }

  /** Returns all the files, in no partitions. Unlike `partitions`, this seldom needs Spark to set up a reader. */
  def splits(source: ScanSource, subqueries: IndexedSeq[Expression]): Seq[Split] = {
    val scan = source.scan
    if (source.subqueries.nonEmpty || scan.optionalBucketSet.nonEmpty)
      partitions(source, subqueries).flatten.map(split(scan))
    else
      for {
        folder <- scan.relation.location.listFiles(scan.partitionFilters, scan.dataFilters.filterNot(hasSubquery))
        values = constants(scan, folder.values)
        file <- folder.files if file.getLen > 0
      } yield Split(file.getPath.toUri, file.getLen, 0, file.getLen, values)
  }

  def split(scan: FileSourceScanExec)(file: PartitionedFile): Split =
    Split(file.pathUri, file.fileSize, file.start, file.length, constants(scan, file.partitionValues))

  private def constants(scan: FileSourceScanExec, values: InternalRow): String =
    Json.write(Types.value(values, scan.relation.partitionSchema))

  private def hasSubquery(e: Expression) = e.exists(_.isInstanceOf[PlanExpression[_]])

  /** Returns how to read a scan's files, as yet without any. */
  def files(scan: FileSourceScanExec): Files = {
    val options = new ParquetOptions(scan.relation.options, scan.conf)
    val rules = Map(
      "schema" -> Types.schema(scan.requiredSchema),
      "constants" -> Types.schema(scan.relation.partitionSchema),
      "caseSensitive" -> scan.conf.caseSensitiveAnalysis,
      "datetimeRebaseMode" -> options.datetimeRebaseModeInRead.toString,
      "int96RebaseMode" -> options.int96RebaseModeInRead.toString,
      "timeZone" -> TimeZone.getDefault.toZoneId.getId
    )
    Files(Json.write(rules), scan.relation.options.toList, Nil)
  }
}
