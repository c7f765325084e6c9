"""Fuseline and its peers behind one interface. Each imports its library only in the process that measures it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

OURS = "fuseline"
THREADS = 2

_DUCKDB_TEMP = Path(".build/bench/duckdb.tmp")

# For what sizes its pool of threads as it loads.
ENVIRONMENT = dict.fromkeys(
    ["GOMAXPROCS", "POLARS_MAX_THREADS", "OMP_NUM_THREADS", "TOKIO_WORKER_THREADS"], str(THREADS)
)


@dataclass(frozen=True)
class Udf:
    """A Python function of one argument, whose result has the same SQL type."""

    name: str
    function: Callable[[Any], Any]
    type: str
    vectorized: bool = False


class Engine(ABC):
    """An engine with nothing registered yet. It is given SQL in Spark's dialect."""

    version: str

    @abstractmethod
    def add_table(self, name: str, path: Path, *, in_memory: bool) -> None:
        """Names a Parquet file, or an Arrow table with its rows."""

    @abstractmethod
    def collect(self, sql: str) -> pa.Table:
        """Runs a query."""

    def collect_from_file(self, sql: str, path: Path) -> pa.Table:
        """Runs a query whose {source} is a file of CSV or JSON lines, with nothing kept from an earlier one."""
        return self.collect(sql.format(source=f"'{path}'"))

    def stream(self, sql: str) -> Iterable[pa.RecordBatch]:
        """Runs a query without holding its result."""
        raise NotImplementedError

    def prepare(self, sql: str) -> None:
        """Does all that comes before running a query."""
        raise NotImplementedError

    def add_udf(self, udf: Udf) -> None:
        """Lets queries call a function."""
        raise NotImplementedError

    def limit_memory(self, megabytes: int) -> None:
        """Sets the most memory that its queries may use, in units of 1,048,576 bytes."""
        raise NotImplementedError

    def write(self, sql: str, path: Path) -> None:
        """Writes the rows of a query as one file, in the format of its suffix. Parquet is compressed with Snappy."""
        raise NotImplementedError

    def cancel(self) -> None:
        """Stops the query that another thread is running."""
        raise NotImplementedError

    def is_alive(self) -> bool:
        """Reports whether it can go on after a failure."""
        return True


class Fuseline(Engine):
    """The library in dist/, through the Python package."""

    def __init__(self, threads: int = THREADS) -> None:
        import fuseline

        self.version = fuseline.__version__
        self._con = fuseline.connect(threads=threads)

    def add_table(self, name: str, path: Path, *, in_memory: bool) -> None:
        self._con.register(name, pq.read_table(path) if in_memory else self._con.read_parquet(path))

    def collect(self, sql: str) -> pa.Table:
        return self._con.sql(sql).to_arrow()

    def collect_from_file(self, sql: str, path: Path) -> pa.Table:
        import fuseline

        # A connection remembers what it has found of a file.
        with fuseline.connect(threads=THREADS) as con:
            return con.sql(sql.format(source=f"'{path}'")).to_arrow()

    def stream(self, sql: str) -> Iterable[pa.RecordBatch]:
        yield from pa.RecordBatchReader.from_stream(self._con.sql(sql))

    def prepare(self, sql: str) -> None:
        self._con.sql(sql)

    def add_udf(self, udf: Udf) -> None:
        self._con.udf(udf.function, name=udf.name, returns=udf.type, vectorized=udf.vectorized)

    def limit_memory(self, megabytes: int) -> None:
        self._con.sql(f"SET memory_limit = {megabytes}MB")

    def write(self, sql: str, path: Path) -> None:
        getattr(self._con.sql(sql), f"write_{path.suffix[1:]}")(path)


