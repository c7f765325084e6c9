"""Whether two engines gave the same answer.

They choose different types, so values are compared by meaning: a number within what its type can hold, and a date as
its midnight. They also break ties differently, so the order of rows is ignored.
"""

import math
from datetime import date, datetime, time
from typing import Any

import pyarrow as pa

_RELATIVE_ERROR = 1e-9


def difference(got: pa.Table, expected: pa.Table) -> str | None:
    """Describes the first difference, if there is one."""
    if got.shape != expected.shape:
        return f"{got.num_rows} rows of {got.num_columns} columns, not {expected.num_rows} of {expected.num_columns}"

    slacks = [_slack(a, b) for a, b in zip(got.schema.types, expected.schema.types, strict=True)]
    for ours, theirs in zip(_sorted_rows(got, slacks), _sorted_rows(expected, slacks), strict=True):
        for name, slack, a, b in zip(expected.column_names, slacks, ours, theirs, strict=True):
            if not _same(a, b, slack):
                return f"{name} is {a}, not {b}"
    return None


def _slack(a: pa.DataType, b: pa.DataType) -> float | None:
    """Returns by how much two numbers may differ, which is the rounding of the coarser, or None if not at all."""
    scales = [kind.scale for kind in (a, b) if pa.types.is_decimal(kind) and kind.scale > 0]
    if any(map(pa.types.is_floating, (a, b))) or len(set(scales)) > 1:
        return 0.51 * 10.0 ** -min(scales) if scales else 1e-12
    return None


def _same(a: Any, b: Any, slack: float | None) -> bool:
    if slack is None or a is None or b is None:
        return bool(a == b)
    return math.isclose(a, b, rel_tol=_RELATIVE_ERROR, abs_tol=slack) or (math.isnan(a) and math.isnan(b))


def _sorted_rows(table: pa.Table, slacks: list[float | None]) -> list[tuple[Any, ...]]:
    # Exact columns decide first, because rounding could put the others in either order.
    order = sorted(range(len(slacks)), key=lambda index: slacks[index] is not None)
    rows = zip(*([_plain(value) for value in column.to_pylist()] for column in table.columns), strict=True)
    return sorted(rows, key=lambda row: [(row[index] is not None, row[index]) for index in order])


def _plain(value: Any) -> Any:
    if isinstance(value, date) and not isinstance(value, datetime):
        return datetime.combine(value, time())
    return value
