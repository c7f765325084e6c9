import dataclasses
import functools
import math
import traceback
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from typing import Annotated, Any, Literal, NamedTuple, Optional, TypedDict

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from conftest import Child, column, rows

import fuseline


@dataclasses.dataclass
class Point:
    x: int
    label: str | None


class Pair(NamedTuple):
    label: str
    x: int


class Entry(TypedDict):
    values: list[float]


def test_the_forms_of_definition(con: fuseline.Connection) -> None:
    @con.udf
    def bare(x: int) -> int:
        return x + 1

    @con.udf(name="renamed", returns=pa.int8())
    def decorated(x: int) -> Any:
        return x + 2

    def scale(factor: int, x: "int") -> "float":
        return x * factor

    con.udf(functools.partial(scale, 10), name="tenfold")
    con.udf(math.sqrt, name="root", returns=float)
    con.udf(lambda *values: len(values), name="arity", returns="int")

    frame = con.sql("SELECT BARE(1), renamed(1), tenfold(2), root(4), arity(), arity(1, 'a', NULL)")
    assert rows(frame) == [(2, 3, 20.0, 2.0, 0, 3)]
    assert frame.schema.types == [pa.int64(), pa.int8(), pa.float64(), pa.float64(), pa.int32(), pa.int32()]
    assert (bare(1), decorated(1)) == (2, 3)


@pytest.mark.parametrize(
    ("annotation", "value", "sql_type", "expected"),
    [
        (bool, True, "boolean", True),
        (Optional[int], None, "bigint", None),  # noqa: UP045
        ("float | None", 2, "double", 2.0),
        (Literal["a", "b"], "a", "string", "a"),
        (bytes, bytearray(b"a"), "binary", b"a"),
        (Decimal, Decimal("1.5"), "decimal(38,18)", Decimal("1.5")),
        (Annotated[Decimal, pa.decimal128(4, 1)], 12, "decimal(4,1)", Decimal(12)),
        (date, date(2020, 1, 2), "date", date(2020, 1, 2)),
        (datetime, datetime(2020, 1, 2, tzinfo=timezone.utc), "timestamp", datetime(2020, 1, 2, tzinfo=timezone.utc)),
        (timedelta, timedelta(1), "interval day to second", timedelta(1)),
        (list[int | None], (1, None), "array<bigint>", [1, None]),
        (tuple[float, ...], np.array([1.5]), "array<double>", [1.5]),
        (dict[str, list[int]], {"a": [np.int8(1)]}, "map<string,array<bigint>>", [("a", [1])]),
        (Point, Point(1, None), "struct<x:bigint,label:string>", {"x": 1, "label": None}),
        (Point, Pair("a", 1), "struct<x:bigint,label:string>", {"x": 1, "label": "a"}),
        (Pair, ("a", 1), "struct<label:string,x:bigint>", {"label": "a", "x": 1}),
        (Entry, {"values": []}, "struct<values:array<double>>", {"values": []}),
    ],
    ids=str,
)
def test_the_result_type_comes_from_the_signature(annotation: Any, value: Any, sql_type: str, expected: Any) -> None:
    def f(keep):  # type: ignore[no-untyped-def]
        return value if keep else None

    f.__annotations__["return"] = annotation
    con = fuseline.connect()
    con.udf(f)

    frame = con.sql("SELECT f(id <> 1) AS v FROM range(3)")
    assert repr(frame) == f"DataFrame[v: {sql_type}]"
    assert column(frame) == [expected, None, expected]


def test_arguments_are_cast_to_their_annotations(con: fuseline.Connection) -> None:
    @con.udf
    def kinds(a: float, b: str, c: Decimal, d: list[float]) -> str:
        return repr((a, b, c, d))

    @con.udf
    def taxed(price: float, rate: float = 0.5) -> float:
        return price * (1 + rate)

    assert rows(con.sql("SELECT kinds(1.5, 2, 3.10, ?), taxed(2.0), taxed(2.0, 1)", [[4]])) == [
        ("(1.5, '2', Decimal('3.10'), [4.0])", 3.0, 4.0)
    ]
    with pytest.raises(fuseline.AnalysisError, match="kinds"):
        con.sql("SELECT kinds(1)")


def test_values_arrive_as_in_pyspark(con: fuseline.Connection) -> None:
    nested = pa.struct([("count", pa.int8()), ("tags", pa.map_(pa.string(), pa.list_(pa.struct([("n", pa.int8())]))))])
    values = [{"count": 1, "tags": [("a", [{"n": 2}, None]), ("b", None)]}, None, {"count": None, "tags": None}]
    con.register("t", pa.table({"v": pa.array(values, nested)}))

    seen = []

    @con.udf(returns=nested)
    def echo(value: Any) -> Any:
        seen.append(value)
        return value

    assert column(con.sql("SELECT echo(v) FROM t")) == values
    assert seen == [(1, {"a": [(2,), None], "b": None}), None, (None, None)]
    assert seen[0].tags["a"][0].n == seen[0]["tags"]["a"][0][0] == 2
    assert seen[0].asDict(recursive=True) == {"count": 1, "tags": {"a": [{"n": 2}, None], "b": None}}
    assert repr(seen[2]) == repr(fuseline.Row(count=None, tags=None)) == "Row(count=None, tags=None)"


