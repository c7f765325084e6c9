package io.fuseline.spark.planning

import java.util.Locale

import io.fuseline.spark.{Settings, Shim}
import io.fuseline.spark.planning.Node.{ByPartition, Op, call, literal}
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero
import org.apache.spark.sql.execution
import org.apache.spark.sql.types._

/** The table of Catalyst's expressions that mean exactly what a function of the engine does. */
private final class Functions(settings: Settings) {
  import Functions._

  private val named = new NamedFunctions(settings)

  def lookup(e: Expression): Option[Form] =
    if (Shim.differs(e)) None
    else operator(e).orElse(positional(e)).orElse(if (settings.legacy) None else named.lookup(e))

  private def operator(e: Expression): Option[Form] = PartialFunction.condOpt(e) {
    case _: And => form(e, "and")
    case _: Or => form(e, "or")
    case _: Not => form(e, "not")
    case _: IsNull => form(e, "isnull")
    case _: IsNotNull => form(e, "isnotnull")
    case _: If | _: CaseWhen => form(e, "case")
    case _: Coalesce => form(e, "coalesce")
    case comparison: BinaryComparison => form(e, comparison.symbol)
    case In(_, list) if list.nonEmpty => form(e, "in")
    case InSet(value, set) if set.nonEmpty => form(e, "in", value +: set.toSeq.map(Literal(_, value.dataType)))

    case pmod: Pmod => form(e, "pmod", e.children, mode(pmod.evalMode))
    case quotient: IntegralDivide => form(e, "div", e.children, mode(quotient.evalMode))
    case arithmetic: BinaryArithmetic if isCatalyst(e) =>
      form(e, arithmetic.symbol, e.children, mode(arithmetic.evalMode))
    case minus: UnaryMinus => form(e, "negative", e.children, mode(minus.failOnError))
    case abs: Abs => form(e, "abs", e.children, mode(abs.failOnError))
    case _: BitwiseNot => form(e, "~")
    case cast: Cast if castsAlike(cast) => form(e, "cast", e.children, mode(cast.evalMode))

    case field: GetStructField => form(e, "get_field", Seq(field.child, Literal(field.ordinal)))
    case item: GetArrayItem => form(e, "get_item", e.children, mode(item.failOnError))
    case _: GetMapValue => form(e, "get_item")
    case _: CreateNamedStruct => form(e, "named_struct")
    case fields: GetArrayStructFields => Form(e.children, x => fieldOfEach(x.head, fields.ordinal))

    case _: TaggingExpression | _: DynamicPruningExpression => Form(e.children, _.head)
    case NormalizeNaNAndZero(child) if child.deterministic => Form(e.children, x => normalized(x.head, e.dataType))
    case AtLeastNNonNulls(least, values) if values.forall(cannotFail) => Form(values, present(least, values, _))
    case Empty2Null(child) if child.deterministic =>
      Form(e.children, x => call("case", call("!=", x.head, literal(Literal(""))), x.head))

    case _: UnscaledValue => form(e, "unscaled")
    case MakeDecimal(digits, precision, scale, nullOnOverflow) =>
      val whole = Cast(digits, DecimalType(precision, 0), None, EvalMode.fromBoolean(!nullOnOverflow))
      form(e, "with_scale", Seq(whole, Literal(scale)))
  }

  /** Every run is the engine's partition 0, so these take in the index that their step has in Spark. */
  private def positional(e: Expression): Option[Form] = {
    def byPartition(node: Int => Node) = Form(Nil, _ => ByPartition(node))
    def seeded(name: String, seed: Number, arguments: Expression*) =
      Form(arguments, args => ByPartition(index => call(name, args :+ long(seed.longValue + index): _*)))

    PartialFunction.condOpt(e) {
      case Rand(Literal(seed: Number, _), _) => seeded("rand", seed)
      case Randn(Literal(seed: Number, _), _) => seeded("randn", seed)
      case RandStr(length, Literal(seed: Number, _), _) => seeded("randstr", seed, length)
      case Uuid(Some(seed)) => seeded("uuid", seed)
      case Shuffle(array, Some(seed)) => seeded("shuffle", seed, array)
      case _: SparkPartitionID => byPartition(index => literal(Literal(index)))
      case _: MonotonicallyIncreasingID =>
        byPartition(index => call("|", call("monotonically_increasing_id"), long(index.toLong << 33)))
    }
  }

