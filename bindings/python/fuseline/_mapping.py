"""Dataframes whose rows a Python function makes from those of another, in batches or in groups."""

import inspect
import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from fuseline._bridge import tables
from fuseline._bridge.types import arrow_type
from fuseline._column import Column, function
from fuseline._errors import Error
from fuseline._plan import Leaf, Node
from fuseline._values.answers import MismatchError, from_vector
from fuseline._values.pandas import from_answer, to_frame
from fuseline.types import Schema, _struct_of
from fuseline.window import Window

if TYPE_CHECKING:
    from fuseline._dataframe import DataFrame


class Arrow:
    """How rows go to a function, and come back, as pyarrow's tables and batches."""

    def __init__(self, zone: str) -> None:
        self._zone = zone

    def rows(self, rows: pa.Table | pa.RecordBatch) -> Any:
        """Returns what the function gets."""
        return rows

    def key(self, key: pa.Table) -> tuple[Any, ...]:
        """Returns what it gets for the one row of a group's keys."""
        return tuple(column[0] for column in key.columns)

    def columns(self, answer: Any) -> tuple[list[Any], list[Any]]:
        """Returns the names and the columns of what it returned."""
        if not isinstance(answer, pa.Table | pa.RecordBatch):
            raise MismatchError(f"a {type(answer).__name__}, which is not a pyarrow table or batch")
        return answer.schema.names, answer.columns

    def column(self, values: Any, want: pa.DataType) -> pa.Array:
        """Converts one of those columns."""
        return from_vector(values, want)


class Pandas(Arrow):
    """The same as pandas dataframes."""

    def rows(self, rows: pa.Table | pa.RecordBatch) -> Any:
        return to_frame(pa.table(rows), self._zone)

    def key(self, key: pa.Table) -> tuple[Any, ...]:
        return tuple(series.iloc[0] for _, series in self.rows(key).items())

    def columns(self, answer: Any) -> tuple[list[Any], list[Any]]:
        if not hasattr(answer, "iloc") or not hasattr(answer, "columns"):
            raise MismatchError(f"a {type(answer).__name__}, which is not a pandas dataframe")
        return list(answer.columns), [series for _, series in answer.items()]

    def column(self, values: Any, want: pa.DataType) -> pa.Array:
        return from_vector(from_answer(values, want, self._zone), want)


def map_batches(frame: "DataFrame", func: Callable[..., Any], schema: Schema, form: type[Arrow]) -> "DataFrame":
    """Returns the rows that a function gives for an iterator of all the batches."""
    how = form(frame._session.settings().zone)
    return _produced(frame, func, lambda: func(map(how.rows, frame._query().stream())), schema, how)


def apply_to_groups(
    frame: "DataFrame", keys: list[Column], func: Callable[..., Any], schema: Schema, form: type[Arrow]
) -> "DataFrame":
    """Returns the rows that a function gives for each group. One group at a time is in memory."""
    how, width = form(frame._session.settings().zone), len(frame.columns)
    takes_key = len(inspect.getfullargspec(func).args) - inspect.ismethod(func) == 2

    number = function("dense_rank").over(Window.orderBy(keys)) if keys else Column(Node("literal", type="int", value=1))
    numbered = frame.select("*", *keys, number)
    ordered = numbered._then("sort", keys=[{"expr": Node("column", index=width + len(keys))}])

    def answers() -> Iterator[Any]:
        for group in _groups(ordered._query().stream()):
            rows = how.rows(group.select(range(width)))
            key = group.select(range(width, width + len(keys))).slice(0, 1)
            yield func(how.key(key), rows) if takes_key else func(rows)

    return _produced(frame, func, answers, schema, how)


def _groups(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    """Cuts rows where their last column changes."""

    def runs(batch: pa.RecordBatch) -> Iterator[tuple[int, pa.RecordBatch]]:
        start = 0
        for run in batch.columns[-1].value_counts().to_pylist():
            yield run["values"], batch.slice(start, run["counts"])
            start += run["counts"]

    for _, parts in itertools.groupby(itertools.chain.from_iterable(map(runs, batches)), key=lambda run: run[0]):
        yield pa.Table.from_batches([part for _, part in parts])


def _produced(
    frame: "DataFrame", func: Callable[..., Any], answers: Callable[[], Iterable[Any]], schema: Schema, how: Arrow
) -> "DataFrame":
    want = pa.schema(arrow_type(_struct_of(schema)._sql()))

    def batches() -> Iterator[pa.RecordBatch]:
        for answer in answers():
            try:
                if (batch := _batch(answer, want, how)) is not None:
                    yield batch
            except MismatchError as mismatch:
                message = f"The function {getattr(func, '__name__', func)} returned {mismatch}."
                raise Error(message, "HOST_FUNCTION_WRONG_ANSWER", "39000") from None

    return frame._derive(Node("aliased", input=Leaf(tables.replayed(want, batches, frame._session.loans))))


def _batch(answer: Any, want: pa.Schema, how: Arrow) -> pa.RecordBatch | None:
    """Matches columns by name, or by position if they have no names."""
    names, columns = how.columns(answer)
    if not len(answer):
        return None

    if any(isinstance(name, str) for name in names):
        if sorted(map(str, names)) != sorted(want.names):
            raise MismatchError(f"the columns {names} where {want.names} were declared")
        columns = [columns[names.index(name)] for name in want.names]
    elif len(names) != len(want):
        raise MismatchError(f"{len(names)} columns where {len(want)} were declared")
    return pa.record_batch([how.column(*pair) for pair in zip(columns, want.types, strict=True)], schema=want)
