package io.fuseline.spark.planning

import java.util.TimeZone

import io.fuseline.spark.running.{Files, Split}
import org.apache.hadoop.conf.Configuration
import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.catalyst.{FileSourceOptions, InternalRow}
import org.apache.spark.sql.catalyst.expressions.{Expression, Literal, PlanExpression}
import org.apache.spark.sql.execution.{ExecSubqueryExpression, FileSourceScanExec}
import org.apache.spark.sql.execution.datasources.{FileFormat, FilePartition, PartitionedFile}
import org.apache.spark.sql.execution.datasources.parquet.{ParquetFileFormat, ParquetOptions, ParquetUtils}
import org.apache.spark.sql.sources.Filter
import org.apache.spark.sql.types._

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
    val plain = Set[Class[_]](classOf[ParquetFileFormat], classOf[NamingParquetFormat])
    Unsupported.when(!plain(relation.fileFormat.getClass), "its format is not plain Parquet")

    val stored = scan.requiredSchema
    Unsupported.when(stored.dropRight(1).exists(isRowIndex), "a stored column has the name of Spark's row index")

    val annotations = stored.json
    Unsupported.when(annotations.contains("EXISTS_DEFAULT"), "a column has a default value")
    Unsupported.when(annotations.contains("__VARIANT_METADATA_KEY"), "it reads inside a variant")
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
    val listing = withFormat(scan, new ListingFormat)
      .copy(partitionFilters = pruning, dataFilters = scan.dataFilters.filterNot(hasSubquery))
    listing.inputRDD.partitions.toSeq.map(_.asInstanceOf[FilePartition].files.toSeq)
  }

  def withFormat(scan: FileSourceScanExec, format: FileFormat): FileSourceScanExec =
    scan.copy(relation = scan.relation.copy(fileFormat = format)(scan.relation.sparkSession))

  /** Returns all the files, in no partitions. They are whole unless the query can see how Spark splits them. */
  def splits(source: ScanSource, subqueries: IndexedSeq[Expression]): Seq[Split] = {
    val scan = source.scan
    if (source.subqueries.nonEmpty || scan.optionalBucketSet.nonEmpty || scan.fileConstantMetadataColumns.nonEmpty)
      partitions(source, subqueries).flatten.map(split(scan))
    else
      for {
        folder <- scan.relation.location.listFiles(scan.partitionFilters, scan.dataFilters.filterNot(hasSubquery))
        values = constants(scan, folder.values)
        file <- folder.files if file.getLen > 0
      } yield Split(file.getPath.toUri, file.getLen, 0, file.getLen, values)
  }

  def split(scan: FileSourceScanExec)(file: PartitionedFile): Split = {
    val metadata = scan.fileConstantMetadataColumns.map { column =>
      val value = scan.relation.fileFormat.fileConstantMetadataExtractors(column.name)(file)
      Types.value(Literal(value).value, column.dataType)
    }
    Split(file.pathUri, file.fileSize, file.start, file.length, constants(scan, file.partitionValues, metadata))
  }

  private def constants(scan: FileSourceScanExec, partition: InternalRow, metadata: Seq[Any] = Nil): String = {
    val types = scan.relation.partitionSchema.map(_.dataType)
    Json.write(partition.toSeq(types).lazyZip(types).map(Types.value) ++ metadata)
  }

  private def isRowIndex(column: StructField) = column.name == ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME

  private def hasSubquery(e: Expression) = e.exists(_.isInstanceOf[PlanExpression[_]])

  /** Returns how to read a scan's files, as yet without any. */
  def files(scan: FileSourceScanExec): Files = {
    val options = new ParquetOptions(scan.relation.options, scan.conf)
    val (rowIndex, stored) = scan.requiredSchema.partition(isRowIndex)

    // A metadata column may have the name of a stored one, and only positions matter here.
    val constants = scan.output.drop(scan.requiredSchema.size).zipWithIndex.map { case (column, i) =>
      StructField(s"${column.name}#$i", column.dataType)
    }

    val rules = Map(
      "schema" -> Types.schema(StructType(stored)),
      "rowIndex" -> rowIndex.map(_.name).mkString,
      "constants" -> Types.schema(StructType(constants)),
      "fieldIds" -> (if (scan.conf.parquetFieldIdReadEnabled) fieldIds(StructType(stored), Nil) else Nil),
      "ignoreMissingFieldIds" -> scan.conf.ignoreMissingParquetFieldId,
      "caseSensitive" -> scan.conf.caseSensitiveAnalysis,
      "datetimeRebaseMode" -> options.datetimeRebaseModeInRead.toString,
      "int96RebaseMode" -> options.int96RebaseModeInRead.toString,
      "timeZone" -> TimeZone.getDefault.toZoneId.getId
    )
    Files(Json.write(rules), scan.relation.options.toList, Nil)
  }

  private def fieldIds(dataType: DataType, path: Seq[String]): Seq[Map[String, Any]] = dataType match {
    case ArrayType(element, _) => fieldIds(element, path :+ "element")
    case MapType(key, value, _) => fieldIds(key, path :+ "key") ++ fieldIds(value, path :+ "value")
    case StructType(fields) =>
      fields.toSeq.flatMap { field =>
        val here = path :+ field.name
        val own =
          Option.when(ParquetUtils.hasFieldId(field))(Map("path" -> here, "id" -> ParquetUtils.getFieldId(field)))
        own ++ fieldIds(field.dataType, here)
      }
    case _ => Nil
  }
}

/** Lets Spark cut a scan into partitions without setting up its reader, which would broadcast Hadoop's settings. */
private final class ListingFormat extends NamingParquetFormat {
  override def buildReaderWithPartitionValues(
      session: SparkSession,
      dataSchema: StructType,
      partitionSchema: StructType,
      requiredSchema: StructType,
      filters: Seq[Filter],
      options: Map[String, String],
      hadoop: Configuration
  ): PartitionedFile => Iterator[InternalRow] = _ => throw new IllegalStateException("This scan only lists its files.")
}
