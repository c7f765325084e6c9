package io.fuseline.spark.running

import java.util.concurrent.ScheduledThreadPoolExecutor

/** The plugin's one thread of its own, for short jobs that no task is there to do. */
private object Background {
  val timer = new ScheduledThreadPoolExecutor(
    1,
    (work: Runnable) => {
      val thread = new Thread(null, work, "fuseline-timer", 0, false)
      thread.setDaemon(true)
      thread
    }
  )
  timer.setRemoveOnCancelPolicy(true)
}
