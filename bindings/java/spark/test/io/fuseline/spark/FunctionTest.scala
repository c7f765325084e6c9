package io.fuseline.spark

import io.fuseline.spark.Differential._
import org.apache.spark.sql.functions.{col, udf}
import org.junit.jupiter.api.Assertions._
import org.junit.jupiter.api.Test

/** Checks which expressions the engine computes. With detours everywhere, a gap in the table would not show. */
class FunctionTest {
  private def select(expressions: String, settings: (String, Any)*) =
    under(("spark.fuseline.detour.force" -> "") +: settings: _*) {
      sameInOrder(sql(s"SELECT $expressions FROM t WHERE id % 1500 < 60")).fused()
    }

  private def native(expressions: String) = select(expressions).detouring()

  @Test def numbers(): Unit = native("""
    acos(x), asin(x), atan(x), atan2(x, n), atanh(x), cbrt(x), cos(x), cosh(k), cot(x), csc(x),
    exp(k), expm1(k), hypot(x, n), ln(x), log(2, x), log10(x), log1p(x), log2(x), pow(x, n), rint(x), sec(x), sign(n),
    sin(x), sinh(k), sqrt(x), tan(x), tanh(x), degrees(x), radians(x), factorial(n), isnan(x), nanvl(x, 1), ceil(d),
    floor(d), ceil(d, 1), floor(d, -1), round(d, 1), bround(x, 1), greatest(n, k), least(n, k), bin(n), pmod(n, 7),
    width_bucket(x, 0, 10, 4), conv(id, 10, 16), bit_count(n), bit_get(id, k), n << k, n >> k, n >>> k, n & k, n | k,
    n ^ k, ~n, n div 3, try_divide(n, k), try_add(n, k), abs(n), hash(s, a), xxhash64(d), bitmap_bit_position(id),
    bitmap_bucket_number(id), bitmap_count(binary(s)), n IN (1, 2), n IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, NULL)""")

  @Test def whatLaterVersionsComputeOtherwise(): Unit =
    select("acosh(x), asinh(x)").detouring((if (Shim.Version == "4.1") Nil else Seq("ACOSH", "ASINH")): _*)

  @Test def statisticsOfAnInfinity(): Unit = {
    val rows = "(SELECT id, if(id = 1, double('Infinity'), id) v FROM range(0, 4, 1, 2))"
    same(
      sql(s"SELECT covar_samp(v, -id), covar_pop(id, id), stddev(v), var_pop(id), kurtosis(id) FROM $rows")
    ).native().detouring()
  }

  @Test def times(): Unit = native("""
    year(day), quarter(day), month(day), day(day), dayofyear(day), dayofweek(day), weekday(day), weekofyear(day),
    extract(YEAROFWEEK FROM day), extract(SECOND FROM ts), dayname(day), monthname(day), hour(ts), minute(ts),
    second(ts), last_day(day), next_day(day, 'Mon'), day + n, day - n, datediff(day, ts), add_months(day, n),
    months_between(day, ts), trunc(day, 'MM'), date_trunc('HOUR', ts), unix_date(day), date_from_unix_date(n),
    unix_seconds(ts), unix_millis(ts), unix_micros(ts), timestamp_seconds(d), timestamp_millis(id),
    timestamp_micros(id), from_utc_timestamp(ts, 'Asia/Tokyo'), to_utc_timestamp(ts, '+02:00'),
    convert_timezone('UTC', 'Asia/Tokyo', ts::timestamp_ntz), make_date(2020, k + 1, 3), timestampadd(HOUR, n, ts),
    make_timestamp(2020, k + 1, 3, 4, 5, 6), make_timestamp_ntz(2020, k + 1, 3, 4, 5, 6), timestampdiff(DAY, ts, day),
    day + make_ym_interval(k, n), ts + make_dt_interval(n), ts - make_ym_interval(n), day - DATE '2000-01-01',
    ts - TIMESTAMP '2000-01-01', make_ym_interval(k) * n, make_dt_interval(k) * x, make_ym_interval(k) / 5,
    make_dt_interval(k) / 5, extract(YEAR FROM make_ym_interval(k, n)), extract(MONTH FROM make_ym_interval(k, n)),
    extract(DAY FROM ts - day), extract(HOUR FROM ts - day), extract(MINUTE FROM ts - day),
    extract(SECOND FROM ts - day), date_format(ts, 'yyyy-MM-dd EEE'), from_unixtime(id), unix_timestamp(string(ts)),
    to_date(string(day), 'yyyy-MM-dd'), try_to_timestamp(s, 'yyyy'), to_timestamp_ntz(string(day), 'yyyy-MM-dd')""")

