import traceback
from collections.abc import Callable, Iterator
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from typing import Any

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.dataset
import pytest
from conftest import column, rows

import fuseline

TABLE = pa.table({"x": [1, 2, 3]})


class OnlyArray:
    def __arrow_c_array__(self, requested_schema: object = None) -> object:
        return TABLE.to_batches()[0].__arrow_c_array__(requested_schema)


class OnlyStream:
    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return TABLE.__arrow_c_stream__(requested_schema)


REPLAYABLE: dict[str, Callable[[], object]] = {
    "table": lambda: TABLE,
    "batch": lambda: TABLE.to_batches()[0],
    "batches": lambda: TABLE.to_batches(max_chunksize=2),
    "struct array": lambda: TABLE.to_struct_array().chunk(0),
    "dataset": lambda: pyarrow.dataset.dataset(TABLE),
    "pandas": lambda: pd.DataFrame({"x": [1, 2, 3]}, index=[9, 5, 7]),
    "polars": lambda: pl.DataFrame(TABLE),
    "lazy polars": lambda: pl.DataFrame(TABLE).lazy(),
    "duckdb": lambda: duckdb.sql("SELECT * FROM range(1, 4) t(x)"),
    "another connection's": lambda: fuseline.connect().sql("SELECT id AS x FROM range(1, 4)"),
    "__arrow_c_array__": OnlyArray,
}

ONE_SHOT: dict[str, Callable[[], object]] = {
    "reader": TABLE.to_reader,
    "generator": lambda: (batch for batch in TABLE.to_batches(max_chunksize=1)),
    "generator of pandas": lambda: (pd.DataFrame({"x": [x]}) for x in (1, 2, 3)),
    "__arrow_c_stream__": OnlyStream,
}


@pytest.mark.parametrize("kind", REPLAYABLE)
def test_what_is_in_memory_can_be_read_again(con: fuseline.Connection, kind: str) -> None:
    con.register("t", REPLAYABLE[kind]())
    for _ in range(2):
        assert column(con.sql("SELECT * FROM t UNION ALL SELECT * FROM t")) == [1, 2, 3, 1, 2, 3]


@pytest.mark.parametrize("kind", ONE_SHOT)
def test_a_stream_serves_one_run_however_often_that_reads_it(con: fuseline.Connection, kind: str) -> None:
    con.register("t", ONE_SHOT[kind]())
    frame = con.sql("SELECT * FROM t UNION ALL SELECT a.x FROM t a JOIN t b ON a.x = b.x + 1")
    assert sorted(column(frame)) == [1, 2, 2, 3, 3]

    with pytest.raises(fuseline.Error) as raised:
        frame.to_arrow()
    assert raised.value.condition == "INPUT_ALREADY_CONSUMED"


def test_a_table_is_not_copied(con: fuseline.Connection) -> None:
    memory = bytearray(16)
    con.register("t", pa.table({"x": pa.Array.from_buffers(pa.int64(), 2, [None, pa.py_buffer(memory)])}))
    memory[8] = 5
    assert column(con.table("t")) == [0, 5]


def test_a_named_pandas_index_is_a_column(con: fuseline.Connection) -> None:
    con.register("t", pd.DataFrame({"k": ["a", "a"], "x": [1, 2]}).groupby("k").sum())
    assert rows(con.sql("SELECT k, x FROM t")) == [("a", 3)]


@pytest.mark.parametrize("data", [3, "file.parquet", [1], [], pa.array([1]), pd.DataFrame({"x": [1, "a"]})], ids=type)
def test_what_is_no_table_is_refused(data: object) -> None:
    with pytest.raises(fuseline.ArgumentError):
        fuseline.connect().register("t", data)


@pytest.mark.parametrize("as_reader", [False, True])
def test_a_generators_exception_comes_back_as_itself(con: fuseline.Connection, as_reader: bool) -> None:
    failure = LookupError("out of pages")

    def pages() -> Iterator[pa.RecordBatch]:
        yield from TABLE.to_batches()
        raise failure

    con.register("t", pa.RecordBatchReader.from_batches(TABLE.schema, pages()) if as_reader else pages())
    with pytest.raises(LookupError) as raised:
        con.sql("SELECT sum(x) FROM t").to_arrow()

    assert raised.value is failure
    assert "pages" in [frame.name for frame in traceback.extract_tb(failure.__traceback__)]


def test_a_generator_that_changes_its_types_is_refused(con: fuseline.Connection) -> None:
    con.register("t", iter([TABLE, pa.table({"x": ["a"]})]))
    with pytest.raises(fuseline.Error, match=r"string.*int64"):
        con.table("t").to_arrow()


def test_a_limit_leaves_an_endless_generator(con: fuseline.Connection) -> None:
    con.register("t", iter(lambda: pa.table({"x": range(1000)}), None))
    assert column(con.sql("SELECT x FROM t LIMIT 2")) == [0, 1]


