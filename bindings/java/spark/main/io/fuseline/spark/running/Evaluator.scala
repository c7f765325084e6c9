package io.fuseline.spark.running

import io.fuseline.ColumnBuilder
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.codegen._
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.sql.types._
import org.apache.spark.sql.vectorized.ColumnarBatch

/** Evaluates a detour's expression for each row of a batch, as Spark would. Generated classes extend it. */
abstract class Evaluator private[spark] () {
  def initialize(partition: Int): Unit
  def evaluate(arguments: ColumnarBatch, result: ColumnBuilder): Unit
}

/** Spark's own code for the expression goes inside a loop of its own, which the JVM then compiles as one piece. Like Spark,
  * this interprets the expression if its code does not compile.
  */
private object Evaluator extends CodeGeneratorWithInterpretedFallback[Expression, Evaluator] {
  def argumentsOf(expression: Expression): Seq[BoundReference] =
    expression.collect { case argument: BoundReference => argument }.distinct.sortBy(_.ordinal)

  /** Spark's views of nested columns lack some of what its expressions may ask of a value, so those are copied. */
  private def preparation(expression: Expression): Option[UnsafeProjection] = {
    val arguments = argumentsOf(expression)
    val nested =
      arguments.map(_.dataType).exists { case _: ArrayType | _: MapType | _: StructType => true; case _ => false }
    Option.when(nested)(UnsafeProjection.create(arguments))
  }

  override protected def createInterpretedObject(expression: Expression): Evaluator = new Evaluator {
    private val (prepare, writer) = (preparation(expression), ValueWriter(expression.dataType))
    private val projection = InterpretedMutableProjection.createProjection(Seq(expression))

    override def initialize(partition: Int): Unit = projection.initialize(partition)

    override def evaluate(arguments: ColumnarBatch, result: ColumnBuilder): Unit =
      arguments.rowIterator().forEachRemaining(row => writer.write(projection(prepare.fold(row)(_(row))), 0, result))
  }

  override protected def createCodeGeneratedObject(expression: Expression): Evaluator = {
    val context = new CodegenContext
    val value = context.generateExpressions(Seq(expression), SQLConf.get.subexpressionEliminationEnabled).head
    val row = preparation(expression).fold("row") { prepare =>
      s"${context.addReferenceObj("prepare", prepare, classOf[UnsafeProjection].getName)}.apply(row)"
    }
    val add = adding(expression.dataType, value.value.code, context)

    val (evaluator, builder) = (classOf[Evaluator].getName, classOf[ColumnBuilder].getName)
    val source = s"""
      public Object generate(Object[] references) { return new Loop(references); }

      class Loop extends $evaluator {
        private Object[] references;
        ${context.declareMutableStates()}

        public Loop(Object[] references) {
          this.references = references;
          ${context.initMutableStates()}
        }

        public void initialize(int partitionIndex) { ${context.initPartition()} }

        public void evaluate(${classOf[ColumnarBatch].getName} arguments, $builder result) {
          for (int index = 0, count = arguments.numRows(); index < count; index++) {
            InternalRow row = arguments.getRow(index);
            evaluateOne($row, result);
          }
        }

        private void evaluateOne(InternalRow ${context.INPUT_ROW}, $builder result) {
          ${context.subexprFunctionsCode}
          ${value.code}
          if (${value.isNull}) result.addNull(); else { $add }
        }

        ${context.declareAddedFunctions()}
      }"""

    val (compiled, _) = CodeGenerator.compile(new CodeAndComment(source, context.getPlaceHolderToComments()))
    compiled.generate(context.references.toArray).asInstanceOf[Evaluator]
  }

  private def adding(dataType: DataType, value: String, context: CodegenContext): String =
    CodeGenerator.javaType(dataType) match {
      case "boolean" => s"result.addBoolean($value);"
      case "byte" | "short" | "int" | "long" => s"result.addLong($value);"
      case "float" | "double" => s"result.addDouble($value);"
      case _ =>
        val holder = context.addReferenceObj("holder", new GenericInternalRow(1), classOf[InternalRow].getName)
        val writer = context.addReferenceObj("writer", ValueWriter(dataType), classOf[ValueWriter].getName)
        s"$holder.update(0, $value); $writer.write($holder, 0, result);"
    }
}
