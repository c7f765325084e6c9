"""Connections."""

from collections.abc import Mapping, Sequence
from typing import Any

from fuseline import _creation, _reader, _templates
from fuseline._bridge import tables
from fuseline._bridge.calls import encode
from fuseline._bridge.session import Session
from fuseline._bridge.tables import Path, Paths
from fuseline._catalog import Catalog, Conf
from fuseline._dataframe import DataFrame
from fuseline._errors import Error, expect
from fuseline._plan import Leaf, Node
from fuseline._reader import DataFrameReader
from fuseline._registry import UdfRegistry
from fuseline._values.parameters import parameter_batch
from fuseline.types import DataType, Schema


def connect(
    *,
    threads: int | None = None,
    memory_limit: int | str | None = None,
    temp_dir: Path | None = None,
    ansi: bool = True,
    timezone: str = "UTC",
    union_fusion: bool = True,
    simd: bool = True,
    progress: bool = True,
) -> "Connection":
    """Opens a connection.

    Args:
        threads: The most that work on one query. The default is the number of cores.
        memory_limit: For all its queries together, in bytes or with a unit: "2GB".
        temp_dir: Where rows go that do not fit.
        ansi: As `spark.sql.ansi.enabled`: whether overflow and bad casts are errors.
        timezone: As `spark.sql.session.timeZone`.
        union_fusion: False runs each branch of a union as a stage of its own. Results are the same.
        simd: False uses no vector instructions. Results are the same.
        progress: Whether a query that takes over a second shows a bar, in a terminal or a notebook.
    """
    options = {
        "threads": threads,
        "memory_limit": memory_limit,
        "temp_dir": temp_dir,
        "ansi": ansi,
        "timezone": timezone,
        "union_fusion": union_fusion,
        "simd": simd,
    }
    return Connection(Session(_as_text(options), shows_progress=progress))