  private def castsAlike(cast: Cast): Boolean = {
    val (from, to) = (cast.child.dataType, cast.dataType)
    val prints = Types.holds(to)(_ == StringType)
    val printsDates = prints && Types.holds(from)(Set(DateType, TimestampType, TimestampNTZType))

    Seq(from, to).forall(_.isInstanceOf[NumericType]) ||
    !settings.legacy && (!prints || printsAlike(from)) && !(printsDates && settings.oldTimeParser)
  }

  private def form(e: Expression, name: String): Form = form(e, name, e.children)

  private def form(e: Expression, name: String, arguments: Seq[Expression], mode: String = sessionMode): Form =
    Form.call(e, name, arguments, mode)

  private def sessionMode = mode(settings.conf.ansiEnabled)
}

private object Functions {

  /** The engine follows Java 17. From 19 on, some floating-point numbers are printed with other digits. */
  val OldJava: Boolean = Runtime.version.feature < 19

  def printsAlike(t: DataType): Boolean = OldJava || !Types.holds(t)(Types.isFloating)

  def isCatalyst(e: Expression): Boolean = e.getClass.getName.startsWith("org.apache.spark.sql.catalyst.")

  def name(e: Expression): String = e.prettyName.toLowerCase(Locale.ROOT)

  def mode(mode: EvalMode.Value): String = mode.toString.toLowerCase(Locale.ROOT)

  def mode(ansi: Boolean): String = if (ansi) "ansi" else "legacy"

  /** Whether an expression is known to give a value for every row, so that it may be evaluated ahead of its guards. */
  def cannotFail(e: Expression): Boolean = e.children.forall(cannotFail) && (e match {
    case _: Attribute | _: Literal | _: Alias | _: GetStructField | _: TaggingExpression => true
    case _: And | _: Or | _: Not | _: IsNull | _: IsNotNull | _: BinaryComparison | _: In | _: InSet => true
    case _: If | _: CaseWhen | _: Coalesce | _: Substring | _: Length | _: GetDateField | _: UnscaledValue => true
    case _: Murmur3Hash | _: XxHash64 | _: Upper | _: Lower | _: String2TrimExpression | _: CreateNamedStruct => true
    case _: ShiftLeft | _: ShiftRight | _: Greatest | _: Least | _: NormalizeNaNAndZero | _: IsNaN => true
    case _: execution.ScalarSubquery | _: DateDiff | _: ConcatWs | _: CreateArray => true
    case _: Concat => e.dataType == StringType
    case Like(_, Literal(pattern, _), escape) => !String.valueOf(pattern).contains(escape)
    case _: Ceil | _: Floor => false
    case _: UnaryMathExpression | _: StringPredicate => true
    case _: Add | _: Subtract | _: Multiply if e.dataType == DoubleType || e.dataType == FloatType => true
    case arithmetic: BinaryArithmetic => arithmetic.evalMode == EvalMode.LEGACY && e.dataType.isInstanceOf[NumericType]
    case cast: Cast => cast.dataType.isInstanceOf[NumericType] && Cast.canUpCast(cast.child.dataType, cast.dataType)
    case _ => false
  })

  def long(value: Long): Node = literal(Literal(value))

  private def normalized(x: Node, t: DataType): Node = {
    def constant(value: Double) = literal(if (t == FloatType) Literal(value.toFloat) else Literal(value))
    call("case", call("isnan", x), constant(Double.NaN), call("=", x, constant(0)), constant(0), x)
  }

  private def fieldOfEach(structs: Node, ordinal: Int): Node = {
    val field = call("get_field", variable("each"), literal(Literal(ordinal)))
    call("transform", structs, lambda(Seq("each"), field))
  }

  /** Whether enough of some values are neither NULL nor NaN. */
  private def present(least: Int, values: Seq[Expression], nodes: Seq[Node]): Node = {
    def int(value: Int) = literal(Literal(value))
    val counts = values.lazyZip(nodes).map { (value, x) =>
      val nan = if (Types.isFloating(value.dataType)) Seq(call("isnan", x), int(0)) else Nil
      call("case", nan ++ Seq(call("isnull", x), int(0), int(1)): _*)
    }
    call(">=", counts.foldLeft(int(0))(call("+", _, _)), int(least))
  }

  def lambda(parameters: Seq[String], body: Node): Node =
    Op("lambda", "params" -> parameters.map(name => Map("name" -> name)), "body" -> body)

  def variable(name: String): Node = Op("name", "parts" -> Seq(name))
}
