"""Python's values as constants of a plan, in the types that PySpark's `lit` gives them."""

import enum
import math
import random
from collections.abc import Mapping
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from typing import Any

import pyarrow as pa

from fuseline._bridge.types import is_list, sql_type
from fuseline._errors import ArgumentError, expect
from fuseline._plan import Node
from fuseline._row import Row

_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
_MICROSECOND = timedelta(microseconds=1)
_MICROSECONDS_IN = {"s": Fraction(1_000_000), "ms": Fraction(1000), "us": Fraction(1), "ns": Fraction(1, 1000)}
_MOST_DIGITS = 38


def literal(value: Any) -> Node:
    """Returns an expression that has a value."""
    if hasattr(value, "dtype") and hasattr(value, "tolist"):
        return _from_numpy(value)
    if isinstance(value, enum.Enum):
        return literal(value.value)
    if isinstance(value, pa.Scalar):
        return _from_arrow(value)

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
    if value.ndim > 1:
        raise ArgumentError(f"An array of {value.ndim} dimensions cannot be a constant. Give its tolist().")

    values = pa.array(value if value.ndim else value[None])
    if value.ndim:
        return _from_arrow(pa.ListArray.from_arrays([0, len(values)], values)[0])
    return _from_arrow(values[0]) if is_numpy_number(value) else literal(values[0].as_py())


def _from_arrow(value: pa.Scalar) -> Node:
    return _cast(_exactly(value), sql_type(value.type))


def _exactly(value: pa.Scalar) -> Node:
    """Returns what a cast to its type makes that very value of. Python's own values cannot stand for all of Arrow's."""
    kind = value.type
    if not value.is_valid:
        return literal(None)

    if isinstance(value, pa.DictionaryScalar | pa.RunEndEncodedScalar | pa.ExtensionScalar):
        return _exactly(value.value)
    if pa.types.is_struct(kind):
        fields = [part for i, field in enumerate(kind) for part in (literal(field.name), _from_arrow(value[i]))]
        return Node("call", name="named_struct", args=fields)
    if pa.types.is_map(kind):
        return Node("call", name="map", args=[_exactly(entry[i]) for entry in value.values for i in (0, 1)])
    if is_list(kind):
        return Node("call", name="array", args=list(map(_exactly, value.values)))

    if pa.types.is_timestamp(kind):
        micros = value.value * _MICROSECONDS_IN[kind.unit] // 1
        return Node("literal", type="timestamp" if kind.tz else "timestamp_ntz", value=str(micros))
    if pa.types.is_date32(kind):
        return Node("literal", type="date", value=value.value)
    try:
        return literal(value.as_py())
    except UnicodeDecodeError:  # a string of Spark's need not be UTF-8
        return _cast(literal(value.as_buffer().to_pybytes()), "string")


def _cast(constant: Node, kind: str) -> Node:
    return constant if constant.fields.get("type") == kind else Node("call", name="cast", type=kind, args=[constant])


def seed_of(seed: int | None) -> Node:
    """Returns a seed. One that is left out is drawn now, so that a dataframe gives the same rows each time."""
    return literal(random.SystemRandom().getrandbits(63) if seed is None else expect(seed, int, "seed"))