class Connection:
    """Settings, and names for tables and functions. `connect` makes one, and any number of threads may share it."""

    def __init__(self, session: Session) -> None:
        self._open_session: Session | None = session

    def __enter__(self) -> "Connection":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<fuseline.Connection{'' if self._open_session else ', closed'}>"

    def close(self) -> None:
        """Closes the connection. Its dataframes go on working, and its tables are released with the last of them."""
        self._open_session = None

    stop = close

    @property
    def _session(self) -> Session:
        if (session := self._open_session) is None:
            raise Error("The connection has been closed.", "CONNECTION_CLOSED", "08003")
        return session

    def sql(self, sqlQuery: str, args: Mapping[str, Any] | Sequence[Any] | None = None, **kwargs: Any) -> DataFrame:
        """Checks a query, and returns it as a dataframe. A statement such as SET or INSERT takes effect now.

        Args:
            sqlQuery: One statement in Spark SQL.
            args: Values for its parameters: a mapping for `:name`, or a sequence for `?`.
            kwargs: As in PySpark, what fills fields such as `{orders}`: dataframes, names of columns, or values.
        """
        session = self._session
        with _templates.filled(session, sqlQuery, kwargs) as query:
            prepared = session.prepare_sql(query, parameter_batch(args))

        if prepared.writes():
            prepared.collect()
            nothing = Node("limit", input=Node("values", rows=[[]]), count=Node("literal", type="int", value=0))
            return DataFrame(session, nothing)

        return DataFrame(session, Leaf(prepared.handle, query), prepared)

    def table(self, tableName: str) -> DataFrame:
        """Returns the table or view that has a name now."""
        encode(tableName, "name")
        session = self._session
        prepared = session.prepare_plan(Node("table", name=[tableName]))
        return DataFrame(session, Node("aliased", input=Leaf(prepared.handle), name=tableName), prepared)

    def range(self, start: int, end: int | None = None, step: int = 1, numPartitions: int | None = None) -> DataFrame:
        """Returns the column `id`, with the numbers of Python's `range`."""
        bounds = {"start": 0, "end": start} if end is None else {"start": start, "end": end}
        numbers = {name: str(expect(number, int, name)) for name, number in (*bounds.items(), ("step", step))}
        return self._checked(Node("range", **numbers, slices=numPartitions))

    def createDataFrame(
        self,
        data: Any,
        schema: "Schema | DataType | Sequence[str] | None" = None,
        samplingRatio: float | None = None,
        verifySchema: bool = True,
    ) -> DataFrame:
        """Returns rows that are in memory, with the types that PySpark would give them.

        Args:
            data: Tuples, lists, `Row`s, dicts or objects; a pandas dataframe; a NumPy array; or an Arrow table.
            schema: Only the names of the columns; or their types too, as in "id int, name string"; or the type of a
                single column, whose values the data are. Without types they are found from the data.
            samplingRatio: Unused: every row counts.
            verifySchema: Unused: a value that does not fit its column is always an error.
        """
        return self._checked(_creation.create(self._session, data, schema))

    def _checked(self, plan: Node) -> DataFrame:
        return DataFrame(self._session, plan)._derive(plan)

    def read_parquet(self, paths: Paths, **options: object) -> DataFrame:
        """Returns the rows of Parquet files, whose names and schemas are read now.

        Args:
            paths: A file, a folder or a glob, or several. Hive's partition folders become columns.
            options: Spark's options for reading Parquet, such as `mergeSchema=False` or `basePath`.
        """
        return _reader.read(self._session, "parquet", paths, options)

    def read_csv(self, paths: Paths, **options: object) -> DataFrame:
        """Returns the rows of CSV files, after finding their encoding, separator, header and types.

        A value that does not fit, or that could mean two things, is an error that names its line and an option.

        Args:
            paths: As for `read_parquet`. The files may be compressed, and their columns are matched by name.
            options: What need not be found, such as `sep=";"`, `header=False`, `nullValue="NA"`, `dayFirst=True` or
                `columnTypes={"price": "decimal(9,2)"}`. Spark's options have Spark's meanings.
        """
        return _reader.read(self._session, "csv", paths, {"detect": True, **options})

    def read_json(self, paths: Paths, **options: object) -> DataFrame:
        """Returns the rows of JSON files: a value on each line, an array, or documents of many lines.

        Objects become structs and arrays stay arrays. A record that is not JSON is an error that names its line.

        Args:
            paths: As for `read_csv`.
            options: Such as `schema`, `columnTypes` or `mode="DROPMALFORMED"`. Spark's options have Spark's meanings.
        """
        return _reader.read(self._session, "json", paths, {"detect": True, **options})

    def read_arrow(self, paths: Paths, **options: object) -> DataFrame:
        """Returns the rows of Arrow IPC files (Feather) or streams. The arguments are as for `read_parquet`."""
        return _reader.read(self._session, "arrow", paths, options)

    @property
    def read(self) -> DataFrameReader:
        """PySpark's builder of reads, which has Spark's defaults and detects nothing."""
        return DataFrameReader(self._session, self.table)

    def register_filesystem(self, scheme: str, filesystem: object) -> None:
        """Has the paths of a scheme read and written through a filesystem, in place of the one that is found for it.

        Args:
            scheme: Such as "s3".
            filesystem: One of `pyarrow.fs` or of fsspec, with its own endpoint and keys.
        """
        encode(scheme, "scheme")
        self._session.stores.register(scheme, filesystem)

    def register(self, name: str, data: object) -> None:
        """Gives a name to some rows, in place of whatever had it.

        Args:
            name: What queries call them, in any case.
            data: A dataframe of Fuseline, pandas or Polars; a pyarrow table, batch, dataset or reader; batches in a
                list or from a generator; or anything with `__arrow_c_stream__` or `__arrow_c_array__`. What is in
                memory is not copied. A reader or a generator can be read by one query.
        """
        encode(name, "name")
        session = self._session
        if isinstance(data, DataFrame):
            data._register(session, name)
        else:
            session.register(name, tables.from_python(data, session.loans))

    @property
    def udf(self) -> UdfRegistry:
        """Lets SQL call a Python function: `con.udf(function)`, `@con.udf`, or as in PySpark `con.udf.register`."""
        return UdfRegistry(self._session)

    @property
    def catalog(self) -> Catalog:
        """The tables and views."""
        return Catalog(self._session)

    @property
    def conf(self) -> Conf:
        """The settings."""
        return Conf(self._session)


def _as_text(options: Mapping[str, object]) -> dict[str, str]:
    return {name: str(value) for name, value in options.items() if value is not None}
