"""SQL's types as objects, with PySpark's names.

Wherever one of these is accepted, so is its text: `"decimal(9,2)"`, or for a schema `"id bigint, name string"`.
"""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, TypeAlias

import pyarrow as pa

from fuseline._bridge.types import arrow_type, quote, sql_type
from fuseline._errors import ArgumentError, Error
from fuseline._row import Row

__all__ = [
    "ArrayType",
    "AtomicType",
    "BinaryType",
    "BooleanType",
    "ByteType",
    "DataType",
    "DateType",
    "DayTimeIntervalType",
    "DecimalType",
    "DoubleType",
    "FloatType",
    "FractionalType",
    "IntegerType",
    "IntegralType",
    "LongType",
    "MapType",
    "NullType",
    "NumericType",
    "Row",
    "ShortType",
    "StringType",
    "StructField",
    "StructType",
    "TimestampNTZType",
    "TimestampType",
    "YearMonthIntervalType",
]


class DataType:
    """A type of SQL's. Two are equal if they say the same."""

    _name: ClassVar[str] = ""  # in SQL, where that is not its typeName

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, vars(self).values()))})"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(self.simpleString())

    @classmethod
    def typeName(cls) -> str:
        """Returns the name of the family, such as `long` or `array`."""
        return cls.__name__.removesuffix("Type").lower()

    def simpleString(self) -> str:
        """Returns the type as `dtypes` shows it, such as `array<bigint>`."""
        return self._name or self.typeName()

    def jsonValue(self) -> Any:
        """Returns the type in Spark's JSON form, as Python's values."""
        return self.typeName()

    def json(self) -> str:
        """Returns the type in Spark's JSON form."""
        return json.dumps(self.jsonValue(), separators=(",", ":"), sort_keys=True)

    @staticmethod
    def fromDDL(ddl: str) -> "DataType":
        """Reads a type in SQL's syntax, or columns and their types, which make a struct."""
        try:
            return _from_arrow(arrow_type(ddl))
        except Error:
            if not _COLUMNS.match(ddl):
                raise
        return _from_arrow(arrow_type(f"struct<{ddl}\n>"))

    def _sql(self) -> str:
        """Returns text that the engine reads back as this type."""
        return self.simpleString()

    def _parts(self) -> list[tuple[str, "DataType", str]]:
        """Returns what `printSchema` shows beneath the type: names, types, and notes on NULL."""
        return []


class NullType(DataType):
    """The type of a bare NULL."""

    @classmethod
    def typeName(cls) -> str:
        return "void"


class AtomicType(DataType):
    """A type whose values have no parts."""


class NumericType(AtomicType):
    """A type of numbers."""


class IntegralType(NumericType):
    """A type of whole numbers."""


class FractionalType(NumericType):
    """A type of numbers that need not be whole."""


class BooleanType(AtomicType):
    """True or false."""


class ByteType(IntegralType):
    """Integers of 8 bits."""

    _name = "tinyint"


class ShortType(IntegralType):
    """Integers of 16 bits."""

    _name = "smallint"


class IntegerType(IntegralType):
    """Integers of 32 bits."""

    _name = "int"


class LongType(IntegralType):
    """Integers of 64 bits."""

    _name = "bigint"


class FloatType(FractionalType):
    """Floating-point numbers of 32 bits."""


class DoubleType(FractionalType):
    """Floating-point numbers of 64 bits."""


class DecimalType(FractionalType):
    """Exact numbers of `precision` digits, of which `scale` follow the point."""

    def __init__(self, precision: int = 10, scale: int = 0) -> None:
        self.precision = precision
        self.scale = scale

    def __repr__(self) -> str:
        return f"DecimalType({self.precision},{self.scale})"

    def simpleString(self) -> str:
        return f"decimal({self.precision},{self.scale})"

    def jsonValue(self) -> str:
        return self.simpleString()


class StringType(AtomicType):
    """Text."""


class BinaryType(AtomicType):
    """Bytes."""


class DateType(AtomicType):
    """Days of the calendar."""


class TimestampType(AtomicType):
    """Instants, to the microsecond."""


class TimestampNTZType(AtomicType):
    """Dates with a time of day, in no zone."""

    @classmethod
    def typeName(cls) -> str:
        return "timestamp_ntz"


class _IntervalType(AtomicType):
    _units: ClassVar[list[str]]

    def __init__(self, startField: int | None = None, endField: int | None = None) -> None:
        if startField is None and endField is None:
            startField, endField = 0, len(self._units) - 1
        self.startField = startField or 0
        self.endField = self.startField if endField is None else endField
        if not 0 <= self.startField <= self.endField < len(self._units):
            raise ArgumentError(f"An interval cannot run from field {startField} to field {endField}.")

    def simpleString(self) -> str:
        return "interval " + " to ".join(dict.fromkeys([self._units[self.startField], self._units[self.endField]]))

    def jsonValue(self) -> str:
        return self.simpleString()


