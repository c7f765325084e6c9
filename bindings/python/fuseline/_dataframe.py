"""Dataframes."""

import importlib
from collections.abc import Callable, Iterable, Iterator
from types import ModuleType
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec

import pyarrow as pa

from fuseline import _mapping
from fuseline._bridge.query import Run
from fuseline._display import notebook, show
from fuseline._display.profile import Profile
from fuseline._errors import ArgumentError
from fuseline._frames.actions import Actions
from fuseline._frames.columns import Columns
from fuseline._frames.combining import Combining
from fuseline._frames.grouped import Grouping
from fuseline._frames.keeping import Keeping
from fuseline._frames.missing import Missing
from fuseline._frames.rows import Rows
from fuseline._frames.statistics import Statistics
from fuseline._frames.writing import Writing
from fuseline._values.pandas import to_frame
from fuseline.types import Schema

if TYPE_CHECKING:
    import pandas
    import polars

    from fuseline._connection import Connection


_Arguments = ParamSpec("_Arguments")


class DataFrame(Columns, Rows, Combining, Grouping, Missing, Statistics, Actions, Keeping, Writing):
    """A query, with the methods of PySpark's dataframes. It holds no rows: it runs anew when they are asked for."""

    @property
    def sparkSession(self) -> "Connection":
        """A connection that shares its names and settings with the one that made this dataframe."""
        from fuseline._connection import Connection

        return Connection(self._session)

    def transform(
        self,
        func: Callable[Concatenate["DataFrame", _Arguments], "DataFrame"],
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> "DataFrame":
        """Returns `func(self, *args, **kwargs)`, so that calls can be chained."""
        if not isinstance(result := func(self, *args, **kwargs), DataFrame):
            raise ArgumentError(f"The function of transform must return a dataframe, not {type(result).__name__}.")
        return result

    def mapInPandas(
        self, func: Callable[[Iterator["pandas.DataFrame"]], Iterable["pandas.DataFrame"]], schema: Schema
    ) -> "DataFrame":
        """Returns the rows that a function yields when it is given an iterator of these, in pandas dataframes."""
        return _mapping.map_batches(self, func, schema, _mapping.Pandas)

    def mapInArrow(
        self, func: Callable[[Iterator[pa.RecordBatch]], Iterable[pa.RecordBatch]], schema: Schema
    ) -> "DataFrame":
        """Is `mapInPandas` with pyarrow's batches."""
        return _mapping.map_batches(self, func, schema, _mapping.Arrow)

    def toArrow(self) -> pa.Table:
        """Is `to_arrow`."""
        return self.to_arrow()

    def toPandas(self) -> "pandas.DataFrame":
        """Runs the query. As in PySpark, a timestamp is the time of day in the session's zone, and a map a dict."""
        _require("pandas")
        frame: pandas.DataFrame = to_frame(self.to_arrow(), self._session.settings().zone)
        return frame

    def toJSON(self, use_unicode: bool = True) -> "JsonRows":
        """Returns each row as the text of a JSON object, without its NULLs."""
        return JsonRows(self.selectExpr("to_json(struct(*))"))

    def to_arrow(self) -> pa.Table:
        """Runs the query, and returns all its rows."""
        return self._query().collect()

    def to_pandas(self, **options: Any) -> "pandas.DataFrame":
        """Runs the query. The options are those of `pyarrow.Table.to_pandas`."""
        _require("pandas")
        frame: pandas.DataFrame = self.to_arrow().to_pandas(**options)
        return frame

    def to_polars(self) -> "polars.DataFrame":
        """Runs the query."""
        frame: polars.DataFrame = _require("polars").from_arrow(self.to_arrow(), rechunk=False)
        return frame

    def __arrow_c_schema__(self) -> object:
        """Gives the schema to any library that speaks Arrow."""
        return self.schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object | None = None) -> object:
        """Gives the rows to any library that speaks Arrow. The query runs only as far as they are read."""
        query = self._query()
        return pa.RecordBatchReader.from_batches(query.schema, query.stream()).__arrow_c_stream__(requested_schema)

    def show(self, n: int = 20, truncate: bool | int = True, vertical: bool = False) -> None:
        """Prints the first rows, as PySpark does.

        Args:
            n: How many.
            truncate: The most characters of a value. True is 20, and False is all of them.
            vertical: True gives each value a line of its own.
        """
        if isinstance(n, bool) or not isinstance(n, int) or n < 0:
            raise ArgumentError(f"The number of rows to show must be an int that is not negative, not {n!r}.")

        # The row after the last tells whether there are more.
        texts = self._session.prepare_plan(show.first_rows_as_text(self._plan, self.schema, n + 1)).collect()
        print(show.render(texts, self.schema, n, 20 if truncate is True else int(truncate), vertical=vertical))

    def _repr_html_(self) -> str | None:
        """Gives a notebook the first rows."""
        if not (schema := self.schema):
            return None
        texts = self._session.prepare_plan(show.first_rows_as_text(self._plan, schema, notebook.ROWS + 1)).collect()
        return notebook.table(texts, schema, [kind for _, kind in self.dtypes])

    def explain(self, analyze: bool | str = False, *, extended: object = None, mode: str | None = None) -> str:
        """Describes the query's stages, branches, shared scans and detours.

        Args:
            analyze: True runs the query, and adds the rows and the time of each step. A str is taken for `mode`.
            extended: PySpark's, and unused: there is one description.
            mode: Likewise.
        """
        if not analyze or isinstance(analyze, str):
            return _Text(self._query().explain())

        with Run(self._query(), timed=True) as run:
            run.finish()
            return _Text(run.explain())

    def profile(self) -> Profile:
        """Runs the query, and returns as data, and as a picture, what `explain(analyze=True)` returns as text."""
        with Run(self._query(), timed=True) as run:
            run.finish()
            return Profile(run.profile(), self._plan.sql)


class JsonRows:
    """What stands for the RDD of strings that PySpark's `toJSON` returns. Each method runs the query."""

    def __init__(self, texts: DataFrame) -> None:
        self._texts = texts

    def collect(self) -> list[str]:
        """Returns them all."""
        return list(self.toLocalIterator())

    def toLocalIterator(self) -> Iterator[str]:
        """Gives them one at a time."""
        return (text for (text,) in self._texts.toLocalIterator())

    def take(self, num: int) -> list[str]:
        """Returns the first ones."""
        return [text for (text,) in self._texts.take(num)]

    def first(self) -> str:
        """Returns the first, which there must be."""
        if not (texts := self.take(1)):
            raise ArgumentError("There is no row.")
        return texts[0]

    def count(self) -> int:
        """Returns how many there are."""
        return self._texts.count()


class _Text(str):
    """Lines that a prompt or a notebook shows as they are, without quotes and escapes."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)


def _require(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as missing:
        raise ModuleNotFoundError(f"to_{name}() needs {name}: pip install {name}", name=name) from missing
