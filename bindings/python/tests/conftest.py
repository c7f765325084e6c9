import os
import subprocess
import sys
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

import fuseline

CHECKOUT = Path(__file__).resolve().parents[3]

# This only keeps a deadlock from hanging the suite.
PATIENCE_SECONDS = 900 if "FUSELINE_LONG_TESTS" in os.environ else 120

Child = Callable[[str], str]


@pytest.fixture(params=[1, 3], ids=["one thread", "three threads"])
def con(request: pytest.FixtureRequest) -> Iterator[fuseline.Connection]:
    with fuseline.connect(threads=request.param) as connection:
        yield connection


@pytest.fixture
def child(tmp_path: Path) -> Child:
    """Runs a script in a process of its own, which must end well and in silence, and returns what it printed."""

    def run(script: str) -> str:
        path = tmp_path / "child.py"
        path.write_text(textwrap.dedent(script))
        return run_python(path, folder=tmp_path)

    return run


def run_python(*arguments: str | Path, folder: Path) -> str:
    ended = subprocess.run(
        [sys.executable, *arguments],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": str(CHECKOUT / "bindings" / "python")},
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
        check=False,
    )
    assert (ended.returncode, ended.stderr) == (0, ""), ended.stdout + ended.stderr
    return ended.stdout.strip()


def rows(frame: fuseline.DataFrame) -> list[tuple[Any, ...]]:
    table = frame.to_arrow()
    table.validate(full=True)
    return list(zip(*(values.to_pylist() for values in table.columns), strict=True))


def column(frame: fuseline.DataFrame) -> list[Any]:
    return [only for (only,) in rows(frame)]


def steps(frame: fuseline.DataFrame, kind: str) -> list[dict[str, Any]]:
    return [step for stage in frame.profile()["stages"] for step in stage["steps"] if step["kind"] == kind]
