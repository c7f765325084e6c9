package io.fuseline.spark.adaptive

import io.fuseline.spark.{Engine, Settings}
import io.fuseline.spark.planning.Sizes
import org.apache.spark.sql.catalyst.expressions.{Attribute, IsNotNull, PredicateHelper}
import org.apache.spark.sql.catalyst.plans._
import org.apache.spark.sql.catalyst.plans.logical.{Filter, LogicalPlan}
import org.apache.spark.sql.execution.{FilterExec, ProjectExec, SortExec, SparkPlan}
import org.apache.spark.sql.execution.adaptive.{LogicalQueryStage, ShuffleQueryStageExec}
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec
import org.apache.spark.sql.execution.exchange.{BroadcastExchangeExec, ENSURE_REQUIREMENTS, ShuffleExchangeExec}
import org.apache.spark.sql.execution.joins.{BaseJoinExec, BroadcastHashJoinExec, ShuffledJoin}
import org.apache.spark.sql.internal.SQLConf

/** Makes the sides of a shuffled join take turns.
  *
  * Spark starts both shuffles at once, so by the time that it knows one side to be small it has paid for the other. Here
  * the side that may turn out small goes first, and the other is deferred. AQE then plans again with the true size. It
  * either broadcasts the first side, and the second is never shuffled, or the second is sieved by the keys of the first.
  * Where the second side is an aggregate, as a subquery makes it, it is the shuffle below that which waits and is sieved.
  */
private[spark] final class Turns(settings: Settings) extends PredicateHelper {

  /** The most that AQE would broadcast. Every size here is a multiple of it, so that users have one thing to tune. */
  private val small = BigInt(
    settings.conf.getConf(SQLConf.ADAPTIVE_AUTO_BROADCASTJOIN_THRESHOLD).getOrElse(
      settings.conf.autoBroadcastJoinThreshold
    )
  )

  def arrange(plan: SparkPlan): SparkPlan =
    if (!settings.enabled || !settings.exchanges || Engine.failure.nonEmpty || small <= 0) plan
    else
      plan.transformUp {
        case join: ShuffledJoin if join.joinType != FullOuter => arrangeJoin(join, plan)
        case join: BroadcastHashJoinExec if !join.isNullAwareAntiJoin => arrangeJoin(join, plan)
      }

  private def arrangeJoin(join: BaseJoinExec, whole: SparkPlan): SparkPlan = {
    val sides = join.children.map {
      case sort: SortExec => sort.child
      case BroadcastExchangeExec(_, stage: ShuffleQueryStageExec) => stage
      case side => side
    }

    // A shuffle further down is needed whatever the join becomes, so only a sieve can gain, and that would end its reuse.
    def gains(first: Int, shuffle: ShuffleExchangeExec) =
      (sides(1 - first) eq shuffle) || isFiltered(sides(first)) && sieveKeys(join, first, shuffle).nonEmpty &&
        whole.collect { case twin: ShuffleExchangeExec if twin.sameResult(shuffle) => twin }.size <= 1

    val arranged =
      for {
        (first, _) <- sides.indices.flatMap(i => promise(sides(i)).map(i -> _)).minByOption(_._2)
        shuffle <- feeder(sides(1 - first))
        if shuffle.shuffleOrigin == ENSURE_REQUIREMENTS && Sizes.read(shuffle) > small && gains(first, shuffle)
        second <- sides(first) match {
          case done: ShuffleQueryStageExec if done.isMaterialized => sieved(join, first, done, shuffle)
          case _ => Option.when(settings.mayDefer)(FuselineDeferredExec(shuffle))
        }
      } yield join.transformDown { case same if same eq shuffle => second }
    arranged.getOrElse(join)
  }

  /** Returns the shuffle that a side comes from, if what lies between treats the rows of each key by themselves. */
  private def feeder(side: SparkPlan): Option[ShuffleExchangeExec] = side match {
    case shuffle: ShuffleExchangeExec => Some(shuffle)
    case _: ProjectExec | _: FilterExec | _: BaseAggregateExec | _: SortExec
        if side.expressions.forall(_.deterministic) =>
      feeder(side.children.head)
    case _ => None
  }

  /** Returns a side's rank among those that may go first, the lowest first, unless it is not likely to be small. */
  private def promise(side: SparkPlan): Option[BigInt] = {
    def fits(shrinking: Int) = Sizes.read(side) <= small * shrinking

    side match {
      case started: ShuffleQueryStageExec =>
        Option.when(started.isMaterialized || isFiltered(side) || fits(Turns.Packing))(0)
      case _: ShuffleExchangeExec =>
        Option.when(fits(if (isFiltered(side)) Turns.Filtering else Turns.Packing))(Sizes.read(side))
      case _ => None
    }
  }

  /** Returns the columns of a shuffle that the first side may sieve, each with its key in that side. */
  private def sieveKeys(join: BaseJoinExec, first: Int, shuffle: SparkPlan): Seq[(Attribute, Attribute)] = {
    val dropsUnmatched = join.joinType match {
      case _: InnerLike | LeftSemi => true
      case RightOuter => first == 1
      case _ => first == 0
    }

    // Only columns, since a key that is computed might be a UDF that counts its calls.
    val keys = Seq(join.leftKeys, join.rightKeys)
    keys(1 - first).zip(keys(first)).collect {
      case (key: Attribute, known: Attribute) if dropsUnmatched && shuffle.outputSet.contains(key) => key -> known
    }
  }

  private def sieved(
      join: BaseJoinExec,
      first: Int,
      done: ShuffleQueryStageExec,
      shuffle: ShuffleExchangeExec
  ): Option[SparkPlan] = {
    val (keys, known) = sieveKeys(join, first, shuffle).unzip
    val places = known.map(key => done.output.indexWhere(_.exprId == key.exprId))

    val measured = done.getRuntimeStatistics
    val pays = isFiltered(done) && measured.sizeInBytes < Sizes.read(shuffle) &&
      measured.rowCount.exists(_ * keys.map(_.dataType.defaultSize).sum <= small * Turns.Packing)

    Option.when(keys.nonEmpty && pays)(shuffle.withNewChildren(Seq(FuselineSieveExec(
      keys,
      places,
      done,
      shuffle.child
    ))))
  }

  private def isFiltered(side: SparkPlan): Boolean = side.collectFirst(Function.unlift(_.logicalLink)).exists(filters)

  private def filters(plan: LogicalPlan): Boolean = plan.exists {
    case Filter(condition, _) => !splitConjunctivePredicates(condition).forall(_.isInstanceOf[IsNotNull])
    case stage: LogicalQueryStage => filters(stage.logicalPlan)
    case _ => false
  }
}

private object Turns {

  /** How many times smaller than Spark's estimate rows may well be in our blocks, and after a filter. */
  private val Packing = 4
  private val Filtering = 100
}
