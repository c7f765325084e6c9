package io.fuseline.spark.planning

import io.fuseline.spark.Settings
import io.fuseline.spark.planning.Node.{Below, Beside, Op}
import org.apache.spark.sql.catalyst.optimizer.BuildLeft
import org.apache.spark.sql.catalyst.plans._
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.joins._

/** Translates a join of any of Spark's kinds into the engine's one, which hashes a side and streams the other.
  *
  * @param ordered whether something above may rely on the order that Spark's own join would give
  */
private final class Joins(join: BaseJoinExec, ordered: Boolean, settings: Settings, work: HostWork) {
  private val kind = Joins.kind(join.joinType)

  private val buildLeft = join match {
    case broadcast: BroadcastHashJoinExec => broadcast.buildSide == BuildLeft
    case loop: BroadcastNestedLoopJoinExec =>
      val left = loop.buildSide == BuildLeft
      Unsupported.when(
        kind != "inner" && (kind == "full" || left != (kind == "right")),
        "it must know which broadcast rows no task has matched"
      )
      left
    case _: CartesianProductExec => false
    case _: SortMergeJoinExec | _: ShuffledHashJoinExec =>
      kind != "single" && Sizes.read(join.left) < Sizes.read(join.right)
    case _ => Unsupported("it is not an operator that fuses")
  }

  /** Whether partition i of one side meets only partition i of the other, rather than all of them. */
  val zipped: Boolean = join.isInstanceOf[ShuffledJoin]

  def broadcast: Option[SparkPlan] = PartialFunction.condOpt(join) {
    case _: BroadcastHashJoinExec | _: BroadcastNestedLoopJoinExec => if (buildLeft) join.left else join.right
  }

  /** Whether the order of a side's rows shows in the result. A shuffled join may spill, and then keeps none. */
  def keepsOrderOf(side: Int): Boolean = ordered && !zipped && buildLeft != (side == 0)

  def translate(): Node = {
    def over(sides: SparkPlan*) = new Expressions(sides.flatMap(_.output), settings, work)
    val (left, right) = (over(join.left), over(join.right))
    val keys = join.leftKeys.lazyZip(join.rightKeys).map { (leftKey, rightKey) =>
      Map("left" -> left.translate(leftKey), "right" -> right.translate(rightKey))
    }

    val joined = Op(
      "join",
      "kind" -> kind,
      "left" -> Below,
      "right" -> Beside,
      "keys" -> keys,
      "condition" -> join.condition.map(over(join.left, join.right).translate),
      "mark" -> Option.when(kind == "existence")("exists"),
      "null_aware" -> PartialFunction.cond(join) { case hashed: BroadcastHashJoinExec => hashed.isNullAwareAntiJoin },
      "build_left" -> buildLeft
    )
    if (ordered && zipped) Sorts.sorted(joined, join.outputOrdering, over(join)) else joined
  }
}

private object Joins {
  def kind(joinType: JoinType): String = joinType match {
    case _: InnerLike => "inner"
    case LeftOuter => "left"
    case RightOuter => "right"
    case FullOuter => "full"
    case LeftSingle => "single"
    case LeftSemi => "semi"
    case LeftAnti => "anti"
    case _: ExistenceJoin => "existence"
    case other => Unsupported(s"it is a join of the kind $other")
  }
}
