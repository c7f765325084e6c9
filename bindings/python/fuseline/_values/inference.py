"""The types that PySpark finds for rows of Python's values."""

import array
import numbers
from collections.abc import Mapping, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import reduce
from typing import Any

from fuseline import types as t
from fuseline._errors import ArgumentError
from fuseline._row import Row

# A subclass comes before its base.
_ATOMS: dict[type, t.DataType] = {
    type(None): t.NullType(),
    bool: t.BooleanType(),
    int: t.LongType(),
    float: t.DoubleType(),
    str: t.StringType(),
    bytes: t.BinaryType(),
    bytearray: t.BinaryType(),
    Decimal: t.DecimalType(38, 18),
    datetime: t.TimestampType(),
    date: t.DateType(),
    timedelta: t.DayTimeIntervalType(),
}

_NULL: t.DataType = t.NullType()


def schema_of(rows: Sequence[Any]) -> t.StructType:
    """Returns the schema that fits all the rows."""
    if not rows:
        raise ArgumentError("There are no rows to find types from. Give a schema.", "CANNOT_INFER_EMPTY_SCHEMA")

    schema = _struct_of(rows, "")
    for field in schema:
        if _lacks_type(field.dataType):
            message = f"The type of {field.name} is not known, since it has only None or is empty. Give a schema."
            raise ArgumentError(message, "CANNOT_DETERMINE_TYPE")
    return schema


def _struct_of(records: Sequence[Any], place: str) -> t.StructType:
    columns: dict[tuple[str, int], list[Any]] = {}  # by name, and how often that has come before in the record
    if set(map(type, records)) <= {tuple, list}:
        width = max(map(len, records))
        columns = {(f"_{i + 1}", 0): [record[i] for record in records if i < len(record)] for i in range(width)}
    else:
        for record in records:
            repeats: dict[str, int] = {}
            for name, value in _fields_of(record):
                repeats[name] = repeats.get(name, -1) + 1
                columns.setdefault((name, repeats[name]), []).append(value)

    return t.StructType(t.StructField(name, _type_of(values, place + name)) for (name, _), values in columns.items())


def _fields_of(record: Any) -> list[tuple[str, Any]]:
    """Returns the names and values of a row, a tuple, a dict or an object. The last two are in order of name."""
    if isinstance(record, tuple | list):
        names = record._names() if isinstance(record, Row) else getattr(record, "_fields", None)
        return list(zip(names or (f"_{i + 1}" for i in range(len(record))), record, strict=False))
    if isinstance(record, Mapping) or hasattr(record, "__dict__"):
        return sorted((record if isinstance(record, Mapping) else vars(record)).items(), key=lambda pair: pair[0])

    message = f"A {type(record).__name__} is not a row. Put each value in a tuple, or give its type as the schema."
    raise ArgumentError(message, "CANNOT_INFER_SCHEMA_FOR_TYPE")


def _type_of(values: Sequence[Any], place: str) -> t.DataType:
    """Works a column at a time, and looks at each class once."""
    families = {_family(kind, place) for kind in set(map(type, values))} - {_NULL}
    found = reduce(lambda a, b: _merged(a, b, place), sorted(families, key=_strings_first), _NULL)
    if isinstance(found, t.AtomicType | t.NullType):
        return found

    present = [value for value in values if value is not None]
    if isinstance(found, t.ArrayType):
        return t.ArrayType(_type_of([element for value in present for element in value], place))
    if isinstance(found, t.MapType):
        keys = _type_of([key for value in present for key in value], place)
        return t.MapType(keys, _type_of([item for value in present for item in value.values()], place))
    return _struct_of(present, place + ".")


def _strings_first(kind: t.DataType) -> tuple[bool, str]:
    return not isinstance(kind, t.StringType), kind.typeName()


def _family(kind: type, place: str) -> t.DataType:
    for base, atom in _ATOMS.items():
        if issubclass(kind, base):
            return atom

    if issubclass(kind, numbers.Real):  # NumPy's
        return t.LongType() if issubclass(kind, numbers.Integral) else t.DoubleType()
    if issubclass(kind, list | array.array) or kind.__name__ == "ndarray":
        return t.ArrayType(_NULL)
    if issubclass(kind, Mapping):
        return t.MapType(_NULL, _NULL)
    if issubclass(kind, tuple) or kind.__dictoffset__:
        return t.StructType()
    raise ArgumentError(f"{place} holds a {kind.__name__}, which has no SQL type.", "CANNOT_INFER_TYPE_FOR_FIELD")


def _merged(a: t.DataType, b: t.DataType, place: str) -> t.DataType:
    if a == _NULL:
        return b
    if isinstance(a, t.StringType) and isinstance(b, t.AtomicType):
        return a
    raise ArgumentError(f"{place} holds both {a.typeName()} and {b.typeName()} values.", "CANNOT_MERGE_TYPE")


def _lacks_type(kind: t.DataType) -> bool:
    return kind == _NULL or any(_lacks_type(part) for _, part, _ in kind._parts())
