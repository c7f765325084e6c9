"""What the programs in parity/ cannot show: costs, lifetimes, and where Fuseline goes its own way."""

import gc
import inspect
import pickle
import statistics
import weakref
from collections.abc import Callable, Iterator
from datetime import date, datetime, time
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from conftest import column, rows, steps

import fuseline
from fuseline import DataFrame, Row, _plan, types
from fuseline import functions as F


@pytest.fixture
def con() -> fuseline.Connection:
    return fuseline.connect(threads=2)


LOOPS: dict[str, Callable[[DataFrame, DataFrame, int], DataFrame]] = {
    "union": lambda frame, base, i: frame.union(base.filter(base.id > i)),
    "union by name": lambda frame, base, i: frame.unionByName(base),
    "new columns": lambda frame, base, i: frame.withColumn(f"c{i}", frame.id + i),
    "one column": lambda frame, base, i: frame.withColumn("id", frame["id"] + len(frame.columns)),
    "an earlier dataframe's column": lambda frame, base, i: frame.withColumn("x", base.id + i),
}


@pytest.mark.parametrize("name", LOOPS)
def test_a_loop_sends_plans_in_proportion_to_its_length(
    con: fuseline.Connection, name: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    sizes: list[int] = []
    to_json = _plan.to_json

    def measured(nodes: _plan.Flattened, now: _plan.Settings | None) -> bytes:
        sizes.append(len(text := to_json(nodes, now)))
        return text

    def sent(length: int) -> int:
        sizes.clear()
        frame = base = con.range(2)
        for i in range(length):
            frame = LOOPS[name](frame, base, i)
        assert frame.count() >= 2
        return sum(sizes)

    monkeypatch.setattr(_plan, "to_json", measured)
    assert sent(800) < 4.5 * sent(200)


def test_a_plan_may_be_deeper_than_pythons_stack(con: fuseline.Connection) -> None:
    wide = con.range(2).withColumn("c0", F.col("id"))
    for i in range(1, 1500):
        wide = wide.withColumn(f"c{i}", F.col(f"c{i - 1}") + F.col("id"))
    assert rows(wide) == [(0,) * 1501, (1, *range(1, 1501))]

    total = F.lit(0)
    for i in range(3000):
        total += i
    assert column(con.range(1).select(total.alias("total"))) == [sum(range(3000))]
    assert repr(total).endswith(" + 2999)'>")


def test_a_long_run_of_columns_computes_each_once(con: fuseline.Connection) -> None:
    calls: list[int] = []

    @F.udf("long")
    def noted(n: int) -> int:
        calls.append(n)
        return n

    frame = first = con.range(3).withColumn("a", F.col("id"))
    for _ in range(100):
        frame = frame.withColumn("a", F.col("a") + F.col("a") % 2 + 1)
    frame = frame.withColumn("n", noted("id")).withColumn("m", F.col("n") + F.col("n"))
    frame = frame.withColumn("r", F.rand()).withColumn("same", F.col("r") == F.col("r"))
    frame = frame.withColumn("all", F.sum("id").over(fuseline.Window.partitionBy())).withColumn("id", F.lit(9))

    assert sorted(rows(frame.filter(first.a > 0).drop("r"))) == [(9, 201, 1, 2, True, 3), (9, 201, 2, 4, True, 3)]
    assert len(calls) == len(set(calls))


def test_errors_come_at_the_call_in_a_deep_plan_and_later_in_a_wide_one(con: fuseline.Connection) -> None:
    deep = wide = con.range(1)
    for i in range(300):
        deep, wide = deep.filter(F.col("id") < 1), wide.withColumn(f"column{i}", F.lit(i))

    with pytest.raises(fuseline.AnalysisError, match="`nope`"):
        deep.select("nope")
    assert not hasattr(deep, "nope")

    wrong = wide.select(wide.nope)
    with pytest.raises(fuseline.AnalysisError, match="`nope`"):
        wrong.collect()


def test_an_error_points_into_the_text_of_an_expression(con: fuseline.Connection) -> None:
    with pytest.raises(fuseline.AnalysisError) as raised:
        con.sql("SELECT 1 AS id").filter("id > 0").selectExpr("id + nope")
    assert str(raised.value).splitlines()[1:] == ["    id + nope", "         ^"]


def test_a_column_that_cannot_be_read_may_be_left_out_later(con: fuseline.Connection) -> None:
    frame = con.createDataFrame(pa.table({"n": [1, 2], "t": [time(1), time(2)]}))
    assert column(frame.filter(frame.n > 1).drop("t")) == [2]
    with pytest.raises(fuseline.UnsupportedError):
        frame.collect()


def test_a_union_of_dataframes_is_one_stage(con: fuseline.Connection) -> None:
    part = con.range(10).select(F.udf(lambda n: n + 1, "long")("id").alias("id"))
    whole = part.union(con.range(3)).unionByName(part)
    assert len(whole.profile()["stages"]) == len(steps(whole, "union")) == 1


def counting(con: fuseline.Connection) -> tuple[DataFrame, list[int]]:
    calls: list[int] = []
    return con.range(3).select("id", F.udf(calls.append)("id").alias("x")), calls


def test_a_cache_is_filled_once_by_its_first_use(con: fuseline.Connection) -> None:
    frame, calls = counting(con)
    later = frame.cache().filter(frame.id > 0)
    assert (later.columns, calls) == (["id", "x"], [])

    frame.createOrReplaceTempView("kept")
    assert [len(one.collect()) for one in (later, frame, frame.union(later), con.table("kept"))] == [2, 3, 5, 3]
    assert calls == [0, 1, 2]

    frame.unpersist().collect()
    assert calls == [0, 1, 2] * 2


def test_caches_upon_caches(con: fuseline.Connection) -> None:
    frame, calls = counting(con)
    for _ in range(400):
        frame = frame.withColumn("id", F.col("id") + 1).cache()
    assert (column(frame.select("id")), calls) == ([400, 401, 402], [0, 1, 2])


def test_a_query_may_reach_beneath_a_cache(con: fuseline.Connection) -> None:
    base = con.range(3).withColumn("n", F.col("id") * 2)
    assert column(base.select("n").cache().filter(base.id > 1)) == [4]


def test_chance_is_drawn_when_the_dataframe_is_made(con: fuseline.Connection) -> None:
    frame = con.range(200).sample(0.5).withColumn("r", F.rand())
    assert frame.exceptAll(frame.select("*")).isEmpty()

    parts = con.range(5000).groupBy("id").count().randomSplit([1, 3])
    assert sorted(column(parts[0].union(parts[1]).select("id"))) == list(range(5000))


@pytest.mark.parametrize("mean", [0.1, 1, 2.5, 900])
def test_a_sample_with_replacement_has_poissons_mean_and_variance(con: fuseline.Connection, mean: float) -> None:
    found = column(con.range(2000).sample(True, mean, 1).groupBy("id").count().select("count"))
    counts = found + [0] * (2000 - len(found))
    assert (statistics.mean(counts), statistics.variance(counts)) == pytest.approx((mean, mean), rel=0.15)
    assert con.range(9).sample(True, 0.0).isEmpty()


def test_functions_of_one_name_stay_apart_and_go_with_their_dataframe(con: fuseline.Connection) -> None:
    def adding(n: int) -> Callable[[int], int]:
        return lambda value: value + n

    one, two = adding(1), adding(2)
    frame = con.range(1).select(F.udf(one, "long")("id"), F.udf(two, "long")("id"))
    assert (frame.columns, rows(frame)) == (["<lambda>(id)"] * 2, [(1, 2)])

    alive = weakref.ref(one)
    del one, frame
    gc.collect()
    assert alive() is None


def test_hundreds_of_tables_go_with_their_union(con: fuseline.Connection) -> None:
    gc.collect()
    before = pa.total_allocated_bytes()
    whole = con.range(0)
    for i in range(300):
        whole = whole.union(con.createDataFrame([(i,)]))
    assert column(whole) == list(range(300))

    del whole
    con.range(1)
    gc.collect()
    assert pa.total_allocated_bytes() <= before


def test_a_dataframe_keeps_another_connections_functions_alive(con: fuseline.Connection) -> None:
    other = fuseline.connect()
    other.udf(lambda n: n + 5, name="shift", returns="long")
    both = con.range(1).union(other.sql("SELECT shift(id) FROM range(1)"))
    del other
    gc.collect()
    assert column(both) == [0, 5]


def test_a_udfs_exception_and_wrong_answer(con: fuseline.Connection) -> None:
    def failing(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        yield from batches
        raise LookupError

    with pytest.raises(LookupError):
        con.range(1).mapInArrow(failing, "id long").collect()
    with pytest.raises(fuseline.Error, match=r"returned the columns \['id'\] where \['n'\] were declared"):
        con.range(1).mapInArrow(iter, "n long").collect()
    with pytest.raises(fuseline.Error, match=r"The function float returned 0.0 \(float\) where INT"):
        con.range(1).select(F.udf(float, "int")("id")).collect()


def test_groups_that_span_batches_reach_a_function_whole(con: fuseline.Connection) -> None:
    groups = con.range(300_000).groupBy(F.col("id") % 3)
    sizes = groups.applyInArrow(lambda key, group: pa.table({"k": [key[0]], "n": [len(group)]}), "k long, n long")
    assert rows(sizes) == [(0, 100_000), (1, 100_000), (2, 100_000)]


def test_tail_and_iteration_over_many_batches(con: fuseline.Connection) -> None:
    assert [row.id for row in con.range(300_000).tail(70_000)] == list(range(230_000, 300_000))
    assert next(con.range(10**15).toLocalIterator()) == Row(id=0)


def test_a_setting_that_could_change_results_is_refused(con: fuseline.Connection) -> None:
    with pytest.raises(fuseline.ArgumentError, match="caseSensitive"):
        con.conf.set("spark.sql.caseSensitive", True)

    con.conf.set("ansi", False)
    assert column(con.range(1).select(F.lit(1) / 0)) == [None]
    con.conf.unset("ansi")
    assert con.conf.get("spark.sql.ansi.enabled") == "true"


def test_the_schema_is_pyarrows(con: fuseline.Connection) -> None:
    frame = con.range(1).select(F.struct(F.col("id").alias("a `b`")).alias("s>,"), F.lit(None).alias("decimal"))
    assert frame.schema == frame.to_arrow().schema

    inner = types.StructType().add("a `b`", "long")
    assert types.StructType.fromArrow(frame.schema) == types.StructType().add("s>,", inner).add("decimal", "void")
    assert types.StructType.fromDDL(inner.toDDL()) == inner


@pytest.mark.parametrize("row", [Row(a=1, b=Row(c=None)), Row("a", "b"), Row()], ids=repr)
def test_a_row_can_be_pickled(row: Row) -> None:
    assert repr(pickle.loads(pickle.dumps(row))) == repr(row)


def test_a_star_import_hides_none_of_pythons_types() -> None:
    names: dict[str, Any] = {}
    exec("from fuseline.functions import *", names)
    assert {"col", "udf", "sum", "countDistinct"} <= names.keys()
    assert not {"int", "float", "len", "map", "any"} & names.keys()


def test_functions_that_pyspark_has_only_in_sql(con: fuseline.Connection) -> None:
    assert rows(con.range(7, 8).select(F.div("id", 2), F.if_(F.col("id") > 1, 1, 2), F.len(F.lit("ab")))) == [(3, 1, 2)]


def test_each_function_takes_pysparks_parameters() -> None:
    theirs = pytest.importorskip("pyspark.sql.functions")

    def parameters(function: Callable[..., Any]) -> list[tuple[str, bool]]:
        named = [p for p in inspect.signature(function).parameters.values() if p.kind != p.VAR_POSITIONAL]
        return [(p.name, p.default is p.empty) for p in named]

    # These have other forms there, for the type TIME or for kinds of UDF that an annotation tells apart here.
    shorter = ("make_timestamp", "make_timestamp_ntz", "pandas_udf", "arrow_udf", "UserDefinedFunction")
    shared = [name for name in theirs.__all__ if hasattr(F, name) and name.removeprefix("try_") not in shorter]

    assert len(shared) > 350
    assert [name for name in shared if parameters(getattr(F, name)) != parameters(getattr(theirs, name))] == []


def test_a_template_leaves_no_view(con: fuseline.Connection) -> None:
    doubled = con.sql("SELECT id * 2 AS n FROM {t}", t=con.range(3))
    with pytest.raises(fuseline.AnalysisError):
        con.sql("SELECT absent FROM {t}", t=doubled)

    assert con.catalog.listTables() == []
    assert [row.n for row in doubled.filter("n > 0").collect()] == [2, 4]


def test_clearing_the_cache_computes_rows_again(con: fuseline.Connection) -> None:
    calls: list[int] = []
    frame = con.range(1).select(F.udf(calls.append)("id")).persist(fuseline.StorageLevel.MEMORY_AND_DISK)
    frame.collect()
    frame.limit(1).collect()
    assert calls == [0]

    con.catalog.clearCache()
    frame.limit(1).collect()
    assert (frame.is_cached, calls) == (False, [0, 0])
    frame.collect()
    assert calls == [0, 0, 0]


def test_what_is_absent_names_what_to_use(con: fuseline.Connection) -> None:
    with pytest.raises(AttributeError, match="no RDDs"):
        _ = con.range(1).rdd
    assert con.range(1).explain("formatted") == con.range(1).explain(mode="simple") == con.range(1).explain()
    with pytest.raises(AttributeError, match="pathColumn"):
        _ = F.input_file_name
    with pytest.raises(fuseline.AnalysisError, match="FROM 'path'"):
        con.sql("FROM read_csv('a.csv')")
    with pytest.raises(fuseline.ArgumentError, match="can only be false"):
        con.conf.set("spark.sql.caseSensitive", True)


def test_the_times_of_pandas_are_values(con: fuseline.Connection) -> None:
    noon = datetime(2024, 2, 1, 12)
    frame = con.createDataFrame([(pd.Timestamp(noon),)], ["t"])

    assert tuple(frame.select("t", frame.t == pd.Timestamp(noon), F.lit(pd.NaT)).collect()[0]) == (noon, True, None)


# Python has no value for some of these, and takes a time without a zone for an instant.
ODD_VALUES = [
    "timestamp_ntz'2020-01-01 05:00'",
    "timestamp'+12345-01-01'",
    "date'+12345-01-01'",
    "string(x'ff')",
    "interval 3 hours",
    "array(timestamp_ntz'2020-01-01 05:00', NULL)",
    "named_struct('a', timestamp_ntz'2020-01-01 05:00', 'b', string(NULL))",
]


@pytest.mark.parametrize("value", ODD_VALUES)
def test_a_pivot_finds_the_rows_of_each_value(value: str) -> None:
    frame = fuseline.connect(timezone="Asia/Kathmandu").sql(f"SELECT {value} AS key, 3 AS n")
    assert rows(frame.groupBy().pivot("key").sum("n").toDF("n")) == [(3,)]


@pytest.mark.parametrize("value", [*ODD_VALUES, "map('a', array(1Y), 'b', NULL)"])
def test_a_scalar_of_arrows_is_the_same_constant(value: str) -> None:
    frame = fuseline.connect(timezone="Asia/Kathmandu").sql(f"SELECT {value} AS x")
    (scalar,) = frame.to_arrow()["x"]
    assert frame.select(F.lit(scalar).alias("x")).to_arrow() == frame.to_arrow()


def test_the_times_of_numpy_are_values() -> None:
    con, noon = fuseline.connect(timezone="Asia/Kathmandu"), datetime(2024, 2, 1, 12)
    times = np.array([noon], "M8[ns]")
    same = F.pandas_udf(lambda _: times, "timestamp")("id").cast("timestamp_ntz")

    frame = con.range(1).select(F.lit(times), F.lit(np.datetime64("2024-02-01")), same)
    assert rows(frame) == [([noon], date(2024, 2, 1), noon)]


def test_only_the_type_of_a_year_month_interval_stops_a_collect(con: fuseline.Connection) -> None:
    assert con.sql("SELECT 1 AS month_interval").collect() == [Row(month_interval=1)]
    with pytest.raises(fuseline.UnsupportedError, match="year-month"):
        con.sql("SELECT map(1, struct(array(INTERVAL 1 MONTH)))").collect()


def test_a_key_of_a_map_may_hold_an_array_at_any_depth(con: fuseline.Connection) -> None:
    assert con.sql("SELECT map(named_struct('a', array(1)), 2)").collect()[0][0] == {Row(a=(1,)): 2}


def test_a_udf_may_be_of_an_outer_column(con: fuseline.Connection) -> None:
    doubled = F.udf(lambda x: 2 * x, "bigint")("a.id").outer()
    assert column(con.range(3).alias("a").select(con.range(1).select(doubled).scalar())) == [0, 2, 4]


def test_a_setting_of_writes_has_sparks_default(con: fuseline.Connection) -> None:
    key = "spark.sql.sources.partitionOverwriteMode"
    assert (con.conf.get(key), con.conf.get(key, None)) == ("STATIC", None)
    con.conf.set(key, "dynamic")
    assert con.conf.get(key, None) == "dynamic"
