"""A plan and its columns, which every method of a dataframe starts from."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, cast, overload

import pyarrow as pa

from fuseline import _checking
from fuseline._bridge.query import Query
from fuseline._bridge.session import Session
from fuseline._bridge.types import arrow_type
from fuseline._column import Column, column_of, spread
from fuseline._errors import ArgumentError, UnsupportedError
from fuseline._names import reference
from fuseline._plan import Node
from fuseline.types import StructType, _from_engine

if TYPE_CHECKING:
    from fuseline._dataframe import DataFrame

# What to do for the things that people bring from PySpark, DuckDB and pandas, and that are not here.
_INSTEAD = {
    "rdd": "There are no RDDs: use collect, toLocalIterator, mapInPandas or a UDF.",
    "inputFiles": 'Read with the option pathColumn="file" for a column of paths.',
    **dict.fromkeys(["writeStream", "withWatermark"], "There is no streaming."),
    **dict.fromkeys(["createGlobalTempView", "createOrReplaceGlobalTempView"], "Use createOrReplaceTempView."),
    **dict.fromkeys(["fetchall", "fetchone", "fetchmany"], "Use collect, first or take."),
    **dict.fromkeys(["df", "fetchdf", "to_df", "arrow", "pl"], "Use to_pandas, to_arrow or to_polars."),
    **dict.fromkeys(["to_csv", "to_parquet", "to_json", "writeTo"], "Use write_csv, write_parquet or write_json."),
    "shape": "Use count and columns.",
}


class Frame:
    """What a dataframe is made of."""

    isStreaming = False

    def __init__(self, session: Session, plan: Node, prepared: Query | None = None) -> None:
        self._session = session
        self._plan = plan
        self._prepared = prepared
        if prepared is not None:
            plan.outline = prepared.outline()
        elif plan.settings is None:
            plan.settings = session.settings()

    def __repr__(self) -> str:
        return f"DataFrame[{', '.join(f'{name}: {kind}' for name, kind in self.dtypes)}]"

    @property
    def schema(self) -> pa.Schema:
        """The columns, as a pyarrow schema with the types that PySpark's `toArrow()` gives. Nothing is run."""
        return pa.schema(arrow_type(_checking.outline(self._session, self._plan)))

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return list(self.schema.names)

    @property
    def dtypes(self) -> list[tuple[str, str]]:
        """The name and the SQL type of each column."""
        return [(field.name, field.dataType.simpleString()) for field in self._struct()]

    def printSchema(self, level: int | None = None) -> None:
        """Prints the columns as a tree, down to a level if one is given. Any of them may hold NULL."""
        print(self._struct().treeString(level or 0))

    @overload
    def __getitem__(self, item: str | int) -> Column: ...

    @overload
    def __getitem__(self, item: Column | list[Any] | tuple[Any, ...]) -> "DataFrame": ...

    def __getitem__(self, item: object) -> "Column | DataFrame":
        """Gives this dataframe's column of a name or an index. A condition is for `filter`, a list for `select`."""
        if isinstance(item, Column):
            return self._frame.filter(item)
        if isinstance(item, list | tuple):
            return self._frame.select(*item)
        if isinstance(item, int):
            return Column(Node("name", parts=[self.columns[item]], of=self._plan))
        if not isinstance(item, str):
            raise ArgumentError(f"A dataframe takes a name, an index, a condition or a list in [], not {item!r}.")

        column = reference(item, of=self._plan)
        if not self._may_have(item) or "." in item:
            self._then("select", items=[column])
        return Column(column)

    def __getattr__(self, name: str) -> Column:
        if name.startswith("_") or hasattr(type(self), name) or not self._may_have(name):
            message = f"The dataframe has no column or attribute {name!r}. {_INSTEAD.get(name, '')}"
            raise AttributeError(message.rstrip(), name=name, obj=self)
        return Column(Node("name", parts=[name], of=self._plan))

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *filter(str.isidentifier, self.columns)})

    def _may_have(self, name: str) -> bool:
        """Reports whether there is a column of just that name, or else whether it would cost too much to find out."""
        try:
            return not _checking.is_cheap(self._plan) or name in self.columns
        except UnsupportedError:
            return True

    @property
    def _frame(self) -> "DataFrame":
        return cast("DataFrame", self)

    def _struct(self) -> StructType:
        struct: StructType = _from_engine(_checking.outline(self._session, self._plan))
        return struct

    def _query(self) -> Query:
        # A query over kept rows is not held on to, or `clearCache` could not free them.
        if self._plan.is_cached:
            return self._session.prepare_plan(self._plan)

        if self._prepared is None:
            self._prepared = self._session.prepare_plan(self._plan)
        return self._prepared

    def _then(self, op: str, **fields: Any) -> "DataFrame":
        """Returns the dataframe that has one more node, whose input is this one."""
        return self._derive(Node(op, input=self._plan, **fields))

    def _derive(self, plan: Node, *others: "Frame") -> "DataFrame":
        """Returns the dataframe of a plan over this one, and perhaps others, or raises what is wrong with it."""
        for other in others:
            if other._session is not self._session:
                self._session.loans.borrowed.add(other._session.loans)

        _checking.check(self._session, plan, [frame._plan for frame in (self, *others)])
        return type(self._frame)(self._session, plan)

    def _keys(self, cols: Iterable[object]) -> list[Column]:
        """Returns columns to group or sort by, where an int is a position from 1, and descends if it is negative."""

        def key(col: object) -> Column:
            if not isinstance(col, int) or isinstance(col, bool):
                return column_of(col)
            if col == 0:
                raise IndexError("The positions of columns count from 1.")
            return self[col - 1] if col > 0 else self[-col - 1].desc()

        return [key(col) for col in spread(cols)]
