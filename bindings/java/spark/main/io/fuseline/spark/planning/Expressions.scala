package io.fuseline.spark.planning

import scala.collection.mutable
import scala.util.control.NonFatal

import io.fuseline.spark.{Engine, Settings}
import io.fuseline.spark.running.{DetourCode, Sealed}
import org.apache.spark.sql.catalyst.expressions.{Left => _, Right => _, _}
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction
import org.apache.spark.sql.execution
import org.apache.spark.sql.types.DataType

/** What a stage's expressions need from Spark. Nodes refer to both kinds by index. */
private final class HostWork {
  val detours: mutable.ArrayBuffer[Detour] = mutable.ArrayBuffer.empty
  val subqueries: mutable.ArrayBuffer[Expression] = mutable.ArrayBuffer.empty

  def addSubquery(subquery: Expression): Int = (subqueries += subquery).size - 1

  /** Returns a translation, or else why there is none, and then keeps nothing that it added. */
  def attempt[T](translate: => T): Either[String, T] = {
    val (detourCount, subqueryCount) = (detours.size, subqueries.size)
    Unsupported.caught(translate).left.map { reason =>
      detours.takeInPlace(detourCount)
      subqueries.takeInPlace(subqueryCount)
      reason
    }
  }
}

/** Stands in a detour for the value of a subquery, until the stage starts. */
private final case class SubqueryValue(index: Int, dataType: DataType) extends LeafExpression with Unevaluable {
  override def nullable: Boolean = true
}

/** Translates the expressions of one operator, over its input's columns. */
private final class Expressions(input: Seq[Attribute], settings: Settings, work: HostWork) {
  private val functions = new Functions(settings)
  private val positions = input.map(_.exprId).zipWithIndex.reverse.toMap
  private val repeatable = mutable.Map.empty[(Expression, DataType), Node]

  /** Lambdas' parameters are numbered as they come, so that equal expressions have equal plans. */
  private val parameters = mutable.Map.empty[ExprId, String]

  private def name(parameter: NamedExpression) = parameters.getOrElseUpdate(parameter.exprId, s"v${parameters.size}")

  def typed(e: Expression): (Node, DataType) = (translate(e), e.dataType)

  def translate(e: Expression): Node = {
    Unsupported.when(!Types.crosses(e.dataType), s"$e has the type ${e.dataType.sql}, which the engine lacks")
    e match {
      case Alias(child, _) => translate(child)
      case constant: Literal => Node.literal(constant)
      case subquery: execution.ScalarSubquery => Node.Subquery(work.addSubquery(subquery))
      case column: Attribute => Node.column(positions.getOrElse(column.exprId, Unsupported(s"its input lacks $column")))
      case parameter: NamedLambdaVariable => Functions.variable(name(parameter))
      case LambdaFunction(body, arguments, _) => Functions.lambda(arguments.map(name), translate(body))
      case _ =>
        native(e) match {
          case Some(form) => form.build(form.arguments.map(translate))
          case None if e.deterministic => repeatable.getOrElseUpdate((e.canonicalized, e.dataType), detour(e))
          case None => detour(e)
        }
    }
  }

  /** Returns the form of an expression, if the table has one and the engine takes it for these types and constants. */
  private def native(e: Expression, scope: Set[ExprId] = parameters.keySet.toSet): Option[Form] =
    functions.lookup(e).filter { form =>
      !settings.forces(e.prettyName) && (e +: form.arguments).forall(x => Types.crosses(x.dataType)) &&
      form.arguments.forall {
        case lambda: LambdaFunction => lambda.deterministic && whollyNative(lambda, scope)
        case _ => true
      } && Expressions.accepts(form, e.dataType)
    }

  /** @param scope the parameters of the native lambdas around `e` */
  private def whollyNative(e: Expression, scope: Set[ExprId]): Boolean = e match {
    case _: Attribute | _: Literal | _: execution.ScalarSubquery => Types.crosses(e.dataType)
    case parameter: NamedLambdaVariable => scope(parameter.exprId)
    case LambdaFunction(body, arguments, _) => whollyNative(body, scope ++ arguments.map(_.exprId))
    case _ => native(e, scope).exists(_.arguments.forall(x => isLambda(x) || whollyNative(x, scope)))
  }

  private def isLambda(e: Expression) = e.isInstanceOf[LambdaFunction]

