"""What a UDF returned, or `createDataFrame` was given, as an Arrow array of the type that was declared.

pyarrow alone would truncate 1.5 to an integer, a datetime to a date and a dict to the keys that it knows, and would
take a string for a list of letters. Nothing gets through here that is not the declared type's own kind of value.
"""

import dataclasses
import itertools
import reprlib
import sys
from collections.abc import Callable, Mapping
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any

import pyarrow as pa

from fuseline._bridge.types import is_list
from fuseline._row import Row
from fuseline._values.literals import in_utc


class MismatchError(Exception):
    """An answer does not fit. The text says what it was: "1.5 (float)"."""


_REFUSALS = (pa.ArrowInvalid, pa.ArrowTypeError, pa.ArrowNotImplementedError, OverflowError, TypeError, ValueError)


def from_rows(values: list[Any], want: pa.DataType) -> tuple[pa.Array, MismatchError | None]:
    """Converts the values up to the first that does not fit, and says what is wrong with that one."""
    try:
        return _column(values, want), None
    except (MismatchError, *_REFUSALS):
        for row, value in enumerate(values):
            try:
                _column([value], want)
            except MismatchError as mismatch:
                return _column(values[:row], want), mismatch
            except _REFUSALS as refusal:
                return _column(values[:row], want), MismatchError(f"{reprlib.repr(value)} ({refusal})")
        raise


def _column(values: list[Any], want: pa.DataType) -> pa.Array:
    classes = set(map(type, values))
    classes.discard(type(None))

    # NumPy's scalars and arrays are as good as Python's own. Its times are not: some would turn into integers.
    if (numpy := sys.modules.get("numpy")) is not None:
        foreign = (numpy.bool_, numpy.integer, numpy.floating, numpy.ndarray)
        if any(issubclass(one, foreign) for one in classes):
            values = [value.tolist() if _is_plain_numpy(value, foreign) else value for value in values]
            classes = set(map(type, values)) - {type(None)}

    for one in classes:
        if not _accepts(want, one):
            raise _mismatch(next(value for value in values if type(value) is one))

    if pa.types.is_struct(want):
        return _structs(values, want)
    if pa.types.is_map(want) or pa.types.is_list(want):
        return _collections(values, want)
    if pa.types.is_timestamp(want):
        values = [None if value is None else _instant(value, want) for value in values]

    array = pa.array(values, want, from_pandas=False)
    if isinstance(array, pa.ChunkedArray):
        raise MismatchError("more than 2 GiB for one batch")
    if want == pa.float32():
        _check_narrowing(pa.array(values, pa.float64()), array)
    return array


def _is_plain_numpy(value: Any, foreign: tuple[type, ...]) -> bool:
    return isinstance(value, foreign) and getattr(value, "dtype").kind not in "mM"  # noqa: B009 - for mypy


# For each kind of type, the classes that it takes, less their subclasses that mean something else.
_CLASSES: list[tuple[Callable[[pa.DataType], bool], tuple[type, ...], tuple[type, ...]]] = [
    (pa.types.is_floating, (float, int), (bool,)),
    (pa.types.is_integer, (int,), (bool,)),
    (pa.types.is_string, (str,), ()),
    (pa.types.is_boolean, (bool,), ()),
    (pa.types.is_decimal, (Decimal, int), (bool,)),
    (pa.types.is_binary, (bytes, bytearray, memoryview), ()),
    (pa.types.is_date, (date,), (datetime,)),
    (pa.types.is_timestamp, (datetime,), ()),
    (pa.types.is_duration, (timedelta,), ()),
    (pa.types.is_map, (Mapping,), ()),
    (pa.types.is_list, (list, tuple), ()),
    (pa.types.is_struct, (Mapping, tuple, list), ()),
]


def _accepts(want: pa.DataType, given: type) -> bool:
    if dataclasses.is_dataclass(given) and pa.types.is_struct(want):
        return True
    return any(is_kind(want) and issubclass(given, yes) and not issubclass(given, no) for is_kind, yes, no in _CLASSES)


def _mismatch(value: object, why: str | None = None) -> MismatchError:
    return MismatchError(f"{reprlib.repr(value)} ({why or type(value).__name__})")


def _instant(value: datetime, want: pa.DataType) -> datetime:
    if want.tz is not None:
        return in_utc(value)
    if value.utcoffset() is not None:
        raise _mismatch(value, "it has a time zone")
    return value


def _nulls(values: list[Any]) -> pa.Array:
    return pa.array([value is None for value in values], pa.bool_())


def _collections(values: list[Any], want: pa.DataType) -> pa.Array:
    sizes = (0 if value is None else len(value) for value in values)
    offsets = pa.array(itertools.accumulate(sizes, initial=0), pa.int32())
    present = [value for value in values if value is not None]
    elements = [element for value in present for element in value]
    if not pa.types.is_map(want):
        return pa.ListArray.from_arrays(offsets, _column(elements, want.value_type), want, mask=_nulls(values))

    keys = _column(elements, want.key_type)
    if keys.null_count:
        raise MismatchError("a dict with None for a key")
    items = _column([item for value in present for item in value.values()], want.item_type)
    return pa.MapArray.from_arrays(offsets, keys, items, want, mask=_nulls(values))


