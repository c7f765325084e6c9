"""The values of a query's parameters, in the types that Spark gives to literals."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any

import pyarrow as pa

from fuseline._bridge.calls import encode
from fuseline._errors import ArgumentError


def parameter_batch(args: Mapping[str, Any] | Sequence[Any] | None) -> pa.RecordBatch | None:
    """Returns one row with a column for each parameter, or None if there are none."""
    if args is None:
        return None
    if isinstance(args, str | bytes) or not isinstance(args, Mapping | Sequence):
        raise ArgumentError(f"The parameters must be a dict for :name or a list for ?, not {type(args).__name__}.")

    named = args if isinstance(args, Mapping) else {str(number): value for number, value in enumerate(args, 1)}
    columns = {}
    for name, value in named.items():
        encode(name, "name of a parameter")
        try:
            columns[name] = _column(value)
        except (pa.ArrowException, OverflowError, TypeError, ValueError) as cause:
            raise ArgumentError(f"The value of the parameter {name} has no SQL type: {cause}.") from None
    return pa.record_batch(columns) if columns else None


def _column(value: object) -> pa.Array:
    if isinstance(value, pa.Scalar):
        return pa.repeat(value, 1)

    if isinstance(value, Mapping):
        return pa.MapArray.from_arrays([0, len(value)], _elements(list(value)), _elements(list(value.values())))
    if isinstance(value, list | tuple):
        return pa.ListArray.from_arrays([0, len(value)], _elements(list(value)))
    return _elements([value])


def _elements(values: list[Any]) -> pa.Array:
    if any(isinstance(value, Mapping | list | tuple) for value in values):
        columns = [_column(value) for value in values]
        tables = [pa.table({"values": column}) for column in columns]
        return pa.concat_tables(tables, promote_options="permissive").column(0).combine_chunks()

    present = [value for value in values if value is not None]
    # pyarrow would give them all the type of the first, and drop a time of day or a zone.
    if len({_kind_of_time(value) for value in present if isinstance(value, date)}) > 1:
        raise TypeError("it mixes dates, times with a zone or times without one")
    if not present or any(type(value) is not int for value in present):
        return pa.array(values)

    bits = max((~value if value < 0 else value).bit_length() for value in present)
    if bits < 64:
        return pa.array(values, pa.int32() if bits < 32 else pa.int64())
    return pa.array([None if value is None else Decimal(value) for value in values])


def _kind_of_time(value: date) -> str:
    if not isinstance(value, datetime):
        return "date"
    return "timestamp_ntz" if value.tzinfo is None else "timestamp"
