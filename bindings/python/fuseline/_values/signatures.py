"""The SQL types that a function's annotations stand for."""

import dataclasses
import datetime
import inspect
import sys
import types
import typing
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Any

import pyarrow as pa

from fuseline._bridge.types import quote, sql_type

_EXACT: dict[Any, str] = {
    bool: "boolean",
    int: "bigint",
    float: "double",
    str: "string",
    bytes: "binary",
    datetime.date: "date",
    datetime.timedelta: "interval day to second",
    pa.BooleanArray: "boolean",
    pa.Int8Array: "tinyint",
    pa.Int16Array: "smallint",
    pa.Int32Array: "int",
    pa.Int64Array: "bigint",
    pa.FloatArray: "float",
    pa.DoubleArray: "double",
    pa.StringArray: "string",
    pa.BinaryArray: "binary",
    pa.Date32Array: "date",
}

# Each of these stands for several SQL types. A result has PySpark's choice, and an argument is left as it is, because a
# cast could round it or move it to another zone.
_FOR_RESULTS: dict[Any, str] = {Decimal: "decimal(38,18)", datetime.datetime: "timestamp", type(None): "void"}

_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


@dataclasses.dataclass
class Signature:
    """What a function says about itself. A type is None where any will do, or where it does not say."""

    parameters: list[str | None] = dataclasses.field(default_factory=list)
    fixed: bool = False  # it takes exactly that many arguments
    returns: str | None = None
    needs_keyword: str | None = None  # a parameter that SQL has no way to give


def signature_of(function: Callable[..., Any]) -> Signature:
    """Reads a function's annotations."""
    try:
        signature = inspect.signature(function)
    except ValueError:  # many built-in functions have none
        return Signature()

    def resolved(annotation: Any) -> Any:
        return _resolve(annotation, function)

    everything = signature.parameters.values()
    positional = [p for p in everything if p.kind in _POSITIONAL]
    return Signature(
        parameters=[_sql_type(resolved(p.annotation), result=False) for p in positional],
        fixed=all(p.default is p.empty for p in positional) and all(p.kind != p.VAR_POSITIONAL for p in everything),
        returns=result_type(resolved(signature.return_annotation)),
        needs_keyword=next((p.name for p in everything if p.kind == p.KEYWORD_ONLY and p.default is p.empty), None),
    )


def result_type(annotation: Any) -> str | None:
    """Returns the SQL type of a result that is described by a Python or a pyarrow type."""
    return _sql_type(annotation, result=True)


def _resolve(annotation: Any, function: Any) -> Any:
    """Evaluates an annotation that is text. One whose names exist only for type checkers says nothing."""
    while hasattr(function, "func"):  # a functools.partial
        function = function.func
    function = inspect.unwrap(function)
    names = getattr(function, "__globals__", None) or getattr(sys.modules.get(function.__module__), "__dict__", {})

    try:
        holder = types.SimpleNamespace(__annotations__={"it": annotation})
        return typing.get_type_hints(holder, names, include_extras=True)["it"]
    except (NameError, AttributeError, SyntaxError, TypeError):
        return annotation if isinstance(annotation, pa.DataType) else Any


def _sql_type(annotation: Any, *, result: bool, inside: tuple[type, ...] = ()) -> str | None:
    def part(annotation: Any) -> str | None:
        return _sql_type(annotation, result=result, inside=inside)

    if isinstance(annotation, pa.DataType):
        return sql_type(annotation)

    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is typing.Annotated:
        return part(next((note for note in arguments if isinstance(note, pa.DataType)), arguments[0]))
    if origin in (typing.Union, types.UnionType, typing.Literal):
        choices = map(type, arguments) if origin is typing.Literal else arguments
        found = {part(choice) for choice in choices if choice is not type(None)}
        return found.pop() if len(found) == 1 else None

    if (origin in (list, Sequence) and arguments) or (origin is tuple and arguments[1:] == (...,)):
        element = part(arguments[0])
        return element and f"array<{element}>"
    if origin in (dict, Mapping) and arguments:
        key, value = map(part, arguments)
        return key and value and f"map<{key},{value}>"

    if origin is not None or not isinstance(annotation, type):
        return None
    if annotation in _EXACT or not result:
        return _EXACT.get(annotation)
    return _FOR_RESULTS.get(annotation) or _struct_type(annotation, inside)


def _struct_type(record: type, inside: tuple[type, ...]) -> str | None:
    """Returns the type of a dataclass, a NamedTuple or a TypedDict that does not contain itself."""
    is_dataclass = dataclasses.is_dataclass(record)
    if record in inside or not (is_dataclass or issubclass(record, tuple | dict)):
        return None

    try:
        hints = typing.get_type_hints(record, include_extras=True)
    except NameError:
        return None

    names = [field.name for field in dataclasses.fields(record)] if is_dataclass else list(hints)
    fields = {name: _sql_type(hints[name], result=True, inside=(*inside, record)) for name in names}
    if not fields or None in fields.values():
        return None
    return f"struct<{','.join(f'{quote(name)}:{field}' for name, field in fields.items())}>"
