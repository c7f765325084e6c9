import json
import pickle
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pyarrow as pa
import pytest

from bench.__main__ import main
from bench.answers import difference
from bench.measure import Runner
from bench.suite import Faster, FasterAtEach, FasterInTotal, Method, Within, Workload
from bench.suites.files import Reading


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