  private def detour(e: Expression): Node = {
    Unsupported.when(!settings.detours, s"${e.prettyName} needs a detour, and spark.fuseline.detour.enabled is false")

    val arguments = mutable.ArrayBuffer.empty[Expression]
    val bound = bind(e, certain = true, arguments)
    try Sealed(bound)
    catch { case NonFatal(error) => Unsupported(s"${e.prettyName} cannot be serialized: $error") }

    val args = arguments.toSeq.map(translate)
    val userCode = bound.exists(Expressions.isUserCode)
    val index = work.detours.size
    val label = e match {
      case function: ScalaUDF => function.name
      case _ => e.prettyName
    }
    work.detours += Detour(label, e, bound, userCode)

    val declaration = Seq("name" -> DetourCode.name(index), "args" -> args, "returns" -> e.dataType)
    Node.DetourCall(
      index,
      Node.Op("detour", declaration ++ Seq("deterministic" -> e.deterministic, "every_row" -> userCode): _*)
    )
  }

  /** Replaces with arguments the parts of a detour that the engine can compute ahead of it.
    *
    * @param certain whether Spark would evaluate `e` for every row that reaches the detour
    */
  private def bind(e: Expression, certain: Boolean, arguments: mutable.ArrayBuffer[Expression]): Expression = {
    def movable = !e.foldable && e.deterministic && !isLambda(e) && (certain || Functions.cannotFail(e)) &&
      whollyNative(e, Set.empty)

    e match {
      case subquery: execution.ScalarSubquery => SubqueryValue(work.addSubquery(subquery), e.dataType)
      case _ if e.isInstanceOf[Attribute] || movable =>
        if (!arguments.contains(e)) arguments += e
        BoundReference(arguments.indexOf(e), e.dataType, nullable = true)
      case _: Unevaluable | _: AggregateFunction | _: Generator | _: PlanExpression[_] =>
        Unsupported(s"${e.prettyName} cannot be evaluated on its own")
      case _ =>
        val strict = e.isInstanceOf[ScalaUDF] || e.children.size == 1 && e.nullIntolerant && !e.isInstanceOf[TryEval]
        e.withNewChildren(e.children.map(bind(_, certain && strict, arguments)))
    }
  }
}

private object Expressions {

  private def accepts(form: Form, result: DataType): Boolean = {
    def item(arguments: Seq[Node]) = Seq(form.build(arguments) -> result)

    def runs = {
      val constants = form.arguments.map {
        case constant: Literal => constant
        case other => Literal.default(other.dataType)
      }
      val writer = new PlanWriter(Map.empty)
      writer.add(Node.project(Node.Op("range", "end" -> "1"), item(constants.map(Node.literal))))
      Engine.runs(writer.json)
    }

    refusal(form.arguments)(arguments => Node.project(Node.Below, item(arguments))).isEmpty && (!form.tried || runs)
  }

  /** Asks the engine whether it takes a relation over arguments like these: the same constants, and the same types. */
  def refusal(arguments: Seq[Expression])(relation: Seq[Node] => Node): Option[String] = {
    val writer = new PlanWriter(Map.empty)
    val variables = arguments.filterNot(_.isInstanceOf[Literal])
    val below = writer.add(Node.input("arguments", variables.map(_.dataType)))

    val columns = Iterator.from(0).map(Node.column)
    val standIns = arguments.toList.map {
      case constant: Literal => Node.literal(constant)
      case lambda: LambdaFunction => Functions.lambda(lambda.arguments.indices.map(i => s"v$i"), columns.next())
      case _ => columns.next()
    }
    writer.add(relation(standIns), below)
    Engine.refusal(writer.json)
  }

  /** A user's code may count its calls, or look at the task that it runs in. */
  private def isUserCode(e: Expression): Boolean = e match {
    case _: SubqueryValue => false
    case _: UserDefinedExpression | _: ApplyFunctionExpression | _: CallMethodViaReflection => true
    case invoke: objects.Invoke =>
      PartialFunction.cond(invoke.targetObject) { case Literal(target, _) =>
        target != null && !target.getClass.getName.startsWith("org.apache.spark.")
      }
    case invoke: objects.StaticInvoke => !invoke.staticObject.getName.startsWith("org.apache.spark.")
    case _ => !Functions.isCatalyst(e)
  }
}