def test_timestamps_are_in_local_time_and_survive_the_repeated_hour(child: Child) -> None:
    printed = child("""
        import os, time, fuseline
        os.environ["TZ"] = "CET-1CEST,M3.5.0,M10.5.0/3"
        time.tzset()

        con = fuseline.connect()
        con.udf(lambda t: print(t, t.fold) or t, name="echo", returns="timestamp")
        con.sql("CREATE TEMP VIEW v AS VALUES (TIMESTAMP '2020-10-25 00:30:00Z'), (TIMESTAMP '2020-10-25 01:30:00Z')")
        print(con.sql("SELECT echo(col1) = col1 FROM v").to_arrow()[0].to_pylist())
    """)
    assert printed.splitlines() == ["2020-10-25 02:30:00 0", "2020-10-25 02:30:00 1", "[True, True]"]


@pytest.mark.parametrize(
    ("returns", "value"),
    [
        ("bigint", 1.5),
        ("bigint", "1"),
        ("bigint", True),
        ("bigint", Decimal("1.5")),
        ("bigint", np.float32(1.5)),
        ("tinyint", 128),
        ("bigint", 2**63),
        ("double", 2**53 + 1),
        ("double", Decimal("0.1")),
        ("float", 1e300),
        ("boolean", 1),
        ("string", b"a"),
        ("string", "\udc80"),
        ("binary", "a"),
        ("decimal(3,1)", Decimal("1.25")),
        ("decimal(3,1)", 100),
        ("decimal(3,1)", 1.5),
        ("date", datetime(2020, 1, 1, 12)),
        ("timestamp", 0),
        ("timestamp_ntz", datetime(2020, 1, 1, tzinfo=timezone.utc)),
        ("array<string>", "abc"),
        ("array<int>", [1, 2.5]),
        ("map<int,int>", {None: 1}),
        ("struct<a:int>", {"a": 1, "b": 2}),
        ("struct<a:int>", (1, 2)),
    ],
    ids=ascii,
)
@pytest.mark.parametrize("vectorized", [False, True], ids=["row", "vectorized"])
def test_a_wrong_value_is_an_error_that_names_the_function(returns: str, value: object, vectorized: bool) -> None:
    con = fuseline.connect()
    con.udf(lambda _: [value] if vectorized else value, name="liar", returns=returns, vectorized=vectorized)

    with pytest.raises(fuseline.Error, match=r"liar returned .* was declared") as raised:
        con.sql("SELECT liar(1)").to_arrow()
    assert raised.value.condition == "HOST_FUNCTION_WRONG_ANSWER"


VECTORS = {
    "pyarrow": lambda x: pc.multiply(x, 2),
    "chunks": lambda x: pa.chunked_array([pc.multiply(x, 2)[:1], pc.multiply(x, 2)[1:]]),
    "a slice": lambda x: pa.concat_arrays([x, pc.multiply(x, 2)])[len(x) :],
    "a dictionary": lambda x: pc.multiply(x, 2).dictionary_encode(),
    "a narrower type": lambda x: pc.multiply(x, 2).cast(pa.int16()),
    "masked numpy": lambda x: np.ma.masked_invalid(x.to_numpy(zero_copy_only=False) * 2),
    "pandas": lambda x: x.to_pandas() * 2,
    "pandas objects": lambda x: pd.Series([v if v is None else v * 2 for v in x.to_pylist()], dtype=object),
    "polars": lambda x: pl.Series(x) * 2,
    "a list": lambda x: pc.multiply(x, 2).to_pylist(),
}


@pytest.mark.parametrize("kind", VECTORS)
def test_a_vectorized_function_may_return(con: fuseline.Connection, kind: str) -> None:
    con.udf(VECTORS[kind], name="twice", returns="bigint", vectorized=True)
    doubled = column(con.sql("SELECT twice(CASE WHEN id <> 1 THEN id END) FROM range(10000)"))
    assert doubled == [0, None, *range(4, 20000, 2)]


def test_array_classes_serve_as_annotations(con: fuseline.Connection) -> None:
    @con.udf(vectorized=True)
    def root(x: pa.DoubleArray) -> pa.DoubleArray:
        assert isinstance(x, pa.DoubleArray)
        return np.sqrt(x)

    assert column(con.sql("SELECT root(id * id) FROM range(3)")) == [0.0, 1.0, 2.0]


