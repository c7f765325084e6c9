import json
import pickle
import re
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pyarrow as pa
import pytest

from bench import data
from bench.__main__ import main
from bench.answers import difference
from bench.measure import Runner
from bench.suite import Faster, FasterAtEach, FasterInTotal, Leaner, Method, Suite, Within, WithinInTotal, Workload
from bench.suites import SUITES
from bench.suites.files import Reading
from bench.suites.tpc import Ours


@pytest.mark.parametrize(
    ("got", "expected", "same"),
    [
        ([1, None, 2], [2, 1, None], True),
        ([1, 1, 2], [1, 2, 2], False),
        ([1], [1, 1], False),
        ([10**17], [10**17 + 1], False),
        ([Decimal(3)], [3], True),
        ([0.1 + 0.2], [0.3], True),
        ([0.3001], [0.3], False),
        ([Decimal("0.3333")], [1 / 3], True),
        ([Decimal("0.3334")], [1 / 3], False),
        ([Decimal("1.01")], [Decimal("1.02")], False),
        ([0.0, None], [0.0, 0.0], False),
        ([date(2020, 1, 1)], [datetime(2020, 1, 1)], True),
    ],
)
def test_answers_are_compared_by_meaning(got: list[Any], expected: list[Any], same: bool) -> None:
    assert (difference(pa.table({"a": got}), pa.table({"b": expected})) is None) == same


def test_targets() -> None:
    figures = {"w": {"fuseline": 2.0, "duckdb": 8.0, "polars": 6.0}, "v": {"fuseline": 0.5}}
    faster, within = Faster("w", ["duckdb", "polars"], 3.5), Within("w", ["v", "v"], 2)

    assert (faster.ratio(figures), within.ratio(figures)) == (3, 2)
    assert (faster.is_met(3), within.is_met(2)) == (False, True)

    figures = {"w": {"fuseline": 2.0, "spark": 8.0}, "v": {"fuseline": 2.0, "spark": 1.0}}
    assert (FasterInTotal(["spark"], 2).ratio(figures), FasterAtEach(["spark"], 1).ratio(figures)) == (2.25, 0.5)

    figures["w"]["comet"] = 3.0  # which failed at the other
    assert FasterInTotal(["spark", "comet"], 2).ratio(figures) == 1.5

    figures = {"w": {"fuseline": 20.0, "tenth": 1.0, "duckdb": 40.0}, "v": {"fuseline": 4.0, "tenth": 1.0, "duckdb": 2}}
    grown, leaner = WithinInTotal("tenth", 11), Leaner("duckdb")
    assert (grown.ratio(figures), leaner.ratio(figures)) == (12, 0.5)
    assert (grown.is_met(12), grown.is_met(11), leaner.is_met(1), leaner.is_met(1.1)) == (False, True, True, False)


def test_a_wrong_answer_or_a_failure_gets_no_figure() -> None:
    wrong, _ = Runner("fuseline", Method()).measure(Workload("w", "SELECT 1"), pa.table({"x": [2]}))
    assert (wrong.figure, wrong.difference) == (None, "x is 1, not 2")

    failed, _ = Runner("fuseline", Method()).measure(Workload("w", "SELECT 1 / 0"), None)
    assert failed.figure is None
    assert "DIVIDE_BY_ZERO" in str(failed.error)


def test_the_rows_compared_do_not_carry_the_whole_result() -> None:
    rows = pa.table({"n": range(20_000)})
    engine: Any = SimpleNamespace(collect_from_file=lambda *_: rows)
    answer = Reading("w").set_up(engine, {"orders": Path()})()

    assert len(pickle.dumps(answer)) < rows.nbytes


def test_a_suite_is_run_reported_and_saved(tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    assert main(["--suite=unions", "--scale=0.001", "--only=^2-ranges", f"--output={tmp_path}"]) == 0
    assert "vs duckdb" in capsys.readouterr().out

    (saved,) = tmp_path.iterdir()
    ours = json.loads(saved.read_text())["workloads"]["2-ranges"]["engines"]["fuseline"]
    assert (ours["compared"], ours["difference"], len(ours["samples"])) == (True, None, 5)


@pytest.fixture
def small_data(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> None:
    """Keeps the data out of .build/, and has a query that needs no Maven."""
    build = tmp_path_factory.mktemp("build")
    monkeypatch.setattr(data, "BUILD", build)
    monkeypatch.setattr(data, "FOLDER", build / "data")
    monkeypatch.setattr(data, "queries", lambda _: {"q1": "SELECT sum(l_quantity) AS total FROM lineitem"})


@pytest.mark.usefixtures("small_data")
def test_tpch_is_compared_with_one_thread_a_tenth_and_duckdbs_memory(
    tmp_path: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    assert main(["--suite=tpch", "--scale=0.01", "--peers=duckdb,one-thread,tenth", f"--output={tmp_path}"]) == 0
    assert re.search(r"^peak memory( +\d+ MB){4}", capsys.readouterr().out, re.MULTILINE)

    saved = json.loads(next(tmp_path.iterdir()).read_text())
    duckdb, one, tenth, ours = saved["workloads"]["q1"]["engines"].values()
    assert [(len(result["samples"]), result["compared"]) for result in (one, tenth)] == [(3, True), (3, True)]
    assert [target["ratio"] for target in saved["targets"][-3:]] == [
        one["figure"] / ours["figure"],
        ours["figure"] / tenth["figure"],
        ours["peak_megabytes"] / duckdb["peak_megabytes"],
    ]


@pytest.mark.usefixtures("small_data")
def test_the_floor_has_the_bytes_that_the_footer_counts(tmp_path: Path) -> None:
    assert main(["--suite=floor", "--scale=0.01", "--only=all", f"--output={tmp_path}"]) == 0

    results = json.loads(next(tmp_path.iterdir()).read_text())["workloads"]["all-columns"]["engines"]
    assert [engine for engine, r in results.items() if r["compared"] and r["figure"]] == ["snappy", "copy", "fuseline"]


def test_a_variant_that_differs_fails_the_run(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    variants = {"tenth": Ours("w", "SELECT 2")}
    workload = Workload("w", "SELECT 1", peers=(), expected=partial(pa.table, {"x": [1]}), variants=variants)
    monkeypatch.setitem(SUITES, "tpch", lambda _: Suite([workload]))

    assert main(["--suite=tpch", "--check", f"--output={tmp_path}"]) == 1
    results = json.loads(next(tmp_path.iterdir()).read_text())["workloads"]["w"]["engines"]
    assert [result["difference"] for result in results.values()] == ["x is 2, not 1", None]
