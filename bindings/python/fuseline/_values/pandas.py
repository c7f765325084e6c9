"""Values to and from pandas as PySpark passes them, with a timestamp as the time of day in the session's zone."""

import contextlib
import re
from typing import Any

import pyarrow as pa


def to_frame(table: pa.Table, zone: str) -> Any:
    """Returns a pandas dataframe, whose columns may have the same names."""
    import pandas

    series = {index: to_series(column, zone) for index, column in enumerate(table.columns)}
    return pandas.DataFrame(series, index=pandas.RangeIndex(len(table))).set_axis(table.schema.names, axis="columns")


def to_series(column: pa.Array | pa.ChunkedArray, zone: str) -> Any:
    """Returns a pandas series. Times are in nanoseconds, unless one is too far off for that."""
    series = column.to_pandas(maps_as_pydicts="strict")
    if _is_instant(column.type):
        series = series.dt.tz_convert(zone).dt.tz_localize(None)

    if series.dtype.kind in "Mm":
        with contextlib.suppress(ValueError, OverflowError):
            return series.astype(f"{series.dtype.kind}8[ns]")
    return series


def from_answer(answer: Any, want: pa.DataType, zone: str) -> Any:
    """Returns what a function gave in a form that `from_vector` takes."""
    if pa.types.is_struct(want) and hasattr(answer, "columns"):
        by_name = all(field.name in answer.columns for field in want)
        ordered = answer[[field.name for field in want]] if by_name else answer
        return list(ordered.astype(object).where(ordered.notna(), None).itertuples(index=False, name=None))

    if _is_instant(want) and re.fullmatch(r"datetime64\[\w+\]", str(getattr(answer, "dtype", ""))):  # without a zone
        import pandas

        return pandas.Series(answer).dt.tz_localize(zone, ambiguous=True, nonexistent="shift_forward")
    return answer


def _is_instant(kind: pa.DataType) -> bool:
    return bool(pa.types.is_timestamp(kind) and kind.tz is not None)
