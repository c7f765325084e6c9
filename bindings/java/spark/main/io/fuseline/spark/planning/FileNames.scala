package io.fuseline.spark.planning

import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.types.DataTypeUtils
import org.apache.spark.sql.execution.{ColumnarToRowExec, FileSourceScanExec, FilterExec, ProjectExec, SparkPlan}
import org.apache.spark.sql.execution.datasources.{FileFormat, PartitionedFile}
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat

/** Parquet, with a metadata column that spells a file's name just as `input_file_name` does. */
private class NamingParquetFormat extends ParquetFileFormat {
  override def fileConstantMetadataExtractors: Map[String, PartitionedFile => Any] =
    super.fileConstantMetadataExtractors + ("input_file_name" -> (_.urlEncodedPath))
}

/** Turns `input_file_name()` and its kin into columns of the scan, since they read a variable of the thread that only
  * Spark's own reader sets. The result is still a plan that Spark can run itself.
  */
private object FileNames {

  /** A scan gets all three, since Spark tells columns apart only by position when it compares plans for reuse. */
  private val Calls = Seq[(Expression, String)](
    InputFileName() -> "input_file_name",
    InputFileBlockStart() -> FileFormat.FILE_BLOCK_START,
    InputFileBlockLength() -> FileFormat.FILE_BLOCK_LENGTH
  )

  def asColumns(plan: SparkPlan): SparkPlan = plan.transformDown {
    case operator if operator.expressions.exists(areIn) =>
      val columns = Calls.map { case (call, name) =>
        call -> DataTypeUtils.toAttribute(FileSourceConstantMetadataStructField(name, call.dataType))
      }
      carrying(operator, columns).fold(operator)(ProjectExec(operator.output, _))
  }

  def areIn(e: Expression): Boolean = e.exists {
    case _: InputFileName | _: InputFileBlockStart | _: InputFileBlockLength => true
    case _ => false
  }

  /** Returns an operator that reads the columns and passes them on, if only steps lie between it and a scan. */
  private def carrying(operator: SparkPlan, columns: Seq[(Expression, Attribute)]): Option[SparkPlan] = {
    val (replacements, added) = (columns.toMap, columns.map(_._2))
    def below = carrying(operator.children.head, columns)
    def replace(e: Expression) = e.transform(replacements)

    val carrier = operator match {
      case scan: FileSourceScanExec if scan.relation.fileFormat.getClass == classOf[ParquetFileFormat] =>
        Some(Scans.withFormat(scan, new NamingParquetFormat).copy(output = scan.output ++ added))
      case project: ProjectExec =>
        below.map(ProjectExec(project.projectList.map(replace(_).asInstanceOf[NamedExpression]) ++ added, _))
      case filter: FilterExec => below.map(FilterExec(replace(filter.condition), _))
      case _: ColumnarToRowExec => below.map(ColumnarToRowExec(_))
      case _ => None
    }
    carrier.foreach(_.copyTagsFrom(operator))
    carrier
  }
}
