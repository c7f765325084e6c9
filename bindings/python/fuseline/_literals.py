"""Python's values as constants of a plan, in the types that PySpark's `lit` gives them."""

import enum
import math
from collections.abc import Mapping
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from typing import Any

import pyarrow as pa

from fuseline._errors import ArgumentError
from fuseline._plan import Node
from fuseline._row import Row
from fuseline._types import sql_type

_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
_MICROSECOND = timedelta(microseconds=1)
_MOST_DIGITS = 38


def literal(value: Any) -> Node:
    """Returns an expression that has a value."""
    if hasattr(value, "dtype") and hasattr(value, "tolist"):
        return _from_numpy(value)
    if isinstance(value, enum.Enum):
        return literal(value.value)
    if isinstance(value, pa.Scalar):
        return _cast(literal(value.as_py()), sql_type(value.type))

    if isinstance(value, Row) and hasattr(value, "__fields__"):
        fields = [part for pair in zip(value.__fields__, value, strict=True) for part in pair]
        return Node("call", name="named_struct", args=list(map(literal, fields)))
    if isinstance(value, list | tuple):
        return Node("call", name="array", args=list(map(literal, value)))
    if isinstance(value, Mapping):
        return Node("call", name="map", args=[literal(part) for pair in value.items() for part in pair])

    kind, written = _scalar(value)
    return Node("literal", type=kind, value=written)


def in_utc(value: datetime) -> datetime:
    """Returns an instant. Without a zone it is local time, as in PySpark, though pandas would refuse that."""
    return datetime.combine(value.date(), value.timetz()).astimezone(timezone.utc)


def is_numpy_number(value: Any) -> bool:
    """Reports whether a value is one integer or floating-point number of NumPy's."""
    return hasattr(type(value), "dtype") and getattr(value, "shape", None) == () and value.dtype.kind in "iuf"


def _scalar(value: object) -> tuple[str, object]:
    match value:
        case None:
            return "void", None
        case bool():
            return "boolean", value
        case int() if -(2**31) <= value < 2**31:
            return "int", int(value)
        case int() if -(2**63) <= value < 2**63:
            return "bigint", str(int(value))
        case int() | Decimal():
            return _decimal(Decimal(value))
        case float() if math.isfinite(value):
            return "double", value
        case float():
            return "double", "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
        case str():
            return "string", value
        case bytes() | bytearray():
            return "binary", value.hex()
        case datetime() if value != value:  # pandas' NaT
            return "timestamp", None
        case datetime():
            return "timestamp", str((in_utc(value) - _EPOCH) // _MICROSECOND)
        case date():
            return "date", (value - _EPOCH.date()).days
        case timedelta():
            return "interval day to second", str(value // _MICROSECOND)
    raise ArgumentError(f"A {type(value).__name__} cannot be a constant: it has no SQL type.")


def _decimal(value: Decimal) -> tuple[str, str]:
    _, digits, exponent = value.as_tuple()
    if isinstance(exponent, int):
        scale = max(-exponent, 0)
        if (precision := max(len(digits) + max(exponent, 0), scale)) <= _MOST_DIGITS:
            return f"decimal({precision},{scale})", f"{value:f}"
    raise ArgumentError(f"{value} cannot be a constant: a decimal is finite and has at most {_MOST_DIGITS} digits.")


def _from_numpy(value: Any) -> Node:
    values = pa.array(value if value.ndim else [value])
    if value.ndim:
        return _cast(literal(values.to_pylist()), f"array<{sql_type(values.type)}>")
    if pa.types.is_integer(values.type) or pa.types.is_floating(values.type):
        return _cast(literal(value.item()), sql_type(values.type))
    return literal(values[0].as_py())


def _cast(constant: Node, kind: str) -> Node:
    return constant if constant.fields.get("type") == kind else Node("call", name="cast", type=kind, args=[constant])
