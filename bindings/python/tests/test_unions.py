"""What a union promises, a test for each promise."""

from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import column, rows, steps

import fuseline


def union(branches: Iterable[str]) -> str:
    return " UNION ALL ".join(branches)


def same_unfused(con: fuseline.Connection, sql: str) -> bool:
    return rows(con.sql(sql)) == rows(fuseline.connect(union_fusion=False, threads=1).sql(sql))


def test_branches_and_the_steps_above_are_one_stage(con: fuseline.Connection) -> None:
    sql = f"SELECT id + 1 FROM ({union(f'SELECT id FROM range({n})' for n in (3, 50000, 2))}) WHERE id <> 1"

    assert len(con.sql(sql).profile()["stages"]) == 1
    assert len(fuseline.connect(union_fusion=False).sql(sql).profile()["stages"]) == 4
    assert column(con.sql(sql)) == [1, 3, 1, *range(3, 50001), 1]
    assert same_unfused(con, sql)


def test_nested_unions_flatten_through_projections_and_filters(con: fuseline.Connection) -> None:
    inner = "SELECT id * 2 AS id FROM (SELECT id FROM range(3) UNION ALL SELECT id FROM range(4)) WHERE id > 1"
    frame = con.sql(f"{inner} UNION ALL (SELECT 7 UNION ALL {inner})")

    assert column(frame) == [4, 4, 6, 7, 4, 4, 6]
    assert len(frame.profile()["stages"]) == 1
    assert len(steps(frame, "scan")) == 5


@pytest.mark.parametrize("kind", ["INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"])
def test_a_branch_may_hold_a_join(con: fuseline.Connection, kind: str) -> None:
    joined = f"SELECT a.id FROM range(5000) a {kind} JOIN range(4990, 5005) b ON a.id = b.id"
    sql = f"SELECT count(*), sum(id) FROM ({joined} UNION ALL SELECT id FROM range(10))"
    assert same_unfused(con, sql)

    stages = con.sql(sql).profile()["stages"]
    assert any({"probe", "union"} <= {step["kind"] for step in stage["steps"]} for stage in stages)


def test_a_branch_sees_its_own_partition_index(con: fuseline.Connection) -> None:
    branch = "SELECT id, spark_partition_id(), monotonically_increasing_id(), rand(7) FROM range(0, 3000, 1, 3)"
    assert rows(con.sql(union([branch] * 3))) == rows(con.sql(branch)) * 3
    assert same_unfused(con, union([branch] * 3))


def test_there_is_no_cap_on_branches() -> None:
    branches = union(f"SELECT id + {i} AS x FROM range({i}, {i + 2})" for i in range(5000))
    assert rows(fuseline.connect().sql(f"SELECT count(*), sum(x) FROM ({branches})")) == [(10000, 4 * 12497500 + 5000)]


def test_branches_that_differ_in_literals_and_source_share_a_program(con: fuseline.Connection) -> None:
    frame = con.sql(union(f"SELECT id * {i} FROM range({i}, {i + 9}) WHERE id % 20 > {i}" for i in range(2, 12)))
    programs = steps(frame, "program")

    assert len(programs) >= 10
    assert len({program["program"] for program in programs}) <= 2


def test_branches_over_one_table_read_it_once(con: fuseline.Connection, tmp_path: Path) -> None:
    pq.write_table(pa.table({"x": range(8000)}), tmp_path / "t.parquet")
    con.register("t", con.read_parquet(tmp_path))
    branches = union(f"SELECT {i} AS k, x FROM t WHERE x % 8 <= {i}" for i in range(8))
    frame = con.sql(f"SELECT k, count(x) FROM ({branches}) GROUP BY k ORDER BY k")

    assert rows(frame) == [(k, 1000 * (k + 1)) for k in range(8)]
    assert [scan["rows"] for scan in steps(frame, "scan")] == [8000]

    (shared,) = (program for program in steps(frame, "program") if "branches" in program)
    assert [branch["rows"] for branch in shared["branches"]] == [1000 * (k + 1) for k in range(8)]


def test_a_shared_expression_runs_under_each_branchs_own_mask(con: fuseline.Connection) -> None:
    con.register("t", pa.table({"x": [-2, 0, 2]}))
    branches = union(f"SELECT 4 / x AS y FROM t WHERE x {test}" for test in ("> 0", "< 0", "> 1"))
    assert column(con.sql(f"SELECT sum(y) FROM ({branches})")) == [2.0]


def test_a_scan_is_not_shared_where_order_matters(con: fuseline.Connection) -> None:
    con.register("t", pa.table({"x": range(5000)}))
    branches = union(f"SELECT x FROM t WHERE x % 2 = {i}" for i in (1, 0))
    assert column(con.sql(f"SELECT sum(x % 2) FROM ({branches} LIMIT 2500)")) == [2500]
    assert column(con.sql(branches)) == [*range(1, 5000, 2), *range(0, 5000, 2)]


def test_branches_are_cast_and_compute_only_what_is_needed(con: fuseline.Connection) -> None:
    frame = con.sql("SELECT a FROM (SELECT 1 AS a, 1 / id AS b FROM range(1) UNION ALL SELECT 2.5, 0D)")
    assert frame.schema.types == [pa.decimal128(11, 1)]
    assert column(frame) == [Decimal(1), Decimal("2.5")]


def test_rows_are_counted_for_each_branch_and_in_total(con: fuseline.Connection) -> None:
    frame = con.sql(union(f"SELECT id FROM range({n}) WHERE id > 0" for n in (11, 21, 31)))
    (stage,) = frame.profile()["stages"]
    (united,) = (step for step in stage["steps"] if step["kind"] == "union")

    assert [step["rows"] for step in stage["steps"] if step["next"] == united["id"]] == [10, 20, 30]
    assert united["rows"] == 60
