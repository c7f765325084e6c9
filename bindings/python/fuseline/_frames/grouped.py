"""Aggregates: the methods that group a dataframe, and what they return."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from fuseline import _mapping
from fuseline._column import Column, ColumnOrName, column_of, constant, expressions, function, is_cast, spread
from fuseline._errors import AnalysisError, ArgumentError, UnsupportedError, expect
from fuseline._frames.base import Frame
from fuseline._names import reference
from fuseline._plan import Node
from fuseline._values.literals import literal
from fuseline._values.objects import refuse_months
from fuseline.types import AtomicType, DataType, NumericType, Schema

if TYPE_CHECKING:
    import pandas

    from fuseline._dataframe import DataFrame

_Keys = Iterable["ColumnOrName | int"]

_MOST_CUBE_KEYS = 16
_MOST_PIVOT_VALUES = 10_000

# What the dict of `agg` may call these functions.
_SYNONYMS = {"average": "avg", "mean": "avg", "std": "stddev", "size": "count"}


class Grouping(Frame):
    """The methods of a dataframe that aggregate."""

    def groupBy(self, *cols: "ColumnOrName | int | _Keys") -> "GroupedData":
        """Groups the rows by columns, names, or positions from 1."""
        return GroupedData(self._frame, self._keys(cols))

    groupby = groupBy

    def rollup(self, *cols: "ColumnOrName | int | _Keys") -> "GroupedData":
        """Groups by all the columns, then by all but the last, and so on down to none."""
        keys = self._keys(cols)
        return GroupedData(self._frame, keys, [list(range(count)) for count in range(len(keys), -1, -1)])

    def cube(self, *cols: "ColumnOrName | int | _Keys") -> "GroupedData":
        """Groups by every choice of the columns."""
        if len(keys := self._keys(cols)) > _MOST_CUBE_KEYS:
            raise ArgumentError(f"A cube may have {_MOST_CUBE_KEYS} columns, not {len(keys)}.")

        choices = itertools.product([True, False], repeat=len(keys))
        return GroupedData(self._frame, keys, [list(itertools.compress(range(len(keys)), kept)) for kept in choices])

    def groupingSets(self, groupingSets: Sequence[Sequence[ColumnOrName]], *cols: ColumnOrName) -> "GroupedData":
        """Groups by each of some sets of columns in turn. The result shows the keys in `cols`."""
        shown = self._keys(cols)
        members = [[column_of(col) for col in one] for one in groupingSets]

        indexes = itertools.count(len(shown))
        sets = [[next(indexes) for _ in one] for one in members]
        return GroupedData(self._frame, shown, sets, unshown=list(itertools.chain(*members)))

    def agg(self, *exprs: Column | Mapping[str, str]) -> "DataFrame":
        """Aggregates all the rows into one."""
        return self.groupBy().agg(*exprs)


class GroupedData:
    """A dataframe in groups. Each method gives a row for each group: its keys, and then the aggregates."""

    def __init__(
        self,
        frame: "DataFrame",
        keys: list[Column],
        sets: list[list[int]] | None = None,
        *,
        unshown: Sequence[Column] = (),
        pivot: Mapping[str, Any] | None = None,
    ) -> None:
        self._frame = frame
        self._keys = keys
        self._sets = sets  # of indexes into the keys, and after them the unshown ones
        self._unshown = unshown
        self._pivot = pivot  # the key and the values of a pivot node

    def __repr__(self) -> str:
        return f"GroupedData[keys: {self._keys!r}, of: {self._frame!r}]"

    def agg(self, *exprs: Column | Mapping[str, str]) -> "DataFrame":
        """Computes aggregates, which are columns, or a dict from a column's name to a function's."""
        if not exprs:
            raise ArgumentError("agg needs an aggregate to compute.")
        if len(exprs) == 1 and isinstance(exprs[0], Mapping):
            return self._aggregate([_named_aggregate(name, col) for col, name in exprs[0].items()])
        return self._aggregate([expect(col, Column, "exprs") for col in exprs])

    def count(self) -> "DataFrame":
        """Counts the rows, as the column `count`."""
        return self._aggregate([function("count", literal(1)).alias("count")])

    def sum(self, *cols: str) -> "DataFrame":
        """Adds up some columns of numbers, or all of them."""
        return self._of_numbers("sum", cols)

    def avg(self, *cols: str) -> "DataFrame":
        """Averages some columns of numbers, or all of them."""
        return self._of_numbers("avg", cols)

    mean = avg

    def min(self, *cols: str) -> "DataFrame":
        """Finds the least value in some columns of numbers, or in all of them."""
        return self._of_numbers("min", cols)

    def max(self, *cols: str) -> "DataFrame":
        """Finds the greatest value in some columns of numbers, or in all of them."""
        return self._of_numbers("max", cols)

    def pivot(self, pivot_col: ColumnOrName, values: Sequence[Any] | None = None) -> "GroupedData":
        """Makes each aggregate a column for each value of another column.

        Args:
            pivot_col: The column whose values become names.
            values: Which values. Without them a query runs now, to find them all.
        """
        if self._pivot is not None or self._sets is not None:
            kind = "REPEATED_CLAUSE" if self._pivot else "UNSUPPORTED_FEATURE.PIVOT_AFTER_GROUP_BY"
            raise UnsupportedError("pivot can follow only groupBy.", kind, "0A000")

        key = column_of(pivot_col)
        constants = self._values_of(key) if values is None else list(map(constant, values))
        return GroupedData(self._frame, self._keys, pivot={"key": key._node, "values": constants})

    def applyInPandas(self, func: Callable[..., "pandas.DataFrame"], schema: Schema) -> "DataFrame":
        """Calls a function with each group as a pandas dataframe, and returns all the rows that it returns.

        If the function takes two arguments, the first is a tuple of the group's keys.
        """
        return _mapping.apply_to_groups(self._frame, self._keys, func, schema, _mapping.Pandas)

    def applyInArrow(self, func: Callable[..., pa.Table], schema: Schema) -> "DataFrame":
        """Is `applyInPandas` with pyarrow's tables and scalars."""
        return _mapping.apply_to_groups(self._frame, self._keys, func, schema, _mapping.Arrow)

    def _values_of(self, key: Column) -> list[Node]:
        distinct = self._frame.select(key.alias("key")).distinct()
        found = distinct.orderBy("key").limit(_MOST_PIVOT_VALUES + 1).to_arrow()
        refuse_months(found.schema)
        if len(found) > _MOST_PIVOT_VALUES:
            message = f"The pivot's column has over {_MOST_PIVOT_VALUES} values. Say which of them are wanted."
            raise AnalysisError(message, "LIMIT_EXCEEDED", "54000")

        kind = distinct._struct()[0].dataType._sql()
        return [Node("call", name="cast", type=kind, args=[literal(value)]) for value in found["key"]]

    def _of_numbers(self, name: str, cols: Sequence[str]) -> "DataFrame":
        if not cols:
            fields = self._frame._struct()
            numbers = [Node("column", index=i) for i, f in enumerate(fields) if isinstance(f.dataType, NumericType)]
            return self._aggregate([function(name, number) for number in numbers])

        for field in self._frame.select(*cols)._struct():
            if not isinstance(field.dataType, NumericType):
                message = f"{name}() is for numbers, and `{field.name}` is {field.dataType.simpleString()}. Use agg."
                raise AnalysisError(message, "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "42K09")
        return self._aggregate([function(name, _as_field(reference(col))) for col in spread(cols)])

    def _aggregate(self, aggregates: list[Column]) -> "DataFrame":
        keys, measures = (list(map(_named, expressions([cols]))) for cols in (self._keys, aggregates))
        if self._pivot is not None:
            return self._frame._then("pivot", **self._pivot, aggregates=measures, grouped=True, group_by=keys)

        # By its position a key is computed once, and a constant one cannot be taken for a position.
        has_star = any(key.op == "star" for key in keys)
        positions = range(1, len(self._frame.select(self._keys).columns) + 1 if has_star else len(keys) + 1)
        group_by = [*map(literal, positions), *expressions([self._unshown])]
        if not group_by and self._sets is None:
            return self._frame._then("select", items=measures, having=literal(True))  # one row, even of constants

        try:
            return self._frame._then("select", items=keys + measures, group_by=group_by, grouping_sets=self._sets)
        except AnalysisError as error:
            if error.condition != "GROUP_BY_POS_AGGREGATE":
                raise
        raise AnalysisError(
            "A key of groupBy cannot hold an aggregate. Put that in agg.", "GROUP_BY_AGGREGATE", "42903"
        )


def _named_aggregate(name: str, col: str) -> Column:
    name = expect(name, str, "exprs").lower()
    return function(_SYNONYMS.get(name, name), reference(expect(col, str, "exprs")))


# PySpark names what follows in ways that a select list, which is what the engine knows, does not.


def _named(item: Node) -> Node:
    if not is_cast(item) or (column := item.references[0]).op != "name" or len(column.fields["parts"]) > 1:
        return item
    if not isinstance(kind := DataType.fromDDL(item.fields["type"]), AtomicType):
        return item

    cast = "TRY_CAST" if item.fields.get("mode") == "try" else "CAST"
    return Node("alias", expr=item, name=f"{cast}({column.fields['parts'][0]} AS {kind.simpleString().upper()})")


def _as_field(name: Node) -> Node:
    parts = name.fields.get("parts", ())
    return Node("alias", expr=name, name=parts[-1]) if len(parts) > 1 else name
