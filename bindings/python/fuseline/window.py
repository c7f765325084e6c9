"""Windows: the rows that a function sees from each row, for `Column.over`."""

from collections.abc import Iterable
from typing import Any

from fuseline._column import ColumnOrName, expressions, sort_key, spread
from fuseline._errors import expect
from fuseline._values.literals import literal

__all__ = ["Window", "WindowSpec"]

_UNBOUNDED = 2**63 - 1


class WindowSpec:
    """A window. Each method returns another, in which that one part is replaced."""

    def __init__(self, **over: Any) -> None:
        self._over = over

    def partitionBy(self, *cols: "ColumnOrName | Iterable[ColumnOrName]") -> "WindowSpec":
        """Keeps apart the rows that differ in some columns."""
        return WindowSpec(**self._over | {"partition_by": expressions(cols)})

    def orderBy(self, *cols: "ColumnOrName | Iterable[ColumnOrName]") -> "WindowSpec":
        """Orders each partition. Without a frame, a row then sees those up to itself, and its ties."""
        return WindowSpec(**self._over | {"order_by": list(map(sort_key, spread(cols)))})

    def rowsBetween(self, start: int, end: int) -> "WindowSpec":
        """Sets the frame by counts of rows from the current one: -1 is the row before it."""
        return self._between(start, end, rows=True)

    def rangeBetween(self, start: int, end: int) -> "WindowSpec":
        """Sets the frame by distances from the current row's value of the key that orders it."""
        return self._between(start, end, rows=False)

    def _between(self, start: int, end: int, *, rows: bool) -> "WindowSpec":
        frame = {"rows": rows, "start": _bound(start, "start"), "end": _bound(end, "end")}
        return WindowSpec(**self._over | {"frame": frame})


def _bound(offset: int, parameter: str) -> dict[str, Any]:
    if abs(offset if isinstance(offset, float) else expect(offset, int, parameter)) >= _UNBOUNDED:
        return {"kind": "unbounded_preceding" if offset < 0 else "unbounded_following"}

    # Spark has every other offset follow the row, as the names of its columns show.
    return {"kind": "following", "at": literal(offset)} if offset else {"kind": "current_row"}


class Window:
    """Where a window starts: `Window.partitionBy("city").orderBy("day").rowsBetween(-6, Window.currentRow)`."""

    unboundedPreceding = -_UNBOUNDED - 1
    unboundedFollowing = _UNBOUNDED
    currentRow = 0

    partitionBy = WindowSpec().partitionBy
    orderBy = WindowSpec().orderBy
    rowsBetween = WindowSpec().rowsBetween
    rangeBetween = WindowSpec().rangeBetween
