package io.fuseline.spark.running

import java.util.concurrent.{ScheduledThreadPoolExecutor, TimeUnit}

import scala.jdk.CollectionConverters._
import scala.util.Using

import io.fuseline.{Batch, FuselineException, Run, Table}
import io.fuseline.spark.Engine
import io.fuseline.spark.planning.Types
import org.apache.spark.TaskContext
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.types.DataType
import org.apache.spark.sql.vectorized.ColumnarBatch

/** Runs a task's plan on the task's thread. As with Spark's own readers, a batch lasts until the next is asked for. */
private final class TaskRun(
    plan: TaskPlan,
    inputs: IndexedSeq[RDD[_]],
    columns: Seq[DataType],
    shared: Shared,
    meters: Meters,
    context: TaskContext
) extends Iterator[ColumnarBatch] {
  private var batch: Batch = _
  private var waiting = false // batch has not been given out yet
  private var closed = false

  private val reader = new HadoopReader(shared)
  private val run = timed(start())
  private val watch = TaskRun.whenKilled(context)(run.cancel())
  context.addTaskCompletionListener[Unit](_ => close())

  private def start(): Run = Using.Manager { use =>
    val tables = plan.tables.zipWithIndex.map { case (table, i) => TaskPlan.inputName(i) -> use(open(table)) }
    val functions = plan.detours.map { case (index, partition) =>
      shared.detours.get.value(index).function(index, partition, meters)
    }
    use(Engine.connection.plan(plan.json)).start(tables.toMap.asJava, functions.asJava, 0)
  }.get

  private def open(table: TaskTable): Table = table match {
    case files: Files => reader.open(files)
    case NoRows(types) => Table.of(Types.row(types), _ => ())
    case Rows(input, partition, types) =>
      Table.of(Types.row(types), new RowProducer(() => inputs(input).iterator(partition, context), types))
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
    meters.rows += batch.length.toLong
    ArrowVector.batch(batch, columns)
  }

  private def timed[T](work: => T): T = {
    val start = System.nanoTime()
    try work
    catch { case error: FuselineException => throw Errors.toSpark(error) }
    finally meters.time += System.nanoTime() - start
  }

  private def release(): Unit = if (batch != null) batch.close()

  private def close(): Unit = if (!closed) {
    closed = true
    waiting = false
    watch.cancel(false)
    try if (plan.unions.nonEmpty) meters.countUnions(plan.unions, run.profile())
    finally {
      release()
      run.close()
      reader.close()
    }
  }
}

private object TaskRun {
  private val PollMilliseconds = 50L

  private val watcher = new ScheduledThreadPoolExecutor(
    1,
    (work: Runnable) => {
      val thread = new Thread(null, work, "fuseline-kill-watcher", 0, false)
      thread.setDaemon(true)
      thread
    }
  )
  watcher.setRemoveOnCancelPolicy(true)

  /** Spark only sets a flag when it kills a task, and the task's thread may be in the engine for a long time. */
  private def whenKilled(context: TaskContext)(act: => Unit) =
    watcher.scheduleWithFixedDelay(
      () => if (context.isInterrupted()) act,
      PollMilliseconds,
      PollMilliseconds,
      TimeUnit.MILLISECONDS
    )
}
