"""The methods that choose and order rows."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from fuseline._column import Column, ColumnOrName, call, column_of, constant, expressions, sort_key
from fuseline._errors import ArgumentError, expect
from fuseline._frames.base import Frame
from fuseline._plan import Node
from fuseline._values.literals import literal, seed_of

if TYPE_CHECKING:
    from fuseline._dataframe import DataFrame

_Keys = Iterable["ColumnOrName | int"]


class Rows(Frame):
    """The methods of a dataframe that keep its columns."""

    def filter(self, condition: Column | str) -> "DataFrame":
        """Keeps the rows for which a column, or an expression in SQL, is true."""
        if isinstance(condition, str):
            return self._then("filter", condition=Node("sql_expr", text=condition))
        return self._then("filter", condition=expect(condition, Column, "condition")._node)

    where = filter

    def distinct(self) -> "DataFrame":
        """Keeps one of each set of equal rows."""
        return self._then("deduplicate")

    def dropDuplicates(self, subset: Sequence[str] | None = None) -> "DataFrame":
        """Keeps one of each set of rows that are equal in some columns, or in all."""
        if subset is None:
            return self.distinct()
        if isinstance(subset, str):
            raise ArgumentError(f"The subset must be a list of names, such as [{subset!r}].")
        return (
            self._then("deduplicate", names=[expect(name, str, "subset") for name in subset])
            if subset
            else self.limit(1)
        )

    drop_duplicates = dropDuplicates

    def orderBy(self, *cols: "ColumnOrName | int | _Keys", ascending: bool | Sequence[bool] = True) -> "DataFrame":
        """Sorts the rows.

        Args:
            cols: Columns, perhaps with an order such as `desc()`; names; or positions from 1.
            ascending: False reverses them all. A list says so for each.
        """
        return self._then("sort", keys=self._sort_keys(cols, ascending))

    sort = orderBy

    def sortWithinPartitions(
        self, *cols: "ColumnOrName | int | _Keys", ascending: bool | Sequence[bool] = True
    ) -> "DataFrame":
        """Is `orderBy`: all the rows count as one partition."""
        return self._then("arrange", sort_by=self._sort_keys(cols, ascending))

    def _sort_keys(self, cols: Iterable[object], ascending: bool | Sequence[bool]) -> list[dict[str, Any]]:
        if not (keys := self._keys(cols)):
            raise ArgumentError("There must be a column to sort by.")

        directions = ascending if isinstance(ascending, list | tuple) else [ascending] * len(keys)
        if len(directions) != len(keys):
            raise ArgumentError(f"There are {len(keys)} columns to sort by, and {len(directions)} values of ascending.")
        return [sort_key(key if up else key.desc()) for key, up in zip(keys, directions, strict=True)]

    def limit(self, num: int) -> "DataFrame":
        """Keeps the first rows."""
        return self._then("limit", count=literal(expect(num, int, "num")))

    def offset(self, num: int) -> "DataFrame":
        """Skips the first rows."""
        return self._then("limit", offset=literal(expect(num, int, "num")))

    def sample(
        self, withReplacement: float | bool | None = None, fraction: float | None = None, seed: int | None = None
    ) -> "DataFrame":
        """Keeps each row by chance. `sample(0.1)` and `sample(0.1, seed)` work too.

        Args:
            withReplacement: True may keep a row several times, and `fraction` times on average.
            fraction: The chance, from 0 to 1.
            seed: The same seed keeps the same rows.
        """
        if withReplacement is not None and not isinstance(withReplacement, bool):
            withReplacement, fraction, seed = False, withReplacement, seed if fraction is None else int(fraction)

        if not isinstance(fraction, int | float) or not 0 <= fraction <= (float("inf") if withReplacement else 1):
            raise ArgumentError(f"The fraction to sample must be a number from 0 to 1, not {fraction!r}.")
        return self._then("sample", upper=fraction, seed=seed_of(seed), with_replacement=withReplacement)

    def sampleBy(self, col: ColumnOrName, fractions: Mapping[Any, float], seed: int | None = None) -> "DataFrame":
        """Keeps each row by a chance that depends on its value in a column, and is 0 for a value that is not given."""
        if not all(0 <= fraction <= 1 for fraction in expect(fractions, dict, "fractions").values()):
            raise ArgumentError(f"The fractions to sample must be from 0 to 1, and they are {fractions!r}.")

        chance = literal(0.0)
        if cases := [(column_of(col).eqNullSafe(value), float(fraction)) for value, fraction in fractions.items()]:
            chance = call("case", *map(constant, itertools.chain(*cases)), chance)._node
        return self.filter(call("<", call("rand", seed_of(seed))._node, chance))

    def randomSplit(self, weights: Sequence[float], seed: int | None = None) -> list["DataFrame"]:
        """Deals each row to one of several dataframes, by chances in proportion to their weights."""
        if any(weight < 0 for weight in weights) or sum(weights) <= 0:
            raise ArgumentError(f"The weights must not be negative or all 0, and they are {weights!r}.")

        # Each part draws its own numbers, so all must see the rows in one order.
        keys = [{"expr": Node("column", index=i)} for i, (_, kind) in enumerate(self.dtypes) if "map<" not in kind]
        ordered, shared = self._then("arrange", sort_by=keys), seed_of(seed)

        total = sum(weights)
        bounds = [0.0, *(min(bound, 1.0) for bound in itertools.accumulate(weight / total for weight in weights))]
        return [ordered._then("sample", lower=low, upper=high, seed=shared) for low, high in itertools.pairwise(bounds)]

    def repartition(self, numPartitions: "int | ColumnOrName", *cols: ColumnOrName) -> "DataFrame":
        """Checks the columns, and changes nothing: the engine divides its work by itself."""
        keys = cols if isinstance(numPartitions, int) else (numPartitions, *cols)
        return self._then("arrange", distribute_by=expressions(keys))

    def repartitionByRange(self, numPartitions: "int | ColumnOrName", *cols: ColumnOrName) -> "DataFrame":
        """Checks the columns, and changes nothing."""
        keys = self._keys(cols if isinstance(numPartitions, int) else (numPartitions, *cols))
        return self._then("arrange", distribute_by=[key._expression for key in keys])

    def coalesce(self, numPartitions: int) -> "DataFrame":
        """Changes nothing."""
        return self.repartition(expect(numPartitions, int, "numPartitions"))

    def hint(self, name: str, *parameters: object) -> "DataFrame":
        """Changes nothing: the engine chooses how to join by itself."""
        expect(name, str, "name")
        return self._frame
