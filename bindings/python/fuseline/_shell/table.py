"""A result as a table that fits the terminal."""

import collections
from collections.abc import Iterator
from dataclasses import dataclass

import pyarrow as pa
from rich.cells import cell_len, set_cell_size

from fuseline._bridge import tables
from fuseline._dataframe import DataFrame
from fuseline._display import show
from fuseline._plan import Leaf, Node
from fuseline._shell.screen import Span, visible

# A column is narrowed to no less than this before others are left out, which suits every timestamp.
_LEAST_WIDTH = 26

_PADDING = len("|  ")
_ASCII = str.maketrans("╭┬╮├┼┤╰┴╯─│…", "+++++++++-|~")


@dataclass
class _Column:
    name: str
    kind: str
    cells: list[str | None]
    is_number: bool = False
    width: int = 1


@dataclass
class Result:
    """The rows of a query that are to be shown: all of them, or the first and the last."""

    columns: list[_Column]
    count: int  # of all the rows
    gap: int | None  # where the others are left out


def fetch(frame: DataFrame, most: int | None) -> Result:
    """Runs a query to its end, and keeps no more than so many of its rows."""
    session, schema, kinds = frame._session, frame.schema, [kind for _, kind in frame.dtypes]

    # Only the rows that are kept are cast to text, except that Arrow would forget the units of an interval.
    items = [
        {"name": str(index), "expr": show.as_text(index) if "interval" in kind else Node("column", index=index)}
        for index, kind in enumerate(kinds)
    ]
    query = session.prepare_plan(Node("project", input=frame._plan, items=items))
    batches, count = _ends(query.stream(), most)
    kept = pa.Table.from_batches(batches, query.schema)

    plan = show.first_rows_as_text(Leaf(tables.from_python(kept, session.loans)), schema, len(kept))
    texts = session.prepare_plan(plan).collect()

    columns = []
    for field, kind, values in zip(schema, kinds, texts.columns, strict=True):
        cells = [cell and visible(cell) for cell in show.cells(values)]
        columns.append(_Column(visible(field.name), visible(kind), cells, show.is_number(field.type)))
    return Result(columns, count, (len(kept) + 1) // 2 if count > len(kept) else None)


def _ends(stream: Iterator[pa.RecordBatch], most: int | None) -> tuple[list[pa.RecordBatch], int]:
    head: list[pa.RecordBatch] = []
    tail: collections.deque[pa.RecordBatch] = collections.deque()
    count = surplus = 0

    for batch in stream:
        wanted = len(batch) if most is None else max((most + 1) // 2 - count, 0)
        count += len(batch)
        if wanted:
            head.append(batch[:wanted])
        if most is not None and wanted < len(batch):
            tail.append(batch[wanted:])
            surplus += len(tail[-1])
            while tail and surplus - len(tail[0]) >= most // 2:
                surplus -= len(tail.popleft())

    if tail and most is not None:
        tail[0] = tail[0][max(surplus - most // 2, 0) :]
    return [*head, *tail], count


def draw(result: Result, width: int | None, *, is_ascii: bool) -> tuple[list[list[Span]], str]:
    """Returns the lines of the table, no wider than a width if there is one, and a few words on its size."""
    columns, rows = _fitted(result.columns, width), len(result.columns[0].cells)

    def own(text: str) -> str:
        return text.translate(_ASCII) if is_ascii else text

    def rule(left: str, middle: str, right: str) -> list[Span]:
        return [(own(left + middle.join("─" * (column.width + 2) for column in columns) + right), "dim")]

    def line(cells: list[Span]) -> list[Span]:
        spans = [(own("│"), "dim")]
        for column, (text, style) in zip(columns, cells, strict=True):
            if (excess := cell_len(text) - column.width) > 0:
                text = set_cell_size(text, column.width - 1) + own("…")
            padding = " " * -excess
            spans += [(f" {padding}{text} " if column.is_number else f" {text}{padding} ", style), spans[0]]
        return spans

    def cell(column: _Column, row: int) -> Span:
        text = column.cells[row] if column.cells else own("…")
        return ("NULL", "dim italic") if text is None else (text, "" if column.cells else "dim")

    lines = [rule("╭", "┬", "╮"), line([(c.name, "bold") for c in columns]), line([(c.kind, "dim") for c in columns])]
    for row in range(rows + 1):
        if row == 0 and rows:
            lines.append(rule("├", "┼", "┤"))
        if row == result.gap:
            lines.append(line([(own("…"), "dim")] * len(columns)))
        lines.append(line([cell(column, row) for column in columns]) if row < rows else rule("╰", "┴", "╯"))

    size = f"{result.count:,} row{'' if result.count == 1 else 's'}"
    if result.gap is not None:
        size += f" ({rows:,} shown)"
    if (shown := sum(bool(column.kind) for column in columns)) < len(result.columns):
        size += f", {len(result.columns):,} columns ({shown} shown)"
    return lines, size


def _fitted(columns: list[_Column], width: int | None) -> list[_Column]:
    """Narrows the widest columns, and if that is not enough leaves out those in the middle."""
    for column in columns:
        texts = ("NULL" if cell is None else cell for cell in column.cells)
        column.width = max(1, cell_len(column.name), min(cell_len(column.kind), _LEAST_WIDTH), *map(cell_len, texts))
    if width is None:
        return columns

    def needed(some: list[_Column], cap: int) -> int:
        return 1 + sum(_PADDING + (column.width if column.is_number else min(column.width, cap)) for column in some)

    shown, count = columns, min(len(columns), width // _PADDING)
    while needed(shown, _LEAST_WIDTH) > width and len(columns) > 1 and count > 1:
        count -= 1
        shown = [*columns[: (count + 1) // 2], _Column("", "", []), *columns[len(columns) - count // 2 :]]

    cap = next((cap for cap in range(width, 1, -1) if needed(shown, cap) <= width), _LEAST_WIDTH)
    for column in shown:
        column.width = column.width if column.is_number else min(column.width, cap)
    return shown