  @Test def strings(): Unit = native("""
    length(s), octet_length(s), bit_length(s), upper(s), lower(s), initcap(s), s || k, concat_ws('-', s, k),
    contains(s, 'ab'), startswith(s, 'é1'), endswith(binary(s), x'62'), substr(s, k, 2), left(s, k), right(s, k),
    substring_index(s, 'a', k), instr(s, 'b'), locate('a', s, k), replace(s, 'a'), lpad(s, 9, '*'), rpad(s, k),
    lpad(binary(s), 9), repeat(s, k), space(k), translate(s, 'ab', 'c'), ascii(s), chr(id), elt(k % 2 + 1, s, 'x'),
    find_in_set(s, 'a,é1ab'), levenshtein(s, 'ab'), mask(s), overlay(s, 'x', k), reverse(s), soundex(s), trim(s),
    btrim(s, 'éb'), ltrim('é', s), rtrim('b', s), split_part(s, 'a', k + 1), quote(s), luhn_check(string(id)),
    is_valid_utf8(s), make_valid_utf8(s), validate_utf8(s), try_validate_utf8(s), s LIKE '_1%a_', s ILIKE '_1%A_',
    s LIKE '%!_%b' ESCAPE '!', s LIKE ANY ('_1%', '_2%b'), s LIKE ALL ('_1%', '%a_'), s NOT LIKE ALL ('_1%', '_2_%'),
    s RLIKE '1(ab)+$', split(s, 'a|1'), regexp_replace(s, '(a)b', '$1'), regexp_extract(s, '([0-9]+)'),
    regexp_extract_all(s, '(a)'), regexp_instr(s, 'b'), regexp_count(s, 'a'), regexp_substr(s, '[ab]+'),
    str_to_map(s), format_string('%s %03d', s, n), format_number(d, 1), to_char(d, '9999.99'),
    try_to_number(s, '99'), to_number(string(k), '9'), hex(s), unhex(string(id)), md5(s), sha1(s), sha2(s, 256),
    crc32(s), base64(s), unbase64(base64(s)), decode(encode(s, 'UTF-16'), 'UTF-16'), url_decode(url_encode(s)),
    try_url_decode(s), parse_url('x://h/p?a=' || k, 'QUERY', 'a'), try_parse_url(s, 'PATH'),
    aes_decrypt(aes_encrypt(s, '0123456789abcdef', 'ECB'), '0123456789abcdef', 'ECB'),
    to_json(m), get_json_object(to_json(a), '$[0]'), json_array_length(to_json(a)), json_object_keys(to_json(m))""")

  @Test def collections(): Unit = native("""
    array(n, k), map(k, s), struct(k, s), size(a), cardinality(m), array_contains(a, 1), array_distinct(a), a || a,
    array_except(a, array(1L)), array_intersect(a, array(1L)), array_union(a, array(1L)), arrays_overlap(a, array(1L)),
    arrays_zip(a, a), array_join(a, ',', '?'), array_max(a), array_min(a), array_position(a, 1), array_remove(a, 1),
    array_repeat(s, k), array_insert(a, k + 1, 9), array_append(a, 1), array_compact(a), flatten(array(a, a)),
    sequence(0, k), slice(a, 2, k), sort_array(a), reverse(a), element_at(a, -1), try_element_at(a, k + 1),
    element_at(m, '1'), get(a, k), map_concat(m, map('z', struct(1L v))), map_from_entries(map_entries(m)),
    map_from_arrays(map_keys(m), map_values(m)), map_values(m).v, map_contains_key(m, '1')""")

