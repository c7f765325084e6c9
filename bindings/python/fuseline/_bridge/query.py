"""Prepared queries, and their runs."""

import ctypes
import functools
import json
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from fuseline._bridge import library
from fuseline._bridge.callbacks import Failures, Loans, collecting
from fuseline._bridge.calls import Handle, call, call_for_text
from fuseline._bridge.interrupts import cancelable
from fuseline._display import progress
from fuseline._errors import Error


class Query:
    """A prepared query, which goes on meaning the tables and functions that it was prepared with."""

    def __init__(self, handle: Handle, loans: Loans, sql: str | None, *, shows_progress: bool) -> None:
        self.handle = handle
        self.sql = sql  # what the positions in its errors refer to
        self.shows_progress = shows_progress
        self._loans = loans

    @functools.cached_property
    def schema(self) -> pa.Schema:
        """The columns of the result."""
        schema = library.ArrowSchema()
        call("query_schema", self.handle, schema)
        return pa.Schema._import_from_c(ctypes.addressof(schema))

    def outline(self) -> str:
        """Returns the columns of the result as a struct type, which says more than Arrow's types can."""
        return call_for_text("query_type", self.handle)

    def writes(self) -> bool:
        """Reports whether running it writes files."""
        writes = ctypes.c_int32()
        call("query_writes", self.handle, writes)
        return bool(writes)

    def explain(self) -> str:
        """Describes the stages."""
        return call_for_text("query_explain", self.handle)

    def collect(self) -> pa.Table:
        """Runs the query to its end."""
        batches = []
        with Run(self) as run:
            while (batch := run.next()) is not None:
                batches.append(batch)
        return pa.Table.from_batches(batches, self.schema)

    def stream(self) -> Iterator[pa.RecordBatch]:
        """Runs the query as far as its batches are asked for."""
        with Run(self) as run:
            while (batch := run.next()) is not None:
                run.pause_progress()
                yield batch


class Run:
    """One execution of a query. Leaving its `with` block ends it."""

    def __init__(self, query: Query, *, timed: bool = False) -> None:
        self._query = query
        self._failures = Failures()

        bindings = library.Bindings(size=ctypes.sizeof(library.Bindings), timed=timed)
        self._handle = Handle("run").open("run_start", query.handle, bindings, sql=query.sql)
        self._bar: progress.Bar | None = None

    def __enter__(self) -> "Run":
        if self._query.shows_progress:
            self._bar = progress.start(functools.partial(_measure, self._handle))
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.end()

        # Ending a run may call its inputs once more, and what they raise then is not for any run around this one.
        with collecting(self._failures):
            self._handle.close()
        self._failures.clear()

    def next(self) -> pa.RecordBatch | None:
        """Works until there is a batch, and returns None after the last."""
        if self._bar:
            self._bar.resume()

        array = library.ArrowArray()
        try:
            cancelable(functools.partial(self._fill, array), self.cancel)
        except Error as error:
            if self._failures.of_input is None or error.condition != "INPUT_STREAM_FAILED":
                raise
        else:
            if not array.release:
                return None
            return pa.RecordBatch._import_from_c(ctypes.addressof(array), self._query.schema)
        finally:
            if array.release:  # an interrupt came after the batch
                array.release(ctypes.addressof(array))
        raise self._failures.of_input

    def _fill(self, array: library.ArrowArray) -> None:
        with collecting(self._failures):
            call("run_next", self._handle, array, sql=self._query.sql, exceptions=self._failures.numbered)

    def pause_progress(self) -> None:
        """Keeps the progress bar out of the program's way until it asks for the next batch."""
        if self._bar:
            self._bar.pause()

    def finish(self) -> None:
        """Works to the end, and drops the rows."""
        while self.next() is not None:
            pass

    def cancel(self) -> bool:
        """Makes `next` fail soon, and reports whether it could. Any thread may call it."""
        return not library.load().fuseline_run_cancel(self._handle)

    def explain(self) -> str:
        """Describes the stages, with what each step has done."""
        return call_for_text("run_explain", self._handle)

    def profile(self) -> dict[str, Any]:
        """Returns the same as data."""
        profile: dict[str, Any] = json.loads(call_for_text("run_profile", self._handle))
        return profile


def _measure(run: Handle) -> tuple[int, float]:
    rows, fraction = ctypes.c_int64(), ctypes.c_double()
    call("run_progress", run, rows, fraction)
    return rows.value, fraction.value