def _structs(values: list[Any], want: pa.DataType) -> pa.Array:
    names = [field.name for field in want]
    if not names:
        return pa.array([None if value is None else tuple(_fields(value, names)) for value in values], want)

    rows = [[None] * len(names) if value is None else _fields(value, names) for value in values]
    columns = [_column([row[index] for row in rows], field.type) for index, field in enumerate(want)]
    return pa.StructArray.from_arrays(columns, fields=list(want), mask=_nulls(values))


def _fields(value: Any, names: list[str]) -> Any:
    """Returns a struct's values in order. A tuple goes by position, unless it has just the same names."""
    own_names = value._names() if isinstance(value, Row) else getattr(value, "_fields", ())
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif list(own_names) != names and sorted(own_names) == sorted(set(names)):
        value = dict(zip(own_names, value, strict=True))

    if isinstance(value, Mapping):
        if unknown := [key for key in value if key not in names]:
            raise _mismatch(value, f"there is no field {unknown[0]!r}")
        return [value.get(name) for name in names]

    if len(value) != len(names):
        raise _mismatch(value, f"{len(value)} fields")
    return value


def _check_narrowing(doubles: pa.Array, floats: pa.Array) -> None:
    """A float is a rounded value by its nature, but infinity is no rounding of a number."""
    import pyarrow.compute as pc  # slow to import, and seldom needed

    overflowed = doubles.filter(pc.and_(pc.is_inf(floats), pc.is_finite(doubles)))
    if len(overflowed):
        raise _mismatch(overflowed[0].as_py(), "out of range")


def from_vector(answer: Any, want: pa.DataType) -> pa.Array:
    """Converts what a vectorized UDF returned."""
    if isinstance(answer, list | tuple) or (hasattr(answer, "__array__") and _holds_objects(answer)):
        array, mismatch = from_rows(_objects(answer), want)
        if mismatch is not None:
            raise mismatch
        return array

    try:
        array = _arrow_array(answer)
        if array.type == want:
            return array
        if not _converts(array.type, want):
            raise MismatchError(f"an array of {array.type}")
        return _cast(array, want)
    except _REFUSALS as refusal:
        raise MismatchError(f"an array that does not fit ({refusal})") from None


def _holds_objects(answer: Any) -> bool:
    return str(getattr(answer, "dtype", None)) == "object"


def _objects(answer: Any) -> list[Any]:
    if hasattr(answer, "isna"):  # pandas has several ways to write NULL
        return [None if missing else value for value, missing in zip(answer, answer.isna(), strict=True)]
    return list(answer)


def _arrow_array(answer: Any) -> pa.Array:
    if not isinstance(answer, pa.Array | pa.ChunkedArray):
        if hasattr(answer, "__arrow_c_stream__"):
            answer = pa.chunked_array(answer)
        elif hasattr(answer, "__arrow_c_array__") or (hasattr(answer, "__array__") and hasattr(answer, "__len__")):
            answer = pa.array(answer)
        else:
            raise _mismatch(answer, "not an array")

    if isinstance(answer, pa.ChunkedArray):
        answer = answer.chunk(0) if answer.num_chunks == 1 else answer.combine_chunks()
    return answer


def _converts(got: pa.DataType, want: pa.DataType) -> bool:
    """Reports whether a checked cast keeps the meaning of the values."""
    kinds = pa.types
    if kinds.is_dictionary(got):
        return _converts(got.value_type, want)
    if kinds.is_null(got) or got == want:
        return True

    if kinds.is_struct(want):
        return (
            kinds.is_struct(got)
            and [field.name for field in got] == [field.name for field in want]
            and all(_converts(a.type, b.type) for a, b in zip(got, want, strict=True))
        )
    if kinds.is_map(want):
        return kinds.is_map(got) and _converts(got.key_type, want.key_type) and _converts(got.item_type, want.item_type)
    if kinds.is_list(want):
        return is_list(got) and _converts(got.value_type, want.value_type)
    if kinds.is_timestamp(want):
        return kinds.is_timestamp(got) and (got.tz is None) == (want.tz is None)

    # pandas and NumPy hold integers as floats once one is missing. The cast refuses a fraction.
    if kinds.is_integer(want) or kinds.is_floating(want):
        return bool(kinds.is_integer(got) or kinds.is_floating(got))
    if kinds.is_decimal(want):
        return bool(kinds.is_decimal(got) or kinds.is_integer(got))
    return any(all(any(is_kind(one) for is_kind in family) for one in (got, want)) for family in _FAMILIES)


_FAMILIES = [
    (pa.types.is_string, pa.types.is_large_string, pa.types.is_string_view),
    (pa.types.is_binary, pa.types.is_large_binary, pa.types.is_binary_view, pa.types.is_fixed_size_binary),
    (pa.types.is_date,),
    (pa.types.is_duration,),
]


def _cast(array: pa.Array, want: pa.DataType) -> pa.Array:
    if pa.types.is_dictionary(array.type):
        array = array.dictionary.cast(want).take(array.indices)
    if pa.types.is_integer(array.type) and pa.types.is_decimal(want):
        array = array.cast(pa.decimal128(20, 0))  # the direct cast goes by the type's digits, not the value's

    converted = array.cast(want)
    if want == pa.float32() and array.type == pa.float64():
        _check_narrowing(array, converted)
    return converted


def as_text(value: object) -> str | None:
    """Returns any value as PySpark's strings take it."""
    if value is None or type(value) is str:
        return value
    return str(value).lower() if isinstance(value, bool) else str(value)
