"""Relations of rows in memory, made from what `createDataFrame` is given."""

import dataclasses
import decimal
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from fuseline import types as t
from fuseline._bridge import tables
from fuseline._bridge.types import arrow_type
from fuseline._errors import ArgumentError, expect
from fuseline._plan import Leaf, Node
from fuseline._values.answers import as_text, from_rows
from fuseline._values.inference import schema_of

if TYPE_CHECKING:
    from fuseline._bridge.session import Session

_BATCH_ROWS = 1 << 16

_ROUNDING = decimal.Context(prec=decimal.MAX_PREC, rounding=decimal.ROUND_HALF_UP)


def create(session: "Session", data: Any, schema: "t.Schema | t.DataType | Sequence[str] | None") -> Node:
    """Returns a relation of some rows. The schema may be only names, or only the type of a single column."""
    names = [expect(name, str, "schema") for name in schema] if isinstance(schema, list | tuple) else []
    declared = None if schema is None or isinstance(schema, list | tuple) else t._type_of(schema)

    if (table := _as_table(data, declared)) is not None:
        if declared is None and not _has_wall_times(table):
            return _renamed(Leaf(tables.from_python(table, session.loans)), table.schema.names, names)

        struct = _with_instants(table) if declared is None else _as_struct(declared)
        if len(struct) != table.num_columns:
            raise _length_mismatch(len(struct), table.num_columns)
    else:
        if isinstance(data, str | bytes | Mapping) or not isinstance(data, Iterable):
            raise ArgumentError(f"The rows must be in a list, a pandas dataframe or an Arrow table: {data!r:.100}")

        rows = list(data) if declared is None or isinstance(declared, t.StructType) else [(value,) for value in data]
        struct = schema_of(rows) if declared is None else _as_struct(declared)
        try:
            table = _table_of_rows(rows, struct)
        except ArgumentError as error:
            if declared is None and error.condition == "FIELD_STRUCT_LENGTH_MISMATCH":
                error.condition = "STRUCT_ARRAY_LENGTH_MISMATCH"  # PySpark leaves that to the JVM, which has this name
            raise

    return _renamed(held(session, table, struct), struct.names, names)


def _renamed(relation: Node, own: list[str], names: list[str]) -> Node:
    """Gives other names to the first columns."""
    if len(names) > len(own):
        raise _length_mismatch(len(names), len(own))
    return Node("aliased", input=relation, columns=names and [*names, *own[len(names) :]])


def held(session: "Session", table: pa.Table, struct: t.StructType) -> Node:
    """Returns a relation of a table's columns, by position, under the names and cast to the types of a schema."""
    items: list[dict[str, Any]] = []
    for index, (field, own) in enumerate(zip(struct, t.StructType.fromArrow(table.schema), strict=True)):
        column = Node("column", index=index)
        if (kind := field.dataType._sql()) != own.dataType._sql():
            column = Node("call", name="cast", type=kind, args=[column])
        items.append({"name": field.name, "expr": column})

    leaf = Leaf(tables.from_python(table, session.loans))
    if table.schema.names == struct.names and all(item["expr"].op == "column" for item in items):
        return Node("aliased", input=leaf)
    return Node("project", input=leaf, items=items)


def _length_mismatch(given: int, found: int) -> ArgumentError:
    return ArgumentError(f"The schema has {given} columns, and the rows have {found}.", "AXIS_LENGTH_MISMATCH")


def _as_struct(kind: t.DataType) -> t.StructType:
    return kind if isinstance(kind, t.StructType) else t.StructType().add("value", kind)


def _as_table(data: Any, declared: t.DataType | None) -> pa.Table | None:
    if tables.is_instance(data, "pandas", "DataFrame"):
        columns = [series for _, series in data.items()]

        # Only the schema can say whether a dict is a map or a struct.
        for index, field in enumerate(_as_struct(declared).fields[: len(columns)] if declared else ()):
            if not isinstance(field.dataType, t.AtomicType):
                values = columns[index].astype(object).where(columns[index].notna(), None)
                columns[index] = _array(list(values), field, arrow_type(field.dataType._sql()))
        return _table_of_columns(columns, list(map(str, data.columns)))

    if tables.is_instance(data, "numpy", "ndarray"):
        if data.ndim not in (1, 2):
            raise ArgumentError(f"A NumPy array of rows has one or two dimensions, not {data.ndim}.")
        columns = [data] if data.ndim == 1 else list(data.T)
        return _table_of_columns(
            columns, ["value"] if len(columns) == 1 else [f"_{i + 1}" for i in range(len(columns))]
        )
    return pa.table(data) if hasattr(data, "__arrow_c_stream__") or hasattr(data, "__arrow_c_array__") else None


