"""The methods that describe a dataframe's values."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, overload

from fuseline._column import Column, call, column_of, constant, function, spread
from fuseline._errors import ArgumentError, expect
from fuseline._frames.base import Frame
from fuseline._values.literals import literal
from fuseline.types import NumericType

if TYPE_CHECKING:
    from fuseline._dataframe import DataFrame

_MOST_ACCURACY = 2**31 - 1


class Statistics(Frame):
    """The statistics of a dataframe."""

    @property
    def stat(self) -> "DataFrame":
        """The dataframe itself, which has every method that PySpark puts here."""
        return self._frame

    def describe(self, *cols: str | Sequence[str]) -> "DataFrame":
        """Is `summary` for the count, mean, standard deviation, least and greatest of some columns, or of all."""
        chosen = self._frame.select(spread(cols)) if spread(cols) else self
        return chosen.summary("count", "mean", "stddev", "min", "max")

    def summary(self, *statistics: str | Sequence[str]) -> "DataFrame":
        """Returns a row of strings for each statistic, over the columns of numbers and strings.

        Args:
            statistics: count, count_distinct, approx_count_distinct, mean, stddev, min, max, or a percentile such as
                "90%". The default is those of `describe`, and the quartiles.
        """
        names = spread(statistics) or ["count", "mean", "stddev", "min", "25%", "50%", "75%", "max"]
        return self._then("summary", statistics=[expect(name, str, "statistics") for name in names])

    @overload
    def approxQuantile(self, col: str, probabilities: Sequence[float], relativeError: float) -> list[float]: ...

    @overload
    def approxQuantile(
        self, col: list[str] | tuple[str, ...], probabilities: Sequence[float], relativeError: float
    ) -> list[list[float]]: ...

    def approxQuantile(
        self, col: str | Sequence[str], probabilities: Sequence[float], relativeError: float
    ) -> list[float] | list[list[float]]:
        """Returns quantiles of a column, or of each of several, without NULL and NaN. An error of 0 is exact."""
        if relativeError < 0:
            raise ArgumentError(f"The relative error cannot be {relativeError}.")

        accuracy = min(math.ceil(1 / relativeError), _MOST_ACCURACY) if relativeError else _MOST_ACCURACY
        options = literal(list(map(float, probabilities))), literal(accuracy)
        numbers = [call("nanvl", self._number(name)._node, literal(None)) for name in spread([col])]

        (row,) = self._frame.select([function("approx_percentile", one._node, *options) for one in numbers]).collect()
        quantiles: list[list[float]] = [found or [] for found in row]
        return quantiles[0] if isinstance(col, str) else quantiles

    def corr(self, col1: str, col2: str, method: str | None = None) -> float:
        """Returns Pearson's correlation of two columns, in which NULL counts as 0."""
        if method not in (None, "pearson"):
            raise ArgumentError(f'The only method is "pearson", not {method!r}.')
        return self._of_pair("corr", col1, col2, otherwise=math.nan)

    def cov(self, col1: str, col2: str) -> float:
        """Returns the sample covariance of two columns, in which NULL counts as 0."""
        return self._of_pair("covar_samp", col1, col2, otherwise=0.0)

    def crosstab(self, col1: str, col2: str) -> "DataFrame":
        """Counts pairs of values: a row for each value of the first column, and a column for each of the second."""
        rows, columns = (_coalesce(column_of(name).cast("string"), "null") for name in (col1, col2))
        return self._frame.groupBy(rows.alias(f"{col1}_{col2}")).pivot(columns).count().fillna(0)

    def _of_pair(self, name: str, *cols: str, otherwise: float) -> float:
        statistic = function(name, *(_coalesce(self._number(col), 0.0)._node for col in cols))
        value: float = self._frame.select(_coalesce(statistic, otherwise)).collect()[0][0]
        return value

    def _number(self, name: str) -> Column:
        if not isinstance(kind := self._frame.select(name)._struct()[0].dataType, NumericType):
            raise ArgumentError(f"The column {name} must hold numbers, and it is {kind.simpleString()}.")
        return column_of(name).cast("double")


def _coalesce(col: Column, value: object) -> Column:
    return call("coalesce", col._node, constant(value))
