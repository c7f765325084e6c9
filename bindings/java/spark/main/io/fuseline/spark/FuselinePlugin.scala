package io.fuseline.spark

import java.util.{Collections, Map => JavaMap}

import io.fuseline.spark.planning.Planner
import org.apache.spark.{SparkConf, SparkContext}
import org.apache.spark.api.plugin.{DriverPlugin, ExecutorPlugin, PluginContext, SparkPlugin}
import org.apache.spark.sql.SparkSessionExtensions
import org.apache.spark.sql.catalyst.rules.Rule
import org.apache.spark.sql.execution.{ColumnarRule, SparkPlan}

/** The class to name in `spark.plugins`. */
final class FuselinePlugin extends SparkPlugin {
  override def driverPlugin(): DriverPlugin = new DriverPlugin {
    override def init(spark: SparkContext, context: PluginContext): JavaMap[String, String] = {
      append(context.conf, "spark.sql.extensions", classOf[FuselineExtensions])
      append(context.conf, "spark.sql.extendedExplainProviders", classOf[FuselineExplain])
      Collections.emptyMap()
    }
  }

  /** An executor loads the library when a task first needs it. */
  override def executorPlugin(): ExecutorPlugin = null

  private def append(conf: SparkConf, key: String, added: Class[_]): Unit = {
    val present = conf.get(key, "").split(',').map(_.trim).filter(_.nonEmpty)
    conf.set(key, (present :+ added.getName).distinct.mkString(","))
  }
}

/** Adds the planner to a session.
  *
  * It runs last, after Spark has placed its conversions and, with AQE, once for each query stage. So Spark's own rules
  * only ever see Spark's own operators, and the planner sees the partitions that will really run.
  */
final class FuselineExtensions extends (SparkSessionExtensions => Unit) {
  override def apply(extensions: SparkSessionExtensions): Unit = extensions.injectColumnar { session =>
    new ColumnarRule {
      override def postColumnarTransitions: Rule[SparkPlan] = new Rule[SparkPlan] {
        override def apply(plan: SparkPlan): SparkPlan = new Planner(new Settings(session.sessionState.conf)).fuse(plan)
      }
    }
  }
}