@pytest.mark.parametrize(
    ("returns", "answer", "complaint"),
    [
        ("int", pa.array([1]), "1 values for 2 rows"),
        ("int", [1, 2, 3], "3 values for 2 rows"),
        ("int", None, "not an array"),
        ("int", pa.scalar(1), "not an array"),
        ("int", np.int32(1), "not an array"),
        ("int", pa.array(["1", "2"]), "an array of string"),
        ("int", np.array([1.0, 2.5]), "does not fit"),
        ("int", np.array([1, 2**40]), "does not fit"),
        ("int", np.zeros((2, 2)), "does not fit"),
        ("string", pa.array([1, 2]), "an array of int64"),
        ("date", pa.array([0, 1], pa.timestamp("s")), "an array of timestamp"),
        ("timestamp_ntz", pa.array([0, 1], pa.timestamp("ns")), "does not fit"),
        ("decimal(5,1)", pa.array([Decimal("1.25")] * 2), "does not fit"),
        ("struct<a:int>", pa.array([{"a": 1, "b": 2}] * 2), "an array of struct"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_vector_is_an_error_that_names_the_function(returns: str, answer: object, complaint: str) -> None:
    con = fuseline.connect()
    con.udf(lambda _: answer, name="liar", returns=returns, vectorized=True)

    with pytest.raises(fuseline.Error, match=f"liar returned .*{complaint}") as raised:
        con.sql("SELECT liar(id) FROM range(2)").to_arrow()
    assert raised.value.condition == "HOST_FUNCTION_WRONG_ANSWER"


@pytest.mark.parametrize("failure", [ValueError("no"), StopIteration(), SystemExit(3)], ids=repr)
@pytest.mark.parametrize("vectorized", [False, True], ids=["row", "vectorized"])
def test_an_exception_comes_back_as_itself(con: fuseline.Connection, failure: BaseException, vectorized: bool) -> None:
    @con.udf(vectorized=vectorized)
    def fail(_: int) -> int:
        raise failure

    with pytest.raises(type(failure)) as raised:
        con.sql("SELECT sum(fail(id)) FROM range(1000000)").to_arrow()

    assert raised.value is failure
    assert traceback.extract_tb(failure.__traceback__)[-1].name == "fail"
    assert column(con.sql("SELECT 1")) == [1]


@pytest.mark.parametrize("bad", [lambda: 1 // 0, lambda: "wrong"], ids=["raises", "wrong type"])
def test_the_rows_before_a_failing_one_are_delivered(con: fuseline.Connection, bad: Any) -> None:
    con.udf(lambda x: bad() if x == 5 else x, name="f", returns="bigint")
    assert column(con.sql("SELECT f(id) FROM range(100) WHERE f(id) >= 0 LIMIT 5")) == [0, 1, 2, 3, 4]

    reader = pa.RecordBatchReader.from_stream(con.sql("SELECT f(id) FROM range(100)"))
    assert reader.read_next_batch()[0].to_pylist() == [0, 1, 2, 3, 4]
    with pytest.raises((pa.ArrowException, OSError), match=r"by zero|wrong"):
        reader.read_next_batch()


def test_a_function_may_run_a_query(con: fuseline.Connection) -> None:
    @con.udf
    def total(n: int) -> int:
        return n and int(column(con.sql("SELECT ? + total(?)", [n, n - 1]))[0])

    assert column(con.sql("SELECT total(id) FROM range(5)")) == [0, 1, 3, 6, 10]


def test_a_new_definition_leaves_older_dataframes_alone(con: fuseline.Connection) -> None:
    con.udf(lambda: 1, name="f", returns="int")
    con.sql("CREATE TEMPORARY VIEW v AS SELECT f()")
    older = con.sql("SELECT f()")
    con.udf(lambda: 2, name="f", returns="int")

    assert (column(older), column(con.table("v")), column(con.sql("SELECT f()"))) == ([1], [1], [2])


def test_bad_definitions_are_refused(con: fuseline.Connection) -> None:
    def untyped(x: int) -> list:  # type: ignore[type-arg]
        return [x]

    def keyword(*, x: int) -> int:
        return x

    async def waiting() -> int:
        return 1

    cases: list[tuple[Any, str]] = [
        (untyped, "returns="),
        (keyword, "keyword x"),
        (waiting, "async"),
        (lambda: 1, "name="),
        (3, "callable"),
    ]
    for function, complaint in cases:
        with pytest.raises(fuseline.ArgumentError, match=complaint):
            con.udf(function)

    with pytest.raises(fuseline.Error, match=r"(?i)strin"):
        con.udf(untyped, returns="array<strin>")
