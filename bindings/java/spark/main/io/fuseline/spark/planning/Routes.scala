package io.fuseline.spark.planning

import java.nio.ByteBuffer

import scala.jdk.CollectionConverters._

import io.fuseline.spark.FuselineStageExec
import io.fuseline.spark.planning.Node.{Below, Op, call}
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.codegen.{CodegenFallback, LazilyGeneratedOrdering}
import org.apache.spark.sql.catalyst.plans.physical._
import org.apache.spark.sql.execution.exchange.{ENSURE_REQUIREMENTS, ShuffleOrigin}
import org.apache.spark.sql.execution.fuseline.Internals
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.sql.types.{BinaryType, DataType, IntegerType}
import org.apache.spark.sql.vectorized.ColumnarBatch

/** The batches of an exchange: for each block its partition, its number of rows and its bytes. */
private[spark] final case class Route(blocks: RDD[ColumnarBatch], partitions: Int)

/** Sends each row to the very partition that Spark would, so that either side of a join may be Spark's. */
private[spark] object Routes {

  /** Returns what a stage must compute of each row, for a partitioning. */
  def keys(partitioning: Partitioning, columns: Seq[Attribute], conf: SQLConf): Seq[Expression] = partitioning match {
    case SinglePartition | RoundRobinPartitioning(1) => Nil
    case HashPartitioning(keys, partitions) => Seq(Pmod(new Murmur3Hash(keys), Literal(partitions)))
    case RangePartitioning(order, _) => order.map(_.child)
    case _: RoundRobinPartitioning =>
      Unsupported.when(!conf.sortBeforeRepartition, "Spark must know that its rows come in no repeatable order")
      Seq(DealingOrder(columns))
    case other => Unsupported(s"it has the partitioning $other")
  }

  def of(partitioning: Partitioning, node: FuselineStageExec, origin: ShuffleOrigin): Route = partitioning match {
    case HashPartitioning(_, partitions) => route(node, partitions, "target" -> node.stage.keys.head)
    case RoundRobinPartitioning(partitions) if partitions > 1 => dealt(node, partitions)
    case RangePartitioning(order, partitions) if origin != ENSURE_REQUIREMENTS || !node.isSmall =>
      val bounds = sample(node, order, partitions)
      route(node, bounds.size + 1, "keys" -> Sorts.keys(order, node.stage.keys), "bounds" -> bounds)
    case _ => single(node)
  }

  def single(node: FuselineStageExec): Route = route(node, 1)

  private def route(node: FuselineStageExec, partitions: Int, fields: (String, Any)*): Route = {
    val exchange = Op("exchange", Seq("input" -> Below, "partitions" -> partitions) ++ fields: _*)
    Route(node.executeInto(exchange, Seq(IntegerType, IntegerType, BinaryType)), partitions)
  }

  /** Sorts the rows before it deals them out, so that a task that is tried again sends each where it did before. */
  private def dealt(node: FuselineStageExec, partitions: Int): Route = {
    val sorted = Op("sort", "input" -> Below, "keys" -> Seq(Map("expr" -> node.stage.keys.head)))
    val target = Node.ByPartition { task =>
      val turn =
        call("+", call("monotonically_increasing_id"), Functions.long(Internals.firstTurn(task, partitions) + 1L))
      Op("call", "name" -> "cast", "type" -> IntegerType, "args" -> Seq(call("%", turn, Functions.long(partitions))))
    }
    route(node, partitions, "input" -> sorted, "target" -> target)
  }

  private def sample(node: FuselineStageExec, order: Seq[SortOrder], partitions: Int): Seq[Seq[Node]] = {
    val types = order.map(_.dataType)
    val keys = node.executeInto(Node.project(Below, node.stage.keys.zip(types)), types).mapPartitions { batches =>
      val copy = UnsafeProjection.create(types.toArray)
      batches.flatMap(_.rowIterator().asScala).map(row => (copy(row).copy(): InternalRow, null))
    }

    val ordering = new LazilyGeneratedOrdering(order.zipWithIndex.map { case (key, i) =>
      SortOrder(BoundReference(i, key.dataType, nullable = true), key.direction, key.nullOrdering, Nil)
    })
    Internals.rangeBounds(keys, partitions, node.conf.rangeExchangeSampleSizePerPartition)(ordering).map { bound =>
      types.zipWithIndex.map { case (t, i) =>
        Node.literal(Literal(if (bound.isNullAt(i)) null else bound.get(i, t), t))
      }
    }
  }
}

/** Bytes that sort as Spark sorts rows before a round-robin shuffle: by the hash, the size and then the bytes of its own
  * form of each. Only Spark can make that form, so this always takes a detour.
  */
private final case class DealingOrder(children: Seq[Expression]) extends Expression with CodegenFallback {
  @transient private lazy val pack = UnsafeProjection.create(children)

  override def nullable: Boolean = false
  override def dataType: DataType = BinaryType
  override def prettyName: String = "round_robin"

  override def eval(input: InternalRow): Any = {
    val row = pack(input)
    val key = ByteBuffer.allocate(2 * Integer.BYTES + row.getSizeInBytes)
    row.writeTo(key.putInt(row.hashCode ^ Int.MinValue).putInt(row.getSizeInBytes))
    key.array
  }

  override protected def withNewChildrenInternal(columns: IndexedSeq[Expression]): Expression = copy(columns)
}