  @Test def lambdas(): Unit = native("""
    transform(a, (v, i) -> v + i + n), filter(a, v -> v > k), exists(a, v -> v > 5), forall(a, v -> v > 0),
    aggregate(a, 0L, (total, v) -> total + nvl(v, 0), total -> total * k), zip_with(a, array(k), (p, q) -> p * q),
    array_sort(a), map_filter(m, (key, v) -> v.v > 9), map_zip_with(m, m, (key, p, q) -> p.v + q.v),
    transform_keys(m, (key, v) -> key || k), transform_values(m, (key, v) -> v.v + k),
    transform(a, v -> filter(a, w -> w < v)), transform(filter(a, v -> k > 0), v -> v / k)""")

  @Test def chance(): Unit = {
    native("rand(1), randn(2), randstr(5, 3), uniform(0, 10, 4), uuid(5), shuffle(a, 6)")
    sameInOrder(spark.table("t").select("n", "x", "s").na.drop(2)).fused().detouring()
  }

  @Test def whatTheOptimizerAddsForDecimalsAndFixedStrings(): Unit = {
    same(sql("SELECT k, sum(d), avg(d) FROM t GROUP BY k")).fused().detouring()

    sql(s"CREATE TABLE fixed (s char(9)) USING parquet LOCATION '${path("t")}'")
    same(sql("SELECT s FROM fixed WHERE s <> 'é1ab'")).fused().detouring()
  }

  @Test def aLambdaWithSomethingOfSparksDetoursWhole(): Unit = {
    spark.udf.register("next", udf((v: Long) => v + 1))
    select("transform(reverse(a), v -> next(v) + abs(v) + sqrt(x))").detouring("transform")
  }

  @Test def aPatternThatTheEngineLacksDetours(): Unit = select("""s RLIKE '\\X', regexp_replace(s, string(k), ''),
    date_format(ts, 'zzzz'), format_string('%h', n), from_json(to_json(m), 'map<string,struct<v:int>>')""")
    .detouring("rlike", "regexp_replace", "date_format", "format_string", "from_json")

  @Test def anUnknownZoneIsLeftToSparkWhereItMayGiveNull(): Unit =
    assertEquals(1, select("try_make_timestamp(2020, k + 1, 3, 4, 5, 6, s)").detours.size)

  @Test def aSettingThatChangesAMeaningMakesItDetour(): Unit = {
    select("map(1, n, 1 + 0 * k, k), upper(s)", "spark.sql.mapKeyDedupPolicy" -> "LAST_WIN").detouring("map")
    select("date_format(ts, 'u'), upper(s)", "spark.sql.legacy.timeParserPolicy" -> "LEGACY").detouring("date_format")
    select("string(a), k + 1", "spark.sql.legacy.castComplexTypesToString.enabled" -> true).detouring("cast")
    select("upper(s)", "spark.sql.legacy.createHiveTableByDefault" -> false).detouring()
    select("s COLLATE UTF8_LCASE = 'É1AB'").detouring("equalto")
  }

  @Test def runtimeFiltersDetour(): Unit = under(
    "spark.sql.optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold" -> 1,
    "spark.sql.autoBroadcastJoinThreshold" -> -1
  ) {
    withAndWithoutAqe {
      val ran = same(spark.table("t").join(spark.table("t").where("k = 1").select(col("id")), "id").select("s"))
      assertEquals(Seq("might_contain"), ran.detours.distinct)
    }
  }
}
