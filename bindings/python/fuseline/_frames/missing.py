"""The methods for missing values: NULL, and NaN."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from numbers import Number
from typing import TYPE_CHECKING, Any

from fuseline._column import expressions
from fuseline._errors import ArgumentError, expect
from fuseline._frames.base import Frame
from fuseline._names import reference
from fuseline._plan import Node
from fuseline._values.literals import literal

if TYPE_CHECKING:
    from fuseline._dataframe import DataFrame

_Value = bool | int | float | str | Decimal
_Subset = str | Sequence[str] | None

_ABSENT: Any = object()  # None is a value that `replace` may be given


class Missing(Frame):
    """The methods of a dataframe that drop, fill and replace values."""

    @property
    def na(self) -> "NaFunctions":
        """The same methods as `drop`, `fill` and `replace`."""
        return NaFunctions(self)

    def dropna(self, how: str = "any", thresh: int | None = None, subset: _Subset = None) -> "DataFrame":
        """Leaves out rows that have NULL or NaN.

        Args:
            how: "any" leaves out a row that has one, and "all" a row that has nothing else.
            thresh: In the place of `how`, the fewest other values that a row must have.
            subset: The columns to look at, or None for all.
        """
        if how not in ("any", "all"):
            raise ArgumentError(f'The argument how must be "any" or "all", not {how!r}.')
        if thresh is None and how == "all":
            thresh = 1

        at_least = None if thresh is None else literal(expect(thresh, int, "thresh"))
        return self._then("drop_nulls", columns=_columns(subset), at_least=at_least)

    def fillna(self, value: _Value | Mapping[str, Any], subset: _Subset = None) -> "DataFrame":
        """Puts a value in the place of NULL and NaN.

        Args:
            value: A number, a string or a boolean, for the columns of that kind; or a dict from a column's name to a
                value, which is cast to its type.
            subset: The columns that a single value is for, or None for all.
        """
        if isinstance(value, Mapping):
            fills = [{"column": reference(expect(name, str, "value")), "value": literal(value[name])} for name in value]
            return self._then("fill_nulls", fills=fills, cast=True)

        _check_kind([value], "fill with")
        return self._then("fill_nulls", fills=[{"column": col, "value": literal(value)} for col in _columns(subset)])

    def replace(
        self,
        to_replace: _Value | Sequence[_Value] | Mapping[Any, Any],
        value: _Value | Sequence[_Value | None] | None = _ABSENT,
        subset: _Subset = None,
    ) -> "DataFrame":
        """Puts new values in the place of old ones, in the columns of their kind: numbers, strings or booleans.

        Args:
            to_replace: An old value, a list of them, or a dict from old to new.
            value: The new value, which may be None, or a list with one for each old value. It is cast to the column.
            subset: The columns to change, or None for all.
        """
        if isinstance(to_replace, Mapping):
            pairs = dict(to_replace)
        elif value is _ABSENT:
            raise ArgumentError("replace needs a new value, unless it is given a dict.")
        else:
            old = to_replace if isinstance(to_replace, list | tuple) else [to_replace]
            new = value if isinstance(value, list | tuple) else [value] * len(old)
            if len(old) != len(new):
                raise ArgumentError(f"There are {len(old)} values to replace, and {len(new)} new ones.")
            pairs = dict(zip(old, new, strict=True))

        _check_kind([*pairs, *(new for new in pairs.values() if new is not None)], "replace")
        values = {"from": list(map(literal, pairs)), "to": list(map(literal, pairs.values()))}
        return self._then("replace", columns=_columns(subset), **values)


class NaFunctions:
    """What `DataFrame.na` gives: `dropna`, `fillna` and `replace`, as `drop`, `fill` and `replace`."""

    def __init__(self, frame: Missing) -> None:
        self.drop, self.fill, self.replace = frame.dropna, frame.fillna, frame.replace


def _columns(subset: _Subset) -> list[Node]:
    return expressions(["*" if subset is None else subset])


def _check_kind(values: Iterable[object], purpose: str) -> None:
    kinds = {"number" if type(value) is not bool and isinstance(value, Number) else type(value) for value in values}
    if len(kinds) > 1 or not kinds <= {"number", str, bool}:
        raise ArgumentError(f"The values to {purpose} must be all numbers, all strings or all booleans: {values!r}.")
