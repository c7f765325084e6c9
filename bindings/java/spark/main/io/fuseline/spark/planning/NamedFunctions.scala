package io.fuseline.spark.planning

import io.fuseline.spark.Settings
import io.fuseline.spark.planning.Functions.{isCatalyst, mode}
import io.fuseline.spark.planning.Node.{Op, call, literal}
import io.fuseline.spark.planning.Types.holds
import org.apache.spark.sql.catalyst.expressions._
import org.apache.spark.sql.catalyst.expressions.json.StructsToJsonEvaluator
import org.apache.spark.sql.catalyst.expressions.objects.{Invoke, StaticInvoke}
import org.apache.spark.sql.catalyst.expressions.url.ParseUrlEvaluator
import org.apache.spark.sql.internal.SQLConf
import org.apache.spark.sql.types._

/** The part of the table that has SQL's named functions, as Catalyst's optimizer leaves them.
  *
  * Three that the engine has are left out. `from_json` keeps other fields of a damaged text. `raise_error` and the
  * `try_` functions that wrap `TryEval` are about Spark's own exceptions.
  */
private final class NamedFunctions(settings: Settings) {
  import NamedFunctions._

  private def conf = settings.conf

  def lookup(e: Expression): Option[Form] =
    if (!isCatalyst(e) || differsHere(e)) None
    else patterned(e).getOrElse(special(e).orElse(invoked(e)).orElse(Plain.get(className(e)).map(form(e, _))))

  /** Whether a setting or the version of Java gives an expression another meaning than the engine's. */
  private def differsHere(e: Expression): Boolean = e match {
    case _: CreateMap | _: MapConcat | _: MapFromArrays | _: MapFromEntries | _: StringToMap | _: TransformKeys =>
      conf.getConf(SQLConf.MAP_KEY_DEDUP_POLICY).toString != "EXCEPTION"
    case _: FormatString | _: FormatNumber => !e.children.forall(x => Functions.printsAlike(x.dataType))
    case _: SortArray => holds(e.dataType)(Types.isFloating) // Spark puts -0.0 before 0.0
    case _ => false
  }

  /** Returns Some for a function with a pattern, and inside it a form if the pattern is one that can be checked. */
  private def patterned(e: Expression): Option[Option[Form]] = {
    def regex(name: String) = form(e, name).withPattern(1)(regexAlike)

    // The engine lacks the names of some zones.
    def time(name: String) = form(e, name).withPattern(1)(p => !settings.oldTimeParser && !p.exists("zv".contains(_)))

    PartialFunction.condOpt(e) {
      case _: RLike => regex("rlike")
      case _: StringSplit => regex("split")
      case _: RegExpReplace => regex("regexp_replace")
      case _: RegExpExtract => regex("regexp_extract")
      case _: RegExpExtractAll => regex("regexp_extract_all")
      case _: RegExpInStr => regex("regexp_instr")
      case _: StringToMap => regex("str_to_map").flatMap(_.withPattern(2)(regexAlike))

      case _: DateFormatClass => time("date_format")
      case _: FromUnixTime => time("from_unixtime")
      case _: UnixTimestamp | _: ToUnixTimestamp => time("to_unix_timestamp")
      case _: GetTimestamp => time(if (e.dataType == TimestampType) "to_timestamp" else "to_timestamp_ntz")

      case _: FormatString => form(e, "format_string").withPattern(0)(_ => true)
      case _: FormatNumber => form(e, "format_number").withPattern(1)(_ => true)
    }
  }

  private def special(e: Expression): Option[Form] = PartialFunction.condOpt(e) {
    case like: Like => form(e, "like", e.children ++ Option.when(like.escapeChar != '\\')(text(like.escapeChar)))
    case LikeAll(value, patterns) if value.deterministic => likes("and", value, patterns)(identity)
    case LikeAny(value, patterns) if value.deterministic => likes("or", value, patterns)(identity)
    case NotLikeAll(value, patterns) if value.deterministic => likes("and", value, patterns)(call("not", _))
    case NotLikeAny(value, patterns) if value.deterministic => likes("or", value, patterns)(call("not", _))

    case _: StringTrim => form(e, "btrim")
    case _: StringTrimLeft => form(e, "ltrim", e.children.reverse)
    case _: StringTrimRight => form(e, "rtrim", e.children.reverse)
    case unhex: Unhex if !unhex.failOnError => form(e, "unhex")
    case unbase: UnBase64 if !unbase.failOnError => form(e, "unbase64")
    case Murmur3Hash(_, 42) => form(e, "hash")
    case XxHash64(_, 42L) => form(e, "xxhash64")

    case add: TimestampAdd => form(e, "timestampadd", text(add.unit) +: e.children)
    case diff: TimestampDiff => form(e, "timestampdiff", text(diff.unit) +: e.children)
    case make: MakeTimestamp if make.failOnError || make.timezone.isEmpty => // else an unknown zone may give NULL
      form(e, if (e.dataType == TimestampType) "make_timestamp_ltz" else "make_timestamp_ntz")
    case PreciseTimestampConversion(_, TimestampType, LongType) => form(e, "unix_micros")
    case PreciseTimestampConversion(_, LongType, TimestampType) => form(e, "timestamp_micros")

    case ElementAt(parts: StringSplitSQL, index, Some(Literal(default, _)), false) if s"$default".isEmpty =>
      form(e, "split_part", parts.children :+ index)
    case ElementAt(_, index, None, _) if e.nullable || !index.nullable => form(e, "element_at")
    case size: Size => Form.call(e, "size", e.children, mode(!size.legacySizeOfNull))
    case insert: ArrayInsert if !insert.legacyNegativeIndex => form(e, "array_insert")
    case exists: ArrayExists if exists.followThreeValuedLogic => form(e, "exists")
    case sort: ArraySort if !sort.allowNullComparisonResult => form(e, "array_sort")
  }