class YearMonthIntervalType(_IntervalType):
    """Numbers of months."""

    YEAR, MONTH = range(2)
    _units: ClassVar[list[str]] = ["year", "month"]


class DayTimeIntervalType(_IntervalType):
    """Lengths of time, to the microsecond."""

    DAY, HOUR, MINUTE, SECOND = range(4)
    _units: ClassVar[list[str]] = ["day", "hour", "minute", "second"]


class ArrayType(DataType):
    """Lists of values of one type."""

    def __init__(self, elementType: DataType, containsNull: bool = True) -> None:
        self.elementType = _checked(elementType)
        self.containsNull = containsNull

    def simpleString(self) -> str:
        return f"array<{self.elementType.simpleString()}>"

    def jsonValue(self) -> dict[str, Any]:
        return {"type": "array", "elementType": self.elementType.jsonValue(), "containsNull": self.containsNull}

    def _sql(self) -> str:
        return f"array<{self.elementType._sql()}>"

    def _parts(self) -> list[tuple[str, DataType, str]]:
        return [("element", self.elementType, _note("containsNull", self.containsNull))]


class MapType(DataType):
    """Values by key. A key is never NULL."""

    def __init__(self, keyType: DataType, valueType: DataType, valueContainsNull: bool = True) -> None:
        self.keyType = _checked(keyType)
        self.valueType = _checked(valueType)
        self.valueContainsNull = valueContainsNull

    def simpleString(self) -> str:
        return f"map<{self.keyType.simpleString()},{self.valueType.simpleString()}>"

    def jsonValue(self) -> dict[str, Any]:
        types = {"keyType": self.keyType.jsonValue(), "valueType": self.valueType.jsonValue()}
        return {"type": "map", **types, "valueContainsNull": self.valueContainsNull}

    def _sql(self) -> str:
        return f"map<{self.keyType._sql()},{self.valueType._sql()}>"

    def _parts(self) -> list[tuple[str, DataType, str]]:
        note = _note("valueContainsNull", self.valueContainsNull)
        return [("key", self.keyType, ""), ("value", self.valueType, note)]


class StructField(DataType):
    """A column of a schema, or a field of a struct."""

    def __init__(
        self, name: str, dataType: DataType, nullable: bool = True, metadata: dict[str, Any] | None = None
    ) -> None:
        if not isinstance(name, str):
            raise ArgumentError(f"The name of a field must be a str, not {type(name).__name__}.")
        self.name = name
        self.dataType = _checked(dataType)
        self.nullable = nullable
        self.metadata = metadata or {}

    def __repr__(self) -> str:
        return f"StructField({self.name!r}, {self.dataType!r}, {self.nullable})"

    def simpleString(self) -> str:
        return f"{self.name}:{self.dataType.simpleString()}"

    def jsonValue(self) -> dict[str, Any]:
        kind = self.dataType.jsonValue()
        return {"name": self.name, "type": kind, "nullable": self.nullable, "metadata": self.metadata}

    @staticmethod
    def fromJson(json: dict[str, Any]) -> "StructField":
        """Is the inverse of `jsonValue`."""
        return StructField(json["name"], _from_json(json["type"]), json.get("nullable", True), json.get("metadata"))

    def _sql(self) -> str:
        return f"{quote(self.name)}:{self.dataType._sql()}"


