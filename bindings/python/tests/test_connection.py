import pickle
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pytest
from conftest import column, rows

import fuseline


def test_options_reach_the_engine() -> None:
    con = fuseline.connect(threads=2, memory_limit="2GB", ansi=False, timezone="Asia/Tokyo", simd=False)
    assert rows(con.sql("SELECT 1 / 0, CAST(TIMESTAMP '2020-01-01 00:00:00Z' AS STRING)")) == [
        (None, "2020-01-01 09:00:00")
    ]
    assert {"threads": "2", "memory_limit": str(2 << 30), "simd": "false"}.items() <= dict(rows(con.sql("SET"))).items()


@pytest.mark.parametrize(
    "option", [{"threads": 0}, {"threads": 1.5}, {"memory_limit": "lots"}, {"timezone": "Mars"}, {"ansi": "maybe"}]
)
def test_a_bad_option_is_named(option: dict[str, Any]) -> None:
    with pytest.raises(fuseline.ArgumentError, match=next(iter(option))):
        fuseline.connect(**option)


def test_a_closed_connection_refuses_but_its_dataframes_work(capsys: pytest.CaptureFixture[str]) -> None:
    with fuseline.connect() as con:
        con.register("t", pa.table({"x": [7]}))
        frame = con.sql("SELECT x FROM t")
    con.close()

    with pytest.raises(fuseline.Error, match="has been closed") as raised:
        con.sql("SELECT 1")
    assert raised.value.condition == "CONNECTION_CLOSED"

    frame.show()
    assert "7" in capsys.readouterr().out
    assert column(frame) == [7]


@pytest.mark.parametrize(
    ("value", "sql_type"),
    [
        (None, "void"),
        (True, "boolean"),
        (-(2**31), "int"),
        (2**31, "bigint"),
        (2**63, "decimal(19,0)"),
        (1.5, "double"),
        (Decimal("-12.50"), "decimal(4,2)"),
        (Decimal("1E+3"), "decimal(4,0)"),
        ("it's \0 é", "string"),
        (b"\xff", "binary"),
        (date(1, 1, 1), "date"),
        (datetime(2024, 2, 29, 1, 2, 3, 4), "timestamp_ntz"),
        (datetime(2024, 2, 29, tzinfo=timezone(timedelta(hours=2))), "timestamp"),
        (timedelta(days=-1, microseconds=1), "interval day to second"),
        ([1, None, 2**40], "array<bigint>"),
        ([[1], [2**40], None], "array<array<bigint>>"),
        ([], "array<void>"),
        (np.int16(3), "smallint"),
    ],
    ids=repr,
)
def test_a_parameter_keeps_its_value_and_has_a_literals_type(value: object, sql_type: str) -> None:
    con = fuseline.connect()
    for frame in con.sql("SELECT :v AS v", {"v": value}), con.sql("SELECT ? AS v", [value]):
        assert repr(frame) == f"DataFrame[v: {sql_type}]"
        assert column(frame) == [value]


def test_maps_and_scalars_as_parameters(con: fuseline.Connection) -> None:
    assert rows(con.sql("SELECT ?, ?", ({"a": 1}, pa.scalar(3, pa.int8())))) == [([("a", 1)], 3)]


@pytest.mark.parametrize("args", ["ab", 3, {"v": object()}, {"v": [1, "a"]}, {1: 2}, {"v": Decimal("NaN")}], ids=repr)
def test_bad_parameters_are_refused(args: Any) -> None:
    with pytest.raises(fuseline.ArgumentError, match="parameter"):
        fuseline.connect().sql("SELECT :v", args)


@pytest.mark.parametrize("first", [date(2020, 1, 1), datetime(2020, 1, 1)], ids=repr)
def test_a_list_of_different_kinds_of_time_is_refused(first: date) -> None:
    with pytest.raises(fuseline.ArgumentError, match="mixes"):
        fuseline.connect().sql("SELECT ?", [[first, datetime(2020, 1, 1, 5, tzinfo=timezone.utc)]])


def test_statements_take_effect_once(con: fuseline.Connection) -> None:
    created = con.sql("CREATE TEMPORARY VIEW v AS SELECT 1 AS x")
    assert column(con.table("V")) == [1]

    con.sql("DROP VIEW v")
    created.show()
    assert rows(con.sql("SHOW TABLES")) == []


@pytest.mark.parametrize(
    ("sql", "kind", "condition", "sqlstate"),
    [
        ("SELECT 1 +", fuseline.ParseError, "PARSE_SYNTAX_ERROR", "42601"),
        ("", fuseline.ParseError, "PARSE_EMPTY_STATEMENT", "42617"),
        ("SELECT * FROM nowhere", fuseline.AnalysisError, "TABLE_OR_VIEW_NOT_FOUND", "42P01"),
        ("SELECT :missing", fuseline.AnalysisError, "UNBOUND_SQL_PARAMETER", "42P02"),
        ("SELECT 1 / id FROM range(2)", fuseline.DataError, "DIVIDE_BY_ZERO", "22012"),
    ],
)
def test_errors_have_a_class_and_a_condition(sql: str, kind: type, condition: str, sqlstate: str) -> None:
    with pytest.raises(fuseline.Error) as raised:
        fuseline.connect().sql(sql).to_arrow()

    for error in raised.value, pickle.loads(pickle.dumps(raised.value)):
        assert (type(error), error.condition, error.sqlstate) == (kind, condition, sqlstate)
        assert str(error) == str(raised.value)


@pytest.mark.parametrize(
    ("sql", "line", "before"),
    [
        ("SELECT id,\n\twrong FROM range(1)", 2, "     "),
        ("SELECT '日本', wrong", 1, "    SELECT '____', "),
        ("SELECT " + "1, " * 500 + "wrong" + ", 1" * 500, 1, "    ..." + "_" * 50),
    ],
    ids=["second line", "wide characters", "long line"],
)
def test_a_caret_points_at_the_mistake(sql: str, line: int, before: str) -> None:
    with pytest.raises(fuseline.AnalysisError) as raised:
        fuseline.connect().sql(sql)

    *_, excerpt, caret = str(raised.value).splitlines()
    assert raised.value.line == line
    assert caret == " " * len(before) + "^"
    assert "wrong" in excerpt
    assert len(excerpt) < 120


def test_an_error_in_a_view_is_placed_in_the_text_that_is_shown(con: fuseline.Connection) -> None:
    view = con.sql("SELECT (SELECT max(1 / id) FROM range(2)) AS x")
    con.register("v", view)

    for attempt, place in (con.sql("SELECT x + 1 AS incremented FROM v").to_arrow, "v"), (view.show, "/"):
        with pytest.raises(fuseline.DataError) as raised:
            attempt()
        assert raised.value.sql is not None
        assert raised.value.column == raised.value.sql.rindex(place) + 1


@pytest.mark.parametrize("name", [None, 3, "a\0b", "\udc80"], ids=ascii)
def test_bad_names_are_refused(name: Any) -> None:
    with pytest.raises(fuseline.ArgumentError, match="name"):
        fuseline.connect().register(name, pa.table({"x": [1]}))


def test_threads_share_a_connection_and_a_dataframe(con: fuseline.Connection) -> None:
    con.udf(lambda x: x + 1, name="next", returns="bigint")
    shared = con.sql("SELECT sum(next(id)) FROM range(5000)")

    def work(n: int) -> tuple[list[int], list[int]]:
        con.register(f"t{n}", pa.table({"x": range(n)}))
        return column(con.sql(f"SELECT count(next(x)) FROM t{n}")), column(shared)

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, range(48))) == [([n], [5000 * 5001 // 2]) for n in range(48)]