  /** Many functions are a call of one of Spark's own methods by now, with their settings as further arguments. */
  private def invoked(e: Expression): Option[Form] = e match {
    case invoke: StaticInvoke if invoke.staticObject.getName.startsWith("org.apache.spark.") =>
      val method = s"${invoke.staticObject.getSimpleName.stripSuffix("$")}.${invoke.functionName}"
      PartialFunction.condOpt((method, invoke.arguments)) {
        case (Static(name), _) => form(e, name)
        case ("Base64.encode", Seq(bytes, On)) => form(e, "base64", Seq(bytes))
        case ("Encode.encode", Seq(value, charset, Off, Off)) => form(e, "encode", Seq(value, charset))
        case ("StringDecode.decode", Seq(value, charset, Off, Off)) => form(e, "decode", Seq(value, charset))
        case ("UrlCodec.decode", Seq(url, On)) => form(e, "url_decode", Seq(url))
        case ("UrlCodec.decode", Seq(url, Off)) => form(e, "try_url_decode", Seq(url))
        case ("CharVarcharCodegenUtils.readSidePadding", Seq(value, _)) if value.deterministic =>
          Form(e.children, x => call("case", call("<", call("length", x.head), x(1)), call("rpad", x: _*), x.head))
      }

    case invoke: Invoke =>
      PartialFunction.condOpt((invoke.targetObject, invoke.functionName)) {
        case (value, "isValid") if value.dataType == StringType => form(e, "is_valid_utf8")
        case (value, "makeValid") if value.dataType == StringType => form(e, "make_valid_utf8")
        case (Literal(parser: ParseUrlEvaluator, _), _) if invoke.arguments.drop(2).forall(isPlainKey) =>
          Form.call(e, if (parser.failOnError) "parse_url" else "try_parse_url", invoke.arguments, mode(true))
        case (Literal(writer: StructsToJsonEvaluator, _), _) if writesAlike(writer) => json(writer, invoke.arguments)
      }

    case _ => None
  }

  private def writesAlike(writer: StructsToJsonEvaluator): Boolean =
    writer.options.isEmpty && conf.jsonGeneratorIgnoreNullFields && !settings.oldTimeParser &&
      Functions.printsAlike(writer.inputSchema) && !writer.inputSchema.json.contains("EXISTS_DEFAULT")

  /** The cast gives the fields Spark's names for them, which the engine does not otherwise keep to. */
  private def json(writer: StructsToJsonEvaluator, arguments: Seq[Expression]) = Form(
    arguments,
    args => {
      val named = Op("call", "name" -> "cast", "args" -> args, "type" -> writer.inputSchema)
      Op("call", "name" -> "to_json", "args" -> Seq(named), "zone" -> writer.timeZoneId)
    },
    tried = true
  )

  private def likes(connective: String, value: Expression, patterns: Seq[Any])(each: Node => Node) = Form(
    Seq(value),
    x => {
      val tests = patterns.map(pattern => each(call("like", x.head, literal(Literal(pattern, StringType)))))
      if (tests.size == 1) tests.head else call(connective, tests: _*)
    }
  )

  private def form(e: Expression, name: String): Form = form(e, name, e.children)

  /** An expression that can run in either mode has it in a field. A view keeps the mode that it was made in. */
  private def form(e: Expression, name: String, arguments: Seq[Expression]): Form = {
    val own = e.productElementNames.zip(e.productIterator).collectFirst {
      case ("failOnError" | "ansiEnabled", ansi: Boolean) => ansi
    }
    Form.call(e, name, arguments, mode(own.getOrElse(conf.ansiEnabled)))
  }
}

private object NamedFunctions {
  private val On = Literal.TrueLiteral
  private val Off = Literal.FalseLiteral