class StructType(DataType):
    """Named fields in order: the type of a struct, or the schema of a table."""

    def __init__(self, fields: Iterable[StructField] | None = None) -> None:
        self.fields = list(fields or ())
        if not all(isinstance(field, StructField) for field in self.fields):
            raise ArgumentError("The fields of a StructType must be StructFields.")

    def __iter__(self) -> Iterator[StructField]:
        return iter(self.fields)

    def __len__(self) -> int:
        return len(self.fields)

    def __getitem__(self, key: str | int | slice) -> Any:
        if isinstance(key, slice):
            return StructType(self.fields[key])
        if isinstance(key, str) and key not in self.names:
            raise KeyError(key)
        return self.fields[self.names.index(key) if isinstance(key, str) else key]

    @property
    def names(self) -> list[str]:
        """The names of the fields."""
        return [field.name for field in self.fields]

    def fieldNames(self) -> list[str]:
        """Returns the names of the fields."""
        return self.names

    def add(
        self,
        field: str | StructField,
        data_type: str | DataType | None = None,
        nullable: bool = True,
        metadata: dict[str, Any] | None = None,
    ) -> "StructType":
        """Adds a field, or one of that name and type, and returns this same struct."""
        if not isinstance(field, StructField):
            kind = _from_json(data_type) if isinstance(data_type, str) else _checked(data_type)
            field = StructField(field, kind, nullable, metadata)
        self.fields.append(field)
        return self

    def simpleString(self) -> str:
        return f"struct<{','.join(field.simpleString() for field in self)}>"

    def jsonValue(self) -> dict[str, Any]:
        return {"type": "struct", "fields": [field.jsonValue() for field in self]}

    @staticmethod
    def fromJson(json: dict[str, Any]) -> "StructType":
        """Is the inverse of `jsonValue`."""
        return StructType(map(StructField.fromJson, json["fields"]))

    @staticmethod
    def fromArrow(schema: pa.Schema) -> "StructType":
        """Returns the types that the columns of a pyarrow schema, such as a dataframe's, have in SQL."""
        return StructType(StructField(field.name, _from_arrow(field.type)) for field in schema)

    def toDDL(self) -> str:
        """Returns text that `fromDDL` reads back."""
        return ",".join(f"{quote(field.name)} {field.dataType._sql()}" for field in self)

    def treeString(self, maxDepth: int = 0) -> str:
        """Returns what `printSchema` prints, down to a depth if that is positive."""

        def lines(kind: DataType, depth: int) -> Iterator[str]:
            for name, part, note in kind._parts() if maxDepth <= 0 or depth < maxDepth else ():
                shown = part.typeName() if part._parts() or isinstance(part, StructType) else part.jsonValue()
                yield f" |{'    |' * depth}-- {name}: {shown}{note}\n"
                yield from lines(part, depth + 1)

        return "root\n" + "".join(lines(self, 0))

    def _sql(self) -> str:
        return f"struct<{','.join(field._sql() for field in self)}>"

    def _parts(self) -> list[tuple[str, DataType, str]]:
        return [(field.name, field.dataType, _note("nullable", field.nullable)) for field in self]


Schema: TypeAlias = "StructType | str | pa.Schema"


def _type_of(given: object) -> DataType:
    """Returns a type or a schema, in any of the forms that the API takes."""
    if isinstance(given, pa.Schema):
        return StructType.fromArrow(given)
    if isinstance(given, pa.DataType):
        return _from_arrow(given)
    return DataType.fromDDL(given) if isinstance(given, str) else _checked(given)


def _struct_of(schema: Schema) -> StructType:
    if not isinstance(struct := _type_of(schema), StructType):
        raise ArgumentError(f'A schema such as "id int, name string" is needed here, not {schema!r}.')
    return struct


def _checked(kind: object) -> DataType:
    if not isinstance(kind, DataType):
        raise ArgumentError(f"A type such as StringType() is needed here, not {kind!r}.")
    return kind


def _note(name: str, value: bool) -> str:
    return f" ({name} = {str(value).lower()})"


def _from_json(value: Any) -> DataType:
    if isinstance(value, str):
        return _read([value]) if value in _PLAIN or value.startswith("interval ") else DataType.fromDDL(value)
    if value["type"] == "array":
        return ArrayType(_from_json(value["elementType"]), value["containsNull"])
    if value["type"] == "map":
        return MapType(_from_json(value["keyType"]), _from_json(value["valueType"]), value["valueContainsNull"])
    return StructType.fromJson(value)


def _from_arrow(kind: pa.DataType) -> DataType:
    found: DataType = _from_engine(sql_type(kind))
    return found


# What follows reads types as the engine writes them, which is one way only. Users' text is for the engine to read.

_COLUMNS = re.compile(r"\s*(`|\w+[\s:]+\w)")
_TOKEN = re.compile(r"`(?:[^`]|``)*`|decimal\(\d+,\d+\)|[\w ]+|>")

_PLAIN: dict[str, type[DataType]] = {
    name: kind
    for kind in (
        *(NullType, BooleanType, ByteType, ShortType, IntegerType, LongType, FloatType, DoubleType),
        *(StringType, BinaryType, DateType, TimestampType, TimestampNTZType),
    )
    for name in (kind.typeName(), kind().simpleString())
}


def _from_engine(text: str) -> Any:
    return _read(_TOKEN.findall(text)[::-1])


def _read(tokens: list[str]) -> DataType:
    """Takes one type from the end of a list of tokens."""
    word = tokens.pop()
    if word in _PLAIN:
        return _PLAIN[word]()
    if word.startswith("decimal"):
        return DecimalType(*map(int, re.findall(r"\d+", word)))
    if word.startswith("interval"):
        units = word.split()[1::2]
        family = YearMonthIntervalType if units[0] in YearMonthIntervalType._units else DayTimeIntervalType
        return family(*map(family._units.index, units))

    parts: list[Any] = []
    while tokens[-1] != ">":
        if word == "struct":
            name = tokens.pop()
            parts.append(StructField(name[1:-1].replace("``", "`") if name[0] == "`" else name, _read(tokens)))
        else:
            parts.append(_read(tokens))
    tokens.pop()
    return StructType(parts) if word == "struct" else ArrayType(*parts) if word == "array" else MapType(*parts)
