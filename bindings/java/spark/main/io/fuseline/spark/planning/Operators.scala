package io.fuseline.spark.planning

import scala.collection.mutable

import io.fuseline.spark.{Engine, Settings, Shim}
import io.fuseline.spark.adaptive.FuselineSieveExec
import io.fuseline.spark.planning.Node.{Below, Op, column}
import io.fuseline.spark.running.Input
import org.apache.spark.sql.catalyst.expressions.{Left => _, Right => _, _}
import org.apache.spark.sql.catalyst.plans.physical._
import org.apache.spark.sql.execution._
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec
import org.apache.spark.sql.execution.joins.BaseJoinExec
import org.apache.spark.sql.execution.window.{WindowExec, WindowGroupLimitExec}

/** What becomes of an operator's rows.
  *
  * @param ordered whether something may rely on their order, and so on that of a sort which the engine does without
  * @param aggregated whether they go into an aggregate of this stage
  */
private final case class Above(ordered: Boolean, aggregated: Boolean = false)

/** Translates operators into one stage, from the top down. Those that it cannot translate become the inputs.
  *
  * @param rewritten gives what an input becomes
  */
private final class Operators(settings: Settings, rewritten: SparkPlan => SparkPlan) extends PredicateHelper {
  val work = new HostWork
  val inputs: mutable.ArrayBuffer[SparkPlan] = mutable.ArrayBuffer.empty
  val unions: mutable.ArrayBuffer[Int] = mutable.ArrayBuffer.empty

  def tree(operator: SparkPlan, above: Above): Tree[Source] = operator match {
    case conversion: ColumnarToRowExec => tree(conversion.child, above)
    case _ =>
      val stateful = operator.expressions.exists(!_.deterministic)
      work.attempt(translate(operator, above.copy(ordered = above.ordered || stateful))) match {
        case Right(translated) => translated
        case Left(reason) =>
          operator.setTagValue(Planner.Reason, reason)
          inputs += operator
          Leaf(InputSource(inputs.size - 1, operator))
      }
  }

  /** Every refusal comes before the first child is translated. */
  private def translate(operator: SparkPlan, above: Above): Tree[Source] = {
    def input = operator.children.head.output
    def expressions = new Expressions(input, settings, work)
    def step(node: Node, below: Above = above) = Step(operator, node, tree(Sorts.unsorted(operator, 0), below))
    operator.children.foreach(child => checkTypes(child.output))

    operator match {
      case range: RangeExec => Leaf(RangeSource(range))
      case scan: FileSourceScanExec =>
        checkTypes(scan.output)
        Leaf(Scans.source(scan, work))
      case union: UnionExec => translateUnion(union, above)
      case join: BaseJoinExec => translateJoin(join, above)
      case sieve: FuselineSieveExec => translateJoin(sieve.asJoin, above)

      case project: ProjectExec => step(Node.project(Below, project.projectList.map(expressions.typed)))
      case filter: FilterExec =>
        step(inSparksOrder(filter.condition).map(expressions.translate).foldLeft[Node](Below) { (input, test) =>
          Op("filter", "input" -> input, "condition" -> test)
        })
      case aggregate: BaseAggregateExec =>
        val grouped = new Aggregates(aggregate, settings, work).translate()
        val order = if (above.ordered) aggregate.outputOrdering else Nil
        step(
          Sorts.sorted(grouped, order, new Expressions(aggregate.output, settings, work)),
          Above(ordered = Aggregates.seesOrder(aggregate), aggregated = true)
        )

      case sort: SortExec =>
        step(accepted(sort, Sorts.sorted(Below, sort.sortOrder, expressions)), Above(ordered = false))
      case window: WindowExec =>
        step(accepted(window, new Windows(input, settings, work).translate(window)), belowWindow(window, above))
      case limit: WindowGroupLimitExec =>
        step(accepted(limit, new Windows(input, settings, work).translate(limit)), belowWindow(limit, above))

      case limit: LocalLimitExec => step(limited(limit.limit, 0), Above(ordered = true))
      case limit: GlobalLimitExec => step(limited(limit.limit, limit.offset), Above(ordered = true))
      case sample: SampleExec => step(sampled(sample), Above(ordered = true))
      case generate: GenerateExec => step(accepted(generate, generated(generate, expressions)))
      case expand: ExpandExec =>
        Unsupported.when(above.ordered && !above.aggregated, "the engine would give its rows in another order")
        step(expanded(expand, expressions))
      case coalesce: CoalesceExec =>
        Unsupported.when(
          coalesce.exists(_.expressions.exists(!_.deterministic)),
          "what is below it has state for each partition"
        )
        Coalesced(coalesce, tree(coalesce.child, above))

      case _ => Unsupported("it is not an operator that fuses")
    }
  }

