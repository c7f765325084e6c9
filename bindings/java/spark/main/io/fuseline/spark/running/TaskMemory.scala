package io.fuseline.spark.running

import io.fuseline.{MemoryManager, Run}
import org.apache.spark.TaskContext
import org.apache.spark.memory.{MemoryConsumer, MemoryMode}
import org.apache.spark.sql.execution.fuseline.Internals

/** Has a run take its memory from the task's share of Spark's off-heap pool, and spill when Spark needs some back. */
private final class TaskMemory(context: TaskContext)
    extends MemoryConsumer(Internals.memoryOf(context), MemoryMode.OFF_HEAP)
    with MemoryManager {
  @volatile var run: Option[Run] = None

  override def reserve(bytes: Long): Long = acquireMemory(bytes)
  override def unreserve(bytes: Long): Unit = freeMemory(bytes)

  /** A run that is refused spills by itself. */
  override def spill(bytes: Long, trigger: MemoryConsumer): Long =
    if (trigger eq this) 0 else run.fold(0L)(_.spill(bytes))
}
