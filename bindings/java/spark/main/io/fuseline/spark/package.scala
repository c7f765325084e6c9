package io.fuseline

/** The Spark plugin. Spark schedules, retries and moves data, and Fuseline runs the stages.
  *
  * On the driver, `planning.Planner` replaces each run of operators that the engine has with one `FuselineStageExec`.
  * A stage is a tree of steps and unions over sources: Parquet scans, ranges, and inputs, which are the operators below
  * it that stay Spark's. When it executes, `planning.Tasks` cuts that tree into one small plan for each task, which holds
  * only the task's own branches. On an executor, `running.TaskRun` prepares that plan and runs it on the task's thread.
  *
  * An expression that the engine lacks is a detour: the engine calls back, and Spark's own generated code evaluates
  * it. An operator that cannot run exactly as in Spark falls back: it stays Spark's, with a reason that explain shows.
  */
package object spark