  def checkTypes(columns: Seq[Attribute]): Unit =
    columns.find(column => !Types.crosses(column.dataType)).foreach {
      column => Unsupported(s"the column ${column.name} has the type ${column.dataType.sql}, which the engine lacks")
    }

  /** Returns an operator's translation, if the engine prepares it. */
  private def accepted(operator: SparkPlan, node: Node): Node = {
    val writer = new PlanWriter(index => Literal(null, work.subqueries(index).dataType))
    val sides = operator.children.zipWithIndex.map { case (child, i) =>
      writer.add(Node.input(s"side$i", child.output.map(_.dataType)))
    }
    writer.add(node, sides.head, beside = sides.last)
    Engine.refusal(writer.json).fold(node)(why => Unsupported(s"the engine refuses it: $why"))
  }

  private def translateJoin(join: BaseJoinExec, above: Above): Tree[Source] = {
    val joins = new Joins(join, above.ordered, settings, work)
    val node = accepted(join, joins.translate())
    Unsupported.when(
      joins.broadcast.exists(side => !Input.isBroadcast(rewritten(side))),
      "its broadcast is Spark's own"
    )

    def side(index: Int) = tree(Sorts.unsorted(join, index), above.copy(ordered = joins.keepsOrderOf(index)))
    Join(join, node, joins.zipped, side(0), side(1))
  }

  /** The engine's own sort is stable, so the order of the input shows wherever the window's keys leave ties. */
  private def belowWindow(window: SparkPlan, above: Above): Above = {
    val keys = window.requiredChildOrdering.head.size
    Above(ordered = keys == 0 && above.ordered || window.children.head.outputOrdering.size > keys)
  }

  private def generated(generate: GenerateExec, expressions: Expressions): Node = {
    val first = generate.child.output.size
    val (collection, position, elements) = generate.generator match {
      case explode: ExplodeBase => (explode.child, explode.position, generate.generatorOutput.size)
      case inline: Inline => (inline.child, false, 1)
      case other => Unsupported(s"the engine lacks the generator ${other.prettyName}")
    }

    val made = generate.generatorOutput.zipWithIndex.map { case (output, i) =>
      val isField = generate.generator.isInstanceOf[Inline]
      (
        if (isField) Node.call("get_field", column(first), Node.literal(Literal(i))) else column(first + i),
        output.dataType
      )
    }
    val repeated = Op(
      "generate",
      "input" -> Below,
      "collection" -> expressions.translate(collection),
      "outer" -> generate.outer,
      "position" -> Option.when(position)("position"),
      "elements" -> Seq.fill(if (position) elements - 1 else elements)(Map("name" -> "element"))
    )
    Node.project(repeated, generate.requiredChildOutput.map(expressions.typed) ++ made)
  }

  private def translateUnion(union: UnionExec, above: Above): Tree[Source] = {
    Unsupported.when(!settings.unions, "spark.fuseline.union.enabled is false")
    val output = union.output

    // A union that reports a partitioning has let its parent drop a shuffle.
    def aligns(partitioning: Partitioning): Boolean = partitioning match {
      case _: UnknownPartitioning => false
      case SinglePartition | _: HashPartitioningLike => true
      case PartitioningCollection(all) => all.map(aligns).head
      case other => Unsupported(s"it promises the partitioning $other")
    }
    val aligned = aligns(union.outputPartitioning)

    val index = (unions += union.children.size).size - 1
    Union(union, index, output.map(_.dataType), aligned, union.children.indices.zip(union.children.map(tree(_, above))))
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
