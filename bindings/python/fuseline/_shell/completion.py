"""What Tab offers: commands, paths, tables, columns, functions and keywords."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from fuseline._bridge.remote import is_remote
from fuseline._errors import Error
from fuseline._shell import scripts
from fuseline._shell.interpreter import FORMATS, Interpreter, summary
from fuseline._shell.screen import visible

_KEYWORDS = """
    ALL ANALYZE AND ANTI ANY ARRAY AS ASC BETWEEN BIGINT BINARY BOOLEAN BY CASE CAST CREATE CROSS CUBE CURRENT DATE
    DECIMAL DESC DESCRIBE DIRECTORY DISTINCT DIV DOUBLE DROP ELSE END ESCAPE EXCEPT EXISTS EXPLAIN FALSE FILTER FIRST
    FLOAT FOLLOWING FOR FROM FULL FUNCTIONS GROUP GROUPING HAVING IF IGNORE ILIKE IN INNER INSERT INT INTERSECT INTERVAL
    IS JOIN LAST LATERAL LEFT LIKE LIMIT MAP NATURAL NOT NULL NULLS OFFSET ON OPTIONS OR ORDER OUTER OVER OVERWRITE
    PARTITION PARTITIONED PIVOT PRECEDING QUALIFY RANGE RECURSIVE REPLACE RESET RIGHT RLIKE ROLLUP ROW ROWS SELECT SEMI
    SET SETS SHOW SMALLINT STRING STRUCT TABLE TABLES TABLESAMPLE TEMP TEMPORARY THEN TIME TIMESTAMP TIMESTAMP_NTZ
    TINYINT TRUE UNBOUNDED UNION UNPIVOT USING VALUES VIEW VIEWS WHEN WHERE WINDOW WITH WITHIN ZONE
"""
KEYWORDS = frozenset(_KEYWORDS.split())

_BEFORE_TABLES = ("from", "join", "table", "describe", "view")
_CHOICES = {".format": FORMATS, ".timer": ("on", "off"), ".rows": ("all",)}

# A name, and what it is the name of.
_Offer = tuple[str, str]


class Names(Completer):
    """Asks the connection what there is, and keeps the answers until the next statement."""

    def __init__(self, shell: Interpreter) -> None:
        self._shell = shell
        self._answers: dict[str, list[tuple[str, ...]]] = {}

    def forget(self) -> None:
        """Is told that a statement may change what there is."""
        self._answers.clear()

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        before = document.text_before_cursor
        if before.lstrip().startswith(".") and "\n" not in before:
            return self._in_command(before.lstrip())

        last = [scripts.Token("space", "", 0), *scripts.tokens(before)][-1]
        if last.kind == "unclosed" and last.text[0] in "'\"`":
            if last.text[0] != "`" or before[: last.start].endswith("."):  # as in parquet.`path`
                return _paths(last.text[1:])
            return _matching(last.text, [(f"`{name}`", kind) for name, kind in self._columns(document.text, None)])
        if last.kind in ("comment", "unclosed", "string", "number"):
            return []

        typed = last.text if last.kind == "word" else ""
        return _matching(typed, self._in_statement(document.text, len(before) - len(typed), typed))

    def _in_command(self, line: str) -> Iterable[Completion]:
        name, space, typed = line.partition(" ")
        if not space:
            return _matching(name, [(name, summary(command)) for name, command in self._shell.commands.items()])
        if name in _CHOICES:
            return _matching(typed, [(choice, "") for choice in _CHOICES[name]])
        return [*_matching(typed, self._tables() if name == ".describe" else []), *_paths(typed.lstrip())]

    def _in_statement(self, text: str, start: int, typed: str) -> list[_Offer]:
        earlier = [token.text.lower() for token in scripts.tokens(text[:start]) if not token.is_blank]
        if len(earlier) > 1 and earlier[-1] == ".":
            return [(_quoted(name), kind) for name, kind in self._columns(text, earlier[-2].strip("`"))]
        if earlier and earlier[-1] in _BEFORE_TABLES:
            return self._tables()

        columns = [(_quoted(name), kind) for name, kind in self._columns(text, None)]
        if not typed:
            return columns

        keywords = [(word if typed.isupper() else word.lower(), "") for word in sorted(KEYWORDS)]
        if not earlier or earlier[-1] == ";":
            return keywords
        functions = [(f"{name}(", "function") for name, *_ in self._ask("SHOW FUNCTIONS") if name.isidentifier()]
        return [*columns, *self._tables(), *keywords, *functions]

    def _tables(self) -> list[_Offer]:
        return [(_quoted(row[1]), "table") for row in self._ask("SHOW TABLES")]

    def _columns(self, text: str, qualifier: str | None) -> list[_Offer]:
        """Returns those of the relation that a qualifier names, or else of those in the text, or of every table."""
        tables = {name.strip("`").lower(): name for name, _ in self._tables()}
        words = [token for token in scripts.tokens(text) if not token.is_blank]

        named, qualified = [], []
        for i, token in enumerate(words):
            name, previous = token.text.strip("`").lower(), [word.text.lower() for word in words[max(i - 2, 0) : i]]
            if token.kind == "string" and previous[-1:] in (["from"], ["join"]) and not is_remote(token.text[1:]):
                relation = token.text
            elif token.kind == "quoted" and previous[-1:] == ["."] and not is_remote(name):
                relation = f"{previous[0]}.{token.text}"
            elif (relation := tables.get(name, "")) == "":
                continue

            named.append(relation)
            following = [word.text.strip("`").lower() for word in words[i + 1 : i + 3] if word.text.lower() != "as"]
            if qualifier in (name, *following[:1]):
                qualified.append(relation)

        relations = dict.fromkeys(qualified or named or tables.values())
        return [(row[0], row[1]) for relation in relations for row in self._ask(f"DESCRIBE QUERY FROM {relation}")]

    def _ask(self, statement: str) -> list[tuple[str, ...]]:
        if statement not in self._answers:
            self._answers[statement] = []
            with contextlib.suppress(Error):
                self._answers[statement] = list(self._shell.con.sql(statement).collect())
        return self._answers[statement]


def _quoted(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z_]\w*", name) else f"`{name.replace('`', '``')}`"


def _matching(typed: str, offers: Iterable[_Offer]) -> Iterator[Completion]:
    for text, kind in dict(offers).items():
        if text.lstrip("`").lower().startswith(typed.lstrip("`").lower()) and text == visible(text):
            yield Completion(text, -len(typed), display=text.rstrip("("), display_meta=visible(kind))


def _paths(typed: str) -> list[Completion]:
    folder, start = os.path.split(typed)
    try:
        found = sorted(os.scandir(os.path.expanduser(folder) or "."), key=lambda entry: entry.name)
        names = [entry.name + "/" * entry.is_dir() for entry in found if entry.name.startswith(start)]
    except (OSError, ValueError):
        return []
    return [Completion(name, -len(start)) for name in names if name.isprintable() and (start or name[0] != ".")]