  /** The classes whose children are just the arguments of a function. One without `=name` is named in snake case. */
  private val Plain = table("""
    Acos Acosh Asin Asinh Atan Atan2 Atanh Cbrt Cos Cosh Cot Csc Exp Expm1 Hypot Log10 Log1p Log2 Pow Rint Sec Signum
    Sin Sinh Sqrt Tan Tanh Log=ln Logarithm=log ToDegrees=degrees ToRadians=radians Factorial IsNaN=isnan NaNvl=nanvl
    Ceil Floor RoundCeil=ceil RoundFloor=floor Round BRound=bround Greatest Least WidthBucket Bin Conv
    BitwiseCount=bit_count BitwiseGet=bit_get ShiftLeft=shiftleft ShiftRight=shiftright
    ShiftRightUnsigned=shiftrightunsigned

    Year Quarter Month DayOfMonth=dayofmonth DayOfYear=dayofyear DayOfWeek=dayofweek WeekDay=weekday
    WeekOfYear=weekofyear YearOfWeek DayName=dayname MonthName=monthname Hour Minute Second
    SecondWithFraction=exact_second LastDay NextDay DateAdd DateSub DateDiff AddMonths MonthsBetween TruncDate=trunc
    TruncTimestamp=date_trunc UnixDate DateFromUnixDate UnixSeconds UnixMillis UnixMicros
    SecondsToTimestamp=timestamp_seconds MillisToTimestamp=timestamp_millis MicrosToTimestamp=timestamp_micros
    FromUTCTimestamp=from_utc_timestamp ToUTCTimestamp=to_utc_timestamp ConvertTimezone MakeDate
    MakeDTInterval=make_dt_interval MakeYMInterval=make_ym_interval
    ExtractANSIIntervalYears=interval_years ExtractANSIIntervalMonths=interval_months
    ExtractANSIIntervalDays=interval_days ExtractANSIIntervalHours=interval_hours
    ExtractANSIIntervalMinutes=interval_minutes ExtractANSIIntervalSeconds=interval_seconds
    DateAddYMInterval=+ TimestampAddInterval=+ TimestampAddYMInterval=+ SubtractDates=- SubtractTimestamps=-
    MultiplyYMInterval=* MultiplyDTInterval=* DivideYMInterval=/ DivideDTInterval=/

    Length OctetLength BitLength Upper Lower InitCap=initcap Concat ConcatWs Contains StartsWith=startswith
    EndsWith=endswith Substring SubstringIndex StringInstr=instr StringLocate=locate StringReplace=replace
    StringLPad=lpad StringRPad=rpad StringRepeat=repeat StringSpace=space StringTranslate=translate Ascii Chr Elt
    FindInSet Levenshtein Mask Overlay Reverse SoundEx=soundex ToNumber TryToNumber ToCharacter=to_char
    Hex Md5 Sha1 Sha2 Crc32 GetJsonObject

    CreateArray=array CreateMap=map ArrayContains ArrayDistinct ArrayExcept ArrayIntersect ArrayUnion ArraysOverlap
    ArraysZip ArrayJoin ArrayMax ArrayMin ArrayPosition ArrayRemove ArrayRepeat Flatten Sequence Slice SortArray
    MapConcat MapEntries MapFromArrays MapFromEntries MapKeys MapValues
    ArrayTransform=transform ArrayFilter=filter ArrayForAll=forall ArrayAggregate=aggregate ZipWith MapFilter
    MapZipWith TransformKeys TransformValues
  """)

  /** The same for Spark's static methods. */
  private val Static = table("""
    ByteArrayMethods.contains=contains ByteArrayMethods.startsWith=startswith ByteArrayMethods.endsWith=endswith
    ByteArray.lpad=lpad ByteArray.rpad=rpad UrlCodec.encode=url_encode
    ExpressionImplUtils.aesEncrypt=aes_encrypt ExpressionImplUtils.aesDecrypt=aes_decrypt
    ExpressionImplUtils.isLuhnNumber=luhn_check ExpressionImplUtils.quote=quote
    ExpressionImplUtils.validateUTF8String=validate_utf8 ExpressionImplUtils.tryValidateUTF8String=try_validate_utf8
    BitmapExpressionUtils.bitmapBitPosition=bitmap_bit_position BitmapExpressionUtils.bitmapCount=bitmap_count
    BitmapExpressionUtils.bitmapBucketNumber=bitmap_bucket_number
    JsonExpressionUtils.lengthOfJsonArray=json_array_length JsonExpressionUtils.jsonObjectKeys=json_object_keys
  """)

  private def table(entries: String): Map[String, String] = entries.trim.split("\\s+").toSeq.map {
    case s"$key=$name" => key -> name
    case key => key -> key.replaceAll("(?<=.)([A-Z])", "_$1").toLowerCase(java.util.Locale.ROOT)
  }.toMap

  private def className(e: Expression) = e.getClass.getSimpleName

  private def text(value: Any) = Literal(value.toString)

  /** Java 19 changed what a word's boundary is. */
  private def regexAlike(pattern: String) = Functions.OldJava || !pattern.contains("\\b") && !pattern.contains("\\B")

  /** Spark puts the key of a URL's query into a regular expression. */
  private def isPlainKey(key: Expression) = key match {
    case Literal(value, _) => String.valueOf(value).matches("[\\w-]*")
    case _ => false
  }
}