def _table_of_columns(columns: list[Any], names: list[str]) -> pa.Table:
    arrays = []
    for name, column in zip(names, columns, strict=True):
        try:
            arrays.append(pa.array(column))
        except (pa.ArrowException, OverflowError) as cause:
            raise ArgumentError(f"The column {name} has no SQL type: {cause}.") from None
    return pa.Table.from_arrays(arrays, names)


def _has_wall_times(table: pa.Table) -> bool:
    return any(re.search(r"timestamp\[\w+\]", str(kind)) for kind in table.schema.types)


def _with_instants(table: pa.Table) -> t.StructType:
    """PySpark takes a timestamp without a zone for an instant, by the session's zone."""

    def changed(kind: t.DataType) -> Any:
        if isinstance(kind, t.StructType):
            return t.StructType(t.StructField(field.name, changed(field.dataType)) for field in kind)
        if isinstance(kind, t.ArrayType | t.MapType):
            return type(kind)(*(changed(part) for _, part, _ in kind._parts()))
        return t.TimestampType() if isinstance(kind, t.TimestampNTZType) else kind

    struct: t.StructType = changed(t.StructType.fromArrow(table.schema))
    return struct


def _table_of_rows(rows: list[Any], struct: t.StructType) -> pa.Table:
    schema = pa.schema(arrow_type(struct._sql()))
    if not struct:
        return pa.table({"rows": pa.nulls(len(rows))}).select([])

    positional, batches = _positional(struct), []
    for start in range(0, len(rows), _BATCH_ROWS):
        columns = zip(*map(positional, rows[start : start + _BATCH_ROWS]), strict=True)
        batches.append(pa.record_batch(list(map(_array, columns, struct, schema.types)), schema=schema))
    return pa.Table.from_batches(batches, schema)


def _array(values: Sequence[Any], field: t.StructField, kind: pa.DataType) -> pa.Array:
    convert = _converter(field.dataType)
    array, mismatch = from_rows(list(values if convert is None else map(convert, values)), kind)

    if mismatch is not None:
        message = f"The column {field.name} is {field.dataType.simpleString()}, and cannot hold {mismatch}."
        raise ArgumentError(message, "FIELD_DATA_TYPE_UNACCEPTABLE")
    if array.null_count and not field.nullable:
        raise ArgumentError(f"The column {field.name} is not nullable, and holds None.", "FIELD_NOT_NULLABLE")
    return array


def _positional(struct: t.StructType) -> Callable[[Any], Sequence[Any]]:
    """Returns a function that gives the values of a record in order. A tuple goes by position, even if it is a Row."""
    names = struct.names

    def values(record: Any) -> Sequence[Any]:
        if isinstance(record, tuple | list):
            if len(record) != len(names):
                message = f"{record!r:.100} has {len(record)} values for {len(names)} fields."
                raise ArgumentError(message, "FIELD_STRUCT_LENGTH_MISMATCH")
            return record
        if isinstance(record, Mapping):
            return [record.get(name) for name in names]
        if record is None or hasattr(record, "__dict__") or dataclasses.is_dataclass(record):
            return [getattr(record, name, None) for name in names]
        raise ArgumentError(f"{record!r:.100} is not a row of {struct.simpleString()}.", "FIELD_DATA_TYPE_UNACCEPTABLE")

    return values


def _converter(kind: t.DataType) -> Callable[[Any], Any] | None:
    """Returns what PySpark does to a value on its way into a type, if anything. What does not fit is left as it is."""

    def part(kind: t.DataType) -> Callable[[Any], Any]:
        return _converter(kind) or (lambda value: value)

    if isinstance(kind, t.StringType):
        return as_text
    if isinstance(kind, t.DateType):
        return lambda v: v.date() if isinstance(v, datetime) else v
    if isinstance(kind, t.DecimalType):
        step = decimal.Decimal(1).scaleb(-kind.scale)
        return lambda v: _ROUNDING.quantize(v, step) if isinstance(v, decimal.Decimal) and v.is_finite() else v

    if isinstance(kind, t.ArrayType):
        element = part(kind.elementType)
        return lambda v: list(map(element, v)) if isinstance(v, list | tuple) or hasattr(v, "itemsize") else v
    if isinstance(kind, t.MapType):
        key, item = part(kind.keyType), part(kind.valueType)
        return lambda v: dict(zip(map(key, v), map(item, v.values()), strict=True)) if isinstance(v, Mapping) else v
    if isinstance(kind, t.StructType):
        positional, fields = _positional(kind), [part(field.dataType) for field in kind]
        return lambda v: None if v is None else [field(x) for field, x in zip(fields, positional(v), strict=True)]
    return None
