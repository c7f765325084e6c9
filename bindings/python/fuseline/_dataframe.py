"""Dataframes."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from fuseline import _show
from fuseline._errors import ArgumentError
from fuseline._plan import Leaf, Node
from fuseline._query import Query, Run
from fuseline._session import Session
from fuseline._types import sql_type

if TYPE_CHECKING:
    import pandas
    import polars


class DataFrame:
    """A query. It never changes and holds no rows: it runs anew each time that they are asked for."""

    def __init__(self, session: Session, plan: Node, prepared: Query | None = None) -> None:
        self._session = session
        self._plan = plan
        self._prepared = prepared

    def __repr__(self) -> str:
        return f"DataFrame[{', '.join(f'{field.name}: {sql_type(field.type)}' for field in self.schema)}]"

    @property
    def schema(self) -> pa.Schema:
        """The columns, in the types that PySpark's `toArrow()` gives. Nothing is run."""
        return self._query().schema

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return list(self.schema.names)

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
        texts = self._session.prepare_plan(_show.first_rows_as_text(self._plan, self.schema, n + 1)).collect()
        print(_show.render(texts, self.schema, n, 20 if truncate is True else int(truncate), vertical=vertical))

    def explain(self, analyze: bool = False) -> str:
        """Describes the query's stages, branches, shared scans and detours.

        Args:
            analyze: True runs the query, and adds the rows and the time of each step.
        """
        if not analyze:
            return _Text(self._query().explain())

        with Run(self._query(), timed=True) as run:
            run.finish()
            return _Text(run.explain())

    def profile(self) -> dict[str, Any]:
        """Runs the query, and returns as data what `explain(analyze=True)` returns as text."""
        with Run(self._query(), timed=True) as run:
            run.finish()
            return run.profile()

    def _query(self) -> Query:
        if self._prepared is None:
            self._prepared = self._session.prepare_plan(self._plan)
        return self._prepared

    def _register(self, session: Session, name: str) -> None:
        if session is not self._session:
            session.loans.borrowed.add(self._session.loans)
        session.register(name, self._plan.handle if isinstance(self._plan, Leaf) else self._query().handle)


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
