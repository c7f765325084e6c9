"""The methods that make one dataframe of two."""

import functools
import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING

from fuseline._column import Column, spread
from fuseline._errors import AnalysisError, ArgumentError, expect
from fuseline._frames.base import Frame
from fuseline._plan import Node

if TYPE_CHECKING:
    from fuseline._dataframe import DataFrame

# PySpark's words for the kinds of join, without their underscores.
_JOIN_KINDS = {
    **dict.fromkeys(["inner", "cross"], "inner"),
    **dict.fromkeys(["left", "leftouter"], "left"),
    **dict.fromkeys(["right", "rightouter"], "right"),
    **dict.fromkeys(["outer", "full", "fullouter"], "full"),
    **dict.fromkeys(["semi", "leftsemi"], "semi"),
    **dict.fromkeys(["anti", "leftanti"], "anti"),
}


class Combining(Frame):
    """The joins and set operations of a dataframe."""

    def join(
        self,
        other: "DataFrame",
        on: str | Column | Sequence[str] | Sequence[Column] | None = None,
        how: str | None = None,
    ) -> "DataFrame":
        """Pairs the rows of two dataframes.

        Args:
            other: The right side.
            on: Conditions that must all hold; or the names of columns that must be equal on both sides, which the
                result has once, and first. Without any, every pair is kept.
            how: inner (the default), cross, left, right, full or outer, semi, anti, or another of PySpark's words.
        """
        return self._join(_dataframe(other)._plan, other, on, how)

    def crossJoin(self, other: "DataFrame") -> "DataFrame":
        """Pairs every row with every row of another dataframe."""
        return self.join(other)

    def lateralJoin(self, other: "DataFrame", on: Column | None = None, how: str | None = None) -> "DataFrame":
        """Is an inner or left join whose right side reads this one's columns, through `Column.outer`."""
        return self._join(Node("lateral", input=_dataframe(other)._plan), other, on, how)

    def _join(self, right: Node, other: Frame, on: object, how: str | None) -> "DataFrame":
        kind = _JOIN_KINDS.get("inner" if how is None else expect(how, str, "how").lower().replace("_", ""))
        if kind is None:
            message = f"There is no {how!r} join. The kinds are inner, cross, left, right, full, semi and anti."
            raise AnalysisError(message, "UNSUPPORTED_JOIN_TYPE", "0A000")

        sides = {"kind": kind, "left": self._plan, "right": right}
        terms = [] if on is None else spread([on])
        if not terms:
            return self._derive(Node("join", **sides), other)
        if all(isinstance(term, str) for term in terms):
            return self._derive(Node("using_join", **sides, columns=terms), other)
        if all(isinstance(term, Column) for term in terms):
            return self._derive(Node("join", **sides, condition=functools.reduce(operator.and_, terms)._node), other)
        raise ArgumentError(f"A join is on names or on conditions, not on {on!r}.")

    def union(self, other: "DataFrame") -> "DataFrame":
        """Returns the rows of both, duplicates included. Columns are matched by position."""
        return self._set_operation(other, kind="union", all=True)

    unionAll = union

    def unionByName(self, other: "DataFrame", allowMissingColumns: bool = False) -> "DataFrame":
        """Is `union`, with columns matched by name. With `allowMissingColumns`, one that a side lacks is NULL there."""
        return self._set_operation(other, kind="union", all=True, by_name=True, allow_missing=bool(allowMissingColumns))

    def intersect(self, other: "DataFrame") -> "DataFrame":
        """Returns the rows that both have, once each."""
        return self._set_operation(other, kind="intersect")

    def intersectAll(self, other: "DataFrame") -> "DataFrame":
        """Returns the rows that both have, as often as both have them."""
        return self._set_operation(other, kind="intersect", all=True)

    def subtract(self, other: "DataFrame") -> "DataFrame":
        """Returns the rows that another dataframe lacks, once each."""
        return self._set_operation(other, kind="except")

    def exceptAll(self, other: "DataFrame") -> "DataFrame":
        """Returns the rows, less one copy for each that another dataframe has."""
        return self._set_operation(other, kind="except", all=True)

    def _set_operation(self, other: "DataFrame", **fields: object) -> "DataFrame":
        return self._derive(Node("set_op", branches=[self._plan, _dataframe(other)._plan], **fields), other)


def _dataframe(other: object) -> Frame:
    if not isinstance(other, Frame):
        raise ArgumentError(f"A Fuseline dataframe is needed, not {type(other).__name__}. createDataFrame makes one.")
    return other
