"""What a detour promises, a test for each promise."""

import threading
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import column, rows, steps

import fuseline


def spy(con: fuseline.Connection, returns: str = "bigint", *, deterministic: bool = True) -> list[Any]:
    """Defines a function that returns its argument, and gives the list of what it sees."""
    seen: list[Any] = []

    def note(value: Any) -> Any:
        seen.append(value)
        return value

    con.udf(note, name="spy", returns=returns, deterministic=deterministic)
    return seen


def test_only_the_function_leaves_and_only_its_arguments_values_cross(con: fuseline.Connection) -> None:
    seen = spy(con)
    frame = con.sql("SELECT spy(id * 2 + 1) + 100, -id FROM range(3)")
    assert rows(frame) == [(101, 0), (103, -1), (105, -2)]
    assert seen == [1, 3, 5]

    (stage,) = frame.profile()["stages"]
    (detour,) = (detour for step in stage["steps"] for detour in step.get("detours", []))
    assert (detour["function"], detour["calls"], detour["rows"]) == ("spy", 1, 3)
    assert "detour host:spy(" in frame.explain()
    assert "fallback" not in frame.explain()


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT F(id) FROM range(9000)",
        "SELECT id FROM range(9000) WHERE F(id) % 3 = 0",
        "SELECT F(id % 3), count(*) FROM range(9000) GROUP BY 1 ORDER BY 1",
        "SELECT sum(F(id)), max(F(-id)) FILTER (WHERE F(id) > 5) FROM range(9000)",
        "SELECT id % 5 FROM range(9000) GROUP BY 1 HAVING F(sum(id)) % 400 = 300 ORDER BY 1",
        "SELECT a.id, b.id FROM range(90) a JOIN range(50) b ON F(a.id) = F(b.id * 2) ORDER BY 1",
        "SELECT a.id, b.id FROM range(90) a LEFT JOIN range(50) b ON a.id % 9 = b.id % 9 AND F(a.id - b.id) > 9"
        " ORDER BY 1, 2",
        "SELECT id FROM range(9000) ORDER BY F(-id) LIMIT 5",
        "SELECT id, sum(F(id)) OVER (PARTITION BY F(id % 3) ORDER BY F(-id)) FROM range(90) ORDER BY 1",
        "SELECT F(F(id) + 1) FROM range(9)",
        "SELECT F(id + (SELECT max(id) FROM range(7))) FROM range(9)",
    ],
)
def test_it_works_wherever_an_expression_can_stand(con: fuseline.Connection, sql: str) -> None:
    seen = spy(con)
    assert rows(con.sql(sql.replace("F(", "spy("))) == rows(con.sql(sql.replace("F(", "(")))
    assert seen


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT CASE WHEN x <> 0 THEN spy(x) END FROM t",
        "SELECT CASE WHEN x = 0 OR x IS NULL THEN 1 ELSE spy(x) END FROM t",
        "SELECT if(x <> 0, spy(x), 0) FROM t",
        "SELECT coalesce(CASE WHEN x <> 0 THEN NULL ELSE 1 END, spy(x)) FROM t",
        "SELECT x FROM t WHERE x <> 0 AND spy(x) > 1",
        "SELECT x <=> 0 OR x IS NULL OR spy(x) > 1 FROM t",
        "SELECT spy(x) FROM t WHERE x <> 0",
        "SELECT * FROM (SELECT x FROM t WHERE x <> 0) WHERE spy(x) > 1",
        "SELECT spy(x) FROM t JOIN range(1, 9) ON x = id",
        "SELECT sum(spy(x)) FILTER (WHERE x <> 0) FROM t",
        "SELECT sum(y) FROM (SELECT spy(x) y FROM t WHERE x > 0 UNION ALL SELECT x FROM t WHERE x < 1)",
        "SELECT CASE WHEN x > 1 THEN spy(x) END, CASE WHEN x = 1 THEN spy(x) END FROM t",
    ],
)
@pytest.mark.parametrize("coded", [False, True], ids=["plain", "dictionary"])
def test_it_never_sees_a_row_that_a_guard_rules_out(con: fuseline.Connection, sql: str, coded: bool) -> None:
    values = pa.array([0, 1, None, 2, 0, 3] * 3000)
    con.register("t", pa.table({"x": values.dictionary_encode() if coded else values}))
    seen = spy(con)

    assert sorted(rows(con.sql(sql)), key=str) == sorted(rows(con.sql(sql.replace("spy(", "("))), key=str)
    assert set(seen) == {1, 2, 3}


def test_a_constant_call_is_not_made_for_no_rows(con: fuseline.Connection) -> None:
    seen = spy(con)
    assert column(con.sql("SELECT CASE WHEN id > 5 THEN spy(0L) END FROM range(2)")) == [None, None]
    assert seen == []


@pytest.mark.parametrize("source", ["arrow", "parquet"])
def test_a_dictionary_is_asked_about_once_for_each_live_value(source: str, tmp_path: Path) -> None:
    table = pa.table({"s": pa.array(["a", "b", None, "dead"] * 25000).dictionary_encode(), "n": [1, 1, 1, 0] * 25000})
    pq.write_table(table, tmp_path / "t.parquet")

    con = fuseline.connect(threads=1)
    con.register("t", table if source == "arrow" else con.read_parquet(tmp_path))
    seen = spy(con, "string")

    assert column(con.sql("SELECT spy(s) FROM t WHERE n = 1")) == ["a", "b", None] * 25000
    assert sorted(seen, key=str) == [None, "a", "b"]


def test_a_nondeterministic_one_is_asked_once_a_row_in_order(con: fuseline.Connection) -> None:
    con.register("t", pa.table({"x": pa.array([1, 1, 2] * 50000).dictionary_encode()}))
    seen = spy(con, deterministic=False)

    assert column(con.sql("SELECT spy(x) FROM t")) == seen == [1, 1, 2] * 50000

    seen.clear()
    assert rows(con.sql("SELECT spy(7L), spy(7L) FROM range(3)")) == [(7, 7)] * 3
    assert len(seen) == 6


def test_a_deterministic_one_is_shared(con: fuseline.Connection) -> None:
    seen = spy(con)
    assert rows(con.sql("SELECT spy(id), spy(id) + 1 FROM range(3) WHERE spy(id) > 0")) == [(1, 2), (2, 3)]
    assert seen == [0, 1, 2]


def test_it_is_called_on_the_thread_that_asks(con: fuseline.Connection) -> None:
    con.udf(lambda x: [threading.get_ident()] * len(x), name="thread", returns="bigint", vectorized=True)
    frame = con.sql("SELECT DISTINCT thread(id) FROM range(1000000)")
    assert column(frame) == [threading.get_ident()]

    (detour,) = (detour for step in steps(frame, "program") for detour in step.get("detours", []))
    assert detour["rows"] / detour["calls"] > 1024
