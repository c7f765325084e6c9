"""Carries out statements and dot commands."""

import inspect
import runpy
import shlex
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from fuseline._bridge.tables import path_text
from fuseline._connection import Connection
from fuseline._dataframe import DataFrame
from fuseline._display.text import seconds_text
from fuseline._errors import Error
from fuseline._plan import Leaf, Node
from fuseline._shell import scripts, streams, table
from fuseline._shell.screen import Screen

FORMATS = ("table", "csv", "json")

# So many rows of a table are shown in a terminal.
_USUAL_ROWS = 40

_MAX_NESTED_SCRIPTS = 32


class MistakeError(Exception):
    """Something that the shell itself cannot do. Its text says why."""


class ReportedError(Exception):
    """An entry failed, and the reason has been shown."""


class Interpreter:
    """A connection, and how its results are shown."""

    def __init__(self, con: Connection, screen: Screen, output_format: str, *, is_timed: bool) -> None:
        self.con, self.screen = con, screen
        self._format, self._is_timed = output_format, is_timed
        self._most_rows = _USUAL_ROWS if screen.is_terminal else None
        self._last: DataFrame | None = None
        self._depth = 0  # of the scripts that read scripts

        # Each takes its arguments as text. Its docstring is its help.
        self.commands: dict[str, Callable[..., None]] = {
            ".help": self._help,
            ".tables": self._tables,
            ".describe": self._describe,
            ".open": self.open_files,
            ".udf": self.load_functions,
            ".read": self.read,
            ".format": self._set_format,
            ".rows": self.set_rows,
            ".timer": self._set_timer,
            ".profile": self.profile,
            ".quit": self._quit,
        }

    def run(self, lines: Iterable[str], source: str | None = None) -> None:
        """Carries out the entries of a script, as far as the first that fails. source names it in errors."""
        for entry in scripts.entries(lines):
            self.attempt(self._command if entry.is_command else self._statement, entry.text, entry, source)

    def attempt(
        self, work: Callable[[str], None], text: str, entry: scripts.Entry | None = None, source: str | None = None
    ) -> None:
        """Does some work, and reports any failure."""
        try:
            work(text)
        except (ReportedError, BrokenPipeError):
            raise
        except MistakeError as mistake:
            self.screen.problem(f"{mistake}{f' ({source} line {entry.line})' if entry and source else ''}")
            raise ReportedError from None
        except Exception as error:
            self.screen.error(error, entry, source)
            raise ReportedError from None

    def _statement(self, sql: str) -> None:
        words = scripts.leading_words(sql, 2)
        start, texts = time.perf_counter(), [word.text for word in words]

        size = None
        if texts in (["quit"], ["exit"]):
            self._quit()
        elif texts == ["explain", "analyze"]:
            blanked = "".join(character if character == "\n" else " " for character in sql[: words[1].end])
            self.screen.text(self.con.sql(blanked + sql[words[1].end :]).explain(analyze=True))
        elif not (frame := self.con.sql(sql)).columns or texts == ["set", "time"] or (texts[0] == "set" and "=" in sql):
            pass  # a setting's echo would get among the rows of a script
        elif texts[0] == "explain" and self._format == "table":
            self.screen.text(frame.collect()[0][0])
        else:
            size = self._show(frame)
            self._last = frame

        elapsed = seconds_text(time.perf_counter() - start)
        if size is not None:
            self.screen.text(f"{size} in {elapsed}" if self._is_timed else size, "dim")
        elif self._is_timed:
            self.screen.text(f"Done in {elapsed}", "dim", aside=True)

    def _show(self, frame: DataFrame) -> str | None:
        """Shows the rows of a query, and returns a few words on their number if it made a table."""
        if self._format != "table":
            streams.send(frame, self._format)
            return None

        out = self.screen.out
        result = table.fetch(frame, self._most_rows)
        lines, size = table.draw(
            result, out.width if self.screen.is_terminal else None, is_ascii=out.options.ascii_only
        )
        self.screen.lines(lines)
        return size

    def _command(self, line: str) -> None:
        try:
            name, *arguments = shlex.split(line.rstrip("; \t"))
        except ValueError:
            raise MistakeError("A quote in the command is not closed.") from None

        if (command := self.commands.get({".exit": ".quit", ".q": ".quit"}.get(name, name.lower()))) is None:
            raise MistakeError(f"There is no command {name}. Try .help.")
        try:
            inspect.signature(command).bind(*arguments)
        except TypeError:
            raise MistakeError(f"Write it as {usage(name, command)}.") from None
        command(*arguments)

    def _help(self) -> None:
        """Shows this."""
        self.screen.text("End a statement with a semicolon. Tab completes, Ctrl-C cancels, and Ctrl-D leaves.\n")
        self.screen.lines(
            [(f"  {usage(name, command):<22}", "bold"), (summary(command), "")]
            for name, command in self.commands.items()
        )

    def _tables(self) -> None:
        """Lists the tables and views."""
        self._show(self.con.sql("SHOW TABLES").select("tableName"))

    def _describe(self, name: str) -> None:
        """Lists the columns of a table, or of a file."""
        frame = self._files(name) if Path(name).suffix or "/" in name else self.con.table(name)
        described = DataFrame(frame._session, Node("describe", query=frame._plan))._query()
        self._show(DataFrame(frame._session, Leaf(described.handle), described).drop("comment"))

    def open_files(self, path: str, name: str = "") -> None:
        """Makes a view of a file, a folder or a glob, named after it by default."""
        named = next((part for part in reversed(Path(path).parts) if not set(part) & set("*?[{")), "")
        self.con.register(name or named.partition(".")[0] or "data", self._files(path))

    def _files(self, path: str) -> DataFrame:
        return DataFrame(self.con._session, Node("files", paths=[path_text(path)]))

    def load_functions(self, file: str) -> None:
        """Runs a Python file, and lets queries call its functions."""
        if not (path := Path(file).expanduser()).is_file():
            raise MistakeError(f"There is no file {file}.")

        # As for any script, the modules beside it can be imported.
        if (folder := str(path.resolve().parent)) not in sys.path:
            sys.path.insert(0, folder)

        lent, run_name = self.con._session.loans.callbacks, f"fuseline_udfs_{path.stem}"
        before = set(lent)
        names = runpy.run_path(str(path), {"con": self.con}, run_name)
        if set(lent) - before:
            return  # it has said itself which they are

        for name, value in names.items():
            if inspect.isfunction(value) and value.__module__ == run_name and not name.startswith("_"):
                try:
                    self.con.udf(value, name=name)
                except Error as error:
                    self.screen.text(f"Left out {name} of {file}: {error.message}", "yellow", aside=True)

    def read(self, file: str) -> None:
        """Runs a script."""
        try:
            text = Path(file).expanduser().read_bytes().decode("utf-8-sig")
        except OSError as error:
            raise MistakeError(f"Cannot read {file}: {error.strerror}.") from None
        except UnicodeDecodeError:
            raise MistakeError(f"The script {file} is not UTF-8 text.") from None
        if self._depth == _MAX_NESTED_SCRIPTS:
            raise MistakeError(f"Scripts read each other {self._depth} deep.")

        self._depth += 1
        try:
            self.run(scripts.lines_of(text), file)
        finally:
            self._depth -= 1

    def _set_format(self, name: str) -> None:
        """Shows results as a table, as csv, or as json lines."""
        self._format = _one_of(name, *FORMATS)

    def set_rows(self, count: str) -> None:
        """Shows no more than so many rows in a table, or all."""
        if count != "all" and not (count.isdecimal() and int(count) > 0):
            raise MistakeError(f"The number of rows is 1 or more, or all, not {count}.")
        self._most_rows = None if count == "all" else int(count)

    def _set_timer(self, state: str) -> None:
        """Turns the timing of statements on or off."""
        self._is_timed = _one_of(state, "on", "off") == "on"

    def profile(self, file: str = "profile.html") -> None:
        """Runs the last query again, and saves a picture of where its time goes."""
        if self._last is None:
            raise MistakeError("There has been no query to profile.")

        profile = self._last.profile()
        try:
            profile.write_html(file)
        except OSError as error:
            raise MistakeError(f"Cannot write {file}: {error.strerror}.") from None
        self.screen.text(f"The profile is in {Path(file).expanduser().absolute()}", "dim", aside=True)

    def _quit(self) -> None:
        """Leaves the shell."""
        raise SystemExit


def usage(name: str, command: Callable[..., None]) -> str:
    """Returns how a command is written."""
    parameters = inspect.signature(command).parameters.values()
    return " ".join([name, *(p.name.upper() if p.default is p.empty else f"[{p.name.upper()}]" for p in parameters)])


def summary(command: Callable[..., None]) -> str:
    """Returns what a command does."""
    return command.__doc__ or ""


def _one_of(given: str, *choices: str) -> str:
    if given.lower() not in choices:
        raise MistakeError(f"That must be {', '.join(choices[:-1])} or {choices[-1]}, not {given}.")
    return given.lower()