MOMENT = datetime(2020, 1, 2, 3, 4, 5)
UTC_MOMENT = MOMENT.replace(tzinfo=timezone.utc)
TEXTS = ["", "short", "é" * 40]
LISTS = [[1, None], [], [3]]

# Each layout, the type that it comes out as, and some values.
LAYOUTS: list[tuple[pa.DataType, pa.DataType, list[Any]]] = [
    (pa.null(), pa.null(), [None]),
    (pa.bool_(), pa.bool_(), [True, False, True]),
    *((kind, kind, [-128, 127]) for kind in (pa.int8(), pa.int16(), pa.int32(), pa.int64())),
    (pa.uint8(), pa.int16(), [255]),
    (pa.uint16(), pa.int32(), [2**16 - 1]),
    (pa.uint32(), pa.int64(), [2**32 - 1]),
    (pa.uint64(), pa.decimal128(20, 0), [2**64 - 1, 0]),
    (pa.float16(), pa.float32(), [1.5, float("inf")]),
    *((kind, kind, [1.5, float("-inf")]) for kind in (pa.float32(), pa.float64())),
    *((make(9, 2), pa.decimal128(9, 2), [Decimal("-1.25")]) for make in (pa.decimal32, pa.decimal64, pa.decimal256)),
    (pa.decimal128(38, 0), pa.decimal128(38, 0), [Decimal(1 - 10**38), Decimal(1)]),
    *((kind, pa.string(), TEXTS) for kind in (pa.string(), pa.large_string(), pa.string_view())),
    *((kind, pa.binary(), [b"", b"\xff" * 13]) for kind in (pa.binary(), pa.large_binary(), pa.binary_view())),
    (pa.binary(2), pa.binary(), [b"ab", b"\0\0"]),
    *((kind, pa.date32(), [date(1969, 12, 31), date(9999, 1, 1)]) for kind in (pa.date32(), pa.date64())),
    *((pa.timestamp(unit), pa.timestamp("us"), [MOMENT]) for unit in ("s", "ms", "us", "ns")),
    *((pa.timestamp(unit, "+05:00"), pa.timestamp("us", "UTC"), [UTC_MOMENT]) for unit in ("s", "ns")),
    *((pa.duration(unit), pa.duration("us"), [timedelta(seconds=-3)]) for unit in ("s", "ns")),
    *((pa.dictionary(index, pa.string()), pa.string(), TEXTS) for index in (pa.int8(), pa.uint32(), pa.int64())),
    (pa.dictionary(pa.int16(), pa.int64()), pa.int64(), [5, 5, 6]),
    (pa.run_end_encoded(pa.int32(), pa.string()), pa.string(), ["a", "a", "b"]),
    *(
        (make(pa.int32()), pa.list_(pa.int32()), LISTS)
        for make in (pa.list_, pa.large_list, pa.list_view, pa.large_list_view)
    ),
    (pa.list_(pa.uint8(), 2), pa.list_(pa.int16()), [[1, None], [2, 3]]),
    (pa.map_(pa.string(), pa.uint8()), pa.map_(pa.string(), pa.int16()), [[("a", 1), ("b", None)], []]),
    (
        pa.large_list(pa.struct([("a", pa.string_view()), ("b", pa.list_(pa.int8()))])),
        pa.list_(pa.struct([("a", pa.string()), ("b", pa.list_(pa.int8()))])),
        [[{"a": "x", "b": [1]}, None], [{"a": None, "b": None}]],
    ),
    (pa.struct([("a", pa.uint8())]), pa.struct([("a", pa.int16())]), [{"a": 1}, {"a": None}]),
    (pa.json_(), pa.string(), ["{}"]),
]


@pytest.mark.parametrize(("given", "expected", "some"), LAYOUTS, ids=[str(layout[0]) for layout in LAYOUTS])
def test_every_layout_whole_sliced_and_filtered(given: pa.DataType, expected: pa.DataType, some: list[Any]) -> None:
    values = [*some, None] * 700
    whole = pa.table({"n": range(len(values)), "v": pa.array(values, given)})
    values = values + values[3:1203] + values[1:2]

    con = fuseline.connect()
    con.register("t", pa.concat_tables([whole, whole.slice(3, 1200), whole.slice(5, 0), whole.slice(1, 1)]))
    assert con.table("t").schema.field("v").type == expected

    everything = rows(con.table("t"))
    assert [value for _, value in everything] == values
    assert rows(con.sql("SELECT * FROM t WHERE n % 7 = 1")) == [row for row in everything if row[0] % 7 == 1]


@pytest.mark.parametrize("kind", [pa.time64("us"), pa.month_day_nano_interval(), pa.decimal256(50, 0)], ids=str)
def test_a_type_that_spark_lacks_is_refused_only_when_used(kind: pa.DataType) -> None:
    con = fuseline.connect()
    con.register("t", pa.table({"x": [1], "odd": pa.nulls(1, kind)}))
    assert column(con.sql("SELECT x FROM t")) == [1]

    with pytest.raises(fuseline.UnsupportedError, match="odd"):
        con.sql("SELECT odd FROM t").to_arrow()
