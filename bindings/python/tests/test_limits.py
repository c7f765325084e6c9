"""docs/limits.md: what is at a limit works, and what is past it is refused before it has taken much memory.

The cases that take long run only if FUSELINE_LONG_TESTS is set, as `make test-limits` does.
"""

import os
import re
from pathlib import Path
from typing import Any

import pyarrow as pa
import pytest
import sizes
from conftest import column, run_python

import fuseline

LONG = pytest.mark.skipif("FUSELINE_LONG_TESTS" not in os.environ, reason="`make test-limits` runs it")

LIMITS = {
    "branches": 250_000,
    "columns": 100_000,
    "terms": 1_000_000,
    "levels": 20_000,
    "type levels": 1000,
    "text": 64 << 20,
    "string": 256 << 20,
}

# The query around the nesting takes a few levels, and a subquery up to four.
LARGEST = {**LIMITS, "levels": LIMITS["levels"] - 10, "subquery levels": LIMITS["levels"] // 4 - 10}

USUAL = {"branches": 100_000, "columns": 10_000, "terms": 100_000, "levels": 1000, "subquery levels": 1000}

PAST = {
    **{family: limit + 1 for family, limit in LIMITS.items()},
    "subquery levels": LIMITS["levels"],
    "exponential": 60,
    "doubling in a row": 60,
    "doubling in every row": 60,
    "from a count": 300_000_000,
    "blown up": 1_000_000_000,
}


def cases(size_of: dict[str, int], *, long: str) -> list[Any]:
    """Returns each shape of some families with its size. Those whose names start with a pattern take long."""
    return [
        pytest.param(name, size, id=f"{name}, {size}", marks=LONG if re.match(long, name) else ())
        for name in sizes.SHAPES
        if (size := size_of.get(name.partition(":")[0]))
    ]


def outcome(name: str, size: int, folder: Path) -> tuple[str, int]:
    """Returns the answer or the condition, and the peak kilobytes of a process that did nothing else."""
    result, peak = run_python(sizes.__file__, name, str(size), folder=folder).split()
    return result, int(peak)


@pytest.mark.parametrize(
    ("name", "size"),
    cases(USUAL, long="(branches|terms): (dataframe|plan, (and|or))")
    + cases(LARGEST, long="|".join([*USUAL, "type levels: calls"])),
)
def test_within_a_limit(name: str, size: int, tmp_path: Path) -> None:
    assert outcome(name, size, tmp_path)[0] == str(size)


@pytest.mark.parametrize(
    ("name", "size"),
    cases(
        PAST,
        long="(branches|columns|terms|levels): (dataframe|plan|sql, or)|doubling.*(a row|transform$|of str)",
    ),
)
def test_past_a_limit(name: str, size: int, tmp_path: Path) -> None:
    condition, kilobytes = outcome(name, size, tmp_path)
    assert condition == "LIMIT_EXCEEDED"
    assert kilobytes < 1_000_000


@pytest.mark.parametrize(("name", "size"), cases({"large rows": 300_000}, long="large rows: cast"))
def test_large_rows_are_made_a_few_at_a_time(name: str, size: int, tmp_path: Path) -> None:
    answer, kilobytes = outcome(name, size, tmp_path)
    assert answer == str(size)
    assert kilobytes < 300_000


def test_a_large_value_that_every_row_repeats_comes_in_small_batches() -> None:
    reader = pa.RecordBatchReader.from_stream(fuseline.connect().sql("SELECT space(1200000) FROM range(2000)"))
    rows, largest = zip(*((len(batch), batch.nbytes) for batch in reader), strict=True)
    assert sum(rows) == 2000
    assert max(largest) < 16 << 20


@pytest.mark.parametrize(
    "body",
    [
        "SELECT x.a FROM t# x JOIN t# y ON x.a = y.a",
        "SELECT a FROM t# UNION SELECT a FROM t#",
        "SELECT (SELECT max(a) FROM t#) | (SELECT min(a) FROM t#) AS a",
        "SELECT a | a AS a FROM t# WHERE a > 0",
    ],
)
def test_definitions_that_double_are_computed_once(body: str) -> None:
    sql = f"WITH t0 AS (SELECT id AS a FROM range(7, 8)), {sizes.each(60, f't@ AS ({body})')} SELECT a FROM t60"
    assert column(fuseline.connect().sql(sql)) == [7]


@pytest.mark.parametrize(
    ("joined", "size"),
    [
        ("a || a", 11_999_990),
        ("flatten(array_repeat(a, 2))", 11_999_990),
        ("array(a, a)", 2),
        ("map(1, a, 2, a)", 2),
        ("transform(array(1, 2), x -> a)", 2),
    ],
)
def test_each_row_may_join_as_many_values_as_the_limit(joined: str, size: int) -> None:
    def sizes_of(half: int) -> list[Any]:
        halves = f"SELECT array_repeat(id >= 0, {half}) AS a FROM range(2)"
        return column(fuseline.connect().sql(f"SELECT size({joined}) FROM ({halves})"))

    assert sizes_of(5_999_995) == [size, size]
    with pytest.raises(fuseline.Error, match="may hold 12000000 values"):
        sizes_of(6_000_001)


def test_json_that_is_too_deep_is_malformed() -> None:
    def read(levels: int) -> list[Any]:
        text = sizes.nest(levels, "[%]", "1")
        return column(fuseline.connect().sql("SELECT json_array_length(?)", [text]))

    assert (read(1000), read(1001), read(1_000_000)) == ([1], [None], [None])
