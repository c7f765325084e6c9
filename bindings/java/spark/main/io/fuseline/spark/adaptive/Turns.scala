package io.fuseline.spark.adaptive

import io.fuseline.spark.{Engine, Settings}
import io.fuseline.spark.planning.Sizes
import org.apache.spark.sql.catalyst.expressions.{Attribute, IsNotNull, PredicateHelper}
import org.apache.spark.sql.catalyst.plans._
import org.apache.spark.sql.catalyst.plans.logical.{Filter, LogicalPlan}
import org.apache.spark.sql.execution.{SortExec, SparkPlan}
import org.apache.spark.sql.execution.adaptive.{LogicalQueryStage, ShuffleQueryStageExec}
import org.apache.spark.sql.execution.exchange.{ENSURE_REQUIREMENTS, ShuffleExchangeExec}
import org.apache.spark.sql.execution.joins.ShuffledJoin
import org.apache.spark.sql.internal.SQLConf

/** Makes the sides of a shuffled join take turns.
  *
  * Spark starts both shuffles at once, so by the time that it knows one side to be small it has paid for the other. Here
  * the side that may turn out small goes first, and the other is deferred. AQE then plans again with the true size. It
  * either broadcasts the first side, and the second is never shuffled, or the second is sieved by the keys of the first.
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
    else plan.transformUp { case join: ShuffledJoin if join.joinType != FullOuter => arrangeJoin(join) }

  private def arrangeJoin(join: ShuffledJoin): SparkPlan = {
    val sides = join.children.map {
      case sort: SortExec => sort.child
      case side => side
    }

    val arranged =
      for {
        (first, _) <- sides.indices.flatMap(i => promise(sides(i)).map(i -> _)).minByOption(_._2)
        shuffle <- Some(sides(1 - first)).collect { case shuffle: ShuffleExchangeExec => shuffle }
        if shuffle.shuffleOrigin == ENSURE_REQUIREMENTS && Sizes.read(shuffle) > small
        second <- sides(first) match {
          case done: ShuffleQueryStageExec if done.isMaterialized => sieved(join, first, done, shuffle)
          case _ => Option.when(settings.mayDefer)(FuselineDeferredExec(shuffle))
        }
      } yield join.mapChildren {
        case sort: SortExec if sort.child eq shuffle => sort.withNewChildren(Seq(second))
        case side => if (side eq shuffle) second else side
      }
    arranged.getOrElse(join)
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

  private def sieved(
      join: ShuffledJoin,
      first: Int,
      done: ShuffleQueryStageExec,
      shuffle: ShuffleExchangeExec
  ): Option[SparkPlan] = {
    val dropsUnmatched = join.joinType match {
      case _: InnerLike | LeftSemi => true
      case RightOuter => first == 1
      case _ => first == 0
    }

    // Only columns, since a key that is computed might be a UDF that counts its calls.
    val keys = Seq(join.leftKeys, join.rightKeys)
    val columns = keys(1 - first).zip(keys(first)).collect { case (key: Attribute, known: Attribute) =>
      key -> done.output.indexWhere(_.exprId == known.exprId)
    }

    val measured = done.getRuntimeStatistics
    val pays = isFiltered(done) && measured.sizeInBytes < Sizes.read(shuffle) &&
      measured.rowCount.exists(_ * columns.map(_._1.dataType.defaultSize).sum <= small * Turns.Packing)

    Option.when(dropsUnmatched && columns.nonEmpty && pays) {
      shuffle.withNewChildren(Seq(FuselineSieveExec(columns.map(_._1), columns.map(_._2), done, shuffle.child)))
    }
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
