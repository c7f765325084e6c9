"""The exceptions, and how one is shown."""

from typing import TypeVar

from fuseline._display.text import display_width

_EXCERPT_WIDTH = 100

_Value = TypeVar("_Value")


class Error(Exception):
    """Something that Fuseline refused or failed to do.

    Attributes:
        message: The cause.
        condition: Its name, which is Spark's where Spark has one: `DIVIDE_BY_ZERO`.
        sqlstate: Five characters, of which the first two decide the subclass.
        line: Where in the SQL it arose, from 1, or None.
        column: Likewise, in characters.
        sql: The text that `line` and `column` refer to, or None.
    """

    def __init__(self, message: str, condition: str = "INTERNAL_ERROR", sqlstate: str = "XX000") -> None:
        super().__init__(message)
        self.message = message
        self.condition = condition
        self.sqlstate = sqlstate
        self.line: int | None = None
        self.column: int | None = None
        self.sql: str | None = None

    def __str__(self) -> str:
        text = f"[{self.condition}] {self.message} SQLSTATE: {self.sqlstate}"
        if self.line is None or self.column is None:
            return text

        text += f"; line {self.line}, column {self.column}"
        lines = [] if self.sql is None else self.sql.split("\n")
        if self.line > len(lines):
            return text
        return f"{text}\n{_point_at(lines[self.line - 1], self.column - 1)}"


class AnalysisError(Error):
    """The query makes no sense: it names what does not exist, or its types do not fit."""


class ParseError(AnalysisError):
    """The text is not SQL."""


class DataError(Error):
    """A value was at fault: it overflowed, was divided by zero or could not be cast."""


class UnsupportedError(Error):
    """The query needs something that Fuseline does not have."""


class CanceledError(Error):
    """The query was stopped before it ended."""


class ArgumentError(Error, TypeError, ValueError):
    """A Python call was given an argument that it cannot use."""

    def __init__(self, message: str, condition: str = "INVALID_ARGUMENT", sqlstate: str = "22023") -> None:
        super().__init__(message, condition, sqlstate)


def expect(value: object, kind: type[_Value], parameter: str) -> _Value:
    """Returns an argument, unless it is of the wrong class."""
    if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
        raise ArgumentError(f"The argument {parameter} must be of type {kind.__name__}, not {type(value).__name__}.")
    return value


# The first prefix that fits decides.
_CLASSES: dict[str, type[Error]] = {
    "42601": ParseError,
    "42617": ParseError,
    "42": AnalysisError,
    "22": DataError,
    "0A": UnsupportedError,
    "HY008": CanceledError,
}


def classify(message: str, condition: str, sqlstate: str) -> Error:
    """Returns an error of the class that suits a SQLSTATE."""
    if condition == "INVALID_OPTION":
        return ArgumentError(message, condition, sqlstate)

    kind = next((kind for prefix, kind in _CLASSES.items() if sqlstate.startswith(prefix)), Error)
    return kind(message, condition, sqlstate)


def _point_at(line: str, index: int) -> str:
    """Returns a line of SQL, or the part of a long one around the index, with a caret under that character."""
    line = line.rstrip("\r").replace("\t", " ")
    start = max(0, min(index - _EXCERPT_WIDTH // 2, len(line) - _EXCERPT_WIDTH))
    end = start + _EXCERPT_WIDTH

    before = ("..." if start else "") + line[start:index]
    after = line[index:end] + ("..." if end < len(line) else "")
    return f"    {before}{after}\n    {' ' * display_width(before)}^"
