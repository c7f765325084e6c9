"""A result as CSV or JSON lines on standard output. The engine's own writers make the text, as they do for files."""

import csv
import io
import re
import sys
from collections.abc import Iterable

import pyarrow as pa

from fuseline._dataframe import DataFrame
from fuseline._errors import Error
from fuseline._plan import Node
from fuseline._shell.screen import visible

_SCHEME = "fuseline-output"


class _Output:
    """A store that is always empty, and passes on whatever is written to it."""

    def __init__(self, header: bytes, *, is_json: bool) -> None:
        self._header, self._is_json = header, is_json
        self.failure: OSError | None = None

    def write(self, path: str, offset: int, data: bytes, *, last: bool) -> None:
        data, self._header = self._header + data, b""  # so that a query that fails at once prints nothing
        if sys.stdout.isatty():
            text = visible(data.decode(errors="replace"), "\n\t")
            if self._is_json:  # it has no \x
                text = re.sub(r"\\(\\|x)", lambda found: found[0] if found[1] == "\\" else r"\u00", text)
            data = text.encode(sys.stdout.encoding, "backslashreplace")

        try:
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        except OSError as failure:
            self.failure = failure
            raise

    def list(self, path: str) -> Iterable[tuple[str, int]]:
        return ()

    def read(self, path: str, offset: int, length: int) -> bytes:
        return b""

    def move(self, source: str, target: str) -> None:
        pass

    def remove(self, path: str) -> None:
        pass


def send(frame: DataFrame, output_format: str) -> None:
    """Runs a query, and writes its rows as they come."""
    is_json, session, schema = output_format == "json", frame._session, frame.schema

    header = io.StringIO()
    if not is_json:
        csv.writer(header, lineterminator="\n").writerow(schema.names)

    items = [
        {"name": name, "expr": Node("column", index=index) if is_json else _flat(index, field.type)}
        for index, (name, field) in enumerate(zip(_distinct(schema.names), schema, strict=True))
    ]
    rows = DataFrame(session, Node("project", input=frame._plan, items=items))

    # A bar would be drawn among the rows.
    showed_progress, session.shows_progress = session.shows_progress, session.shows_progress and not sys.stdout.isatty()
    output = session.stores.by_scheme[_SCHEME] = _Output(header.getvalue().encode(), is_json=is_json)
    try:
        if is_json:
            rows.write_json(f"{_SCHEME}://rows/rows")
        else:
            rows.write_csv(f"{_SCHEME}://rows/rows", header=False)
    except Error:
        if output.failure is not None:
            raise output.failure from None
        raise
    finally:
        session.shows_progress = showed_progress
        del session.stores.by_scheme[_SCHEME]


def _flat(index: int, kind: pa.DataType) -> Node:
    """Returns a column in a type that CSV can hold."""
    column = Node("column", index=index)
    if pa.types.is_nested(kind):
        return Node("function", name="to_json", args=[column])
    return Node("function", name="hex", args=[column]) if pa.types.is_binary(kind) else column


def _distinct(names: list[str]) -> list[str]:
    """Numbers the names that have come before, in any case: id, id_2."""
    taken: dict[str, str] = {}
    for name in names:
        choice, number = name, 1
        while choice.lower() in taken:
            number += 1
            choice = f"{name}_{number}"
        taken[choice.lower()] = choice
    return list(taken.values())
