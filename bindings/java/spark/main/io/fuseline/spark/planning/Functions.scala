package io.fuseline.spark.planning

import java.util.Locale

import io.fuseline.spark.{Settings, Shim}
import io.fuseline.spark.planning.Node.{ByPartition, Op, call, literal}
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero
import org.apache.spark.sql.types._

/** How the engine computes an expression: the arguments that it needs, and the node to make of them. */
private final case class Form(arguments: Seq[Expression], build: Seq[Node] => Node)

/** The table of Catalyst's expressions that mean exactly what a function of the engine does. */
private final class Functions(settings: Settings) {
  import Functions._

  def lookup(e: Expression): Option[Form] =
    if (Shim.differs(e)) None else operator(e).orElse(positional(e)).orElse(if (settings.legacy) None else function(e))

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

    case _: KnownNotNull | _: KnownNullable | _: KnownFloatingPointNormalized => Form(e.children, _.head)
    case NormalizeNaNAndZero(child) if child.deterministic => Form(e.children, x => normalized(x.head, e.dataType))
    case UnscaledValue(child) => Form(e.children, x => unscaled(x.head, child.dataType.asInstanceOf[DecimalType]))
  }

  /** Every run is the engine's partition 0, so these take in the index that their step has in Spark. */
  private def positional(e: Expression): Option[Form] = {
    def byPartition(node: Int => Node) = Form(Nil, _ => ByPartition(node))
    def seeded(name: String, seed: Number) = byPartition(index => call(name, long(seed.longValue + index)))

    PartialFunction.condOpt(e) {
      case Rand(Literal(seed: Number, _), _) => seeded("rand", seed)
      case Randn(Literal(seed: Number, _), _) => seeded("randn", seed)
      case _: SparkPartitionID => byPartition(index => literal(Literal(index)))
      case _: MonotonicallyIncreasingID =>
        byPartition(index => call("|", call("monotonically_increasing_id"), long(index.toLong << 33)))
    }
  }

  private def function(e: Expression): Option[Form] = PartialFunction.condOpt(e) {
    case round: Round => form(e, "round", e.children, mode(round.ansiEnabled))
    case round: BRound => form(e, "bround", e.children, mode(round.ansiEnabled))
    case Like(_, _, '\\') => form(e, "like")
    case Murmur3Hash(_, 42) => form(e, "hash")
    case XxHash64(_, 42L) => form(e, "xxhash64")
    case _: String2TrimExpression if e.children.size == 1 => form(e, name(e))
    case _ if isCatalyst(e) && Plain(e.getClass.getSimpleName) => form(e, name(e))
  }

  /** How a floating-point number is printed depends on the version of Java. */
  private def castsAlike(cast: Cast): Boolean = {
    def holds(t: DataType)(test: DataType => Boolean): Boolean = t match {
      case ArrayType(element, _) => holds(element)(test)
      case MapType(key, value, _) => holds(key)(test) || holds(value)(test)
      case StructType(fields) => fields.exists(field => holds(field.dataType)(test))
      case _ => test(t)
    }

    val from = cast.child.dataType
    val printsFloats = holds(from)(t => t == FloatType || t == DoubleType) && holds(cast.dataType)(_ == StringType)
    !printsFloats && (Seq(from, cast.dataType).forall(_.isInstanceOf[NumericType]) || !settings.legacy)
  }

  private def form(e: Expression, name: String): Form = form(e, name, e.children)

  private def form(e: Expression, name: String, arguments: Seq[Expression], mode: String = sessionMode): Form = {
    val zone = PartialFunction.condOpt(e) { case zoned: TimeZoneAwareExpression => zoned.timeZoneId }.flatten
    Form(
      arguments,
      args => Op("call", "name" -> name, "args" -> args, "type" -> e.dataType, "mode" -> mode, "zone" -> zone)
    )
  }

  private def sessionMode = mode(settings.conf.ansiEnabled)
}

private object Functions {

  /** The classes whose children are the arguments of the function of their SQL name, and that hold no other state. */
  private val Plain: Set[String] = """
    Acos Acosh Asin Asinh Atan Atan2 Atanh Cbrt Ceil Cos Cosh Cot Csc Exp Expm1 Floor Hypot Log Log10 Log1p Log2
    Logarithm Pow Rint Sec Signum Sin Sinh Sqrt Tan Tanh ToDegrees ToRadians Factorial IsNaN NaNvl Greatest Least
    BitwiseCount ShiftLeft ShiftRight ShiftRightUnsigned
    Year Quarter Month DayOfMonth DayOfYear DayOfWeek WeekDay WeekOfYear Hour Minute Second LastDay
    DateAdd DateSub DateDiff AddMonths TruncDate TruncTimestamp UnixDate DateFromUnixDate UnixSeconds UnixMillis UnixMicros
    Length OctetLength BitLength Upper Lower Concat ConcatWs Contains StartsWith EndsWith Substring SubstringIndex
    StringInstr StringLocate StringReplace StringLPad StringRPad CreateArray
  """.trim.split("\\s+").toSet

  def isCatalyst(e: Expression): Boolean = e.getClass.getName.startsWith("org.apache.spark.sql.catalyst.")

  def name(e: Expression): String = e.prettyName.toLowerCase(Locale.ROOT)

  def mode(mode: EvalMode.Value): String = mode.toString.toLowerCase(Locale.ROOT)

  def mode(ansi: Boolean): String = if (ansi) "ansi" else "legacy"

  /** Whether an expression is known to give a value for every row, so that it may be evaluated ahead of its guards. */
  def cannotFail(e: Expression): Boolean = e.children.forall(cannotFail) && (e match {
    case _: Attribute | _: Literal | _: Alias | _: GetStructField | _: TaggingExpression => true
    case _: And | _: Or | _: Not | _: IsNull | _: IsNotNull | _: BinaryComparison | _: In | _: InSet => true
    case _: If | _: CaseWhen | _: Coalesce | _: Substring | _: Length | _: GetDateField | _: UnscaledValue => true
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

  /** Spark asks for the digits only of decimals that fit a long with room to spare, so neither step can overflow. */
  private def unscaled(x: Node, t: DecimalType): Node = {
    val factor = literal(Literal(Decimal(BigDecimal(10).pow(t.scale)), DecimalType(t.scale + 1, 0)))
    val product = Op("call", "name" -> "*", "args" -> Seq(x, factor), "mode" -> "legacy")
    Op("call", "name" -> "cast", "args" -> Seq(product), "type" -> LongType, "mode" -> "legacy")
  }
}
