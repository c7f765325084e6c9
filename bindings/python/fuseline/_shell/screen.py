"""Text for people. Nothing that comes from data or from a file can move the cursor or change a terminal's state."""

import re
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path

from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from fuseline._errors import Error
from fuseline._shell.scripts import Entry

# The controls of C0 and C1, Unicode's line breaks, and the marks that turn the direction of text.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")

_PACKAGE = str(Path(__file__).parents[1])

# Some text, and rich's words for its style.
Span = tuple[str, str]


def visible(text: str, keep: str = "") -> str:
    """Returns text with each control character but some written as its escape."""
    return _CONTROL.sub(lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text)


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


class Screen:
    """Standard output and standard error."""

    def __init__(self) -> None:
        self.out, self._errors = _Console(), _Console(stderr=True)

    @property
    def is_terminal(self) -> bool:
        """Whether a person is reading the output."""
        return sys.stdout.isatty()

    def lines(self, lines: Iterable[Iterable[Span]], *, aside: bool = False) -> None:
        """Writes lines whose text has been made visible, to the output or else to standard error."""
        console = self._errors if aside else self.out
        segments = [
            Segment(text, Style.parse(style) if style else None)
            for line in lines
            for text, style in (*line, ("\n", ""))
        ]
        console.print(Segments(segments), end="", crop=False)

    def text(self, text: str, style: str = "", *, aside: bool = False) -> None:
        """Writes any text."""
        self.lines(([(line, style)] for line in visible(text, "\n\t").rstrip("\n").split("\n")), aside=aside)

    def error(self, error: BaseException, entry: Entry | None = None, source: str | None = None) -> None:
        """Reports why an entry failed. source names its script, if it has one."""
        if not isinstance(error, Error):
            self._exception(error)
            return

        first, *rest = visible(error.message, "\n").split("\n")
        lines: list[list[Span]] = [[("Error: ", "bold red"), (first, "")], *([(line, "")] for line in rest)]
        facts = f"{error.condition}, SQLSTATE {error.sqlstate}"

        if entry is not None and error.line is not None and error.column is not None:
            line, column = entry.line + error.line - 1, error.column + (len(entry.before) if error.line == 1 else 0)
            facts += f", at {visible(source) + ' ' if source else ''}line {line}, column {column}"

            # Each character of the excerpt must stay one, for the caret to fit.
            error.column, error.sql = column, _CONTROL.sub(_blank_unless_line_end, entry.before + entry.text)
            if len(excerpt := str(error).split("\n")[len(rest) + 1 :]) == 2:
                lines += [[(excerpt[0], "")], [(excerpt[1], "bold red")]]
        elif entry is not None and source:
            facts += f", at {visible(source)} line {entry.line}"

        self.lines([*lines, [(f"({facts})", "dim")]], aside=True)

    def problem(self, message: str) -> None:
        """Reports a failure that is the shell's own."""
        self.lines([[("Error: ", "bold red"), (visible(message), "")]], aside=True)

    def _exception(self, error: BaseException) -> None:
        """Shows what a user's function raised, with only the user's part of the traceback."""
        report = traceback.TracebackException.from_exception(error)
        theirs = [frame for frame in report.stack if not frame.filename.startswith((_PACKAGE, "<frozen"))]
        if theirs or isinstance(error, SyntaxError | OSError):
            report.stack[:] = theirs
        self.text("".join(report.format()), aside=True)


def _blank_unless_line_end(found: re.Match[str]) -> str:
    return "\n" if found[0] == "\n" else " "
