"""The methods that choose, compute and name columns."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from fuseline._column import Column, ColumnOrName, expressions, is_cast, spread
from fuseline._errors import AnalysisError, expect
from fuseline._frames.base import Frame
from fuseline._plan import Node

if TYPE_CHECKING:
    from fuseline._dataframe import DataFrame


class Columns(Frame):
    """The methods of a dataframe that keep its rows."""

    def select(self, *cols: "ColumnOrName | Iterable[ColumnOrName]") -> "DataFrame":
        """Returns some columns. `"*"` is all of them, and `"name.*"` those of an alias or a struct."""
        return self._then("select", items=list(map(_named, expressions(cols))))

    def selectExpr(self, *expr: str | Iterable[str]) -> "DataFrame":
        """Is `select` for expressions in SQL."""
        return self._then("select", items=[Node("sql_expr", text=expect(text, str, "expr")) for text in spread(expr)])

    def colRegex(self, colName: str) -> Column:
        """Stands, in `select`, for the columns whose whole names match a regular expression in back-quotes."""
        if len(expect(colName, str, "colName")) > len("``") and colName[0] == colName[-1] == "`":
            return Column(Node("star", pattern=colName[1:-1]))
        return self[colName]

    def withColumn(self, colName: str, col: Column) -> "DataFrame":
        """Replaces the column of that name, or adds one at the end."""
        return self.withColumns({colName: col})

    def withColumns(self, colsMap: Mapping[str, Column]) -> "DataFrame":
        """Is `withColumn` for several at once."""
        items = [
            {"name": expect(name, str, "colName"), "expr": expect(col, Column, "col")._node}
            for name, col in expect(colsMap, dict, "colsMap").items()
        ]
        return self._then("with_columns", items=items)

    def withColumnRenamed(self, existing: str, new: str) -> "DataFrame":
        """Renames a column, if there is one of that name."""
        return self.withColumnsRenamed({existing: new})

    def withColumnsRenamed(self, colsMap: Mapping[str, str]) -> "DataFrame":
        """Is `withColumnRenamed` for each pair in turn."""
        renames = [
            {"from": expect(old, str, "existing"), "to": expect(new, str, "new")}
            for old, new in expect(colsMap, dict, "colsMap").items()
        ]
        return self._then("rename", renames=renames)

    def drop(self, *cols: ColumnOrName) -> "DataFrame":
        """Leaves out every column of a name, or the one that a `Column` refers to. What is absent is ignored."""
        names = [col for col in cols if isinstance(col, str)]
        columns = [expect(col, Column, "cols")._node for col in cols if not isinstance(col, str)]
        return self._then("drop", names=names, columns=columns)

    def toDF(self, *cols: str) -> "DataFrame":
        """Gives every column a new name."""
        if not cols and self.columns:
            raise AnalysisError("toDF needs a name for each column.", "ASSIGNMENT_ARITY_MISMATCH", "42802")
        return self._then("aliased", columns=[expect(name, str, "cols") for name in cols])

    def alias(self, alias: str) -> "DataFrame":
        """Names the dataframe, so that `"alias.column"` tells its columns from those of another in a join."""
        return self._then("aliased", name=expect(alias, str, "alias"))

    def unpivot(
        self,
        ids: "ColumnOrName | Iterable[ColumnOrName]",
        values: "ColumnOrName | Iterable[ColumnOrName] | None",
        variableColumnName: str,
        valueColumnName: str,
    ) -> "DataFrame":
        """Turns columns into rows: one for each of `values`, with the `ids`, that column's name and its value.

        Args:
            ids: The columns that each row repeats.
            values: None for all the others.
            variableColumnName: The new column of names.
            valueColumnName: The new column of values.
        """
        if values is not None and not spread([values]):
            raise AnalysisError("unpivot needs a column of values.", "UNPIVOT_REQUIRES_VALUE_COLUMNS", "428C9")

        return self._then(
            "melt",
            ids=expressions([ids]),
            values=None if values is None else expressions([values]),
            name_column=expect(variableColumnName, str, "variableColumnName"),
            value_column=expect(valueColumnName, str, "valueColumnName"),
        )

    melt = unpivot

    def scalar(self) -> Column:
        """Returns the one value of this dataframe, as a subquery. `Column.outer` refers to the query around it."""
        return Column(Node("subquery", kind="scalar", query=self._plan))

    def exists(self) -> Column:
        """Returns whether this dataframe has a row, as a subquery."""
        return Column(Node("subquery", kind="exists", query=self._plan))


def _named(item: Node) -> Node:
    """In PySpark's `select`, a name or an alias shows through any number of casts."""
    inner = item
    while is_cast(inner):
        inner = inner.references[0]

    if inner is item or inner.op not in ("name", "alias") or len(inner.fields.get("parts", ())) > 1:
        return item
    return Node("alias", expr=item, name=inner.fields["name"] if inner.op == "alias" else inner.fields["parts"][0])
