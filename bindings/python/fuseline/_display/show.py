"""Rows as a table of text, laid out as Spark's `show` lays them out."""

import pyarrow as pa

from fuseline._display.text import display_width
from fuseline._plan import Node

_MOST_ROWS = 2**31 - 1
_LEAST_WIDTH = 3
_ESCAPES = str.maketrans({"\n": r"\n", "\r": r"\r", "\t": r"\t", "\f": r"\f", "\b": r"\b", "\v": r"\v", "\a": r"\a"})


def first_rows_as_text(plan: Node, schema: pa.Schema, count: int) -> Node:
    """Returns a plan of the first rows, written as text by the engine, which knows the session's time zone."""
    first = Node("limit", input=plan, count=Node("literal", type="int", value=min(count, _MOST_ROWS)))
    items = [{"expr": as_text(index), "name": name} for index, name in enumerate(schema.names)]
    return Node("project", input=first, items=items)


def as_text(index: int) -> Node:
    """Returns a column of a node's input, as text unless it is NULL."""
    column = Node("column", index=index)
    text = Node("call", name="to_pretty_string", args=[column])
    return Node("function", name="nvl2", args=[column, text, Node("literal", type="string", value=None)])


def is_number(kind: pa.DataType) -> bool:
    """Reports whether values of a type line up on the right."""
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind))


def render(texts: pa.Table, schema: pa.Schema, count: int, most: int, *, vertical: bool) -> str:
    """Lays out `count` rows of that plan's result, with values cut to `most` characters unless that is 0."""
    columns = [
        [field.name.translate(_ESCAPES), *(_cut("NULL" if t is None else t, most) for t in cells(column[:count]))]
        for field, column in zip(schema, texts.columns, strict=True)
    ]

    shown = min(count, texts.num_rows)
    lines = _records(columns, shown) if vertical else _grid(columns, shown, align_right=most > 0)
    if texts.num_rows > count:
        lines.append(f"only showing top {count} row{'' if count == 1 else 's'}")
    return "\n".join(lines)


def cells(column: pa.ChunkedArray) -> list[str | None]:
    """Returns the values of a column of text. A string of Spark's need not be UTF-8."""
    return [None if value is None else value.decode(errors="replace") for value in column.cast(pa.binary()).to_pylist()]


def _cut(text: str, most: int) -> str:
    text = text.translate(_ESCAPES)
    if most <= 0 or len(text) <= most:
        return text
    return text[:most] if most <= len("...") else text[: most - len("...")] + "..."


def _pad(text: str, width: int, *, align_right: bool = False) -> str:
    padding = " " * (width - display_width(text))
    return padding + text if align_right else text + padding


def _grid(columns: list[list[str]], rows: int, *, align_right: bool) -> list[str]:
    widths = [max(_LEAST_WIDTH, *map(display_width, column)) for column in columns]

    def line(row: int) -> str:
        cells = (_pad(c[row], width, align_right=align_right) for c, width in zip(columns, widths, strict=True))
        return f"|{'|'.join(cells)}|"

    rule = f"+{'+'.join('-' * width for width in widths)}+"
    return [rule, line(0), rule, *map(line, range(1, rows + 1)), rule]


def _records(columns: list[list[str]], rows: int) -> list[str]:
    name_width = max([_LEAST_WIDTH, *(display_width(column[0]) for column in columns)])
    value_width = max([_LEAST_WIDTH, *(display_width(text) for column in columns for text in column[1:])])

    lines = []
    for row in range(rows):
        lines.append(f"-RECORD {row}".ljust(name_width + value_width + len("  |  "), "-"))
        lines += [f" {_pad(column[0], name_width)} | {_pad(column[row + 1], value_width)} " for column in columns]
    return lines or ["(0 rows)"]