class DuckDB(Engine):
    """It may keep footers between queries, as a table of ours does, and is told to treat NULLs as Spark does."""

    def __init__(self) -> None:
        import duckdb

        self.version = duckdb.__version__
        self._con = duckdb.connect(config={"threads": THREADS, "temp_directory": str(_DUCKDB_TEMP)})
        self._con.execute("SET enable_progress_bar = false")
        self._con.execute("SET parquet_metadata_cache = true")
        self._con.execute("SET default_null_order = 'nulls_first_on_asc_last_on_desc'")
        self._con.execute("SET max_expression_depth = 100000")  # a union is as deep as it has branches
        self._con.execute("CREATE MACRO concat(a, b) AS a || b, (a, b, c) AS a || b || c")  # its own skips NULLs
        self._con.execute("CREATE MACRO octet_length(s) AS strlen(s)")  # its own takes no strings
        self._con.execute("CREATE MACRO unix_date(d) AS d - DATE '1970-01-01'")

    def add_table(self, name: str, path: Path, *, in_memory: bool) -> None:
        if in_memory:
            self._con.register(name, pq.read_table(path))
        else:
            self._con.read_parquet(str(path)).create_view(name)

    def collect(self, sql: str) -> pa.Table:
        return self._con.sql(_with_double_quotes(sql)).to_arrow_table()

    def stream(self, sql: str) -> Iterable[pa.RecordBatch]:
        reader: pa.RecordBatchReader = self._con.sql(_with_double_quotes(sql)).to_arrow_reader(1 << 16)
        yield from reader

    def add_udf(self, udf: Udf) -> None:
        from duckdb.func import PythonUDFType

        kind = PythonUDFType.ARROW if udf.vectorized else PythonUDFType.NATIVE
        sql_type = self._con.sqltype(udf.type)
        self._con.create_function(udf.name, udf.function, [sql_type], sql_type, type=kind)

    def limit_memory(self, megabytes: int) -> None:
        _DUCKDB_TEMP.parent.mkdir(parents=True, exist_ok=True)  # it makes only the last folder itself
        self._con.execute(f"SET memory_limit = '{megabytes}MiB'")

    def write(self, sql: str, path: Path) -> None:
        self._con.execute(f"COPY ({_with_double_quotes(sql)}) TO ? (FORMAT {path.suffix[1:]})", [str(path)])


class Polars(Engine):
    """Its streaming engine. A table in memory is converted to its own layouts beforehand."""

    def __init__(self) -> None:
        import polars

        self.version = polars.__version__
        self._context = polars.SQLContext()

    def add_table(self, name: str, path: Path, *, in_memory: bool) -> None:
        import polars

        self._context.register(name, polars.DataFrame(pq.read_table(path)) if in_memory else polars.scan_parquet(path))

    def collect(self, sql: str) -> pa.Table:
        return self._context.execute(_with_double_quotes(sql)).collect(engine="streaming").to_arrow()

    def collect_from_file(self, sql: str, path: Path) -> pa.Table:
        import polars

        scan = polars.scan_csv if path.suffix == ".csv" else polars.scan_ndjson
        self._context.register("source", scan(path))
        return self.collect(sql.format(source="source"))

    def write(self, sql: str, path: Path) -> None:
        rows = self._context.execute(_with_double_quotes(sql))
        if path.suffix == ".parquet":
            rows.sink_parquet(path, compression="snappy")
        else:
            (rows.sink_csv if path.suffix == ".csv" else rows.sink_ndjson)(path)


class DataFusion(Engine):
    """It is told to sort NULLs as Spark does, and to take a literal with a point for a decimal."""

    def __init__(self) -> None:
        import datafusion

        self.version = datafusion.__version__
        config = datafusion.SessionConfig().with_target_partitions(THREADS)
        config = config.set("datafusion.sql_parser.default_null_ordering", "nulls_min")
        self._context = datafusion.SessionContext(config.set("datafusion.sql_parser.parse_float_as_decimal", "true"))

    def add_table(self, name: str, path: Path, *, in_memory: bool) -> None:
        if not self._context.table_exist(name):
            self._context.register_parquet(name, str(path))

    def collect(self, sql: str) -> pa.Table:
        sql = re.sub(r"\byear\(", "date_part('year', ", sql)  # it has no such function
        return self._context.sql(_with_double_quotes(sql)).to_arrow_table()


def _with_double_quotes(sql: str) -> str:
    return sql.replace("`", '"')


# In the order in which they run. The first that answers a workload is the one that the others must agree with.
ENGINES: dict[str, Callable[[], Engine]] = {
    "duckdb": DuckDB,
    "polars": Polars,
    "datafusion": DataFusion,
    OURS: Fuseline,
}
