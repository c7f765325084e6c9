"""The methods that give rows as Python's values."""

import collections
import itertools
from collections.abc import Callable, Iterator
from typing import overload

import pyarrow as pa

from fuseline._column import function
from fuseline._errors import ArgumentError, expect
from fuseline._frames.base import Frame
from fuseline._plan import Node
from fuseline._row import Row, make_row
from fuseline._values.objects import refuse_months, to_values


class Actions(Frame):
    """The methods of a dataframe that run it for `Row`s, whose values are those that PySpark gives."""

    def collect(self) -> list[Row]:
        """Returns all the rows."""
        return list(self.toLocalIterator())

    def toLocalIterator(self, prefetchPartitions: bool = False) -> Iterator[Row]:
        """Gives the rows one at a time. The query runs only as far as they are read."""
        return itertools.chain.from_iterable(map(_rows, self._query().stream()))

    def count(self) -> int:
        """Returns the number of rows."""
        counted = Node("select", input=self._plan, items=[function("count", Node("star"))._node])
        count: int = self._session.prepare_plan(counted).collect()[0][0].as_py()
        return count

    def isEmpty(self) -> bool:
        """Reports whether there is no row, and stops at the first."""
        return self._frame.limit(1).count() == 0

    def take(self, num: int) -> list[Row]:
        """Returns the first rows."""
        return self._frame.limit(num).collect()

    def first(self) -> Row | None:
        """Returns the first row, if there is one."""
        return next(iter(self.take(1)), None)

    @overload
    def head(self) -> Row | None: ...

    @overload
    def head(self, n: int) -> list[Row]: ...

    def head(self, n: int | None = None) -> Row | list[Row] | None:
        """Is `take`, or without a number `first`."""
        return self.first() if n is None else self.take(n)

    def tail(self, num: int) -> list[Row]:
        """Returns the last rows."""
        if expect(num, int, "num") < 0:
            raise ArgumentError(f"The number of rows cannot be {num}.")

        last: collections.deque[pa.RecordBatch] = collections.deque()
        surplus = -num
        for batch in self._query().stream():
            last.append(batch)
            surplus += len(batch)
            while last and len(last[0]) <= surplus:
                surplus -= len(last.popleft())
        return [row for batch in last for row in _rows(batch)][max(surplus, 0) :]

    def foreach(self, f: Callable[[Row], object]) -> None:
        """Calls a function with each row."""
        for row in self.toLocalIterator():
            f(row)

    def foreachPartition(self, f: Callable[[Iterator[Row]], object]) -> None:
        """Calls a function once, with an iterator of all the rows."""
        f(self.toLocalIterator())


def _rows(batch: pa.RecordBatch) -> list[Row]:
    refuse_months(batch.schema)
    names = batch.schema.names
    values = zip(*map(to_values, batch.columns), strict=True) if names else itertools.repeat((), len(batch))
    return [make_row(names, row) for row in values]
