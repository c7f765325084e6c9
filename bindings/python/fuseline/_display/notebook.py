"""The first rows of a dataframe, as a notebook shows them."""

from html import escape

import pyarrow as pa

from fuseline._display import show

ROWS = 20
_MOST_COLUMNS = 100
_MOST_CHARACTERS = 200

_FAINT = "opacity:.6;font-weight:normal"


def table(texts: pa.Table, schema: pa.Schema, kinds: list[str]) -> str:
    """Lays out the result of `show.first_rows_as_text`, which has a row more than is shown if there are more."""
    fields = list(schema)[:_MOST_COLUMNS]
    styles = [f"text-align:{'right' if show.is_number(field.type) else 'left'}" for field in fields]
    columns = [show.cells(column[:ROWS]) for column in texts.columns[:_MOST_COLUMNS]]

    head = "".join(
        f'<th style="{style}">{_text(field.name)}<br><small style="{_FAINT}">{_text(kind, 40)}</small></th>'
        for field, kind, style in zip(fields, kinds, styles, strict=False)
    )
    body = "".join(
        f"<tr>{''.join(_cell(value, style) for value, style in zip(row, styles, strict=True))}</tr>"
        for row in zip(*columns, strict=True)
    )

    size = f"the first {ROWS} rows" if len(texts) > ROWS else f"{len(texts)} row{'' if len(texts) == 1 else 's'}"
    if len(schema) > len(fields):
        size += f", and {len(fields)} of {len(schema):,} columns"

    # Those classes keep MathJax from reading a dollar sign as the start of a formula.
    return (
        '<div class="tex2jax_ignore mathjax_ignore" style="overflow-x:auto">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        f'<small style="{_FAINT}">{size}</small></div>'
    )


def _cell(value: str | None, style: str) -> str:
    if value is None:
        return f'<td style="{style};{_FAINT}"><i>NULL</i></td>'
    return f'<td style="{style};white-space:pre-wrap">{_text(value)}</td>'


def _text(text: str, most: int = _MOST_CHARACTERS) -> str:
    return escape(text if len(text) <= most else text[: most - 1] + "…")
