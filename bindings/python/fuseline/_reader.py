"""Files as dataframes: PySpark's builder of reads."""

from collections.abc import Callable, Mapping

import pyarrow as pa

from fuseline._bridge import tables
from fuseline._bridge.session import Session
from fuseline._bridge.tables import Path, Paths
from fuseline._bridge.types import quote
from fuseline._dataframe import DataFrame
from fuseline._errors import ArgumentError, expect
from fuseline._plan import Leaf
from fuseline.types import DataType, Schema, StructType, _type_of


class DataFrameReader:
    """Says how to read files, with PySpark's options and defaults. `Connection.read` makes one.

    Like Spark's, it assumes where `Connection.read_csv` and `read_json` look: a CSV file has commas, no header and only
    strings unless options say otherwise, and a value that does not fit its type is NULL.
    """

    def __init__(self, session: Session, table: Callable[[str], DataFrame]) -> None:
        self._session = session
        self._table = table
        self._format = "parquet"
        self._options: dict[str, object] = {}

    def format(self, source: str) -> "DataFrameReader":
        """Chooses "parquet" (the default), "csv", "json", "text" or "arrow"."""
        self._format = expect(source, str, "source").lower()
        return self

    def schema(self, schema: Schema) -> "DataFrameReader":
        """Gives the columns, as a `StructType`, a pyarrow schema or SQL such as "id INT, name STRING"."""
        if not isinstance(schema, StructType | pa.Schema | str):
            raise ArgumentError(f"A schema is a StructType, a pyarrow schema or a str, not {type(schema).__name__}.")
        return self.option("schema", schema)

    def option(self, key: str, value: object) -> "DataFrameReader":
        """Sets one of Spark's options, such as `header` or `mode`. None unsets it."""
        key = expect(key, str, "key")
        self._options = {name: old for name, old in self._options.items() if name.lower() != key.lower()}
        self._options[key] = value
        return self

    def options(self, **options: object) -> "DataFrameReader":
        """Sets several."""
        for key, value in options.items():
            self.option(key, value)
        return self

    def load(
        self, path: Paths | None = None, format: str | None = None, schema: "Schema | None" = None, **options: object
    ) -> DataFrame:
        """Returns the rows of a file, a folder or a glob, or of several. Their columns are found now."""
        self.options(**{key: value for key, value in options.items() if value is not None})
        if format is not None:
            self.format(format)
        if schema is not None:
            self.schema(schema)

        paths = [value for name, value in self._options.items() if name.lower() == "path"]
        if len(paths := [given for given in (path, *paths) if given is not None]) != 1:
            raise ArgumentError("A read needs its path either as an argument or as the option path.")
        rest = {name: value for name, value in self._options.items() if name.lower() != "path"}
        return read(self._session, self._format, paths[0], rest)

    def parquet(self, *paths: Path, **options: object) -> DataFrame:
        """Is `load`, as Parquet."""
        return self.load(paths, "parquet", None, **options)

    def csv(self, path: Paths, schema: "Schema | None" = None, sep: str | None = None, **options: object) -> DataFrame:
        """Is `load`, as CSV. As in Spark, it takes `header=True` for names and `inferSchema=True` for types."""
        return self.load(path, "csv", schema, sep=sep, **options)

    def json(self, path: Paths, schema: "Schema | None" = None, **options: object) -> DataFrame:
        """Is `load`, as JSON. As in Spark, it takes `multiLine=True` for anything but a value on each line."""
        return self.load(path, "json", schema, **options)

    def text(self, paths: Paths, wholetext: bool = False, lineSep: str | None = None, **options: object) -> DataFrame:
        """Is `load`, with a row for each line in the column `value`."""
        return self.load(paths, "text", None, wholetext=wholetext or None, lineSep=lineSep, **options)

    def orc(self, path: Paths, **options: object) -> DataFrame:
        """Is refused, with the names of the formats that can be read."""
        return self.load(path, "orc", None, **options)

    def table(self, tableName: str) -> DataFrame:
        """Is `Connection.table`."""
        return self._table(tableName)


def read(session: Session, file_format: str, paths: object, options: Mapping[str, object]) -> DataFrame:
    """Returns the rows of some files."""
    texts = {name: _text(name, value) for name, value in options.items() if value is not None}

    # A table belongs to no connection, so it is told this one's zone.
    if "timezone" not in {name.lower().replace("_", "") for name in texts}:
        texts["timeZone"] = session.settings().zone
    return DataFrame(session, Leaf(tables.from_files(file_format, paths, texts, session.stores)))


def _text(option: str, value: object) -> str:
    if isinstance(value, StructType | pa.Schema):
        return _type_of(value)._sql()
    if isinstance(value, Mapping):
        return ", ".join(f"{quote(str(name))} {_type_text(kind)}" for name, kind in value.items())
    if isinstance(value, list | tuple | set):
        raise ArgumentError(f"The option {option} takes one value, not {value!r:.100}.")
    return str(value)


def _type_text(kind: object) -> str:
    if not isinstance(kind, str | DataType | pa.DataType):
        raise ArgumentError(f'The type of a column is such as "string" or StringType(), not {kind!r}.')
    return kind if isinstance(kind, str) else _type_of(kind)._sql()
