package io.fuseline.spark.planning

import scala.collection.mutable

import io.fuseline.spark.{Settings, Shim}
import io.fuseline.spark.planning.Node.{Below, Op}
import org.apache.spark.sql.catalyst.expressions.{Attribute, Expression, IsNotNull, Literal, PredicateHelper}
import org.apache.spark.sql.catalyst.plans.physical._
import org.apache.spark.sql.execution._
import org.apache.spark.sql.execution.aggregate.HashAggregateExec

/** Translates operators into one stage, from the top down. Those that it cannot translate become the inputs. */
private final class Operators(settings: Settings) extends PredicateHelper {
  val work = new HostWork
  val inputs: mutable.ArrayBuffer[SparkPlan] = mutable.ArrayBuffer.empty
  var unions = 0

  /** @param aggregated whether the rows go into an aggregate of this stage */
  def tree(operator: SparkPlan, aggregated: Boolean = false): Tree[Source] = operator match {
    case conversion: ColumnarToRowExec => tree(conversion.child, aggregated)
    case _ =>
      work.attempt(translate(operator, aggregated)) match {
        case Right(translated) => translated
        case Left(reason) =>
          operator.setTagValue(Planner.Reason, reason)
          inputs += operator
          Leaf(InputSource(inputs.size - 1, operator))
      }
  }

  /** Every refusal comes before the first child is translated. */
  private def translate(operator: SparkPlan, aggregated: Boolean): Tree[Source] = {
    def expressions = new Expressions(operator.children.head.output, settings, work)
    def step(translation: => Node, aggregated: Boolean = aggregated) = {
      checkTypes(operator.children.head.output)
      val node = translation
      Step(operator, node, tree(operator.children.head, aggregated))
    }

    operator match {
      case range: RangeExec => Leaf(RangeSource(range))
      case scan: FileSourceScanExec =>
        checkTypes(scan.output)
        Leaf(Scans.source(scan, work))
      case union: UnionExec => translateUnion(union, aggregated)

      case project: ProjectExec => step(Node.project(Below, project.projectList.map(expressions.typed)))
      case filter: FilterExec =>
        step(inSparksOrder(filter.condition).map(expressions.translate).foldLeft[Node](Below) { (input, test) =>
          Op("filter", "input" -> input, "condition" -> test)
        })
      case aggregate: HashAggregateExec =>
        step(new Aggregates(aggregate, settings, work).translate(), aggregated = true)

      case limit: LocalLimitExec => step(limited(limit.limit, 0))
      case limit: GlobalLimitExec => step(limited(limit.limit, limit.offset))
      case sample: SampleExec => step(sampled(sample))
      case expand: ExpandExec =>
        Unsupported.when(!aggregated, "the engine would give its rows in another order, and no aggregate follows")
        step(expanded(expand, expressions))

      case _ => Unsupported("it is not an operator that fuses")
    }
  }

  private def checkTypes(columns: Seq[Attribute]): Unit =
    columns.find(column => !Types.crosses(column.dataType)).foreach {
      column => Unsupported(s"the column ${column.name} has the type ${column.dataType.sql}, which the engine lacks")
    }

  private def translateUnion(union: UnionExec, aggregated: Boolean): Tree[Source] = {
    Unsupported.when(!settings.unions, "spark.fuseline.union.enabled is false")
    val output = union.output
    checkTypes(output)

    // A union that reports a partitioning has let its parent drop a shuffle.
    def aligns(partitioning: Partitioning): Boolean = partitioning match {
      case _: UnknownPartitioning => false
      case SinglePartition | _: HashPartitioningLike => true
      case PartitioningCollection(all) => all.map(aligns).head
      case other => Unsupported(s"it promises the partitioning $other")
    }
    val aligned = aligns(union.outputPartitioning)

    unions += 1
    Union(union, unions - 1, output.map(_.dataType), aligned, union.children.map(tree(_, aggregated)))
  }

  /** Spark's generated code tests that a column is not NULL just before the first condition that reads it, wherever
    * the query put that test. A UDF may rely on this, and a random condition must see the same rows.
    */
  private def inSparksOrder(condition: Expression): Seq[Expression] = {
    val (nullTests, others) = splitConjunctivePredicates(condition).partition {
      case IsNotNull(tested) => isNullIntolerant(tested)
      case _ => false
    }

    val untested = mutable.Set.from(nullTests.flatMap(_.references).map(_.exprId))
    def guards(test: Expression) = test.references.toSeq.filter(column => untested.remove(column.exprId)).map(IsNotNull)
    val guarded = others.flatMap(test => guards(test) :+ test)

    guarded ++ nullTests.filter {
      case IsNotNull(column: Attribute) => untested(column.exprId)
      case _ => true
    }
  }

  /** Spark's limit counts the rows that it skips, and is negative if there is none. */
  private def limited(limit: Int, offset: Int): Node = {
    def constant(rows: Int) = Node.literal(Literal(rows))
    Op(
      "limit",
      "input" -> Below,
      "count" -> Option.when(limit >= 0)(constant(limit - offset)),
      "offset" -> constant(offset)
    )
  }

  private def sampled(sample: SampleExec): Node = {
    Unsupported.when(sample.withReplacement, "it samples with replacement")
    val (lower, upper, seed) = (sample.lowerBound max 0, sample.upperBound min 1, Shim.seed(sample))
    Node.ByPartition { index =>
      Op("sample", "input" -> Below, "lower" -> lower, "upper" -> upper, "seed" -> Functions.long(seed + index))
    }
  }

  private def expanded(expand: ExpandExec, expressions: Expressions): Node = {
    val columns = expand.output.map(column => Map("name" -> column.name, "type" -> column.dataType))
    Op(
      "expand",
      "input" -> Below,
      "projections" -> expand.projections.map(_.map(expressions.translate)),
      "columns" -> columns
    )
  }
}
