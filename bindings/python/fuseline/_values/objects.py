"""Arrow arrays as the Python values that PySpark would collect, or pass to a row UDF."""

import itertools
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any

import pyarrow as pa

from fuseline._errors import UnsupportedError
from fuseline._row import Row, make_row

_MICROSECONDS = 1_000_000


def to_values(array: pa.Array) -> list[Any]:
    """Converts an array that has one of the library's own layouts. It works a column at a time, which is fastest."""
    kind = array.type
    if pa.types.is_struct(kind):
        names = [field.name for field in kind]
        fields = [to_values(field) for field in array.flatten()]
        rows = zip(*fields, strict=True) if fields else itertools.repeat((), len(array))
        return _with_nulls([make_row(names, row) for row in rows], array)

    if pa.types.is_map(kind):
        keys = [_hashable(key) for key in to_values(array.keys)]
        return _collections(dict, list(zip(keys, to_values(array.items), strict=True)), array)
    if pa.types.is_list(kind):
        return _collections(list, to_values(array.values), array)

    if pa.types.is_timestamp(kind) and kind.tz is not None:
        return [None if micros is None else _local_time(micros) for micros in array.view(pa.int64()).to_pylist()]

    try:
        values: list[Any] = array.to_pylist()
    except UnicodeDecodeError:  # a string of Spark's need not be UTF-8
        return [None if text is None else text.decode(errors="replace") for text in array.view(pa.binary()).to_pylist()]
    return values


def refuse_months(fields: Iterable[pa.Field]) -> None:
    """Raises an error if any of some columns holds a year-month interval, at any depth."""
    for field in fields:
        if field.type.id == pa.lib.Type_INTERVAL_MONTHS:
            message = "Python has no value for a year-month interval. Cast it to a string or an int first."
            raise UnsupportedError(message, "UNSUPPORTED_DATATYPE", "0A000")
        refuse_months(map(field.type.field, range(field.type.num_fields)))


def _collections(make: Callable[[list[Any]], Any], elements: list[Any], array: pa.Array) -> list[Any]:
    bounds = itertools.pairwise(array.offsets.to_pylist())
    return _with_nulls([make(elements[start:end]) for start, end in bounds], array)


def _with_nulls(values: list[Any], array: pa.Array) -> list[Any]:
    if not array.null_count:
        return values
    return [value if valid else None for value, valid in zip(values, array.is_valid().to_pylist(), strict=True)]


def _hashable(key: Any) -> Any:
    if isinstance(key, Row):
        return make_row(key._names(), map(_hashable, key))
    return tuple(map(_hashable, key)) if isinstance(key, list) else key


def _local_time(micros: int) -> datetime:
    seconds, rest = divmod(micros, _MICROSECONDS)
    return datetime.fromtimestamp(seconds).replace(microsecond=rest)
