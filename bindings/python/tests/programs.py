"""Dataframe programs that run unchanged on PySpark and on Fuseline, and what each of them shows.

A file in parity/ holds programs with blank lines between them. Each ends in an expression, and is followed by lines
that start with `| `: what PySpark printed, and then that expression's value or the error. record_programs.py writes
those. A program starts with the names of parity/prelude.py, and `spark`, `F`, `T`, `Row` and `Window`.

In differences.txt, lines that start with `! ` come after those. They are what Fuseline shows instead.

Rows are compared in order only if the program sorts them, and doubles to 12 digits.
"""

import ast
import contextlib
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).with_name("parity")
PRELUDE = (FOLDER / "prelude.py").read_text()

# Python's timestamps are in the process's zone and SQL's in the session's, so the two are made to differ.
PROCESS_ZONE = "Asia/Kolkata"

MARK = "| "
DIFFERENCE_MARK = "! "


@dataclass
class Program:
    place: str
    text: str
    answer: list[str]
    difference: list[str]


def read(path: Path) -> Iterator[Program]:
    for paragraph in re.finditer(r"(?:.+\n)+", whole := path.read_text()):
        lines = paragraph[0].splitlines()
        text = "\n".join(line for line in lines if not line.startswith((MARK.strip(), DIFFERENCE_MARK.strip())))
        place = f"{path.name}:{whole.count(chr(10), 0, paragraph.start()) + 1}"
        yield Program(place, text, _marked(lines, MARK), _marked(lines, DIFFERENCE_MARK))


def _marked(lines: list[str], mark: str) -> list[str]:
    return [line[len(mark) :] for line in lines if line.startswith(mark.strip())]


def names_for(spark: Any, package: Any) -> dict[str, Any]:
    """Returns what programs start with. The connection and the package are all that differs between the engines."""
    names = {"spark": spark, "F": package.functions, "T": package.types, "Row": package.Row, "Window": package.Window}
    exec(PRELUDE, names)
    return names


def run(text: str, names: dict[str, Any]) -> list[str]:
    *statements, last = ast.parse(text).body
    assert isinstance(last, ast.Expr), text
    names, printed, stage = dict(names), io.StringIO(), "at the call"

    try:
        with contextlib.redirect_stdout(printed):
            exec(compile(ast.Module(statements, []), "<program>", "exec"), names)
            value = eval(compile(ast.Expression(last.value), "<program>", "eval"), names)

        stage = "in the rows"
        shown = _table(value, text) if hasattr(type(value), "printSchema") else [] if value is None else [repr(value)]
    except Exception as error:
        shown = [f"error {stage}: {_condition(error)}"]
    finally:
        for setting in ("spark.sql.ansi.enabled", "spark.sql.session.timeZone"):
            if setting in text:
                names["spark"].conf.set(setting, "true" if "ansi" in setting else "UTC")

    lines = "\n".join([*printed.getvalue().splitlines(), *shown]).splitlines()
    return [re.sub(r"\d+\.\d{13,}(e[-+]\d+)?(?![\d'])", _rounded, line).rstrip() for line in lines]


def _table(frame: Any, text: str) -> list[str]:
    rows = [", ".join(map(repr, row)) for row in frame.collect()]
    is_sorted = re.search(r"(?<!Window)(?<!\bw)\.(orderBy|sort)\([^\n]*\Z", text) and ".over(" not in text
    return [" | ".join(f"{name}: {kind}" for name, kind in frame.dtypes), *(rows if is_sorted else sorted(rows))]


def _rounded(number: re.Match[str]) -> str:
    return f"{float(number[0]):.12g}"


def _condition(error: Exception) -> str:
    """Returns the family of an error of the engine's. For one that PySpark raises in Python, any error will do."""
    if type(error).__module__ == "fuseline":
        return str(getattr(error, "condition", "")).partition(".")[0]
    if type(error).__module__.endswith(".captured"):
        condition = str(getattr(error, "getCondition")())  # noqa: B009 - for mypy
        return "any" if condition == "None" or condition.startswith("_LEGACY") else condition.partition(".")[0]
    return "any"
