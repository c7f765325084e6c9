package io.fuseline.spark

import java.util.{Collections, Map => JavaMap}
import java.util.concurrent.ConcurrentHashMap

import io.fuseline.spark.adaptive.{FuselineCostEvaluator, Turns}
import io.fuseline.spark.planning.Planner
import org.apache.spark.{SparkConf, SparkContext}
import org.apache.spark.api.plugin.{DriverPlugin, ExecutorPlugin, PluginContext, SparkPlugin}
import org.apache.spark.sql.{SparkSession, SparkSessionExtensions}
import org.apache.spark.sql.catalyst.rules.Rule
import org.apache.spark.sql.execution.{ColumnarRule, SparkPlan}
import org.slf4j.LoggerFactory

/** The class to name in `spark.plugins`. */
final class FuselinePlugin extends SparkPlugin {
  override def driverPlugin(): DriverPlugin = new DriverPlugin {
    override def init(spark: SparkContext, context: PluginContext): JavaMap[String, String] = {
      if (!Fallback.suits(spark.version)) {
        Fallback.warn(s"every query, because this jar is for Spark ${Shim.Version} and not for ${spark.version}")
        Collections.emptyMap()
      } else if (Engine.failure.nonEmpty) {
        Fallback.warn(s"every query, because ${Engine.failure.mkString}")
        Collections.emptyMap()
      } else {
        NativeMemory.makeRoom(context.conf)
        append(context.conf, "spark.sql.extensions", classOf[FuselineExtensions])
        append(context.conf, "spark.sql.extendedExplainProviders", classOf[FuselineExplain])
        context.conf.setIfMissing(Settings.CostEvaluator, classOf[FuselineCostEvaluator].getName)
        Collections.singletonMap("active", "true")
      }
    }

    /** An executor says why it cannot run stages, before it takes any task. */
    override def receive(reason: AnyRef): AnyRef = {
      Engine.executorsFailure = Some(s"on an executor, $reason")
      Fallback.warn(s"every query from now on, because on an executor, $reason")
      ""
    }
  }

  override def executorPlugin(): ExecutorPlugin = new ExecutorPlugin {
    override def init(context: PluginContext, fromDriver: JavaMap[String, String]): Unit =
      if (fromDriver.containsKey("active")) Engine.ownFailure.foreach(context.ask)
  }

  private def append(conf: SparkConf, key: String, added: Class[_]): Unit = {
    val present = conf.get(key, "").split(',').map(_.trim).filter(_.nonEmpty)
    conf.set(key, (present :+ added.getName).distinct.mkString(","))
  }
}

/** Says once what plain Spark is left to run. It calls only Java, since another Spark may have another Scala too. */
private object Fallback {
  private val said = ConcurrentHashMap.newKeySet[String]

  def suits(version: String): Boolean = version.startsWith(Shim.Version + ".")

  def warn(what: String): Unit =
    if (said.add(what))
      LoggerFactory.getLogger(classOf[FuselinePlugin]).warn("Fuseline leaves to plain Spark {}.", what)
}

/** Adds our rules to a session.
  *
  * The planner runs last, after Spark has placed its conversions and, with AQE, once for each query stage. So Spark's own
  * rules never see a stage, and the planner sees the partitions that will really run.
  */
final class FuselineExtensions extends (SparkSessionExtensions => Unit) {
  override def apply(extensions: SparkSessionExtensions): Unit = {
    extensions.injectQueryStagePrepRule(rule(_)((settings, plan) => new Turns(settings).arrange(plan)))
    extensions.injectColumnar { session =>
      new ColumnarRule {
        override def postColumnarTransitions: Rule[SparkPlan] = rule(session) { (settings, plan) =>
          if (settings.enabled && plan.exists(_.logicalLink.exists(_.isStreaming))) Fallback.warn("streaming queries")
          new Planner(settings).fuse(plan)
        }
      }
    }
  }

  private def rule(session: SparkSession)(rewrite: (Settings, SparkPlan) => SparkPlan) = new Rule[SparkPlan] {
    override def apply(plan: SparkPlan): SparkPlan = rewrite(new Settings(session.sessionState.conf), plan)
  }
}
