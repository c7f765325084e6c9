package io.fuseline.spark.running

import java.util.concurrent.TimeUnit

import scala.jdk.CollectionConverters._
import scala.util.Using

import io.fuseline.{Batch, FuselineException, Query, Run, Table}
import io.fuseline.spark.{Engine, NativeMemory}
import io.fuseline.spark.planning.Types
import org.apache.spark.{SparkEnv, TaskContext}
import org.apache.spark.broadcast.Broadcast
import org.apache.spark.sql.catalyst.expressions.UnsafeRow
import org.apache.spark.sql.types.DataType
import org.apache.spark.sql.vectorized.ColumnarBatch

/** Runs a task's plan on the task's thread. As with Spark's own readers, a batch lasts until the next is asked for. */
private final class TaskRun(
    plan: TaskPlan,
    inputs: IndexedSeq[Input],
    columns: Seq[DataType],
    shared: Shared,
    meters: Meters,
    context: TaskContext
) extends Iterator[ColumnarBatch] {
  private var batch: Batch = _
  private var waiting = false // batch has not been given out yet
  private var closed = false

  private val reader = new HadoopReader(shared)
  private val memory = Option.when(NativeMemory.isOffHeap(SparkEnv.get.conf))(new TaskMemory(context))
  private val run = timed(start())
  private val watch = TaskRun.whenKilled(context)(run.cancel())
  context.addTaskCompletionListener[Unit](_ => close())

  private def start(): Run = Using.Manager { use =>
    val tables = plan.tables.zipWithIndex.map { case (table, i) => TaskPlan.inputName(i) -> open(table, use) }
    val functions = plan.detours.map { case (index, partition) =>
      shared.detours.get.value(index).function(index, partition, meters)
    }
    val query = use(TaskRun.queries.borrow(plan.json)(Engine.connection.plan(plan.json))).value

    val started = query.start(tables.toMap.asJava, functions.asJava, 0, memory.orNull)
    memory.foreach(_.run = Some(started))
    started
  }.get

  private def open(table: TaskTable, use: Using.Manager): Table = {
    def read(from: InputPartition) =
      inputs(from.input).asInstanceOf[Input.Partitioned].rdd.iterator(from.partition, context)

    table match {
      case files: Files => use(reader.open(files))
      case rows: Rows => use(Table.of(Types.row(rows.columns), new RowProducer(() => read(rows), rows.columns)))
      case shuffled: Shuffled => use(Blocks.stream(read(shuffled).asInstanceOf[Iterator[UnsafeRow]]))
      case Sent(input) =>
        val blocks = inputs(input).asInstanceOf[Input.OfBroadcast].blocks
        val loan = TaskRun.broadcasts.borrow(blocks)(Blocks.table(blocks.value))
        context.addTaskCompletionListener[Unit](_ => loan.close())
        loan.value
    }
  }

  override def hasNext: Boolean = {
    if (!waiting && !closed) {
      release()
      batch = timed(run.next())
      waiting = batch != null
      if (!waiting) close()
    }
    waiting
  }

  override def next(): ColumnarBatch = {
    if (!hasNext) throw new NoSuchElementException("The stage has no more batches.")
    waiting = false
    meters.countRows(batch.length)
    ArrowVector.batch(batch, columns)
  }

  private def timed[T](work: => T): T = {
    val start = System.nanoTime()
    try work
    catch { case error: FuselineException => throw Errors.toSpark(error) }
    finally meters.countTime(System.nanoTime() - start)
  }

  private def release(): Unit = if (batch != null) batch.close()

  private def close(): Unit = if (!closed) {
    closed = true
    waiting = false
    watch.cancel(false)
    try meters.countRun(run.profile(), plan, context)
    finally {
      release()
      memory.foreach(_.run = None)
      run.close()
      reader.close()
    }
  }
}

private object TaskRun {
  private val PollMilliseconds = 50L

  private val queries = new Shelf[String, Query]

  /** The engine keeps the join tables that it builds of a broadcast with the broadcast's own table. */
  private val broadcasts = new Shelf[Broadcast[_], Table]

  /** Spark only sets a flag when it kills a task, and the task's thread may be in the engine for a long time. */
  private def whenKilled(context: TaskContext)(act: => Unit) =
    Background.timer.scheduleWithFixedDelay(
      () => if (context.isInterrupted()) act,
      PollMilliseconds,
      PollMilliseconds,
      TimeUnit.MILLISECONDS
    )
}
