package io.fuseline.spark

import org.apache.spark.sql.execution.SparkPlan

/** A node of Spark's plan whose rows are the engine's. */
trait NativeExec extends SparkPlan
