"""The arguments and the exit status of the command."""

import argparse
import io
import os
import re
import signal
import sys
from collections.abc import Iterator, Sequence

from fuseline._bridge.library import VERSION
from fuseline._connection import connect
from fuseline._errors import Error
from fuseline._shell import scripts
from fuseline._shell.interpreter import FORMATS, Interpreter, MistakeError, ReportedError
from fuseline._shell.screen import Screen

_FAILED, _MISUSED = 1, 2

# A shell gives this plus its number for a program that a signal has ended.
_SIGNALED = 128

_EXAMPLES = """examples:
  fuseline                                     start the shell
  fuseline orders.parquet                      the same, with the file as the view orders
  fuseline -c "FROM 'a.csv'" --format json     run a query, and print JSON lines
  fuseline --udf rules.py report.sql           run a script that calls Python functions
"""


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs the command, and returns its exit status."""
    options = _parser().parse_intermixed_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")

    try:
        return _run(options, Screen())
    except ReportedError:
        return _FAILED
    except KeyboardInterrupt:
        return _SIGNALED + signal.SIGINT
    except BrokenPipeError:
        # Python would flush once more on its way out, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _SIGNALED + signal.SIGPIPE


def _run(options: argparse.Namespace, screen: Screen) -> int:
    try:
        con = connect(
            threads=options.threads, memory_limit=options.memory_limit, timezone=options.timezone, ansi=options.ansi
        )
    except Error as error:
        screen.error(error)
        return _MISUSED if error.condition == "INVALID_OPTION" else _FAILED

    files = [path for path in options.paths if path == "-" or path.lower().endswith(".sql")]
    is_interactive = not files and options.sql is None and sys.stdin.isatty()
    shell = Interpreter(con, screen, options.format, is_timed=options.timer or is_interactive)

    def open_files(text: str) -> None:
        named = None if os.path.exists(text) else re.fullmatch(r"(\w+)=(.+)", text, re.DOTALL)
        shell.open_files(*((named[2], named[1]) if named else (text,)))

    if options.rows is not None:
        shell.attempt(shell.set_rows, options.rows)
    for file in options.udf:
        shell.attempt(shell.load_functions, file)
    for path in options.paths:
        if path not in files:
            shell.attempt(open_files, path)

    if is_interactive:
        from fuseline._shell.prompt import converse  # prompt_toolkit takes a while to load

        converse(shell)
        return 0

    for file in files or ([] if options.sql else ["-"]):
        shell.attempt(shell.read if file != "-" else lambda _: shell.run(_standard_input(), "standard input"), file)
    for sql in options.sql or []:
        shell.run(scripts.lines_of(sql))
    if options.profile:
        shell.attempt(shell.profile, options.profile)
    return 0


def _standard_input() -> Iterator[str]:
    for line in sys.stdin.buffer:
        try:
            yield line.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise MistakeError("The standard input is not UTF-8 text.") from None


def _parser() -> argparse.ArgumentParser:
    def rows(text: str) -> str:
        if not re.fullmatch(r"all|[1-9]\d*", text):
            raise ValueError
        return text

    parser = argparse.ArgumentParser(
        prog="fuseline",
        description="Runs Spark SQL over Parquet, CSV and JSON files. With no SQL to run, it starts a shell.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        metavar="PATH",
        help="a .sql script (- for standard input), or [NAME=]data to make a view of",
    )
    add("-c", "--command", dest="sql", action="append", metavar="SQL", help="run these statements, after any scripts")
    add("-f", "--format", choices=FORMATS, default="table", help="how to print results; json is an object a line")
    add("--udf", action="append", default=[], metavar="FILE", help="let queries call the functions of a Python file")
    add("--rows", type=rows, metavar="N", help="the most rows in a table, or all (default: 40 in a terminal)")
    add("--timer", action="store_true", help="say how long each statement takes")
    add("--profile", metavar="FILE", help="run the last query again, and save its profile as HTML")
    add("--threads", type=int, metavar="N", help="the most that work on a query (default: every core)")
    add("--memory-limit", metavar="SIZE", help="such as 2GB")
    add("--timezone", default="UTC", metavar="ZONE", help="the session's time zone (default: UTC)")
    add("--no-ansi", dest="ansi", action="store_false", help="give NULL for overflow and bad casts, as Spark 3 did")
    add("--version", action="version", version=f"fuseline {VERSION}")
    return parser
